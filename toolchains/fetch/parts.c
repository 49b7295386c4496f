#include "toolchains/fetch/parts.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/extraction.h"
#include "support/formats/json_reader.h"

#include <string.h>

enum { LOCK_FORMAT = 1, DIGEST_SIZE = 64 };

const struct part_kind part_kinds[PART_COUNT] = {
    [PART_TOOLSET] = {"toolset", "Visual C++", "VC", "microsoft"},
    [PART_SDK] = {"sdk", "Windows SDK", "Windows Kits", "microsoft"},
    [PART_CUDA] = {"cuda", "CUDA", "cuda", "nvidia"},
    [PART_LLVM] = {"llvm", "LLVM", "llvm", NULL},
};

static bool is_web_address(const char *url) {
    return url && (text_after(url, "https://") || text_after(url, "http://")) && !strpbrk(url, "\r\n\t");
}

struct payload payload_new(const char *name, const char *url, const char *sha256, const char *size,
                           const char *source) {
    if (!name || !*name || strpbrk(name, "/\\") || extraction_name_danger(name, true))
        fail("%s has a payload named \"%s\", which is not a plain file name; get an undamaged copy", source,
             name ? name : "");
    if (!is_web_address(url))
        fail("%s has no HTTP or HTTPS address for %s; get an undamaged copy", source, name);
    if (!sha256 || strlen(sha256) != DIGEST_SIZE || strspn(text_lower(sha256), "0123456789abcdef") != DIGEST_SIZE)
        fail("%s has no SHA-256 for %s; get an undamaged copy", source, name);
    unsigned long long number = 0;
    if (!size || !text_to_number(size, &number))
        number = 0;
    return (struct payload){name, text_replace(url, " ", "%20"), text_lower(sha256), number};
}

uint64_t payloads_size(struct payloads payloads) {
    uint64_t size = 0;
    LIST_FOR_EACH(payload, payloads)
        size += payload->size;
    return size;
}

static void add_part(struct json_writer *json, const struct part *part) {
    json_string(json, "version", part->version);
    if (part->cudnn)
        json_string(json, "cudnn", part->cudnn);
    json_string(json, "system", part->system);
    if (part->targets.count)
        json_strings(json, "targets", part->targets);
    if (part->programs.count)
        json_strings(json, "programs", part->programs);
    json_strings(json, "licenses", part->licenses);
    json_open(json, "payloads", '[');
    LIST_FOR_EACH(payload, part->payloads) {
        json_open(json, NULL, '{');
        json_string(json, "name", payload->name);
        json_string(json, "url", payload->url);
        json_string(json, "sha256", payload->sha256);
        json_number(json, "size", (long long)payload->size);
        json_close(json, '}');
    }
    json_close(json, ']');
}

void parts_to_json(struct json_writer *json, const struct parts *parts) {
    json_open(json, "parts", '{');
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        if (!parts->of[id].version)
            continue;
        json_open(json, part_kinds[id].name, '{');
        add_part(json, &parts->of[id]);
        json_close(json, '}');
    }
    json_close(json, '}');
}

const char *parts_lock_text(const struct parts *parts) {
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    json_number(&json, "format", LOCK_FORMAT);
    parts_to_json(&json, parts);
    json_close(&json, '}');
    return buffer_text(&json.text);
}

const char *part_text(enum part_id id, const struct part *part) {
    struct parts alone = {0};
    alone.of[id] = *part;
    return parts_lock_text(&alone);
}

const char *part_title(enum part_id id, const struct part *part) {
    return text_format("%s %s%s for %s", part_kinds[id].title, part->version,
                       part->cudnn ? text_concat(" with cuDNN ", part->cudnn) : "",
                       part->targets.count ? strings_join(part->targets, ", ") : part->system);
}

static struct part read_part(const struct json *object, const char *source) {
    struct part part = {
        .version = json_member_text(object, "version"),
        .cudnn = json_member_text(object, "cudnn"),
        .system = json_member_text(object, "system"),
        .targets = json_texts(json_member(object, "targets")),
        .programs = json_texts(json_member(object, "programs")),
        .licenses = json_texts(json_member(object, "licenses")),
    };
    const struct json *payloads = json_member(object, "payloads");
    if (!part.version || !part.system || !payloads || !payloads->count)
        fail("%s lacks the version, system or payloads of its %s; restore it, or run `fetch` without --locked", source,
             object->key);
    LIST_FOR_EACH(each, *payloads)
        LIST_ADD(&part.payloads, payload_new(json_member_text(each, "name"), json_member_text(each, "url"),
                                             json_member_text(each, "sha256"), json_member_text(each, "size"), source));
    return part;
}

struct parts parts_read_lock(const char *path) {
    const struct json *lock = json_parse(file_read_text(path, "the lock", (size_t)4 * MEBIBYTE));
    const struct json *all = json_member(lock, "parts");
    const char *format = json_member_text(lock, "format"), *source = path_native(path);
    unsigned long long number = 0;
    if (format && text_to_number(format, &number) && number > LOCK_FORMAT)
        fail("%s has format %s, and this vcwrap reads only up to %d; use the newer vcwrap that wrote it", source,
             format, LOCK_FORMAT);
    if (!number || !all || all->kind != JSON_OBJECT || !all->count)
        fail("%s is not a whole lock; name the " FETCH_LOCK_FILE " that `vcwrap fetch` wrote", source);
    struct parts parts = {0};
    LIST_FOR_EACH(object, *all) {
        enum part_id id = 0;
        while (id < PART_COUNT && !text_equal(part_kinds[id].name, object->key))
            id++;
        if (id == PART_COUNT)
            fail("%s has a part named %s, which this vcwrap does not know; use the vcwrap that wrote it", source,
                 object->key);
        parts.of[id] = read_part(object, source);
    }
    return parts;
}
