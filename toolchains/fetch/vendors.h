/* From what the user asks for to payloads, by each vendor's manifests. */
#pragma once
#include "toolchains/fetch/cache.h"

#define VERSION_AUTO "auto"

/* A version is NULL for a part that is not wanted. */
struct request {
    const char *toolset, *sdk, *cuda, *cudnn, *llvm;
    const char *cuda_system;
    struct strings targets, channels, cuda_libraries;
    bool asan, atl;
};

/* One line of `fetch --list`. */
struct offer {
    const char *part, *name, *note;
};

struct offers {
    LIST_OF(struct offer);
};

/* The toolset and the SDK. The toolset is chosen to suit the version `cuda`, unless that is NULL. */
void microsoft_resolve(struct cache *cache, const struct request *request, const char *cuda, struct parts *parts);
void microsoft_list(struct cache *cache, const struct request *request, struct offers *offers);

/* Moves to the payloads those cabinets that the part's MSIs name. The MSIs must be in the cache. */
void cabinets_choose(const struct cache *cache, struct part *part);

struct part nvidia_resolve(struct cache *cache, const struct request *request);
/* The releases; or if the request names one, its components. */
void nvidia_list(struct cache *cache, const struct request *request, struct offers *offers);

/* LLVM has no manifest, so the payload has no hash unless it has been downloaded before. */
struct part llvm_resolve(const struct cache *cache, const char *version);
/* Gives it one. */
void llvm_download(struct cache *cache, struct payload *payload);
void llvm_list(struct offers *offers);

/* Whether `version` is `wanted`, or goes on from it after a dot. */
bool version_is_within(const char *version, const char *wanted);
