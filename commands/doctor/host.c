/* What Bazel needs of the machine: a shell with its tools, long paths, and ASCII where it works. */
#include "commands/doctor/examination.h"
#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/libraries/loader.h"
#include "toolchains/find/places.h"

#define FILE_SYSTEM_KEY "SYSTEM\\CurrentControlSet\\Control\\FileSystem"

static const char shell_tools[] = "patch unzip";
static const char usual_bash[] = "C:/msys64/usr/bin/bash.exe";

/* Plain C++ builds need no shell; TensorFlow's does not get by without one. */
static enum level shell_level(const struct examination *examination) {
    return examination->is_tensorflow ? LEVEL_ERROR : LEVEL_WARNING;
}

static struct strings lacking_tools(const char *folder) {
    struct strings tools = text_split(shell_tools, " "), lacking = {0};
    LIST_FOR_EACH(tool, tools)
        if (folder ? !file_find_any_case(folder, text_concat(*tool, ".exe")) : !file_find_program(*tool))
            strings_add(&lacking, *tool);
    return lacking;
}

static void check_msys2(struct examination *examination, const char *bash) {
    const char *use_usual = fix_variable("BAZEL_SH", path_native(usual_bash));
    const char *get_usual =
        file_exists(usual_bash) ? use_usual : text_concat("winget install MSYS2.MSYS2 && ", use_usual);
    if (!bash) {
        report_problem(&examination->report, shell_level(examination), "msys2", get_usual,
                       "found no bash of MSYS2, which genrules, tests and patches need");
        return;
    }
    if (text_matches(text_lower(bash), "*/system32/bash.exe") || text_matches(text_lower(bash), "*/windowsapps/*")) {
        report_problem(&examination->report, shell_level(examination), "msys2", get_usual,
                       "%s starts Linux under WSL, and cannot run Bazel's commands", path_native(bash));
        return;
    }
    /* Git's bin/bash.exe only starts usr/bin/bash.exe. */
    const char *folder =
        path_parent(places_first(path_parent(bash), text_concat("../usr/bin/bash.exe|", path_name(bash))));
    const char *pacman = file_find_any_case(folder, "pacman.exe");
    struct strings lacking = lacking_tools(folder), install = STRINGS(pacman ? path_native(pacman) : "pacman", "-S");
    strings_extend(&install, lacking);
    if (lacking.count)
        report_problem(&examination->report, shell_level(examination), "msys2",
                       pacman || text_matches(text_lower(folder), "*msys*") ? fix_command(install) : get_usual,
                       "%s has no %s beside it, which Bazel runs when it fetches dependencies", path_native(bash),
                       strings_join(lacking, " or "));
    else
        report_ok(&examination->report, "msys2", "%s has patch and unzip beside it", path_native(bash));
}

const char *examine_bash(void) {
    const char *named = os_variable("BAZEL_SH");
    if (named)
        return path_absolute(loader_host_path(text_unquote(named)));
    return file_exists(usual_bash) ? usual_bash : file_find_program("bash");
}

static void check_shell(struct examination *examination) {
    const char *bash = examine_bash();
    if (os_variable("BAZEL_SH") && !file_exists(bash)) {
        if (examination->is_tensorflow && !report_has(&examination->report, "bazel-sh"))
            check_msys2(examination, NULL);
        return; /* the doctor reports it with the variables */
    }
    if (OS_IS_WINDOWS || (bash && text_ends_any_case(bash, ".exe"))) {
        check_msys2(examination, bash);
        return;
    }
    struct strings lacking = lacking_tools(NULL);
    if (!bash)
        strings_add(&lacking, "bash");
    if (examination->is_tensorflow && lacking.count)
        report_problem(&examination->report, LEVEL_ERROR, "shell-tools",
                       text_concat("sudo apt-get install ", strings_join(lacking, " ")),
                       "PATH has no %s, which TensorFlow's build runs", strings_join(lacking, " or "));
}

static void check_long_paths(struct examination *examination) {
    if (text_equal(os_registry_text(FILE_SYSTEM_KEY, "LongPathsEnabled"), "1"))
        report_ok(&examination->report, "long-paths", "Windows allows paths of more than 260 characters");
    else
        report_problem(&examination->report, LEVEL_WARNING, "long-paths",
                       "reg add HKLM\\" FILE_SYSTEM_KEY " /v LongPathsEnabled /t REG_DWORD /d 1 /f",
                       "Windows limits paths to 260 characters, which Bazel's outputs often pass. The fix needs an "
                       "administrator; without one, give Bazel a short --output_user_root");
}

static const char *first_variable(const char *names) {
    struct strings each = text_split(names, " ");
    LIST_FOR_EACH(name, each)
        if (os_variable(*name))
            return os_variable(*name);
    return "";
}

/* From "Output Directory Layout" in Bazel's manual. */
static const char *output_root(const struct examination *examination) {
    static const char *const options[] = {"--output_base=", "--output_user_root="};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        struct bazelrc_settings set = bazelrc_values(&examination->bazelrc, "startup", (struct strings){0}, options[i]);
        if (set.count)
            return set.items[set.count - 1].value;
    }
    const char *user = text_concat("_bazel_", first_variable("USER USERNAME LOGNAME")),
               *cache = os_variable("XDG_CACHE_HOME");
    if (OS_IS_WINDOWS)
        return path_join(path_normalize(first_variable("HOME USERPROFILE")), user);
    return path_join(cache ? cache : path_join(first_variable("HOME"), ".cache"), path_join("bazel", user));
}

static void check_output_root(struct examination *examination) {
    const char *root = output_root(examination), *home = first_variable("HOME USERPROFILE");
    if (encoding_is_ascii(root)) {
        report_ok(&examination->report, "output-root", "Bazel's output root is ASCII: %s",
                  path_native(text_ends(root, "_bazel_") ? path_parent(root) : root));
        return;
    }
    const char *option = OS_IS_WINDOWS ? "--output_user_root=C:/bazel" : "--output_user_root=/var/tmp/bazel";
    report_problem(&examination->report, LEVEL_WARNING, "output-root",
                   text_format("%s >> %s", FIX_COMMAND("echo", "startup", option),
                               FIX_COMMAND(path_native(path_join(home, ".bazelrc")))),
                   "Bazel's output root %s is not ASCII, and many releases of Bazel then die at start-up",
                   path_native(root));
}

static void check_temporary(struct examination *examination) {
    struct strings names = OS_IS_WINDOWS ? STRINGS("TMP", "TEMP") : STRINGS("TMPDIR", "TMP", "TEMP");
    struct strings faulty = {0}, fixes = OS_IS_WINDOWS ? STRINGS("md C:\\tmp") : (struct strings){0};
    LIST_FOR_EACH(name, names) {
        const char *value = os_variable(*name);
        if (value && !encoding_is_ascii(value))
            strings_add(&faulty, text_format("%s (%s)", *name, value));
        strings_add(&fixes, fix_variable(*name, OS_IS_WINDOWS ? "C:\\tmp" : "/tmp"));
    }
    if (faulty.count)
        report_problem(&examination->report, LEVEL_WARNING, "temp", strings_join(fixes, OS_IS_WINDOWS ? " & " : "; "),
                       "%s %s not ASCII, and Bazel, nvcc and CuPy's NVRTC can fail in such a folder",
                       strings_join(faulty, " and "), faulty.count == 1 ? "is" : "are");
}

void examine_host(struct examination *examination) {
    check_shell(examination);
    if (OS_IS_WINDOWS)
        check_long_paths(examination);
    check_output_root(examination);
    check_temporary(examination);
}
