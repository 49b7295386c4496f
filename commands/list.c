/* `vcwrap list`: what `init` has to choose from. */
#include "commands/commands.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "toolchains/find/cuda/toolkit.h"
#include "toolchains/find/msvc/discovery.h"

static bool has_compiler(const struct msvc_toolset *toolset) {
    struct strings targets = msvc_toolset_targets(toolset);
    LIST_FOR_EACH(target, targets)
        if (msvc_toolset_programs(toolset, *target).count)
            return true;
    return false;
}

static void write_toolset(struct json_writer *json, const struct msvc_toolset *toolset) {
    json_open(json, NULL, '{');
    json_string(json, "path", path_native(toolset->install->root));
    json_number(json, "year", toolset->install->year);
    json_string(json, "toolset", toolset->version);
    json_number(json, "msc_ver", toolset->msc_ver);
    json_number(json, "toolset_year", toolset->year);
    json_strings(json, "targets", msvc_toolset_targets(toolset));
    json_boolean(json, "has_compiler", has_compiler(toolset));
    json_boolean(json, "preview", toolset->is_preview);
    json_string(json, "source", toolset->install->source);
    json_close(json, '}');
}

static void write_versioned(struct json_writer *json, const char *path, const char *version) {
    json_open(json, NULL, '{');
    json_string(json, "path", path_native(path));
    json_string(json, "version", version);
    json_close(json, '}');
}

static void print_json(const struct msvc_machine *machine, struct cuda_toolkits toolkits) {
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    json_open(&json, "msvc", '[');
    LIST_FOR_EACH(toolset, machine->toolsets)
        write_toolset(&json, toolset);
    json_close(&json, ']');
    json_open(&json, "sdk", '[');
    LIST_FOR_EACH(sdk, machine->sdks)
        write_versioned(&json, sdk->root, sdk->version);
    json_close(&json, ']');
    json_open(&json, "cuda", '[');
    LIST_FOR_EACH(toolkit, toolkits)
        write_versioned(&json, toolkit->path, toolkit->version);
    json_close(&json, ']');
    json_close(&json, '}');
    print("%s", buffer_text(&json.text));
}

static void print_text(const struct msvc_machine *machine, struct cuda_toolkits toolkits) {
    LIST_FOR_EACH(install, machine->installs) {
        print("Visual Studio %u in %s (from %s)\n", (*install)->year, path_native((*install)->root),
              (*install)->source);
        LIST_FOR_EACH(toolset, machine->toolsets)
            if (toolset->install == *install)
                print("  toolset %-12s _MSC_VER %u  %s%s%s\n", toolset->version, toolset->msc_ver,
                      strings_join(msvc_toolset_targets(toolset), " "),
                      has_compiler(toolset) ? "" : "  (headers and libraries only)",
                      toolset->is_preview ? "  (a preview)" : "");
    }
    if (!machine->installs.count)
        print("No Visual Studio; name one with --vs\n");
    LIST_FOR_EACH(sdk, machine->sdks)
        print("Windows SDK %s in %s\n", sdk->version, path_native(sdk->root));
    if (!machine->sdks.count)
        print("No Windows SDK\n");
    LIST_FOR_EACH(toolkit, toolkits)
        print("CUDA %s in %s (from %s)\n", toolkit->version, path_native(toolkit->path), toolkit->origin);
    if (!toolkits.count)
        print("No CUDA toolkit\n");
}

static int run(const struct cli_call *call) {
    const char *only = cli_value(call, "--vs");
    struct msvc_machine machine = msvc_discover(only, NULL);
    if (only && !machine.toolsets.count)
        fail("there is no Visual C++ in %s; give --vs a Visual Studio, or a tree from msvc-wine or xwin", only);
    LIST_FOR_EACH(note, machine.notes)
        warn("%s", *note);
    (cli_has(call, "--json") ? print_json : print_text)(&machine, cuda_toolkits_find());
    return 0;
}

static const struct cli_flag flags[] = {
    {"--vs", "PATH", "Look only at this Visual Studio, or at this tree from msvc-wine or xwin"},
    {"--json", NULL, "Print JSON"},
    {0},
};

const struct cli_command list_command = {
    .name = "list",
    .usage = "[--vs PATH] [--json]",
    .summary = "Show the Visual Studios, toolsets, SDKs and CUDA toolkits found",
    .flags = flags,
    .run = run,
};
