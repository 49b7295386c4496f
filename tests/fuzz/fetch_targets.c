/* What `fetch` reads. The input is put into an offline cache, so no request is made. */
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "tests/fuzz/support.h"
#include "toolchains/fetch/vendors.h"

#include <string.h>

#define CHANNEL "http://127.0.0.1/channel"
#define PACKAGES "http://127.0.0.1/packages"
#define NVIDIA(product) "https://developer.download.nvidia.com/compute/" product "/redist/"

static struct cache offline_cache(void) {
    return (struct cache){.directory = fuzz_directory(), .offline = true, .quiet = true};
}

/* Returns the hash. */
static const char *keep(const char *url, const char *text) {
    const char *hash = sha256_of(bytes_of_text(text));
    fuzz_file(hash, bytes_of_text(text));
    fuzz_file(text_concat(sha256_of(bytes_of_text(url)), ".url"), bytes_of_text(text_concat(hash, " source")));
    return hash;
}

/* A payload's name and hash become paths. */
static void check_payloads(const struct parts *parts) {
    for (enum part_id id = 0; id < PART_COUNT; id++)
        LIST_FOR_EACH(payload, parts->of[id].payloads)
            fuzz_require(!strpbrk(payload->name, "/\\:") &&
                         !payload->sha256[strspn(payload->sha256, "0123456789abcdef")]);
    parts_lock_text(parts);
}

/* A package list, a form feed and an MSI. */
void fuzz_package_lists(struct bytes input) {
    keep(CHANNEL,
         "{\"channelItems\": [{\"type\": \"Manifest\", \"payloads\": [{\"url\": \"" PACKAGES "\"}]},"
         "{\"id\": \"Microsoft.VisualStudio.Product.BuildTools\", \"localizedResources\": [{\"license\": \"a\"}]}]}");
    keep(PACKAGES, fuzz_piece(input, 0));
    struct cache cache = offline_cache();
    struct request request = {
        .toolset = VERSION_AUTO, .sdk = VERSION_AUTO, .targets = STRINGS("x64"), .channels = STRINGS(CHANNEL)};
    struct parts parts = {.of[PART_CUDA] = {.version = "12.9", .system = SYSTEM_WINDOWS}};
    microsoft_list(&cache, &request, &(struct offers){0});
    microsoft_resolve(microsoft_releases(&cache, &request), &request, &parts);
    const char *msi = keep("msi", fuzz_piece(input, 1));
    LIST_FOR_EACH(payload, parts.of[PART_SDK].payloads)
        payload->sha256 = msi;
    cabinets_choose(&cache, &parts.of[PART_SDK]);
    check_payloads(&parts);
}

/* A download lets nothing else into the cache. */
static void keep_manifest(const char *url, const char *text) {
    const struct json *json = json_parse(text);
    if (json && json->kind == JSON_OBJECT && json->count)
        keep(url, text);
}

/* An index page, CUDA's manifest and cuDNN's. */
void fuzz_cuda_manifests(struct bytes input) {
    keep(NVIDIA("cuda"), fuzz_piece(input, 0));
    keep_manifest(NVIDIA("cuda") "redistrib_12.9.1.json", fuzz_piece(input, 1));
    keep_manifest(NVIDIA("cudnn") "redistrib_9.1.0.json", fuzz_piece(input, 2));
    struct cache cache = offline_cache();
    struct request request = {
        .cuda = "12", .cudnn = "9.1.0", .cuda_system = SYSTEM_WINDOWS, .cuda_libraries = STRINGS("cufft")};
    nvidia_list(&cache, &request, &(struct offers){0});
    struct parts parts = {.of[PART_CUDA] = nvidia_resolve(&cache, &request, STRINGS("14.44"), NULL)};
    check_payloads(&parts);
}

/* A lock that is written again must read the same. */
void fuzz_fetch_locks(struct bytes input) {
    struct parts parts = parts_read_lock(fuzz_file("first", input));
    check_payloads(&parts);
    const char *text = parts_lock_text(&parts);
    struct parts again = parts_read_lock(fuzz_file("second", bytes_of_text(text)));
    fuzz_require(text_equal(parts_lock_text(&again), text));
}
