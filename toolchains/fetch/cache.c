#include "toolchains/fetch/cache.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/curl.h"

#include <string.h>

enum { ATTEMPTS = 4, PAUSE_MILLISECONDS = 500 };

/* Windows' curl writes no path over 259 characters, and a download's name takes 70. */
enum { LONGEST_ON_WINDOWS = 189 };

const char *cache_usual_directory(void) {
    const char *root = os_variable(OS_IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME"), *home = os_variable("HOME");
    if (!root && !home)
        fail("there is no home directory to keep downloads in; name a directory with --cache");
    return path_join(root ? root : path_join(home, ".cache"), "vcwrap/downloads");
}

const char *cache_source(const struct cache *cache, const char *url) {
    const char *source = url;
    size_t longest = 0;
    LIST_FOR_EACH(mirror, cache->mirrors) {
        size_t size = strcspn(*mirror, "=");
        if (size > longest && strncmp(url, *mirror, size) == 0) {
            longest = size;
            source = text_concat(*mirror + size + 1, url + size);
        }
    }
    return text_replace(source, " ", "%20");
}

const char *cache_path(const struct cache *cache, const char *sha256) {
    return path_join(cache->directory, sha256);
}

static struct os_lock *take_turn(const struct cache *cache) {
    if (OS_IS_WINDOWS && strlen(cache->directory) > LONGEST_ON_WINDOWS)
        fail("the path %s is too long for curl to download into; name a --cache of at most %d characters",
             path_native(cache->directory), LONGEST_ON_WINDOWS);
    directory_make(cache->directory);
    struct os_lock *lock = os_lock(path_join(cache->directory, "lock"));
    if (!lock)
        fail("cannot write in %s: %s; name another --cache", path_native(cache->directory), os_error());
    return lock;
}

/* An attempt that brought more of the file does not count, so a long download survives a bad line. */
static struct curl_result persist(const struct cache *cache, struct transfer transfer, unsigned attempts) {
    uint64_t most = os_stat(transfer.path).size;
    for (unsigned failures = 0;;) {
        struct curl_result result = curl_one(transfer, cache->stall);
        uint64_t size = os_stat(transfer.path).size;
        if (result.outcome == CURL_CANNOT_RESUME)
            os_remove(transfer.path);
        else if (result.outcome != CURL_INTERRUPTED)
            return result;
        if (size > most) {
            most = size;
            continue;
        }
        if (++failures == attempts)
            return result;
        if (result.outcome == CURL_INTERRUPTED)
            os_sleep(PAUSE_MILLISECONDS * failures);
    }
}

static const char *web_page_note(const char *path) {
    struct bytes start = os_read_file(path, 64);
    bool is_page = start.data && *text_trim(text_copy(start.data, start.size)) == '<';
    return is_page ? " (it is a web page, as a proxy or a sign-in portal sends)" : "";
}

/* Holds the hash of an address's last contents, and that of the address that served them. */
static const char *note_path(const struct cache *cache, const char *url) {
    return text_format("%s/%s.url", cache->directory, sha256_of(bytes_of_text(url)));
}

static const char *source_hash(const struct cache *cache, const char *url) {
    return sha256_of(bytes_of_text(without_secrets(cache_source(cache, url))));
}

static bool has_hash(const char *path, const char *sha256) {
    return text_equal(sha256_of_file(path), sha256);
}

static const char *earlier_copy(const struct cache *cache, const char *url, bool from_any_source) {
    struct strings words = text_split(file_try_text(note_path(cache, url), KIBIBYTE), " \n");
    if (words.count != 2 || !(from_any_source || text_equal(words.items[1], source_hash(cache, url))))
        return NULL;
    const char *path = cache_path(cache, words.items[0]);
    return has_hash(path, words.items[0]) ? path : NULL;
}

const char *cache_known_document(const struct cache *cache, struct document document) {
    bool cut_off = cache->offline || cache->unreachable;
    return cut_off || document.lasting ? earlier_copy(cache, document.url, cut_off) : NULL;
}

static const char *keep_document(struct cache *cache, struct document document, struct transfer transfer) {
    const char *sha256 = document.is_sound(transfer.path, document.context) ? sha256_of_file(transfer.path) : NULL;
    if (!sha256) {
        cache->problem = text_format("%s is not %s%s; check the proxy, and the mirror if any",
                                     without_secrets(transfer.url), document.kind, web_page_note(transfer.path));
        os_remove(transfer.path);
        return NULL;
    }
    file_commit(transfer.path, cache_path(cache, sha256));
    file_write_text(note_path(cache, document.url), text_format("%s %s\n", sha256, source_hash(cache, document.url)));
    return cache_path(cache, sha256);
}

static const char *download_document(struct cache *cache, struct document document) {
    const char *name = sha256_of(bytes_of_text(text_concat(source_hash(cache, document.url), document.url)));
    struct transfer transfer = {cache_source(cache, document.url), text_concat(cache_path(cache, name), ".part"),
                                document.size};
    if (!document.lasting)
        os_remove(transfer.path);
    struct curl_result result = persist(cache, transfer, ATTEMPTS);
    if (result.outcome == CURL_DONE)
        return keep_document(cache, document, transfer);
    cache->problem = text_format("cannot download %s: %s", without_secrets(transfer.url), result.message);
    cache->absent = result.outcome == CURL_ABSENT;
    cache->unreachable = !cache->absent;
    return cache->unreachable ? earlier_copy(cache, document.url, true) : NULL;
}

const char *cache_document(struct cache *cache, struct document document) {
    const char *path = cache_known_document(cache, document);
    cache->absent = cache->offline;
    if (!path && cache->offline)
        cache->problem =
            text_format("%s is not in the cache; run once without --offline", without_secrets(document.url));
    if (path || cache->offline || cache->unreachable)
        return path;
    struct os_lock *lock = take_turn(cache);
    path = cache_known_document(cache, document); /* another run may have brought it meanwhile */
    path = path ? path : download_document(cache, document);
    os_unlock(lock);
    return path;
}

struct json_document {
    bool (*is_sound)(const struct json *json);
    const struct json *json;
};

static bool read_json(const char *path, void *context) {
    struct json_document *document = context;
    document->json = json_parse(file_try_text(path, (size_t)4 * MEBIBYTE));
    return document->json && document->is_sound(document->json);
}

const struct json *cache_json(struct cache *cache, const char *url, const char *kind,
                              bool (*is_sound)(const struct json *json)) {
    struct json_document read = {.is_sound = is_sound};
    const char *path =
        cache_document(cache, (struct document){.url = url, .kind = kind, .is_sound = read_json, .context = &read});
    /* A copy from an earlier run has not been read yet. */
    return path && (read.json || read_json(path, &read)) ? read.json : NULL;
}

static struct transfer transfer_of(const struct cache *cache, const struct payload *payload) {
    return (struct transfer){cache_source(cache, payload->url),
                             text_concat(cache_path(cache, payload->sha256), ".part"), payload->size};
}

/* What an earlier attempt left may be the wrong bytes, so a mismatch gets one more try from the start. */
static void finish(const struct cache *cache, const struct payload *payload) {
    struct transfer transfer = transfer_of(cache, payload);
    for (unsigned round = 0; !has_hash(transfer.path, payload->sha256); round++) {
        if (round == 2) {
            const char *found = sha256_of_file(transfer.path), *note = web_page_note(transfer.path);
            os_remove(transfer.path);
            fail("%s has the SHA-256 %s%s, not %s; check the proxy, and the mirror if any",
                 without_secrets(transfer.url), found ? found : "of an empty file", note, payload->sha256);
        }
        if (round)
            os_remove(transfer.path);
        struct curl_result result = persist(cache, transfer, ATTEMPTS);
        if (result.outcome != CURL_DONE)
            fail("cannot download %s: %s", without_secrets(transfer.url), result.message);
    }
    file_commit(transfer.path, cache_path(cache, payload->sha256));
}

static struct payloads missing_payloads(const struct cache *cache, struct payloads payloads) {
    struct payloads missing = {0};
    struct string_set seen = {0};
    LIST_FOR_EACH(payload, payloads)
        if (string_set_add(&seen, payload->sha256) && !has_hash(cache_path(cache, payload->sha256), payload->sha256))
            LIST_ADD(&missing, *payload);
    return missing;
}

/* First all at once. Then whatever is not whole goes alone, where a failure has one cause to report. */
void cache_payloads(const struct cache *cache, struct payloads payloads) {
    struct payloads missing = missing_payloads(cache, payloads);
    if (!missing.count)
        return;
    if (cache->offline)
        fail("%s is not in the cache %s, or is damaged; run once without --offline", missing.items[0].name,
             path_native(cache->directory));
    struct os_lock *lock = take_turn(cache);
    missing = missing_payloads(cache, missing); /* another run may have brought them meanwhile */
    if (missing.count && !cache->quiet)
        print("Downloading %zu file%s, %s\n", missing.count, missing.count == 1 ? "" : "s",
              size_text(payloads_size(missing)));
    struct transfers transfers = {0};
    LIST_FOR_EACH(payload, missing)
        LIST_ADD(&transfers, transfer_of(cache, payload));
    if (transfers.count > 1)
        curl_many(transfers, cache->stall);
    LIST_FOR_EACH(payload, missing)
        finish(cache, payload);
    os_unlock(lock);
}
