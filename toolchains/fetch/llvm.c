#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/curl.h"
#include "toolchains/fetch/vendors.h"

#include <string.h>

#define RELEASES "https://github.com/llvm/llvm-project/releases/download/llvmorg-"
#define LICENSE "https://llvm.org/LICENSE.txt"

/* What a version without its last number means, oldest first. Any other release is named in full. */
static const char *const last_releases[] = {"19.1.7", "20.1.8", "21.1.8", "22.1.8"};

/* An xz file begins and ends with a mark, and tar checks what lies between. */
static bool is_whole_xz(const char *path, void *unused) {
    (void)unused;
    static const char first[] = "\3757zXZ", last[] = "YZ";
    struct bytes file = os_map(path);
    bool whole = file.size > sizeof first && memcmp(file.data, first, sizeof first) == 0 &&
                 memcmp(file.data + file.size - strlen(last), last, strlen(last)) == 0;
    os_unmap(file);
    return whole;
}

static struct document document_of(const struct payload *payload) {
    return (struct document){.url = payload->url,
                             .kind = "a whole xz archive",
                             .is_sound = is_whole_xz,
                             .lasting = true,
                             .size = payload->size};
}

static void adopt(struct payload *payload, const char *path) {
    payload->sha256 = path_name(path);
    payload->size = os_stat(path).size;
}

static const char *full_version(const char *wanted) {
    for (size_t i = COUNT_OF(last_releases); i-- > 0;)
        if (text_equal(wanted, VERSION_AUTO) || text_is_of_release(last_releases[i], wanted))
            return last_releases[i];
    if (text_compare_versions(wanted, "19") < 0)
        fail("LLVM %s has no archives of the kind that `fetch` reads; choose 19 or later", wanted);
    if (text_split(wanted, ".").count != 3)
        fail("this vcwrap does not know the last release of LLVM %s; name it in full, as in --llvm %s", wanted,
             last_releases[0]);
    return wanted;
}

struct part llvm_resolve(const struct cache *cache, const char *version) {
    struct part part = {.version = full_version(version),
                        .system = SYSTEM_HOST,
                        .licenses = STRINGS(LICENSE),
                        .programs = STRINGS("llvm-cov", "llvm-profdata")};
    struct payload payload = {
        .name = text_format(OS_IS_WINDOWS ? "clang+llvm-%s-x86_64-pc-windows-msvc.tar.xz" : "LLVM-%s-Linux-X64.tar.xz",
                            part.version)};
    payload.url = text_format(RELEASES "%s/%s", part.version, payload.name);
    const char *known = cache_known_document(cache, document_of(&payload));
    if (known)
        adopt(&payload, known);
    else if (!cache->offline && !cache->unreachable)
        payload.size = curl_size(cache_source(cache, payload.url), cache->stall);
    LIST_ADD(&part.payloads, payload);
    return part;
}

void llvm_download(struct cache *cache, struct payload *payload) {
    if (!cache->quiet && !cache->offline)
        print("Downloading %s\n", payload->name);
    cache->unreachable = false; /* it is on another server than the manifests */
    const char *path = cache_document(cache, document_of(payload));
    if (!path)
        fail("%s", cache->problem);
    adopt(payload, path);
}

void llvm_list(struct offers *offers) {
    for (size_t i = COUNT_OF(last_releases); i-- > 0;)
        LIST_ADD(offers, (struct offer){"llvm", last_releases[i], "known to vcwrap; LLVM publishes no index"});
}
