/* `vcwrap fetch`: resolves what was asked for, shows it, downloads it and unpacks it. */
#include "commands/commands.h"
#include "commands/fetch/request.h"
#include "commands/fetch/summary.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/fetch/destination.h"
#include "toolchains/fetch/unpack.h"

/* Microsoft's compiler takes only Windows' toolkit, on either host. */
static const char *cuda_system(const struct request *request, bool has_toolset) {
    if (request->cuda_system)
        return request->cuda_system;
    return has_toolset ? SYSTEM_WINDOWS : SYSTEM_HOST;
}

static int list(struct cache *cache, struct request request) {
    struct offers offers = {0};
    bool microsoft = request.toolset || request.sdk || request.channels.count, nvidia = request.cuda || request.cudnn;
    bool all = !microsoft && !nvidia && !request.llvm;
    request.cuda_system = cuda_system(&request, request.toolset != NULL);
    if (all || microsoft)
        microsoft_list(cache, &request, &offers);
    if (all || nvidia)
        nvidia_list(cache, &request, &offers);
    if (all || request.llvm)
        llvm_list(&offers);
    summary_offers(offers, cache->quiet);
    return 0;
}

/* The parts that stay in DEST count too. A newer LLVM suits all that an older one does, so it is chosen first. Then
 * comes the newest CUDA for which a toolset can be had, and then that toolset. `obstacle` says why they do not fit. */
static struct parts resolve(struct cache *cache, const struct cli_call *call, const char *directory,
                            const struct parts *present, const char **obstacle) {
    struct request request = request_parse(call);
    request_keep(&request, call, directory, present);
    struct parts all = *present, parts = {0};
    const char *kept_toolset = present->of[PART_TOOLSET].version;
    request.cuda_system = cuda_system(&request, request.toolset || kept_toolset);
    const struct releases *releases = request.toolset || request.sdk ? microsoft_releases(cache, &request) : NULL;
    if (request.llvm)
        all.of[PART_LLVM] = llvm_resolve(cache, request.llvm);
    struct strings toolsets = request.toolset ? microsoft_toolsets(releases, request.toolset)
                              : kept_toolset  ? STRINGS(kept_toolset)
                                              : (struct strings){0};
    if (request.cuda)
        all.of[PART_CUDA] = nvidia_resolve(cache, &request, toolsets, all.of[PART_LLVM].version);
    microsoft_resolve(releases, &request, &all);

    const struct part *toolset = &all.of[PART_TOOLSET], *sdk = &all.of[PART_SDK];
    const char *misfit = fit_obstacle(combination_of(&all));
    if (!misfit && request.sdk)
        misfit = fit_sdk_obstacle(toolset->version, sdk->version, toolset->targets);
    if (misfit && cli_has(call, "--allow-unsupported"))
        warn("%s", misfit);
    else if (misfit)
        *obstacle = text_concat(misfit, ", or add --allow-unsupported");
    const char *named[PART_COUNT] = {[PART_TOOLSET] = request.toolset,
                                     [PART_SDK] = request.sdk,
                                     [PART_CUDA] = request.cuda,
                                     [PART_LLVM] = request.llvm};
    for (enum part_id id = 0; id < PART_COUNT; id++)
        if (named[id])
            parts.of[id] = all.of[id];
    return parts;
}

static struct parts read_locked(const struct cli_call *call, const char *path) {
    LIST_FOR_EACH(flag, call->flags)
        if (text_among(*flag, CHOOSING_FLAGS))
            fail_usage("%s cannot change what --locked fetches; drop one of the two", *flag);
    return parts_read_lock(path);
}

static void check_host(void *context) {
    const struct parts *parts = context;
    const char *llvm = parts->of[PART_LLVM].system;
    if (llvm && !text_equal(llvm, SYSTEM_HOST))
        fail("the lock has LLVM for %s hosts; write another lock on this one", llvm);
    if (OS_IS_WINDOWS && text_equal(parts->of[PART_CUDA].system, SYSTEM_LINUX))
        fail("Linux's CUDA toolkit cannot be unpacked on Windows; fetch it with --cuda-for windows");
    for (enum part_id id = 0; id < PART_COUNT; id++)
        unpack_check_programs(&parts->of[id]);
}

static void check_accepted(const struct parts *parts, struct strings accepted) {
    struct strings missing = summary_unaccepted(parts, accepted), addresses = {0};
    for (enum part_id id = 0; id < PART_COUNT; id++)
        if (part_kinds[id].vendor && strings_contain(missing, part_kinds[id].vendor) && parts->of[id].licenses.count)
            strings_add_new(&addresses, parts->of[id].licenses.items[0]);
    if (missing.count)
        fail("a licence has not been accepted (%s); read it, and if you agree add --accept-license %s",
             strings_join(addresses, ", "), strings_join(summary_unaccepted(parts, (struct strings){0}), ","));
}

