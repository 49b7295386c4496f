#include "toolchains/find/msvc/discovery.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_reader.h"
#include "support/os/os.h"
#include "toolchains/find/msvc/layout.h"
#include "wrappers/record/toolchain.h"

enum {
    DEEPEST_PART = 8,    /* from cl.exe up to the parent of VC */
    DEEPEST_INSTALL = 5, /* from an install up to its drive */
    RECORD_LIMIT = 16 * MEBIBYTE,
    VSWHERE_TIMEOUT = 20 * 1000,
};

/* Folders that `pattern` names below a variable's value, or below the root if `variable` is NULL. */
struct place {
    const char *variable, *pattern;
};

static const struct place windows_installs[] = {
    {"ProgramFiles", "Microsoft Visual Studio/*/*"},
    {"ProgramFiles(x86)", "Microsoft Visual Studio/*/*"},
    {"ProgramFiles(x86)", "Microsoft Visual Studio 14.0"},
    {NULL, "BuildTools"},
    {0},
};

static const struct place linux_installs[] = {
    {NULL, "opt/msvc"},
    {"HOME", "my_msvc"},
    {"HOME", "my_msvc/opt/msvc"},
    {"HOME", "msvc"},
    {NULL, "opt/xwin"},
    {NULL, "xwin"},
    {"HOME", ".xwin"},
    {"HOME", "xwin"},
    {"HOME", ".xwin-cache/splat"},
    {"HOME", ".cache/cargo-xwin/xwin"},
    {0},
};

static const struct place system_kits[] = {{"WindowsSdkDir", ""}, {"ProgramFiles(x86)", "Windows Kits/*"}, {0}};

static struct strings folders_at(const struct place *places) {
    const char *root = OS_IS_WINDOWS ? "C:/" : os_variable("VCWRAP_SYSTEM_ROOT");
    struct strings found = {0};
    for (const struct place *place = places; place->pattern; place++) {
        const char *base = place->variable ? os_variable(place->variable) : root ? root : "/";
        if (base)
            strings_extend(&found, msvc_glob(path_absolute(base), place->pattern));
    }
    return found;
}

static struct strings system_sdk_roots(void) {
    static const char *const values[] = {"KitsRoot10", "KitsRoot81"};
    struct strings roots = folders_at(system_kits);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *root = os_registry_text("SOFTWARE\\Microsoft\\Windows Kits\\Installed Roots", values[i]);
        if (root)
            strings_add(&roots, path_normalize(root));
    }
    return roots;
}

/* msvc-wine and xwin keep the SDK inside. A mounted or copied drive has it beside one of the install's parents. */
static struct strings neighbouring_sdk_roots(const char *root) {
    struct strings roots = msvc_folders(root, "kits/* sdk");
    for (int i = 0; i < DEEPEST_INSTALL && !roots.count; i++, root = path_parent(root)) {
        roots = msvc_glob(root, "Windows Kits/*");
        strings_extend(&roots, msvc_glob(root, "Program Files (x86)/Windows Kits/*"));
    }
    return roots;
}

static bool same_directory(const char *a, const char *b) {
    return text_equal(os_real_path(a), os_real_path(b));
}

/* Inserts each SDK that is new; with `sorted`, before the older ones. */
static void add_sdks(struct msvc_sdks *sdks, struct msvc_sdks more, bool sorted) {
    LIST_FOR_EACH(sdk, more) {
        bool known = false;
        LIST_FOR_EACH(other, *sdks)
            known |= same_directory(other->include, sdk->include);
        if (known)
            continue;
        size_t at = sdks->count;
        while (sorted && at && text_compare_versions(sdks->items[at - 1].version, sdk->version) < 0)
            at--;
        LIST_INSERT(sdks, at, *sdk);
    }
}

static bool comes_before(const struct msvc_toolset *new, const struct msvc_toolset *old) {
    if (old->install->named && old->install != new->install)
        return false;
    return new->is_preview != old->is_preview ? old->is_preview : text_compare_versions(new->version, old->version) > 0;
}

