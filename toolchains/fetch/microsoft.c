#include "support/base/text.h"
#include "toolchains/fetch/package_list.h"
#include "toolchains/fetch/vendors.h"
#include "toolchains/find/msvc/discovery.h"

#include <string.h>

#define TOOLSET_PREFIX "microsoft.vc."
#define MSI_SUFFIX "-x86_en-us.msi"

/* Has the version of the toolset that is a preview, which the release channels offer too. */
#define PREVIEW_MARK "Microsoft.VC.Preview.Tools.HostX64.TargetX64"

/* Older toolsets name their packages in another way. */
#define OLDEST_TOOLSET "14.29"

/* Where two have a toolset, the earlier serves it. */
#define USUAL_CHANNELS "17/release 18/stable 16/release"

enum need { NEED_ALWAYS, NEED_OR_WARN, NEED_IF_OFFERED, NEED_FOR_ASAN, NEED_FOR_ATL };

/* % stands for each target. The dependencies of these would bring in MSBuild, so they are not followed. */
static const struct piece {
    enum part_id part;
    enum need need;
    const char *name;
} pieces[] = {
    /* A cross compiler loads its host's DLLs, and no cl starts without its messages. */
    {PART_TOOLSET, NEED_ALWAYS, "Tools.HostX64.TargetX64"},
    {PART_TOOLSET, NEED_ALWAYS, "Tools.HostX64.TargetX64.Res"},
    {PART_TOOLSET, NEED_ALWAYS, "Tools.HostX64.Target%"},
    {PART_TOOLSET, NEED_ALWAYS, "Tools.HostX64.Target%.Res"},
    {PART_TOOLSET, NEED_ALWAYS, "CRT.Headers"},
    {PART_TOOLSET, NEED_ALWAYS, "CRT.%.Desktop"},
    {PART_TOOLSET, NEED_IF_OFFERED, "CRT.%.Desktop.debug"},
    {PART_TOOLSET, NEED_ALWAYS, "CRT.%.Store"}, /* has msvcrt.lib */
    {PART_TOOLSET, NEED_OR_WARN, "CRT.Redist.%"},
    {PART_TOOLSET, NEED_FOR_ASAN, "ASAN.Headers"},
    {PART_TOOLSET, NEED_FOR_ASAN, "ASAN.%"}, /* has all of compiler-rt, which clang-cl needs for coverage */
    {PART_TOOLSET, NEED_FOR_ATL, "ATL.Headers"},
    {PART_TOOLSET, NEED_FOR_ATL, "ATL.%"},
    {PART_SDK, NEED_ALWAYS, "Universal CRT Headers Libraries and Sources"},
    {PART_SDK, NEED_OR_WARN, "Universal CRT Redistributable"},
    {PART_SDK, NEED_ALWAYS, "Windows SDK for Windows Store Apps Headers"},
    {PART_SDK, NEED_IF_OFFERED, "Windows SDK for Windows Store Apps Headers OnecoreUap"},
    {PART_SDK, NEED_ALWAYS, "Windows SDK for Windows Store Apps Libs"},  /* has kernel32.lib */
    {PART_SDK, NEED_ALWAYS, "Windows SDK for Windows Store Apps Tools"}, /* has rc and mt */
    {PART_SDK, NEED_ALWAYS, "Windows SDK Desktop Headers x86"},          /* has most headers of every target */
    {PART_SDK, NEED_IF_OFFERED, "Windows SDK OnecoreUap Headers x86"},
    {PART_SDK, NEED_IF_OFFERED, "Windows SDK Desktop Headers %"},
    {PART_SDK, NEED_IF_OFFERED, "Windows SDK OnecoreUap Headers %"},
    {PART_SDK, NEED_ALWAYS, "Windows SDK Desktop Libs %"},
};

struct release {
    enum part_id part;
    const char *version; /* as the id has it: 14.44.17.14 or 10.0.26100 */
    const char *id, *build;
    const struct package_list *list;
    bool is_preview;
};

struct releases {
    LIST_OF(struct release);
};

/* The version between a prefix and a suffix, or NULL. */
static const char *version_in(const char *id, const char *prefix, const char *suffix) {
    const char *rest = text_after(id, prefix);
    size_t size = rest ? strspn(rest, "0123456789.") : 0;
    size -= size && *suffix == '.';
    return size && text_equal(rest + size, suffix) ? text_copy(rest, size) : NULL;
}

