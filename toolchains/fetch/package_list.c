#include "toolchains/fetch/package_list.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/curl.h"

#include <string.h>

#define CHANNELS "https://aka.ms/vs/"

/* The top object holds the array "packages", which holds the packages. */
enum { TOP_DEPTH = 1, PACKAGE_DEPTH = 3 };

struct scanner {
    const char *at, *end;
    struct bytes string, key; /* the last of each */
    int depth;
    bool in_packages, after_colon;
    struct package package;
};

static bool is_word(struct bytes bytes, const char *word) {
    return bytes.size == strlen(word) && memcmp(bytes.data, word, bytes.size) == 0;
}

static void scan_string(struct scanner *scanner) {
    const char *start = ++scanner->at;
    while (scanner->at + 1 < scanner->end && *scanner->at != '"')
        scanner->at += *scanner->at == '\\' ? 2 : 1;
    scanner->string = (struct bytes){start, (size_t)(scanner->at - start)};
    if (scanner->depth == PACKAGE_DEPTH && scanner->after_colon && is_word(scanner->key, "id"))
        scanner->package.id = text_lower(text_copy(start, scanner->string.size));
    scanner->after_colon = false;
}

static void scan_mark(struct scanner *scanner, struct package_list *list) {
    char mark = *scanner->at;
    if (mark == ':') {
        scanner->key = scanner->string;
        if (scanner->depth == TOP_DEPTH)
            scanner->in_packages = is_word(scanner->key, "packages");
    } else if (mark == '{' || mark == '[') {
        if (++scanner->depth == PACKAGE_DEPTH)
            scanner->package = (struct package){.text.data = scanner->at};
    } else if (mark == '}' || mark == ']') {
        if (scanner->depth-- == PACKAGE_DEPTH && scanner->in_packages && scanner->package.id) {
            scanner->package.text.size = (size_t)(scanner->at + 1 - scanner->package.text.data);
            LIST_ADD(list, scanner->package);
        }
    } else if (mark != ',') {
        return;
    }
    scanner->after_colon = mark == ':';
}

/* Empty if the text is cut short, or is no package list. */
static struct package_list index_packages(struct bytes text) {
    struct package_list list = {0};
    if (!text.size)
        return list;
    struct scanner scanner = {.at = text.data, .end = text.data + text.size};
    for (; scanner.at < scanner.end; scanner.at += scanner.at < scanner.end) {
        if (*scanner.at == '"')
            scan_string(&scanner);
        else
            scan_mark(&scanner, &list);
    }
    return scanner.depth ? (struct package_list){0} : list;
}

static bool is_package_list(const char *path, void *unused) {
    (void)unused;
    struct bytes text = os_map(path);
    bool sound = index_packages(text).count;
    os_unmap(text);
    return sound;
}

/* Ids repeat, and differ on previews, so the list is found by its type. */
static const struct json *channel_item(const struct json *channel, const char *key, const char *value,
                                       const char *array) {
    const struct json *items = json_member(channel, "channelItems");
    for (size_t i = 0; items && i < items->count; i++) {
        const struct json *member = json_member(&items->items[i], array);
        if (text_equal_any_case(json_member_text(&items->items[i], key), value) && member && member->count)
            return member;
    }
    return NULL;
}

static const char *list_address(const struct json *channel) {
    const struct json *payloads = channel_item(channel, "type", "Manifest", "payloads");
    const char *url = payloads ? json_member_text(payloads->items, "url") : NULL;
    return url && text_after(url, "http") ? url : NULL;
}

static const char *license_address(const struct json *channel) {
    const struct json *resources =
        channel_item(channel, "id", "Microsoft.VisualStudio.Product.BuildTools", "localizedResources");
    const char *license = NULL;
    for (size_t i = 0; resources && i < resources->count; i++)
        if (!license || text_equal_any_case(json_member_text(&resources->items[i], "language"), "en-us"))
            license = json_member_text(&resources->items[i], "license");
    return license;
}

static bool is_channel(const struct json *channel) {
    return list_address(channel) && license_address(channel);
}

const struct package_list *package_list_load(struct cache *cache, const char *channel) {
    const char *url = strstr(channel, "://") ? channel : text_format(CHANNELS "%s/channel", channel);
    const struct json *items = cache_json(cache, url, "a Visual Studio channel", is_channel);
    if (!items)
        return NULL;
    /* The channel's hash of the list is wrong, so only TLS vouches for it. */
    const char *address = list_address(items);
    if (text_after(cache_source(cache, url), "https:") && !text_after(address, "https:"))
        fail("the channel %s names a package list that is not on HTTPS, %s; check the mirror", without_secrets(url),
             without_secrets(address));
    const char *packages = cache_document(
        cache,
        (struct document){.url = address, .kind = "a package list", .is_sound = is_package_list, .lasting = true});
    if (!packages && !cache->offline)
        fail("%s", cache->problem);
    if (!packages)
        return NULL;
    struct package_list *list = arena_allocate(sizeof *list);
    *list = index_packages(file_read(packages, "the package list", 256 * (size_t)MEBIBYTE));
    list->channel = without_secrets(channel);
    list->license = license_address(items);
    return list;
}

const struct json *package_find(const struct package_list *list, const char *id) {
    id = text_lower(id);
    LIST_FOR_EACH(each, *list) {
        if (!text_equal(each->id, id))
            continue;
        const struct json *package = json_parse(text_copy(each->text.data, each->text.size));
        const char *language = json_member_text(package, "language");
        if (!language || text_among(text_lower(language), "en-us neutral"))
            return package;
    }
    return NULL;
}

struct payloads package_payloads(const struct package_list *list, const struct json *package) {
    const struct json *all = json_member(package, "payloads");
    struct payloads payloads = {0};
    for (size_t i = 0; all && i < all->count; i++) {
        const struct json *each = &all->items[i];
        const char *name = json_member_text(each, "fileName");
        LIST_ADD(&payloads,
                 payload_new(name ? path_name(text_replace(name, "\\", "/")) : NULL, json_member_text(each, "url"),
                             json_member_text(each, "sha256"), json_member_text(each, "size"),
                             text_concat("the package list of the channel ", list->channel)));
    }
    return payloads;
}
