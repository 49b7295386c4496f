/* Running nvcc: its private directories, its output, the headers that it read, and a check of the object. */
#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/call.h"
#include "wrappers/backends/cuda/preprocessed.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/backends/msvc/messages.h"
#include "wrappers/backends/msvc/spelling.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/run/includes.h"
#include "wrappers/wine/wine.h"

#include <string.h>

enum {
    MAKEFILE_LIMIT = 256 * MEBIBYTE,
    LONGEST_WINDOWS_COMMAND = 24000,
    /* A longer path would push nvcc.exe's intermediate files towards Windows' limit of 260 characters. */
    LONGEST_WORKSPACE_PARENT = 100,
};

/* nvcc writes its temporary directory into shell commands without quotes. */
static bool is_plain(const char *path) {
    return !strpbrk(path, " \t\n\"'`$%&()<>|;,=^!*?[#") && encoding_is_ascii(path);
}

void nvcc_choose_workspace(struct nvcc_call *call) {
    const char *output = call->output && os_stat(call->output).kind <= OS_FILE ? call->output : NULL;
    /* cl records the path of the generated C++ file, which must then be the same each time. */
    bool must_be_stable = call->windows && output && toolchain_is_reproducible(call->toolchain);
    if (!must_be_stable && is_plain(path_absolute(os_temporary_root()))) {
        call->workspace = plan_temporary(call->plan);
        return;
    }
    const char *parent = output ? path_parent(output) : ".";
    const char *owner = output ? path_name(output) : text_format("%lu", os_process_id());
    if (!is_plain(parent) || strlen(parent) > LONGEST_WORKSPACE_PARENT) {
        parent = ".";
        owner = output;
    }
    call->workspace = path_normalize(path_join(parent, text_format("%.10s.tmp", sha256_of(bytes_of_text(owner)))));
    plan_add_file(call->plan, (struct plan_file){.path = call->workspace});
}

static const char *makefile_of(const struct nvcc_call *call) {
    return path_join(call->workspace, "headers.d");
}

/* nvcc's own paths lead to the toolkit itself. Its view has the same layout, and the patched and added files too. */
static const char *with_view_paths(const struct local *local, const char *line) {
    const char *own = text_lower(text_replace(wine_to_windows(local->cuda), "\\", "/"));
    struct buffer result = {0};
    line = text_replace(line, "\\", "/");
    for (const char *lower = text_lower(line), *found; (found = strstr(lower, own)); lower = found + strlen(own)) {
        buffer_add(&result, line, (size_t)(found - lower));
        buffer_add_text(&result, path_parent(local->cuda_include));
        line += (size_t)(found - lower) + strlen(own);
    }
    return text_replace(text_concat(buffer_text(&result), line), "/bin/../", "/");
}

/* CMake learns the toolkit's layout from the lines of `nvcc -v` that start with "#$". Under Wine this gives one of them
 * this host's paths. */
static const char *trace_for_cmake(const struct local *local, const char *line) {
    if (text_after(line, "#$ TOP="))
        return text_format("#$ TOP=%s\n", path_parent(local->cuda_include));
    line = with_view_paths(local, text_replace(line, "\r", ""));
    /* CMake would read the link's arguments from their file, which keeps the paths of Windows. */
    const char *arguments = text_after(line, "#$ resource file ") ? strstr(line, ".exe.res: [") : NULL;
    if (!arguments || !text_ends(line, "]\n"))
        return line;
    arguments = strchr(arguments, '[') + 1;
    return text_format("#$ cl.exe %.*s\n", (int)(strlen(arguments) - strlen("]\n")), arguments);
}

/* nvcc.exe, and cl in each pass, print the name of the file that they start on. */
static const char *tidy_line(void *context, enum os_stream stream, const char *line) {
    const struct nvcc_call *call = context;
    if (call->preprocessed)
        line = preprocessed_line(call->preprocessed, stream, line);
    if (!call->windows)
        return line;
    if (call->launcher->wine && !policy_translates(call->toolchain) && text_after(line, "#$ "))
        return trace_for_cmake(&call->toolchain->local, line);
    const char *text = text_trim(line);
    bool is_name = text_equal(text, "link.stub") || (text_ends(text, ".cudafe1.cpp") && !strpbrk(text, ":/\\"));
    LIST_FOR_EACH(input, call->invocation->inputs)
        is_name |= text_equal(text, path_name(*input));
    if (is_name)
        return NULL;
    return call->asked.mode == MODE_PREPROCESS ? line : msvc_messages_line(call->launcher, call->invocation, line);
}

static const char *host_path(const struct nvcc_call *call, const char *path) {
    return call->launcher->wine ? msvc_spelling_host_path(call->launcher, path) : path;
}

