/* Visual Studio's channels, and the package lists that they name. */
#pragma once
#include "support/formats/json_reader.h"
#include "toolchains/fetch/cache.h"

struct package {
    const char *id;    /* in lower case */
    struct bytes text; /* a parsed list would take hundreds of megabytes, so a package is parsed when it is wanted */
};

struct package_list {
    LIST_OF(struct package);
    const char *channel, *license;
};

/* `channel` is as "17/release", or an address. NULL if it cannot be had; the cache says why. */
const struct package_list *package_list_load(struct cache *cache, const char *channel);

/* The package with this id in any letter case; of several, the English one. NULL if there is none. */
const struct json *package_find(const struct package_list *list, const char *id);
/* Their names are without the folder that the list gives them. */
struct payloads package_payloads(const struct package_list *list, const struct json *package);