static void download(struct cache *cache, const char *directory, struct parts *parts) {
    struct payloads all = {0};
    for (enum part_id id = 0; id < PART_COUNT; id++) {
        struct part *part = &parts->of[id];
        if (part->cabinets.count) {
            cache_payloads(cache, part->payloads);
            cabinets_choose(cache, part);
        }
        if (part->payloads.count && !part->payloads.items[0].sha256)
            llvm_download(cache, part->payloads.items);
        else if (part->version && !destination_has(directory, id, part))
            LIST_FOR_EACH(payload, part->payloads)
                LIST_ADD(&all, *payload);
    }
    cache_payloads(cache, all);
}

static int fetch(const struct cli_call *call) {
    struct cache cache = request_cache(call);
    struct strings accepted = request_accepted(call);
    const char *locked = cli_value(call, "--locked");
    if (cli_has(call, "--list"))
        return list(&cache, request_parse(call));
    if (!call->operands.count)
        fail_usage("no directory given; usage: vcwrap fetch %s", fetch_command.usage);
    const char *directory = path_absolute(call->operands.items[0]);
    const char *obstacle = NULL;
    if (!cli_has(call, "--dry-run"))
        destination_recover(directory);
    struct parts present = destination_parts(directory);
    struct parts parts = locked ? read_locked(call, locked) : resolve(&cache, call, directory, &present, &obstacle);
    struct strings removals = summary_removals(&present, &parts, locked != NULL);
    if (cache.unreachable && !cache.quiet)
        print("The manifests come from the cache, since %s\n", cache.problem);
    if (!cache.quiet)
        summary_plan(&parts, removals);

    obstacle = obstacle ? obstacle : fail_catch(check_host, &parts);
    if (cli_has(call, "--dry-run")) {
        if (obstacle && !cache.quiet)
            warn("%s", obstacle);
    } else {
        check_accepted(&parts, accepted);
        if (obstacle)
            fail("%s", obstacle);
        destination_check(directory, &parts);
        download(&cache, directory, &parts);
        destination_fill(&cache, directory, &parts, locked != NULL);
        if (!cache.quiet)
            summary_init(directory, &parts);
    }
    if (cache.quiet)
        summary_json(directory, &parts, accepted, removals, obstacle);
    return 0;
}

static const struct cli_flag flags[] = {
    {"--toolset", "VERSION", "Visual C++, as 14.44, v143, 2022 or preview; auto is the newest release that fits"},
    {"--sdk", "VERSION", "The Windows SDK, as 26100, or none; with a toolset, by default the newest"},
    {"--target", "LIST", "Any of x64 (the default), x86 and arm64"},
    {"--asan", NULL, "Add AddressSanitizer to the toolset"},
    {"--atl", NULL, "Add ATL to the toolset"},
    {"--channel", "NAME", "Look only in this channel of Visual Studio, as 18/insiders"},
    {"--cuda", "VERSION", "The CUDA compiler and runtime, as 12.9 or 12.9.1"},
    {"--cuda-for", "SYSTEM", "windows or linux; by default Windows with a toolset, and otherwise this host"},
    {"--cuda-libs", "LIST", "More of CUDA, as cublas,curand, or none"},
    {"--cudnn", "VERSION", "cuDNN, as 9.14, merged into the toolkit; or none"},
    {"--llvm", "VERSION", "clang and lld, as 19 or 19.1.7"},
    {"--allow-unsupported", NULL, "Fetch versions that do not fit each other"},
    {"--accept-license", "LIST", "Accept the licences of microsoft, nvidia or both"},
    {"--locked", "FILE", "Fetch exactly what this fetch.lock lists"},
    {"--mirror", "FROM=TO", "Replace the start of each URL; may be repeated"},
    {"--cache", "DIR", "Keep the downloads here"},
    {"--timeout", "SECONDS", "Give up an attempt that gets no data for this long; by default 30"},
    {"--offline", NULL, "Use only the cache"},
    {"--list", NULL, "Show the versions on offer; with --cuda, that release's components"},
    {"--dry-run", NULL, "Show the parts, their licences and their size, and download no archive"},
    {"--json", NULL, "Print the result as JSON"},
    {0},
};

const struct cli_command fetch_command = {
    .name = "fetch",
    .usage = "DEST [OPTIONS]",
    .summary = "Download compilers from their vendors",
    .details = "With no part named, it fetches the newest Visual C++ and Windows SDK. DEST/fetch.lock pins the result.",
    .flags = flags,
    .most_operands = 1,
    .run = fetch,
};