/* nvcc writes "TARGET : PATH \", then one path a line, and escapes nothing but spaces. */
static void deliver_headers(const struct nvcc_call *call) {
    struct includes *includes = includes_new(call->toolchain, call->invocation);
    includes_ignore(includes, call->workspace);
    struct strings lines = text_lines(file_read_text(makefile_of(call), "nvcc's list of headers", MAKEFILE_LIMIT));
    for (size_t i = 1; i < lines.count; i++) {
        char *path = text_trim(lines.items[i]);
        if (text_ends(path, " \\"))
            path[strlen(path) - 2] = '\0';
        if (*path)
            includes_add(includes, host_path(call, text_replace(path, "\\ ", " ")));
    }
    includes_deliver(includes);
}

/* On Windows, nvcc registers the kernels through a static variable that nothing refers to. A host compiler other than
 * Microsoft's may remove it, and the device code with it, without a word. */
static void check_registration(const struct nvcc_call *call) {
    if (!call->windows || !call->source || !call->output || call->asked.mode != MODE_COMPILE ||
        nvcc_find(&call->asked, "--dryrun") || !nvcc_compiles_cuda(call))
        return;
    struct bytes object = os_map(call->output);
    bool is_plain_object = text_among(text_format("%04x", (unsigned)bytes_number(object, 0, 2)), "8664 aa64") ||
                           bytes_number(object, 0, 6) == 0x0002ffff0000; /* /bigobj; version 1 is /GL's */
    bool is_lost = is_plain_object && !bytes_contain(object, "__cudaRegister");
    os_unmap(object);
    if (is_lost)
        fail("the host compiler left the kernels out of %s; use Microsoft's cl, or clang-cl 17 or later with "
             "/clang:-fkeep-persistent-storage-variables",
             path_native(call->output));
}

static bool reports_headers(const struct nvcc_call *call) {
    return includes_wanted(call->invocation) && call->source && !nvcc_find(&call->asked, "--dryrun") &&
           (call->asked.mode != MODE_PREPROCESS ||
            (text_equal(call->invocation->name, "nvcc") && call->invocation->dependency_file));
}

static int after(void *context, int status) {
    const struct nvcc_call *call = context;
    if (status != 0)
        return status;
    check_registration(call);
    if (call->preprocessed)
        preprocessed_finish(call->preprocessed, call->output);
    if (reports_headers(call))
        deliver_headers(call);
    return 0;
}

static void add_step(struct nvcc_call *call, struct arguments command, bool is_last) {
    struct strings argv = STRINGS(call->nvcc), words = arguments_words(command);
    if (call->windows && strlen(strings_join(words, "   ")) > LONGEST_WINDOWS_COMMAND)
        words = nvcc_shorten(call->plan, command, call->workspace, nvcc_path(call, call->workspace));
    strings_extend(&argv, words);
    struct step *step = plan_add(call->plan, argv, RESPONSE_NONE);
    strings_extend(&step->environment, call->environment);
    step->context = call;
    step->is_shown = invocation_find(call->invocation, DIALECT_CROSSTOOL, "--cuda_log");
    step->filter = call->windows || call->preprocessed ? tidy_line : NULL;
    step->after = is_last ? after : NULL;
    step->launcher = call->launcher;
}

/* Before CUDA 10.2, only a run of its own lists the headers. */
static void add_dependency_step(struct nvcc_call *call, const char *makefile) {
    struct arguments whole = nvcc_command(call), command = nvcc_arguments(STRINGS("-M", "-o", makefile));
    LIST_FOR_EACH(argument, whole)
        if (argument->role != ROLE_MODE && argument->role != ROLE_OUTPUT)
            LIST_ADD(&command, *argument);
    add_step(call, command, false);
}

void nvcc_add_steps(struct nvcc_call *call) {
    const char *temporary = nvcc_path(call, call->workspace);
    if (call->windows)
        STRINGS_ADD(&call->environment, text_concat("TMP=", temporary), text_concat("TEMP=", temporary));
    else
        strings_add(&call->environment, text_concat("TMPDIR=", temporary));
    if (call->output && !nvcc_find(&call->asked, "--dryrun"))
        strings_add(&call->plan->outputs, call->output);
    if (reports_headers(call)) {
        const char *makefile = nvcc_path(call, makefile_of(call));
        if (call->asked.mode == MODE_PREPROCESS)
            NVCC_ADD(call, "-MF", makefile);
        else if (nvcc_has_flag(call, "--generate-dependencies-with-compile"))
            NVCC_ADD(call, "-MD", "-MF", makefile);
        else
            add_dependency_step(call, makefile);
        if (call->invocation->dependency_file)
            strings_add(&call->plan->outputs, call->invocation->dependency_file);
    }
    if (nvcc_find(&call->asked, "--preprocess") && nvcc_compiles_cuda(call) && !nvcc_find(&call->asked, "--dryrun"))
        call->preprocessed = preprocessed_new(call->toolchain, call->invocation, call->launcher);
    nvcc_replace_profile(call);
    add_step(call, nvcc_command(call), true);
}
