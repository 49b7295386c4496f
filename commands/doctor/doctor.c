/* vcwrap doctor: what does not fit together, and the command that fixes it. */
#include "commands/commands.h"
#include "commands/doctor/examination.h"
#include "support/os/os.h"

static void examine_machine(struct examination *examination) {
    examine_bazel(examination);
    examine_variables(examination);
    examine_host(examination);
    examine_runtime(examination);
    examine_toolkit(examination);
    examine_compilers(examination);
    examine_driver(examination);
    examine_gpus(examination);
    examine_cudnn(examination);
    examine_copies(examination);
}

static void examine_python(struct examination *examination) {
    examine_packages(examination);
    examine_cupy(examination);
    examine_tensorflow(examination);
    examine_conda(examination);
}

static int run(const struct cli_call *call) {
    struct examination examination = {.call = call};
    struct strings programs = cli_values(call, "--program"), sources = cli_values(call, "--conflicts");
    if (cli_has(call, "--python"))
        examination.python = python_open(cli_value(call, "--python"));
    const char *directory = call->operands.count ? call->operands.items[0] : toolchain_directory_of(os_executable());
    if (directory)
        examine_directory(&examination, directory);
    examine_choose_toolkit(&examination);
    /* A question about one file gets an answer, and a status, about that file. */
    if (examination.python || !(programs.count || sources.count))
        examine_machine(&examination);
    if (examination.python)
        examine_python(&examination);
    LIST_FOR_EACH(program, programs)
        examine_program(&examination, *program);
    LIST_FOR_EACH(source, sources)
        examine_conflicts(&examination, *source, call->rest);
    print("%s", (cli_has(call, "--json") ? report_json : report_shown)(&examination.report));
    return report_count(&examination.report, LEVEL_ERROR) ? 1 : 0;
}

static const struct cli_flag flags[] = {
    {"--cuda", "PATH", "The CUDA toolkit; by default DIR's, or else the first that is found"},
    {"--cudnn", "PATH", "cuDNN, if it is not in the toolkit"},
    {"--vs", "PATH", "The Visual Studio to check against CUDA"},
    {"--python", "EXE", "Also check this environment's CuPy, Chainer, TensorFlow and NumPy"},
    {"--program", "FILE", "Follow the imports of a program, library or Python extension; may repeat"},
    {"--conflicts", "SOURCE", "List what clashes between SOURCE's headers and CUDA's; may repeat"},
    {"--json", NULL, "Print the findings as JSON"},
    {0},
};

const struct cli_command doctor_command = {
    .name = "doctor",
    .usage = "[DIR] [--cuda PATH] [--vs PATH] [--python EXE] [--json] [-- FLAGS...]",
    .summary = "Say what does not fit together, and how to fix it",
    .details = "Run it in the Bazel project. FLAGS are those of `bazel build`, or with --conflicts the compiler's.\n"
               "The status is 1 if it finds an error.",
    .flags = flags,
    .most_operands = 1,
    .takes_rest = true,
    .run = run,
};
