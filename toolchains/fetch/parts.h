/* What `fetch` brings, and fetch.lock, which records it. */
#pragma once
#include "support/base/strings.h"
#include "support/formats/json_writer.h"

#include <stdint.h>

#define FETCH_LOCK_FILE "fetch.lock"
#define SYSTEM_WINDOWS "windows"
#define SYSTEM_LINUX "linux"
#ifdef _WIN32
#define SYSTEM_HOST SYSTEM_WINDOWS
#else
#define SYSTEM_HOST SYSTEM_LINUX
#endif

struct payload {
    const char *name;   /* a file's name, whose suffix says how to unpack it */
    const char *url;    /* the vendor's, whichever mirror serves it */
    const char *sha256; /* in lower case; NULL until it is downloaded, if the vendor publishes none */
    uint64_t size;      /* for display only, since manifests get it wrong; 0 if unknown */
};

struct payloads {
    LIST_OF(struct payload);
};

enum part_id { PART_TOOLSET, PART_SDK, PART_CUDA, PART_LLVM, PART_COUNT };

struct part_kind {
    const char *name, *title;
    const char *folder; /* in DEST; the part has it to itself */
    const char *vendor; /* what --accept-license must name; NULL for an open-source part */
};

extern const struct part_kind part_kinds[PART_COUNT];

struct part {
    const char *version; /* NULL if the part is absent */
    const char *cudnn;   /* the version that is merged into a CUDA toolkit, or NULL */
    const char *system;  /* where its programs run */
    struct strings targets, licenses;
    struct strings programs; /* of LLVM's, those to keep beside the ones that every lock gives */
    struct payloads payloads;
    /* Not in a lock: */
    struct payloads cabinets; /* those that the MSIs may need, until the MSIs have been read */
    const char *folder_name;  /* a toolset's, if the user asked for it by that; only its payloads can tell */
};

struct parts {
    struct part of[PART_COUNT];
};

/* Checks what a manifest or a lock says, and names that `source` if it is malformed. `size` may be NULL. */
struct payload payload_new(const char *name, const char *url, const char *sha256, const char *size, const char *source);
uint64_t payloads_size(struct payloads payloads);

/* "CUDA 12.9.1 with cuDNN 9.14.0 for windows" */
const char *part_title(enum part_id id, const struct part *part);
/* The part's entry in a lock. Two parts give the same files if these are equal. */
const char *part_text(enum part_id id, const struct part *part);

/* Adds the member "parts". */
void parts_to_json(struct json_writer *json, const struct parts *parts);
const char *parts_lock_text(const struct parts *parts);
struct parts parts_read_lock(const char *path);
