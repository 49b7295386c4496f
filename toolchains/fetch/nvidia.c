#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "toolchains/fetch/curl.h"
#include "toolchains/fetch/vendors.h"
#include "toolchains/find/cuda/releases.h"

#include <stdlib.h>
#include <string.h>

#define MANIFEST_PREFIX "redistrib_"

enum { MOST_UPDATES = 9 };

struct product {
    const char *name, *title, *oldest, *example;
};

static const struct product cuda = {"cuda", "CUDA", "11.4", "12.9"}, cudnn = {"cudnn", "cuDNN", "8.5", "9.14"};

/* By their short names. */
#define LEAST_SET "nvcc cudart cccl"
#define BROUGHT_ALONG "crt nvvm culibos cudnn"

/* cuDNN loads these while it runs. */
#define NEEDED_BY_CUDNN "cublas nvrtc"

/* What a component needs beside itself, in the releases that have those. */
static const char *const needs[][2] = {
    {"cuda_nvcc", "cuda_crt libnvvm"},        {"cuda_cudart", "cuda_culibos"}, {"libcufft", "libnvjitlink"},
    {"libcusolver", "libcublas libcusparse"}, {"libcusparse", "libnvjitlink"},
};

struct manifest {
    const struct product *product;
    const char *version;
    const struct json *json;
};

static const char *address(const struct product *product, const char *relative) {
    return text_format("https://developer.download.nvidia.com/compute/%s/redist/%s", product->name, relative);
}

static bool is_manifest(const struct json *json) {
    return json->kind == JSON_OBJECT && json->count;
}

static bool is_index(const char *path, void *unused) {
    (void)unused;
    const char *page = file_try_text(path, (size_t)4 * MEBIBYTE);
    return page && strstr(page, MANIFEST_PREFIX);
}

static int newer_first(const void *a, const void *b) {
    return text_compare_versions(*(const char *const *)b, *(const char *const *)a);
}

/* The releases that the folder's index page shows, newest first. A mirror may have no such page, or forbid it. */
static struct strings indexed_versions(const struct cache *cache, const struct product *product) {
    struct cache own = *cache;
    const char *path =
        cache_document(&own, (struct document){.url = address(product, ""), .kind = "an index", .is_sound = is_index});
    struct strings versions = {0};
    for (const char *at = file_try_text(path, (size_t)4 * MEBIBYTE); at && (at = strstr(at, MANIFEST_PREFIX));) {
        at += strlen(MANIFEST_PREFIX);
        size_t size = strspn(at, "0123456789.");
        if (size > 1 && text_after(at + size - 1, ".json") && text_compare_versions(at, product->oldest) >= 0)
            strings_add_new(&versions, text_copy(at, size - 1));
    }
    LIST_SORT(versions, newer_first);
    return versions;
}

/* The releases that `wanted` may mean, best first. */
static struct strings candidates(const struct cache *cache, const struct product *product, const char *wanted) {
    if (strchr(wanted, '.') && text_compare_versions(wanted, product->oldest) < 0)
        fail("NVIDIA publishes no archives of %s %s; choose %s or later", product->title, wanted, product->oldest);
    struct strings numbers = text_split(wanted, "."), found = {0};
    if (numbers.count > 2) { /* cuDNN's own version has a fourth number, which most manifests' names lack */
        found = STRINGS(wanted);
        numbers.count = 3;
        strings_add_new(&found, strings_join(numbers, "."));
        return found;
    }
    if (numbers.count == 2) {
        for (int update = MOST_UPDATES; update >= 0; update--)
            strings_add(&found, text_format("%s.%d", wanted, update));
        return found;
    }
    struct strings all = indexed_versions(cache, product);
    LIST_FOR_EACH(version, all)
        if (text_equal(wanted, VERSION_AUTO) || text_is_of_release(*version, wanted))
            strings_add(&found, *version);
    if (!found.count)
        fail("the index of %s shows no release for \"%s\"; name one, as in --%s %s", product->title, wanted,
             product->name, product->example);
    return found;
}

static const struct json *manifest_of(struct cache *cache, const struct product *product, const char *version) {
    return cache_json(cache, address(product, text_format(MANIFEST_PREFIX "%s.json", version)), "a manifest",
                      is_manifest);
}

