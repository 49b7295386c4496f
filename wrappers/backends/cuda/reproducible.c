/* The same bytes from nvcc, whatever the directory, the time and the place of the toolkit. */
#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/cicc.h"
#include "wrappers/backends/cuda/source_text.h"
#include "wrappers/backends/native/native.h"
#include "wrappers/options/nvcc_options.h"

#include <string.h>

/* No quoting gets through -Xcudafe on both systems. The name only has to be stable: it goes into a checksum. */
static const char *without_specials(const char *path) {
    char *name = text_copy(path, strlen(path));
    for (char *at = name; *at; at++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz0123456789./+-", text_lower_char(*at)))
            *at = '_';
    return name;
}

/* nvcc names its intermediate files after its process, unless it is to keep them; and their names reach the object. */
static void add_stable_names(struct nvcc_call *call) {
    static const char *const own_choices[] = {"--keep", "--save-temps", "--keep-dir", "--objdir-as-tempdir"};
    for (size_t i = 0; i < COUNT_OF(own_choices); i++)
        if (nvcc_find(&call->asked, own_choices[i]))
            return;
    NVCC_ADD(call, "--keep", "--keep-dir", nvcc_path(call, call->workspace));
    if (!call->windows)
        nvcc_take(call, &call->own, nvcc_for_host(call, native_prefix_map(call->toolchain, call->workspace, ".")));
}

static bool links_device_code(const struct nvcc_call *call) {
    return nvcc_find(&call->asked, "--device-link") || call->asked.mode == MODE_LINK;
}

void nvcc_add_reproducibility(struct nvcc_call *call) {
    bool only_links = links_device_code(call) && !nvcc_find(&call->asked, "--x");
    LIST_FOR_EACH(input, call->asked.inputs)
        only_links &= !text_ends(*input, ".cu");
    /* Several sources would share one seed, and perhaps the names of their intermediate files. */
    if (!toolchain_is_reproducible(call->toolchain) || call->asked.mode == MODE_PREPROCESS ||
        (!call->source && !only_links))
        return;
    add_stable_names(call);
    if (nvcc_has_flag(call, "--frandom-seed") && !nvcc_find(&call->asked, "--frandom-seed"))
        NVCC_ADD(call, text_format("--frandom-seed=0x%.8s", source_seed(call->invocation, call->output)));
    if (call->source && nvcc_has_flag(call, "--orig_src_path_name")) {
        const char *name = text_concat("--orig_src_path_name=", without_specials(source_portable_name(call->source)));
        NVCC_ADD(call, text_concat("-Xcudafe=", name), text_concat("-Xcicc=", name));
    }
    if (!call->windows)
        strings_add(&call->environment, "PWD=" NATIVE_WORKING_DIRECTORY);
}

/* The variables that nvcc.profile sets, as "NAME=value". */
static struct strings read_profile(const struct nvcc_call *call) {
    struct os_command command = {.argv = STRINGS(call->nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"),
                                 .environment = strings_tail(call->environment, 0)};
    strings_add(&command.environment, "TMPDIR"); /* the call's own does not exist yet */
    struct arguments whole = nvcc_command(call);
    LIST_FOR_EACH(argument, whole)
        if (argument->option && text_among(argument->option->spelling, "--compiler-bindir --target-directory"))
            strings_extend(&command.argv, argument->words);
    struct strings variables = {0}, lines = text_lines(capture_command(command).err);
    LIST_FOR_EACH(line, lines) {
        const char *text = text_after(*line, "#$ ");
        if (text && text[strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")] == '=' && *text != '_')
            strings_add(&variables, text);
    }
    return variables;
}

/* Takes a variable out of the list, and returns its value or NULL. */
static const char *take_variable(struct strings *variables, const char *prefix) {
    struct strings others = {0};
    const char *value = NULL;
    LIST_FOR_EACH(variable, *variables) {
        if (text_after(*variable, prefix))
            value = text_after(*variable, prefix);
        else
            strings_add(&others, *variable);
    }
    *variables = others;
    return value;
}

/* nvlink records its -L options in the code, but not the variable LIBRARY_PATH. */
static void move_library_paths(struct strings *variables) {
    const char *libraries = take_variable(variables, "LIBRARIES="), *inherited = os_variable("LIBRARY_PATH");
    struct strings words = quoting_split(QUOTING_SHELL, libraries ? libraries : ""), paths = {0}, others = {0};
    LIST_FOR_EACH(word, words) {
        if (text_after(*word, "-L"))
            strings_add(&paths, *word + 2);
        else
            strings_add(&others, *word);
    }
    if (inherited)
        strings_add(&paths, inherited);
    STRINGS_ADD(variables, text_concat("LIBRARY_PATH=", strings_join(paths, ":")),
                text_concat("LIBRARIES=", quoting_join(QUOTING_SHELL, others, " ")));
}

/* The profile overrides the environment. So to change one of its variables, nvcc gets them all, and no profile. */
void nvcc_replace_profile(struct nvcc_call *call) {
    bool has_lines = nvcc_find(&call->asked, "--generate-line-info") || nvcc_find(&call->asked, "--device-debug");
    if (call->windows || !toolchain_is_reproducible(call->toolchain) || !nvcc_has_flag(call, "--frandom-seed") ||
        nvcc_find(&call->asked, "--dont-use-profile") || nvcc_find(&call->asked, "--dryrun") ||
        !(has_lines || links_device_code(call)))
        return;
    struct strings variables = read_profile(call);
    const char *cicc = take_variable(&variables, "CICC_PATH=");
    if (!cicc)
        return;
    strings_extend(&variables, cicc_install(call->plan, cicc, native_places(call->toolchain)));
    move_library_paths(&variables);
    take_variable(&call->environment, "PATH=");
    strings_extend(&call->environment, variables);
    NVCC_ADD(call, "--dont-use-profile");
}