static void add_releases(struct releases *releases, const struct package_list *list) {
    const char *preview = json_member_text(package_find(list, PREVIEW_MARK), "version");
    LIST_FOR_EACH(package, *list) {
        const char *toolset = version_in(package->id, TOOLSET_PREFIX, ".tools.hostx64.targetx64.base");
        const char *sdk = version_in(package->id, "win11sdk_", "");
        const char *version = toolset ? toolset : sdk ? sdk : version_in(package->id, "win10sdk_", "");
        bool is_new = version && (!toolset || text_compare_versions(toolset, OLDEST_TOOLSET) >= 0);
        LIST_FOR_EACH(known, *releases)
            is_new &= !text_equal(known->version, version);
        const char *build = is_new ? json_member_text(package_find(list, package->id), "version") : NULL;
        bool is_preview = toolset && preview && msvc_msc_ver(toolset) == msvc_msc_ver(preview);
        if (build)
            LIST_ADD(releases, (struct release){toolset ? PART_TOOLSET : PART_SDK, version, package->id, build, list,
                                                is_preview});
    }
}

static int newer_first(const void *a, const void *b) {
    return text_compare_versions(((const struct release *)b)->version, ((const struct release *)a)->version);
}

/* A toolset's folder, as 14.44.35207, has a name that no manifest gives. */
static bool is_folder_name(const char *wanted) {
    struct strings numbers = text_split(wanted, ".");
    return numbers.count == 3 && strlen(numbers.items[2]) == strlen("35207");
}

/* 14.52, 1952 and "preview" name one toolset, but 2026, v145 and "auto" a choice among several. */
static bool names_one_toolset(const char *wanted) {
    return strchr(wanted, '.') || strstr(wanted, "preview") || text_after(wanted, "19");
}

static bool matches(const struct release *release, const char *wanted) {
    if (release->is_preview && !names_one_toolset(wanted))
        return false;
    if (text_equal(wanted, VERSION_AUTO) || text_is_of_release(release->build, wanted))
        return true;
    if (release->part == PART_SDK)
        return msvc_sdk_matches(&(struct msvc_sdk){.version = release->version}, wanted);
    if (is_folder_name(wanted))
        return msvc_msc_ver(wanted) == msvc_msc_ver(release->version);
    return msvc_toolset_matches(&(struct msvc_toolset){.version = release->version,
                                                       .msc_ver = msvc_msc_ver(release->version),
                                                       .is_preview = release->is_preview},
                                wanted);
}

static struct releases matching(struct releases releases, enum part_id part, const char *wanted) {
    struct releases found = {0};
    LIST_FOR_EACH(release, releases)
        if (release->part == part && matches(release, wanted))
            LIST_ADD(&found, *release);
    return found;
}

static struct strings versions_of(struct releases releases) {
    struct strings versions = {0};
    LIST_FOR_EACH(release, releases)
        strings_add(&versions, release->version);
    return versions;
}

/* Whether another channel could not change the choice. */
static bool is_settled(struct releases releases, const struct request *request) {
    if (!request->toolset || text_among(request->toolset, VERSION_AUTO " 14"))
        return false;
    return matching(releases, PART_TOOLSET, request->toolset).count &&
           (!request->sdk || matching(releases, PART_SDK, request->sdk).count);
}

/* Channels get renamed and retired, so one of the usual ones may be absent. */
const struct releases *microsoft_releases(struct cache *cache, const struct request *request) {
    struct strings channels = request->channels.count ? request->channels : text_split(USUAL_CHANNELS, " ");
    struct releases releases = {0};
    const char *problem = NULL;
    for (size_t i = 0; i < channels.count && !is_settled(releases, request); i++) {
        bool was_cut_off = cache->unreachable;
        const struct package_list *list = package_list_load(cache, channels.items[i]);
        if (!list && (request->channels.count || cache->unreachable != was_cut_off))
            fail("%s", cache->problem);
        if (!list) {
            if (!cache->quiet)
                print("The channel %s is left out, since it %s\n", channels.items[i],
                      cache->absent || was_cut_off ? "was not found" : "sent something else");
            problem = problem && cache->absent ? problem : cache->problem;
            continue;
        }
        add_releases(&releases, list);
        LIST_SORT(releases, newer_first);
    }
    if (!releases.count)
        fail("%s", problem ? problem : "the channel has no SDK, and no toolset from " OLDEST_TOOLSET "; name another");
    return arena_grow(&releases, sizeof releases, sizeof releases);
}

/* Newest first, and never none. */
static struct releases candidates(struct releases releases, enum part_id part, const char *wanted) {
    struct releases found = matching(releases, part, wanted);
    struct strings versions = {0};
    LIST_FOR_EACH(each, releases)
        if (each->part == part)
            strings_add(&versions, text_concat(each->version, each->is_preview ? " (a preview)" : ""));
    if (!found.count)
        fail("no %s on offer matches %s; --%s takes: %s", part_kinds[part].title, wanted, part_kinds[part].name,
             versions.count ? strings_join(versions, ", ") : "nothing from this channel");
    return found;
}

struct strings microsoft_toolsets(const struct releases *releases, const char *wanted) {
    return versions_of(candidates(*releases, PART_TOOLSET, wanted));
}