/* The first of the `versions` that exists. */
static struct manifest load(struct cache *cache, const struct product *product, const char *wanted,
                            struct strings versions) {
    const char *fault = NULL;
    LIST_FOR_EACH(version, versions) {
        const struct json *json = manifest_of(cache, product, *version);
        if (json)
            return (struct manifest){product, *version, json};
        fault = cache->absent ? fault : cache->problem;
    }
    fail("%s %s was not found: %s", product->title, wanted, fault ? fault : cache->problem);
}

static const struct json *platform_of(const struct json *component, const char *system) {
    return json_member(component, text_concat(system, "-x86_64"));
}

/* From CUDA 13.1, cuda_compat has its one archive a level deeper. */
static const struct json *archive_of(const struct json *component, const char *system) {
    const struct json *platform = platform_of(component, system);
    return platform && platform->count == 1 ? platform->items : platform;
}

static void add_archive(struct part *part, const struct manifest *manifest, const struct json *archive) {
    const char *relative = json_member_text(archive, "relative_path");
    const char *source = text_format("the manifest of %s %s", manifest->product->title, manifest->version);
    LIST_ADD(&part->payloads,
             payload_new(relative ? path_name(relative) : NULL, relative ? address(manifest->product, relative) : NULL,
                         json_member_text(archive, "sha256"), json_member_text(archive, "size"), source));
}

static void add_license(struct part *part, const struct manifest *manifest, const struct json *component) {
    const char *relative = json_member_text(component, "license_path");
    strings_add_new(&part->licenses,
                    address(manifest->product, relative ? relative : path_join(component->key, "LICENSE.txt")));
}

/* "cublas" is libcublas, "nvrtc" is cuda_nvrtc, and cuda_cccl became cccl. */
static const struct json *find_component(const struct manifest *manifest, const char *name, const char *system) {
    static const char *const prefixes[] = {"", "lib", "cuda_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const struct json *component = json_member(manifest->json, text_concat(prefixes[i], text_lower(name)));
        if (platform_of(component, system))
            return component;
    }
    return NULL;
}

static _Noreturn void fail_component(const struct manifest *manifest, const char *name, const char *system) {
    fail("CUDA %s for %s has no component %s; `vcwrap fetch --list --cuda %s --cuda-for %s` shows what it has",
         manifest->version, system, name, manifest->version, system);
}

/* The first `required` names must be in the release. */
static void add_components(struct part *part, const struct manifest *manifest, struct strings names, size_t required) {
    struct string_set chosen = {0};
    for (size_t i = 0; i < names.count; i++) {
        const struct json *component = find_component(manifest, names.items[i], part->system);
        if (!component && i < required)
            fail_component(manifest, names.items[i], part->system);
        if (!component || !string_set_add(&chosen, component->key))
            continue;
        for (size_t row = 0; row < COUNT_OF(needs); row++)
            if (text_equal(needs[row][0], component->key))
                strings_extend(&names, text_split(needs[row][1], " "));
    }
    LIST_FOR_EACH(component, *manifest->json) /* in the manifest's order, so that the order of asking changes no lock */
        if (string_set_has(&chosen, component->key)) {
            add_archive(part, manifest, archive_of(component, part->system));
            add_license(part, manifest, component);
        }
}

static const struct json *cudnn_build(const struct json *manifest, const char *toolkit, const char *system) {
    return json_member(platform_of(json_member(manifest, "cudnn"), system),
                       text_concat("cuda", text_version_start(toolkit, 1)));
}

/* The newest cuDNN of the request that is built for this toolkit; `json` is NULL if there is none. */
static struct manifest find_cudnn(struct cache *cache, const struct request *request, const char *toolkit) {
    struct strings versions = candidates(cache, &cudnn, request->cudnn);
    struct manifest found = load(cache, &cudnn, request->cudnn, versions);
    LIST_FOR_EACH(version, versions)
        if (!cudnn_build(found.json, toolkit, request->cuda_system) &&
            text_compare_versions(*version, found.version) < 0)
            found = (struct manifest){&cudnn, *version, manifest_of(cache, &cudnn, *version)};
    return cudnn_build(found.json, toolkit, request->cuda_system) ? found : (struct manifest){0};
}

