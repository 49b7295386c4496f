/* From what the user asks for to payloads, by each vendor's manifests. */
#pragma once
#include "toolchains/fetch/cache.h"
#include "toolchains/fetch/fit.h"

#define VERSION_AUTO "auto"

/* A version is NULL for a part that is not wanted. */
struct request {
    const char *toolset, *sdk, *cuda, *cudnn, *llvm;
    const char *cuda_system;
    struct strings targets, channels, cuda_libraries;
    struct strings kept_libraries; /* more of CUDA's, as far as the release has them */
    bool asan, atl;
    bool wants_compiler_rt; /* like `asan`, as far as the channel has it for each target */
};

/* One line of `fetch --list`. */
struct offer {
    const char *part, *name, *note;
};

struct offers {
    LIST_OF(struct offer);
};

/* The toolsets and SDKs of those channels that bear on the request. */
const struct releases *microsoft_releases(struct cache *cache, const struct request *request);
/* The versions of the toolsets that `wanted` may mean, newest first. */
struct strings microsoft_toolsets(const struct releases *releases, const char *wanted);
/* Chooses the toolset and the SDK, to suit the other `parts`. */
void microsoft_resolve(const struct releases *releases, const struct request *request, struct parts *parts);
void microsoft_list(struct cache *cache, const struct request *request, struct offers *offers);

/* Moves to the payloads those cabinets that the part's MSIs name. The MSIs must be in the cache. */
void cabinets_choose(const struct cache *cache, struct part *part);

/* Chooses a release that suits `llvm`, which may be NULL, and one of the `toolsets`, if there are any. */
struct part nvidia_resolve(struct cache *cache, const struct request *request, struct strings toolsets,
                           const char *llvm);
/* The components that a toolkit holds beside the least set and cuDNN, as --cuda-libs takes them. */
struct strings nvidia_libraries(const struct part *part);
/* The releases; or if the request names one, its components. */
void nvidia_list(struct cache *cache, const struct request *request, struct offers *offers);

/* LLVM has no manifest, so the payload has no hash unless it has been downloaded before. */
struct part llvm_resolve(const struct cache *cache, const char *version);
/* Gives it one. */
void llvm_download(struct cache *cache, struct payload *payload);
void llvm_list(struct offers *offers);