/* If none fits, the caller will say why the newest does not. */
static const struct release *choose_toolset(struct releases toolsets, struct combination others) {
    const struct release *doubtful = NULL;
    LIST_FOR_EACH(toolset, toolsets) {
        others.toolset = toolset->version;
        if (fit_is_sure(others))
            return toolset;
        if (!doubtful && !fit_obstacle(others))
            doubtful = toolset;
    }
    return doubtful ? doubtful : toolsets.items;
}

static const struct release *choose_sdk(struct releases sdks, const char *toolset, struct strings targets) {
    LIST_FOR_EACH(sdk, sdks)
        if (!fit_sdk_obstacle(toolset, sdk->version, targets))
            return sdk;
    return sdks.items;
}

/* A toolset without runtime DLLs of its own shares those that the channel's stub leads to. */
static const struct json *shared_runtime(const struct package_list *list, const char *name) {
    const struct json *needs =
        json_member(package_find(list, text_concat("Microsoft.VisualCpp.", name)), "dependencies");
    for (size_t i = 0; needs && needs->kind == JSON_OBJECT && i < needs->count; i++)
        if (text_ends_any_case(needs->items[i].key, ".base"))
            return package_find(list, needs->items[i].key);
    return NULL;
}

static struct payloads find_piece(const struct release *release, struct payloads installers, const char *name) {
    if (release->part == PART_TOOLSET) {
        const struct json *package =
            package_find(release->list, text_format(TOOLSET_PREFIX "%s.%s.base", release->version, name));
        if (!package && text_after(name, "CRT.Redist."))
            package = shared_runtime(release->list, name);
        return package_payloads(release->list, package);
    }
    struct payloads found = {0};
    LIST_FOR_EACH(payload, installers)
        if (!found.count && text_equal_any_case(payload->name, text_concat(name, MSI_SUFFIX)))
            LIST_ADD(&found, *payload);
    return found;
}

static struct part part_of(const struct release *release, const struct request *request) {
    struct part part = {.version = release->build,
                        .system = SYSTEM_WINDOWS,
                        .targets = request->targets,
                        .licenses = STRINGS(release->list->license)};
    struct payloads installers = package_payloads(release->list, package_find(release->list, release->id));
    LIST_FOR_EACH(payload, installers)
        if (text_ends_any_case(payload->name, ".cab"))
            LIST_ADD(&part.cabinets, *payload);
    struct string_set seen = {0};
    for (const struct piece *piece = pieces; piece < pieces + COUNT_OF(pieces); piece++) {
        if (piece->part != release->part ||
            (piece->need == NEED_FOR_ASAN && !request->asan && !request->wants_compiler_rt) ||
            (piece->need == NEED_FOR_ATL && !request->atl))
            continue;
        LIST_FOR_EACH(target, request->targets) {
            const char *name = text_replace(piece->name, "%", *target);
            if (!string_set_add(&seen, text_lower(name)))
                continue;
            struct payloads found = find_piece(release, installers, name);
            bool is_optional = piece->need == NEED_IF_OFFERED || (piece->need == NEED_FOR_ASAN && !request->asan);
            if (!found.count && piece->need == NEED_OR_WARN)
                warn("the channel has no \"%s\"; programs built with /MD will need those DLLs installed", name);
            else if (!found.count && !is_optional)
                fail("%s %s has no package \"%s\" in the channel %s; choose another version or target",
                     part_kinds[release->part].title, release->version, name, release->list->channel);
            LIST_FOR_EACH(payload, found)
                LIST_ADD(&part.payloads, *payload);
        }
    }
    return part;
}

void microsoft_resolve(const struct releases *releases, const struct request *request, struct parts *parts) {
    struct part *toolset = &parts->of[PART_TOOLSET];
    if (request->toolset) {
        const struct release *chosen =
            choose_toolset(candidates(*releases, PART_TOOLSET, request->toolset), combination_of(parts));
        *toolset = part_of(chosen, request);
        if (is_folder_name(request->toolset) && !text_is_of_release(chosen->build, request->toolset))
            toolset->folder_name = request->toolset;
    }
    if (request->sdk)
        parts->of[PART_SDK] = part_of(
            choose_sdk(candidates(*releases, PART_SDK, request->sdk), toolset->version, request->targets), request);
}

void microsoft_list(struct cache *cache, const struct request *request, struct offers *offers) {
    const struct releases *releases = microsoft_releases(cache, &(struct request){.channels = request->channels});
    LIST_FOR_EACH(release, *releases)
        LIST_ADD(offers, (struct offer){part_kinds[release->part].name, release->version,
                                        text_format("%sbuild %s, channel %s", release->is_preview ? "preview, " : "",
                                                    release->build, release->list->channel)});
}