static void add_cudnn(struct cache *cache, const struct request *request, struct part *part) {
    struct manifest manifest = find_cudnn(cache, request, part->version);
    if (!manifest.json)
        fail("cuDNN %s has no build for CUDA %s on %s; choose another version of either, or --cudnn none",
             request->cudnn, text_version_start(part->version, 1), part->system);
    part->cudnn = manifest.version;
    add_archive(part, &manifest, cudnn_build(manifest.json, part->version, part->system));
    add_license(part, &manifest, json_member(manifest.json, "cudnn"));
}

static bool suits_any(struct combination versions, struct strings toolsets) {
    LIST_FOR_EACH(toolset, toolsets) {
        versions.toolset = *toolset;
        if (fit_is_sure(versions))
            return true;
    }
    return !toolsets.count && fit_is_sure(versions);
}

/* The candidates from the first that fits. If none does, the caller will say why the newest does not. */
static struct strings fitting(struct cache *cache, const struct request *request, struct strings toolsets,
                              const char *llvm) {
    struct strings versions = candidates(cache, &cuda, request->cuda);
    struct string_set without_cudnn = {0};
    for (size_t i = 0; i < versions.count && !strchr(request->cuda, '.'); i++) {
        const char *version = versions.items[i];
        if (!suits_any((struct combination){NULL, version, request->cuda_system, llvm}, toolsets))
            continue;
        if (!request->cudnn || (string_set_add(&without_cudnn, text_version_start(version, 1)) &&
                                find_cudnn(cache, request, version).json))
            return strings_tail(versions, i);
    }
    return versions;
}

struct part nvidia_resolve(struct cache *cache, const struct request *request, struct strings toolsets,
                           const char *llvm) {
    struct manifest toolkit = load(cache, &cuda, request->cuda, fitting(cache, request, toolsets, llvm));
    struct part part = {.version = toolkit.version, .system = request->cuda_system};
    struct strings names = text_split(LEAST_SET, " ");
    strings_extend(&names, request->cuda_libraries);
    size_t required = names.count;
    strings_extend(&names, request->kept_libraries);
    strings_extend(&names, text_split(request->cudnn ? NEEDED_BY_CUDNN : "", " "));
    add_components(&part, &toolkit, names, required);
    if (request->cudnn)
        add_cudnn(cache, request, &part);
    return part;
}

/* An archive is named COMPONENT-SYSTEM-... */
struct strings nvidia_libraries(const struct part *part) {
    struct strings names = {0};
    LIST_FOR_EACH(payload, part->payloads) {
        const char *name = text_copy(payload->name, strcspn(payload->name, "-"));
        name += text_after(name, "cuda_") ? strlen("cuda_") : text_after(name, "lib") ? strlen("lib") : 0;
        if (!text_among(name, LEAST_SET " " BROUGHT_ALONG))
            strings_add(&names, name);
    }
    return names;
}

static void list_components(struct cache *cache, const struct request *request, struct offers *offers) {
    struct manifest manifest = load(cache, &cuda, request->cuda, candidates(cache, &cuda, request->cuda));
    LIST_ADD(offers, (struct offer){cuda.name, manifest.version, text_concat("for ", request->cuda_system)});
    LIST_FOR_EACH(component, *manifest.json) {
        const char *size = json_member_text(archive_of(component, request->cuda_system), "size");
        if (size)
            LIST_ADD(offers, (struct offer){"cuda-libs", component->key, size_text(strtoull(size, NULL, 10))});
    }
}

void nvidia_list(struct cache *cache, const struct request *request, struct offers *offers) {
    if (request->cuda && !text_equal(request->cuda, VERSION_AUTO)) {
        list_components(cache, request, offers);
        return;
    }
    struct strings toolkits = indexed_versions(cache, &cuda), libraries = indexed_versions(cache, &cudnn);
    LIST_FOR_EACH(version, toolkits)
        LIST_ADD(offers, (struct offer){cuda.name, *version, ""});
    for (const struct cuda_release *known = cuda_releases; !toolkits.count && known->version; known++)
        if (text_compare_versions(known->version, cuda.oldest) >= 0)
            LIST_ADD(offers, (struct offer){cuda.name, known->version, "known to vcwrap; the server has no index"});
    LIST_FOR_EACH(version, libraries)
        LIST_ADD(offers, (struct offer){cudnn.name, *version, ""});
}
