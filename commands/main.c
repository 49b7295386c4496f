/* The program's name says what it is: a tool's wrapper, nvcc's cicc, Bazel's zipper or DEF parser, or vcwrap itself. */
#include "commands/commands.h"
#include "commands/under_bazel.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/cicc.h"
#include "wrappers/backends/exports.h"
#include "wrappers/wine/ntlm.h"
#include "wrappers/wrapper.h"

int main(int argc, char **argv) {
    struct strings arguments = os_start(argc, argv), words = strings_tail(arguments, 1);
    if (cicc_is_called(arguments))
        os_exit(cicc_main(arguments));
    const char *name = wrapper_name_of(arguments.count ? arguments.items[0] : os_executable());
    if (text_equal(name, WINE_NTLM_HELPER))
        os_exit(wine_ntlm_main(words));
    if (text_equal(name, EXPORTS_DEF_PARSER))
        os_exit(exports_def_parser_main(words));
    enum tool tool = TOOL_OTHER;
    if (invocation_tool_of(name, &tool))
        wrapper_run(name, words);
    struct strings command = text_equal(name, "zipper") ? STRINGS("zip") : (struct strings){0};
    /* A --run_under label can carry no path, and a remote worker may have no directory. Meson puts a test's DLLs on
     * WINEPATH only for a runner whose name starts with "wine". */
    if (text_among(name, "run wine-run")) {
        const char *directory = toolchain_directory_of(os_executable());
        command = STRINGS("run", directory ? directory : "-", "--");
        words = under_bazel_command(words);
    } else {
        under_bazel_leave_runfiles(arguments);
    }
    if (text_equal(name, "python"))
        command = STRINGS("run", toolchain_open_around(os_executable()).directory, "--", name);
    strings_extend(&command, words);
    os_exit(commands_run(command));
}
