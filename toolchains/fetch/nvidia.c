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

/* What a component needs beside itself, in the releases that have those. */
static const char *const needs[][2] = {
    {"cuda_nvcc", "cuda_crt libnvvm"},
    {"libcufft", "libnvjitlink"},
    {"libcusolver", "libcublas libcusparse"},
    {"libcusparse", "libnvjitlink"},
};

struct manifest {
    const struct product *product;
    const char *version;
    const struct json *json;
};

bool version_is_within(const char *version, const char *wanted) {
    const char *rest = text_after(version, wanted);
    return rest && (!*rest || *rest == '.');
}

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
    if (versions.count)
        qsort((void *)versions.items, versions.count, sizeof *versions.items, newer_first);
    return versions;
}

/* The releases that `wanted` may mean, best first. */
static struct strings candidates(const struct cache *cache, const struct product *product, const char *wanted) {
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
        if (text_equal(wanted, VERSION_AUTO) || version_is_within(*version, wanted))
            strings_add(&found, *version);
    if (!found.count)
        fail("the index of %s shows no release for \"%s\"; name one, as in --%s %s", product->title, wanted,
             product->name, product->example);
    return found;
}

static struct manifest load(struct cache *cache, const struct product *product, const char *wanted) {
    if (strchr(wanted, '.') && text_compare_versions(wanted, product->oldest) < 0)
        fail("NVIDIA publishes no archives of %s %s; choose %s or later", product->title, wanted, product->oldest);
    struct strings versions = candidates(cache, product, wanted);
    const char *fault = NULL;
    LIST_FOR_EACH(version, versions) {
        const char *url = address(product, text_format(MANIFEST_PREFIX "%s.json", *version));
        const struct json *json = cache_json(cache, url, "a manifest", is_manifest);
        if (json)
            return (struct manifest){product, *version, json};
        fault = cache->absent ? fault : cache->problem;
    }
    fail("%s %s was not found: %s", product->title, wanted, fault ? fault : cache->problem);
}

static const struct json *platform_of(const struct json *component, const char *system) {
    return json_member(component, text_concat(system, "-x86_64"));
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

static void add_components(struct part *part, const struct manifest *manifest, struct strings names) {
    struct string_set chosen = {0};
    for (size_t i = 0, required = names.count; i < names.count; i++) {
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
            add_archive(part, manifest, platform_of(component, part->system));
            add_license(part, manifest, component);
        }
}

static void add_cudnn(struct part *part, const struct manifest *manifest) {
    const struct json *component = json_member(manifest->json, "cudnn");
    const struct json *builds = platform_of(component, part->system);
    const char *major = text_version_start(part->version, 1);
    const struct json *archive = json_member(builds, text_concat("cuda", major));
    if (!archive)
        fail("cuDNN %s has no build for CUDA %s on %s; choose another version of either", manifest->version, major,
             part->system);
    part->cudnn = manifest->version;
    add_archive(part, manifest, archive);
    add_license(part, manifest, component);
}

struct part nvidia_resolve(struct cache *cache, const struct request *request) {
    struct manifest toolkit = load(cache, &cuda, request->cuda);
    struct part part = {.version = toolkit.version, .system = request->cuda_system};
    struct strings names = STRINGS("nvcc", "cudart", "cccl");
    strings_extend(&names, request->cuda_libraries);
    add_components(&part, &toolkit, names);
    if (request->cudnn) {
        struct manifest manifest = load(cache, &cudnn, request->cudnn);
        add_cudnn(&part, &manifest);
    }
    return part;
}

static void list_components(struct cache *cache, const struct request *request, struct offers *offers) {
    struct manifest manifest = load(cache, &cuda, request->cuda);
    LIST_ADD(offers, (struct offer){cuda.name, manifest.version, text_concat("for ", request->cuda_system)});
    LIST_FOR_EACH(component, *manifest.json) {
        const char *size = json_member_text(platform_of(component, request->cuda_system), "size");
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
