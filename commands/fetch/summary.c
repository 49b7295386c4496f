#include "commands/fetch/summary.h"

#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/curl.h"
#include "wrappers/record/backends.h"
#include "wrappers/record/targets.h"

void summary_offers(struct offers offers, bool as_json) {
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    json_open(&json, "offers", '[');
    LIST_FOR_EACH(offer, offers) {
        if (!as_json)
            print("%s\n", text_trim(text_format("--%-10s %-26s %s", offer->part, offer->name, offer->note)));
        json_open(&json, NULL, '{');
        json_string(&json, "part", offer->part);
        json_string(&json, "name", offer->name);
        json_string(&json, "note", offer->note);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
    if (as_json)
        print("%s", buffer_text(&json.text));
}

static uint64_t size_of(const struct part *part) {
    return payloads_size(part->payloads) + payloads_size(part->cabinets);
}

static uint64_t total_size(const struct parts *parts) {
    uint64_t total = 0;
    for (enum part_id id = 0; id < PART_COUNT; id++)
        total += size_of(&parts->of[id]);
    return total;
}

/* Until its MSIs and LLVM's archive have been downloaded, a part does not know all its hashes. */
static bool is_same(const struct part *present, const struct part *part) {
    struct string_set old = {0};
    LIST_FOR_EACH(payload, present->payloads)
        if (!text_ends_any_case(payload->name, ".cab"))
            string_set_add(&old, payload->url);
    size_t kept = 0, count = 0;
    LIST_FOR_EACH(payload, part->payloads) {
        kept += string_set_has(&old, payload->url);
        count += !text_ends_any_case(payload->name, ".cab");
    }
    return kept == count && kept >= old.count && text_equal(present->version, part->version);
}

struct strings summary_removals(const struct parts *present, const struct parts *parts, bool exactly) {
    struct strings lines = {0};
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        const struct part *old = &present->of[id], *new = &parts->of[id];
        if (!old->version || (new->version ? is_same(old, new) : !exactly))
            continue;
        struct strings had = id == PART_CUDA ? nvidia_libraries(old) : (struct strings){0}, lost = {0};
        if (old->cudnn && !new->cudnn)
            strings_add(&lost, "cuDNN");
        LIST_FOR_EACH(library, had)
            if (!strings_contain(nvidia_libraries(new), *library))
                strings_add(&lost, *library);
        LIST_FOR_EACH(target, old->targets)
            if (!strings_contain(new->targets, *target))
                strings_add(&lost, *target);
        strings_add(
            &lines,
            text_format("%s %s%s", new->version ? "Replaces" : "Removes", part_title(id, old),
                        new->version &&lost.count ? text_concat(", and removes ", strings_join(lost, ", ")) : ""));
    }
    return lines;
}

void summary_plan(const struct parts *parts, struct strings removals) {
    const char *bound = "at most ";
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        const struct part *part = &parts->of[id];
        if (!part->version)
            continue;
        print("%s: %s%s\n", part_title(id, part), part->cabinets.count ? bound : "",
              size_of(part) ? size_text(size_of(part)) : "size unknown");
        LIST_FOR_EACH(license, part->licenses)
            print("  Licence: %s\n", *license);
    }
    print("Total: %s%s\n", parts->of[PART_SDK].cabinets.count ? bound : "", size_text(total_size(parts)));
    LIST_FOR_EACH(line, removals)
        print("%s\n", *line);
}

struct strings summary_unaccepted(const struct parts *parts, struct strings accepted) {
    struct strings vendors = {0};
    for (enum part_id id = 0; id < PART_COUNT; id++)
        if (parts->of[id].version && part_kinds[id].vendor && !strings_contain(accepted, part_kinds[id].vendor))
            strings_add_new(&vendors, part_kinds[id].vendor);
    return vendors;
}

/* The back end that uses the most of the parts; NULL if they do not decide it. */
static const struct backend *backend_for(const struct parts *parts) {
    const char *cuda = parts->of[PART_CUDA].system;
    bool llvm = parts->of[PART_LLVM].version != NULL, needs_cl = !OS_IS_WINDOWS && text_equal(cuda, SYSTEM_WINDOWS);
    if (parts->of[PART_TOOLSET].version)
        return backend_with(llvm && !needs_cl ? VENDOR_LLVM : VENDOR_MICROSOFT, ABI_MSVC);
    if (llvm && !text_equal(cuda, SYSTEM_WINDOWS))
        return OS_IS_WINDOWS ? NULL : backend_with(VENDOR_LLVM, ABI_MINGW);
    return text_equal(cuda, SYSTEM_LINUX) ? backend_with(VENDOR_SYSTEM, ABI_LINUX) : NULL;
}

static const char *target_for(const struct parts *parts) {
    struct strings targets = parts->of[PART_TOOLSET].targets;
    return targets.count ? targets.items[0] : TARGET_X64->name;
}

static struct strings init_line(const char *directory, const struct parts *parts) {
    const struct backend *backend = backend_for(parts);
    struct strings words = STRINGS("vcwrap", "init", path_native(text_concat(directory, "-wrap")));
    if (backend)
        STRINGS_ADD(&words, "--backend", backend->name);
    if (!text_equal(target_for(parts), TARGET_X64->name))
        STRINGS_ADD(&words, "--target", target_for(parts));
    if (parts->of[PART_TOOLSET].version || parts->of[PART_SDK].version)
        STRINGS_ADD(&words, "--vs", path_native(directory));
    if (parts->of[PART_LLVM].version)
        STRINGS_ADD(&words, "--llvm", path_native(path_join(directory, part_kinds[PART_LLVM].folder)));
    bool takes_windows = !backend || backend->cuda == CUDA_BY_WINDOWS_NVCC;
    if (text_equal(parts->of[PART_CUDA].system, takes_windows ? SYSTEM_WINDOWS : SYSTEM_LINUX))
        STRINGS_ADD(&words, "--cuda", path_native(path_join(directory, part_kinds[PART_CUDA].folder)));
    return words;
}

void summary_init(const char *directory, const struct parts *parts) {
    print("Wrote %s\n\nTo make a toolchain of it:\n\n    %s\n", path_native(path_join(directory, FETCH_LOCK_FILE)),
          quoting_display(init_line(directory, parts)));
}

void summary_json(const char *directory, const struct parts *parts, struct strings accepted, struct strings removals,
                  const char *obstacle) {
    const struct backend *backend = backend_for(parts);
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    parts_to_json(&json, parts);
    json_number(&json, "size", (long long)total_size(parts));
    json_strings(&json, "unaccepted", summary_unaccepted(parts, accepted));
    json_strings(&json, "removals", removals);
    json_string(&json, "obstacle", obstacle);
    json_string(&json, "backend", backend ? backend->name : NULL);
    json_string(&json, "target", target_for(parts));
    json_strings(&json, "init", init_line(directory, parts));
    json_close(&json, '}');
    print("%s", buffer_text(&json.text));
}
