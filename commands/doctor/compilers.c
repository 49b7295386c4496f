/* Visual C++, gcc or clang against CUDA. */
#include "commands/doctor/examination.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/choose/cuda_gates.h"
#include "toolchains/find/cuda/host_compilers.h"
#include "toolchains/find/msvc/discovery.h"

static const char *directory_name(const struct examination *examination) {
    return examination->toolchain ? path_native(examination->toolchain->directory) : "vcwrap";
}

static struct cuda_verdict judge(const struct examination *examination, const struct host_compiler *host) {
    return cuda_gates_check(examination->toolkit, examination->nvcc, host);
}

/* `fix` names an installed compiler that passes, or is NULL. */
static void report_verdict(struct examination *examination, const struct host_compiler *host,
                           struct cuda_verdict verdict, const char *fix) {
    const char *version = examination->toolkit->version, *name = cuda_host_name(host);
    const struct toolchain *toolchain = examination->toolchain;
    bool is_allowed = toolchain && toolchain->settings.allow_unsupported && examination_uses_recorded_cuda(examination);
    struct finding *finding = NULL;
    if (verdict.outcome == CUDA_PASSES)
        finding = report_ok(&examination->report, "cuda-compiler", "CUDA %s and %s accept each other", version, name);
    else
        finding = report_problem(&examination->report,
                                 verdict.outcome == CUDA_FAILS && !is_allowed ? LEVEL_ERROR : LEVEL_WARNING,
                                 "cuda-compiler", fix ? fix : cuda_gates_fix(version, host),
                                 verdict.outcome == CUDA_UNKNOWN ? "whether CUDA %s works with %s is unknown: %s%s"
                                                                 : "CUDA %s does not work with %s: %s%s",
                                 version, name, verdict.reason, is_allowed ? "; allow_unsupported overrides that" : "");
    finding->source = verdict.judge;
}

static struct host_compiler host_of(const struct msvc_toolset *toolset) {
    return (struct host_compiler){"msvc", toolset->version, toolset->msc_ver, msvc_toolset_includes(toolset)};
}

static const char *other_toolset(const struct examination *examination, const struct msvc_machine *machine) {
    LIST_FOR_EACH(toolset, machine->toolsets) {
        struct host_compiler host = host_of(toolset);
        if (judge(examination, &host).outcome == CUDA_PASSES)
            return FIX_COMMAND("vcwrap", "init", directory_name(examination), "--vs",
                               path_native(toolset->install->root), "--toolset", toolset->version, "--cuda",
                               path_native(examination->toolkit->path));
    }
    return NULL;
}

static void check_msvc(struct examination *examination, const struct msvc_machine *machine, struct host_compiler host) {
    struct cuda_verdict verdict = judge(examination, &host);
    report_verdict(examination, &host, verdict,
                   verdict.outcome == CUDA_PASSES ? NULL : other_toolset(examination, machine));
}

/* From tensorflow/tools/def_file_filter/def_file_filter_configure.bzl. */
static void check_tensorflow_tools(struct examination *examination, const struct msvc_toolset *toolset) {
    struct strings folders = msvc_toolset_programs(toolset, "x64"), tools = STRINGS("undname", "dumpbin");
    LIST_FOR_EACH(tool, tools)
        if (folders.count && !msvc_find_program(STRINGS(folders.items[0]), *tool))
            report_problem(&examination->report, LEVEL_ERROR, "msvc",
                           "repair the toolset in the Visual Studio Installer",
                           "TensorFlow's build needs %s.exe beside cl.exe in %s", *tool, path_native(folders.items[0]));
}

static void describe_msvc(struct examination *examination, const struct msvc_machine *machine) {
    const struct msvc_toolset *toolset = machine->toolsets.items;
    struct strings others = {0};
    for (size_t i = 1; i < machine->toolsets.count; i++)
        strings_add(&others, text_format("also %s in %s", toolset[i].version, path_native(toolset[i].install->root)));
    report_ok(&examination->report, "msvc", "Visual C++ %s (%u) in %s, chosen %s %s", toolset->version, toolset->year,
              path_native(toolset->install->root), toolset->install->named ? "by" : "as the newest, from",
              toolset->install->source)
        ->details = others;
    if (!toolset->install->sdks.count)
        report_problem(&examination->report, LEVEL_ERROR, "windows-sdk",
                       "winget install Microsoft.WindowsSDK.10.0.26100",
                       "there is no Windows SDK, so Bazel stops on an empty WINDOWSSDKDIR");
    if (examination->is_tensorflow)
        check_tensorflow_tools(examination, toolset);
}

