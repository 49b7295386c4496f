/* Downloads, kept in a folder in which each file has its SHA-256 as its name. */
#pragma once
#include "support/formats/json_reader.h"
#include "toolchains/fetch/parts.h"

struct cache {
    const char *directory;
    struct strings mirrors; /* each FROM=TO */
    unsigned stall;         /* seconds */
    bool offline, quiet;
    const char *problem; /* why the last document could not be had */
    bool absent;         /* that was because the server, or when offline the cache, has no such file */
    bool unreachable;    /* a request has failed, so documents now come from the cache alone */
};

/* A file for which nobody publishes a hash, such as a manifest. The cache remembers it by its address. */
struct document {
    const char *url;
    const char *kind;                                  /* for messages: "a package list" */
    bool (*is_sound)(const char *path, void *context); /* tells it from an error page, and from a part of itself */
    void *context;
    bool lasting;  /* what the address names never changes */
    uint64_t size; /* 0 if unknown */
};

/* The user's own folder for the cache. */
const char *cache_usual_directory(void);

/* The address after the mirrors have been applied. */
const char *cache_source(const struct cache *cache, const char *url);
const char *cache_path(const struct cache *cache, const char *sha256);

/* The document's path. It is NULL, and `problem` says why, if the server has none, serves something else, or cannot be
 * reached. In the last case an earlier copy serves instead. */
const char *cache_document(struct cache *cache, struct document document);
/* Likewise for a small JSON file, which may change. Returns what it holds. */
const struct json *cache_json(struct cache *cache, const char *url, const char *kind,
                              bool (*is_sound)(const struct json *json));
/* The path of the copy that cache_document() would return without asking the server, or NULL. */
const char *cache_known_document(const struct cache *cache, struct document document);

/* Afterwards each payload is at its cache_path(), and has its hash. */
void cache_payloads(const struct cache *cache, struct payloads payloads);