static void add_install(struct msvc_machine *machine, struct msvc_install found, struct msvc_toolsets toolsets) {
    LIST_FOR_EACH(known, machine->installs)
        if (same_directory((*known)->root, found.root))
            return;
    struct msvc_install *install = arena_grow(&found, sizeof found, sizeof found);
    install->year = toolsets.items[0].year;
    add_sdks(&install->sdks, msvc_sdks_in(neighbouring_sdk_roots(install->root)), false);
    add_sdks(&install->sdks, msvc_sdks_in(system_sdk_roots()), false);
    add_sdks(&machine->sdks, install->sdks, true);
    LIST_ADD(&machine->installs, install);
    LIST_FOR_EACH(toolset, toolsets) {
        toolset->install = install;
        size_t at = machine->toolsets.count;
        while (at && comes_before(toolset, &machine->toolsets.items[at - 1]))
            at--;
        LIST_INSERT(&machine->toolsets, at, *toolset);
    }
}

/* Adds the install that holds `path`. Returns false if there is none; a wrapper directory counts as one, but is not
 * added. */
static bool consider(struct msvc_machine *machine, const char *path, const char *source, bool named) {
    if (!path)
        return false;
    const char *root = path_absolute(text_unquote(path));
    if (os_stat(root).kind == OS_MISSING)
        return false;
    for (int i = 0; i <= DEEPEST_PART; i++, root = path_parent(root)) {
        if (file_exists(path_join(root, SETTINGS_FILE)))
            return true;
        struct msvc_toolsets toolsets = msvc_toolsets_in(root);
        if (toolsets.count) {
            add_install(machine, (struct msvc_install){.root = root, .source = source, .named = named}, toolsets);
            return true;
        }
    }
    return false;
}

static void consider_variables(struct msvc_machine *machine, struct strings names, bool named) {
    LIST_FOR_EACH(name, names) {
        const char *value = os_variable(*name);
        if (value && !consider(machine, value, *name, named) && named)
            strings_add(&machine->notes, text_format("%s names %s, which holds no Visual C++", *name, value));
    }
}

static void consider_record(struct msvc_machine *machine, const struct json *record, const char *source) {
    consider(machine, json_member_text(record, "installationPath"), source, false);
}

/* vswhere reads the same records, so it is asked only when they are not where they usually lie. */
static void consider_installer(struct msvc_machine *machine) {
    static const struct place records[] = {{"ProgramData", "Microsoft/VisualStudio/Packages/_Instances/*"}, {0}};
    static const struct place installer[] = {{"ProgramFiles(x86)", "Microsoft Visual Studio/Installer"}, {0}};
    struct strings instances = folders_at(records);
    LIST_FOR_EACH(instance, instances)
        consider_record(machine, json_parse(file_try_text(path_join(*instance, "state.json"), RECORD_LIMIT)),
                        "the installer's records");
    const char *vswhere = msvc_find_program(folders_at(installer), "vswhere");
    if (instances.count || !(vswhere || (vswhere = file_find_program("vswhere"))))
        return;
    struct strings argv = STRINGS(vswhere, "-all", "-prerelease", "-products", "*", "-format", "json", "-utf8");
    const struct json *answer =
        json_parse(capture_command((struct os_command){.argv = argv, .timeout = VSWHERE_TIMEOUT}).out);
    if (answer)
        LIST_FOR_EACH(record, *answer)
            consider_record(machine, record, "vswhere");
}

static void consider_registry(struct msvc_machine *machine) {
    static const char *const values[][2] = {{"VC7", "14.0"}, {"VS7", "14.0"}, {"VS7", "15.0"}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *key = text_concat("SOFTWARE\\Microsoft\\VisualStudio\\SxS\\", values[i][0]);
        consider(machine, os_registry_text(key, values[i][1]), "the registry", false);
    }
}

struct msvc_machine msvc_discover(const char *only, const char *remembered) {
    struct msvc_machine machine = {0};
    add_sdks(&machine.sdks, msvc_sdks_in(system_sdk_roots()), true);
    if (only) {
        consider(&machine, only, "--vs", true);
        return machine;
    }
    consider_variables(&machine, STRINGS("BAZEL_VC", "BAZEL_VS"), true);
    consider(&machine, remembered, "an earlier choice", true);
    consider_variables(&machine, STRINGS("VCINSTALLDIR", "VSINSTALLDIR"), true);
    if (OS_IS_WINDOWS) {
        consider_installer(&machine);
        consider_registry(&machine);
    }
    consider_variables(&machine, STRINGS("VS140COMNTOOLS", "VS150COMNTOOLS", "VS160COMNTOOLS", "VS170COMNTOOLS"),
                       false);
    struct strings usual = folders_at(OS_IS_WINDOWS ? windows_installs : linux_installs);
    LIST_FOR_EACH(folder, usual)
        consider(&machine, *folder, "the usual folders", false);
    consider(&machine, file_find_program("cl"), "PATH", false);
    return machine;
}