/* The compiler that nvcc would be given: the wrapper directory's, TensorFlow's, nvcc's own choice, or the system's. */
static const char *native_compiler(const struct examination *examination) {
    if (examination->toolchain && examination->toolchain->lock.compiler_family)
        return toolchain_find_tool(examination->toolchain, PROGRAM_COMPILER);
    struct strings names = STRINGS("GCC_HOST_COMPILER_PATH", "NVCC_CCBIN", "CC");
    LIST_FOR_EACH(name, names) {
        const char *value = os_variable(*name);
        if (value && (file_exists(value) || (value = file_find_program(value))))
            return value;
    }
    return file_find_program("gcc");
}

static const char *other_native(const struct examination *examination) {
    struct host_compilers all = host_compilers_find();
    for (size_t i = 0; i < all.count; i++)
        if (judge(examination, &all.items[i]).outcome == CUDA_PASSES)
            return text_format("CC=%s %s", FIX_COMMAND(all.paths.items[i]),
                               FIX_COMMAND("vcwrap", "init", directory_name(examination), "--backend", "native",
                                           "--cuda", examination->toolkit->path));
    return NULL;
}

static void check_native(struct examination *examination) {
    const char *path = native_compiler(examination);
    struct host_compilers compilers = {0};
    const char *fault = path ? host_compilers_add(&compilers, path) : NULL;
    if (!compilers.count) {
        const char *other = other_native(examination);
        report_problem(&examination->report, LEVEL_WARNING, "cuda-compiler", other ? other : "sudo apt-get install g++",
                       "nvcc has no host compiler: %s",
                       path ? text_format("%s does not compile C++ (%s)", path, fault) : "there is no gcc on PATH");
        return;
    }
    struct cuda_verdict verdict = judge(examination, compilers.items);
    report_verdict(examination, compilers.items, verdict,
                   verdict.outcome == CUDA_PASSES ? NULL : other_native(examination));
}

void examine_compilers(struct examination *examination) {
    const struct toolchain *toolchain = examination->toolchain;
    const struct cuda_toolkit *toolkit = examination->toolkit;
    const char *named = cli_value(examination->call, "--vs");
    struct msvc_machine machine = msvc_discover(named, toolchain ? toolchain->local.toolset_root : NULL);
    if (named && !machine.toolsets.count)
        fail("%s holds no Visual C++; `vcwrap list` shows those of this machine", named);
    unsigned recorded = toolchain && !named ? toolchain->lock.msc_ver : 0;
    if (recorded)
        report_ok(&examination->report, "msvc", "Visual C++ %s, as the wrapper directory recorded",
                  toolchain->lock.toolset);
    else if (machine.toolsets.count && (named || !toolchain))
        describe_msvc(examination, &machine);
    else if (OS_IS_WINDOWS && !toolchain)
        report_problem(&examination->report, toolkit && toolkit->nvcc ? LEVEL_ERROR : LEVEL_WARNING, "msvc",
                       "winget install Microsoft.VisualStudio.2022.BuildTools --override \"--passive --add "
                       "Microsoft.VisualStudio.Workload.VCTools --includeRecommended\"",
                       "found no Visual C++");
    /* The mingw back end compiles CUDA without a host compiler that NVIDIA's headers could judge. */
    if (!toolkit || (!named && (!toolkit->nvcc || (toolchain && toolchain->settings.backend->cuda == CUDA_BY_CLANG))))
        return;
    if (recorded)
        check_msvc(examination, &machine,
                   (struct host_compiler){"msvc", toolchain->lock.toolset, recorded, toolchain->local.include});
    else if (machine.toolsets.count && (named || toolkit->for_windows))
        check_msvc(examination, &machine, host_of(machine.toolsets.items));
    else if (!toolkit->for_windows && !OS_IS_WINDOWS)
        check_native(examination);
}
