#include "commands/fetch/request.h"

#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/fetch/curl.h"
#include "toolchains/find/places.h"
#include "wrappers/record/targets.h"

#include <string.h>

enum { USUAL_STALL = 30, LONGEST_STALL = 3600 };

/* The words of all the flag's values. `choices` is NULL if any word will do. */
static struct strings words_of(const struct cli_call *call, const char *flag, const char *choices) {
    struct strings all = text_split(text_lower(strings_join(cli_values(call, flag), ",")), ", "), words = {0};
    LIST_FOR_EACH(word, all) {
        if (choices)
            cli_choice(flag, *word, text_split(choices, " "));
        if (!text_equal(*word, "none"))
            strings_add_new(&words, *word);
    }
    return words;
}

static const char *version_of(const struct cli_call *call, const char *flag) {
    const char *given = cli_value(call, flag), *version = given ? text_lower(text_unquote(given)) : "none";
    if (text_equal(version, "none"))
        return NULL;
    if (text_among(version, VERSION_AUTO " latest"))
        return VERSION_AUTO;
    bool has_spellings = text_among(flag, "--toolset --sdk");
    if (!*version || *version == '.' || (!has_spellings && version[strspn(version, "0123456789.-rc")]))
        fail_usage("%s cannot be \"%s\"; give a version that `vcwrap fetch --list` shows", flag, given);
    return version;
}

/* In the table's order, so that the order of asking changes no lock. */
static struct strings targets_of(const struct cli_call *call) {
    struct strings given = words_of(call, "--target", TARGET_NAMES), targets = {0};
    for (const struct target *target = windows_targets; target->name; target++)
        if (given.count ? strings_contain(given, target->name) : target == TARGET_X64)
            strings_add(&targets, target->name);
    return targets;
}

static void require(const struct cli_call *call, const char *flags, const char *needed, const char *version) {
    LIST_FOR_EACH(flag, call->flags)
        if (text_among(*flag, flags) && !version && !cli_has(call, "--list"))
            fail_usage("%s has no meaning without %s; add that", *flag, needed);
}

struct request request_parse(const struct cli_call *call) {
    struct request request = {
        .toolset = version_of(call, "--toolset"),
        .sdk = version_of(call, "--sdk"),
        .cuda = version_of(call, "--cuda"),
        .cudnn = version_of(call, "--cudnn"),
        .llvm = version_of(call, "--llvm"),
        .targets = targets_of(call),
        .channels = cli_values(call, "--channel"),
        .cuda_libraries = words_of(call, "--cuda-libs", NULL),
        .asan = cli_has(call, "--asan"),
        .atl = cli_has(call, "--atl"),
    };
    request.wants_compiler_rt = request.llvm != NULL;
    require(call, "--cudnn --cuda-for --cuda-libs", "--cuda", request.cuda);
    if (!request.toolset && !request.sdk && !request.cuda && !request.llvm && !cli_has(call, "--list")) {
        if (cli_has(call, "--toolset"))
            fail_usage("no part is named; add --toolset, --sdk, --cuda or --llvm with a version");
        request.toolset = VERSION_AUTO;
    }
    if (request.toolset && !cli_has(call, "--sdk"))
        request.sdk = VERSION_AUTO;
    require(call, "--asan --atl", "--toolset", request.toolset);
    require(call, "--target --channel", "--toolset or --sdk", request.toolset ? request.toolset : request.sdk);

    struct strings systems = words_of(call, "--cuda-for", SYSTEM_WINDOWS " " SYSTEM_LINUX);
    if (systems.count > 1)
        fail_usage("--cuda-for takes one system; fetch the other toolkit into another directory");
    request.cuda_system = systems.count ? systems.items[0] : NULL;
    return request;
}

/* A lock does not say which options chose a toolset's packages, but its folders do. */
static bool toolset_holds(const char *directory, const struct parts *present, const char *folder) {
    return present->of[PART_TOOLSET].version && places_first(directory, text_concat("VC/Tools/MSVC/*/", folder));
}

void request_keep(struct request *request, const struct cli_call *call, const char *directory,
                  const struct parts *present) {
    const struct part *toolset = &present->of[PART_TOOLSET], *sdk = &present->of[PART_SDK],
                      *cuda = &present->of[PART_CUDA];
    struct strings targets = toolset->version ? toolset->targets : sdk->targets;
    if (!cli_has(call, "--target") && targets.count)
        request->targets = targets;
    if (request->sdk && !cli_has(call, "--sdk") && sdk->version)
        request->sdk = text_version_start(sdk->version, 3);
    request->wants_compiler_rt |=
        present->of[PART_LLVM].version || toolset_holds(directory, present, "include/sanitizer");
    request->atl |= toolset_holds(directory, present, "atlmfc");
    if (!cli_has(call, "--cudnn"))
        request->cudnn = cuda->cudnn;
    if (!cli_has(call, "--cuda-libs"))
        request->kept_libraries = nvidia_libraries(cuda);
    if (!request->cuda_system && !request->toolset)
        request->cuda_system = cuda->system;
}

struct cache request_cache(const struct cli_call *call) {
    const char *directory = cli_value(call, "--cache"), *timeout = cli_value(call, "--timeout");
    unsigned long long stall = USUAL_STALL;
    if (timeout && (!text_to_number(timeout, &stall) || !stall || stall > LONGEST_STALL))
        fail_usage("--timeout cannot be \"%s\"; give seconds from 1 to %d", timeout, LONGEST_STALL);
    struct strings mirrors = cli_values(call, "--mirror");
    LIST_FOR_EACH(mirror, mirrors) {
        const char *to = strchr(*mirror, '=');
        if (!text_after(*mirror, "http") || !to || !strstr(to, "://") || strpbrk(to, "\r\n"))
            fail_usage("--mirror cannot be \"%s\"; give the starts of two URLs, as in https://=https://mirror/",
                       without_secrets(*mirror));
    }
    return (struct cache){.directory = path_absolute(directory ? directory : cache_usual_directory()),
                          .mirrors = mirrors,
                          .stall = (unsigned)stall,
                          .offline = cli_has(call, "--offline"),
                          .quiet = cli_has(call, "--json")};
}

struct strings request_accepted(const struct cli_call *call) {
    struct strings vendors = {0};
    for (enum part_id id = 0; id < PART_COUNT; id++)
        if (part_kinds[id].vendor)
            strings_add_new(&vendors, part_kinds[id].vendor);
    return words_of(call, "--accept-license", strings_join(vendors, " "));
}
