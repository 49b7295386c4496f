#include "wrappers/backends/msvc/output.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/assembler.h"
#include "wrappers/backends/msvc/flags.h"
#include "wrappers/backends/msvc/host.h"
#include "wrappers/backends/msvc/messages.h"
#include "wrappers/backends/msvc/reports.h"

#include <string.h>

enum {
    EXPERIMENTAL_NOTICE_LINES = 6,
    /* mt /notify_update returns 0x41020001 for a changed manifest. On Unix, CMake expects this in its place. */
    MANIFEST_UPDATED = 0xBB,
};

/* C1083 says that a header does not exist, also when only its path is too long. */
static void look_for_header(struct msvc_output *output, const char *message) {
    struct strings pieces = text_split(message, "'\"");
    struct strings directories = strings_from(output->paths.includes.items, output->paths.includes.count);
    LIST_FOR_EACH(input, output->invocation->inputs)
        strings_add(&directories, path_parent(*input));
    LIST_FOR_EACH(directory, directories) {
        const char *header = pieces.count > 1 ? file_find_any_case(*directory, pieces.items[1]) : NULL;
        if (header && msvc_path_length(output->paths.launcher, header) > MSVC_PATH_LIMIT)
            output->unreachable_header = header;
    }
}

/* Without /nologo, cl announces the deterministic mode, and link lists the arguments that it got from cl or ml64. */
static bool is_about_added_flags(struct msvc_output *output, enum os_stream stream, const char *line) {
    if (text_after(line, "Experimental features are provided") &&
        !msvc_flags_given(output->invocation, "experimental:"))
        output->lines_to_hide = EXPERIMENTAL_NOTICE_LINES;
    if (output->lines_to_hide && stream == OS_STDERR) {
        output->lines_to_hide--;
        return true;
    }
    return strchr("/\"", *line) && strings_contain(output->added, text_unquote(line));
}

/* Bazel shows all that an action prints, so these lines would bury the warnings. */
static bool only_shows_progress(const struct invocation *invocation, const char *line) {
    const char *text = text_trim(line);
    bool is_name = false;
    LIST_FOR_EACH(input, invocation->inputs)
        is_name |= invocation_compiles(invocation) && text_equal(text, path_name(*input));
    return is_name || text_after(line, " Assembling: ") || text_after(line, "   Creating library ") ||
           text_equal(text, "Generating code") || text_equal(text, "Finished generating code");
}

const char *msvc_output_filter(void *context, enum os_stream stream, const char *line) {
    struct msvc_output *output = context;
    const struct invocation *invocation = output->invocation;
    const struct launcher *launcher = output->paths.launcher;
    bool is_json = invocation_compiles(invocation) && *line == ' ' && line[strspn(line, " ")] == '"';
    if (stream == OS_STDOUT && (output->stdout_is_data || is_json))
        return msvc_reports_line(launcher, invocation, line);
    line = msvc_paths_restore(&output->paths, line);
    if ((output->notes && msvc_notes_take(output->notes, stream, line)) || is_about_added_flags(output, stream, line))
        return NULL;
    line = msvc_messages_line(launcher, invocation, line);
    if (strstr(line, " C1083"))
        look_for_header(output, strstr(line, " C1083"));
    output->has_error |= strstr(line, "error") != NULL;
    output->has_fatal_error |= strstr(line, "fatal error LNK") && !invocation_compiles(invocation);
    return msvc_host_is_bazel(invocation) && only_shows_progress(invocation, line) ? NULL : line;
}

static void explain_length(const struct launcher *launcher, const char *path) {
    warn("the path of %s has %zu characters, and Microsoft's tools take at most %d; shorten it, as with Bazel's "
         "--output_user_root=%s",
         path, msvc_path_length(launcher, path), MSVC_PATH_LIMIT, OS_IS_WINDOWS ? "C:/b" : "/tmp/b");
}

/* For debug information cl turns an 8.3 name back into the long one. Under Wine the directory has another name. */
static void warn_of_unmapped_directory(const struct launcher *launcher, const struct invocation *invocation) {
    if (!launcher->wine && strchr(launcher->host_directory, '=') && invocation_compiles(invocation) &&
        invocation->debugs && msvc_flags_map_paths(launcher->toolchain, invocation))
        warn("the debug information names %s, because cl's /pathmap cannot take a path with \"=\"; build in another "
             "directory to get reproducible objects",
             path_native(launcher->host_directory));
}

/* Of a Windows program's status, Linux gets only the low eight bits. */
static int restored_status(const struct msvc_output *output, int status) {
    if (!status && output->has_fatal_error) /* link exits with its error's number */
        return 1;
    bool notifies = false;
    LIST_FOR_EACH(argument, *output->invocation)
        notifies |= **argument->words.items && text_equal_any_case(*argument->words.items + 1, "notify_update");
    return status == 1 && notifies && !output->has_error ? MANIFEST_UPDATED : status;
}

int msvc_output_finish(void *context, int status) {
    struct msvc_output *output = context;
    const struct launcher *launcher = output->paths.launcher;
    if (launcher->wine)
        status = restored_status(output, status);
    if (status && output->unreachable_header)
        explain_length(launcher, output->unreachable_header);
    else if (status && output->paths.too_long.count)
        explain_length(launcher, output->paths.too_long.items[0]);
    if (output->invocation->tool == TOOL_ML)
        msvc_assembler_finish(launcher, output->invocation, status);
    if (status)
        return status;
    warn_of_unmapped_directory(launcher, output->invocation);
    if (output->notes)
        msvc_notes_deliver(output->notes, launcher);
    msvc_reports_translate(launcher, output->invocation);
    return 0;
}
