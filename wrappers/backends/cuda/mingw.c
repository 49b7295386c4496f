#include "wrappers/backends/cuda/mingw.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/cuda/cuda.h"
#include "wrappers/backends/cuda/mingw_job.h"
#include "wrappers/backends/cuda/mingw_link.h"
#include "wrappers/backends/cuda/preprocessed.h"
#include "wrappers/backends/cuda/selection.h"
#include "wrappers/backends/cuda/source_text.h"
#include "wrappers/options/outputs.h"
#include "wrappers/run/includes.h"

enum { DEFAULT_ARCHITECTURE = 75 };

/* What clang 19 writes PTX for. ptxas compiles the PTX of one architecture for any newer one, as the driver would. */
static const unsigned ptx_architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

static struct architecture ptx_architecture_for(struct architecture wanted) {
    struct architecture chosen = wanted;
    for (size_t i = 0; i < COUNT_OF(ptx_architectures) && ptx_architectures[i] <= wanted.number; i++)
        chosen.number = ptx_architectures[i];
    if (wanted.variant && chosen.number != wanted.number)
        fail("the mingw back end compiles CUDA with clang, which lacks the instructions of %s; ask for sm_%u instead",
             architecture_real_name(wanted), wanted.number);
    return chosen;
}

static struct architectures architectures_of(const struct toolchain *toolchain, const struct invocation *invocation) {
    struct architectures list = selection_of(toolchain, invocation);
    if (list.native)
        fail("the architecture \"native\" means this machine's GPU, but the program is for Windows; name one, as in "
             "sm_86");
    if (!list.count)
        architectures_add(&list, (struct architecture){DEFAULT_ARCHITECTURE, 0, true, true});
    return list;
}

static const char *clang_toolkit(const struct toolchain *toolchain) {
    return path_join(toolchain->local_directory, CUDA_MINGW_DIRECTORY);
}

static bool holds_cuda_headers(const struct argument *argument) {
    return argument->role >= ROLE_INCLUDE && argument->role <= ROLE_SYSTEM_INCLUDE &&
           file_exists(path_join(argument->value, "crt/host_config.h"));
}

static struct verdict verdict(const struct judge *judge, const struct argument *argument) {
    const struct invocation *invocation = judge->invocation;
    if (cuda_mingw_is_own(argument))
        return cuda_mingw_verdict(argument);
    if (holds_cuda_headers(argument))
        return verdict_drop("the toolchain's patched CUDA headers take its place");
    if (argument->role == ROLE_LANGUAGE)
        return verdict_translate(argument, STRINGS("-x", "cuda"), NULL);
    const struct cuda_mingw_options *options = judge->context;
    if (argument->role == ROLE_INPUT && !options->device_link &&
        !text_equal(argument->value, invocation->inputs.items[0]))
        return verdict_refuse("the mingw back end compiles one CUDA source at a time; make a call for each");
    return planner_of(judge->toolchain)->verdict(judge, argument);
}

static bool is_placed_by_planner(enum role role) {
    return role == ROLE_INPUT || role == ROLE_OUTPUT || role == ROLE_MODE || role == ROLE_LANGUAGE ||
           role == ROLE_DEPENDENCY;
}

/* The flags that both sides get. */
static struct strings shared_flags(const struct cuda_mingw_job *job) {
    const char *toolkit = clang_toolkit(job->toolchain);
    struct strings flags =
        STRINGS("-isystem", path_join(toolkit, "include"), "-isystem", path_join(toolkit, "include/cccl"));
    strings_extend(&flags, planner_of(job->toolchain)->compiler_flags(job->toolchain, job->invocation));
    STRINGS_ADD(&flags, text_concat("--cuda-path=", toolkit), "-include", CUDA_MINGW_PRELUDE,
                "-D__NV_NO_HOST_COMPILER_CHECK", "-Wno-unknown-cuda-version", "-Qunused-arguments");
    strings_add(&flags, "-mms-bitfields"); /* unasked, clang gives it to the host alone */
    if (toolchain_is_reproducible(job->toolchain))
        strings_add(&flags, text_format("-ffile-prefix-map=%s=cuda", toolkit));
    /* The names of static kernels hold this hash. clang's own differs between the sides, and between directories. */
    STRINGS_ADD(&flags, "-fuse-cuid=none", "-Xclang", text_format("-cuid=%.16s", job->seed));
    if (job->options.relocatable)
        strings_add(&flags, "-fgpu-rdc");
    LIST_FOR_EACH(argument, job->invocation->sent)
        if (!is_placed_by_planner(argument->role) && !cuda_mingw_is_own(argument))
            strings_extend(&flags, argument->words);
    strings_extend(&flags, job->options.clang);
    return flags;
}

/* What is left to do after the last step. Each side may read headers of its own, so each writes a list. */
struct results {
    struct includes *includes; /* NULL if the caller wants none */
    struct strings makefiles;
    struct preprocessed *preprocessed; /* under -E; else NULL */
    const char *output;
    const char *seed; /* of a relocatable object; else NULL */
};

static int finish(void *context, int status) {
    struct results *results = context;
    if (status == 0 && results->preprocessed)
        preprocessed_finish(results->preprocessed, results->output);
    if (status == 0 && results->seed)
        cuda_mingw_name_module(results->output, results->seed);
    if (status != 0 || !results->includes)
        return status;
    LIST_FOR_EACH(path, results->makefiles)
        includes_add_makefile(results->includes, *path);
    includes_deliver(results->includes);
    return 0;
}

static const char *read_line(void *context, enum os_stream stream, const char *line) {
    return preprocessed_line(((struct results *)context)->preprocessed, stream, line);
}

static struct step *add_clang(const struct cuda_mingw_job *job, struct results *results, struct strings own) {
    struct strings flags = shared_flags(job);
    strings_extend(&flags, own);
    if (results->includes) {
        const char *makefile = cuda_mingw_temporary(job, text_format("%u.d", (unsigned)results->makefiles.count));
        strings_add(&results->makefiles, makefile);
        STRINGS_ADD(&flags, "-MD", "-MF", makefile);
    }
    STRINGS_ADD(&flags, "-x", "cuda", job->invocation->inputs.items[0]);
    return cuda_mingw_add_step(job, PROGRAM_COMPILER, flags);
}

/* Like nvcc, this optimizes device code whatever the host's level. The device gets the host's long double, where it
 * would have a double: records keep their layout, and clang rejects device code that computes with one. */
static void add_ptx(const struct cuda_mingw_job *job, struct results *results, const char *name, const char *path) {
    struct strings flags = STRINGS("--cuda-device-only", text_concat("--cuda-gpu-arch=", name), "-O3", "-g0");
    STRINGS_ADD(&flags, "-Xclang", "-mlong-double-80", "-Wno-option-ignored", "-Wno-unsupported-target-opt");
    strings_add(&flags, "-D__nv_sqrtf=__nv_fsqrt_rn"); /* clang's sqrtf is approximate, where nvcc's is exact */
    strings_extend(&flags, job->options.device);
    STRINGS_ADD(&flags, "-S", "-o", path);
    add_clang(job, results, flags);
}

static const char *add_cubin(const struct cuda_mingw_job *job, struct architecture architecture, const char *ptx) {
    const char *cubin = text_concat(architecture_real_name(architecture), ".cubin");
    struct strings flags = STRINGS("-m64", text_concat("-arch=", architecture_real_name(architecture)));
    if (job->options.relocatable)
        strings_add(&flags, "--compile-only");
    strings_extend(&flags, job->options.ptxas);
    STRINGS_ADD(&flags, path_name(ptx), "-o", cubin);
    cuda_mingw_add_step(job, PROGRAM_PTXAS, flags)->directory = plan_temporary(job->plan);
    return cubin;
}

/* Returns the path of the fatbin. */
static const char *add_device_side(const struct cuda_mingw_job *job, struct results *results) {
    struct strings compiled = {0};
    struct strings images = job->options.relocatable ? STRINGS("--device-c") : (struct strings){0};
    LIST_FOR_EACH(architecture, job->architectures) {
        struct architecture virtual = ptx_architecture_for(architectures_source_of(job->architectures, *architecture));
        const char *ptx = cuda_mingw_temporary(job, text_concat(architecture_virtual_name(virtual), ".ptx"));
        if (!strings_contain(compiled, ptx))
            add_ptx(job, results, architecture_real_name(virtual), ptx);
        strings_add_new(&compiled, ptx);
        if (architecture->machine_code)
            strings_add(&images, cuda_mingw_image("elf", *architecture, add_cubin(job, *architecture, ptx)));
        if (architecture->ptx)
            strings_add_new(&images, cuda_mingw_image("ptx", virtual, ptx));
    }
    return cuda_mingw_add_fatbinary(job, images);
}

/* The flags that say what the host side makes, and where. */
static struct strings host_product(const struct cuda_mingw_job *job, struct results *results) {
    const struct invocation *invocation = job->invocation;
    if (invocation->mode == MODE_SYNTAX)
        return STRINGS("-fsyntax-only");
    if (invocation->mode == MODE_PREPROCESS && !invocation->output)
        return STRINGS("-E");
    if (invocation->mode != MODE_COMPILE && !invocation->output)
        fail("the mingw back end needs a name for this CUDA output; give one with -o");
    const char *output =
        invocation->mode == MODE_COMPILE ? outputs_object(invocation, *invocation->inputs.items) : invocation->output;
    strings_add(&job->plan->outputs, output);
    if (invocation->mode == MODE_PREPROCESS)
        return STRINGS("-E", "-o", output);
    const char *fatbin = add_device_side(job, results);
    return STRINGS("-Xclang", "-fcuda-include-gpubinary", "-Xclang", fatbin,
                   invocation->mode == MODE_COMPILE ? "-c" : "-S", "-o", output);
}

static void plan_compile(const struct cuda_mingw_job *job) {
    struct results *results = arena_allocate(sizeof *results);
    if (includes_wanted(job->invocation)) {
        results->includes = includes_new(job->toolchain, job->invocation);
        includes_ignore(results->includes, clang_toolkit(job->toolchain));
    }
    if (job->invocation->dependency_file)
        strings_add(&job->plan->outputs, job->invocation->dependency_file);
    struct strings flags = host_product(job, results);
    /* clang checks its default architecture against the toolkit even when it compiles for none. */
    STRINGS_ADD(
        &flags, "--cuda-host-only",
        text_concat("--cuda-gpu-arch=", architecture_real_name(ptx_architecture_for(job->architectures.items[0]))));
    struct step *step = add_clang(job, results, flags);
    step->context = results;
    step->after = finish;
    if (job->invocation->mode == MODE_PREPROCESS) {
        results->preprocessed = preprocessed_new(job->toolchain, job->invocation, NULL);
        results->output = job->invocation->output;
        step->filter = read_line;
    } else if (job->invocation->mode == MODE_COMPILE && job->options.relocatable) {
        results->output = outputs_object(job->invocation, *job->invocation->inputs.items);
        results->seed = job->seed;
    }
}

const struct invocation *cuda_mingw_plan(const struct toolchain *toolchain, const struct invocation *invocation,
                                         struct plan *plan) {
    if (!toolchain->lock.cuda)
        fail("this toolchain has no CUDA toolkit; run `%s --cuda PATH`", toolchain_init_command(toolchain));
    if (!invocation->inputs.count)
        fail_usage("there is no CUDA source to compile; name one");
    struct cuda_mingw_options options = cuda_mingw_options_of(invocation);
    struct judge judge = planner_judge(toolchain, invocation);
    judge.by_row = verdict;
    judge.context = &options;
    struct cuda_mingw_job job = {toolchain,
                                 verdict_decide(judge),
                                 plan,
                                 options,
                                 architectures_of(toolchain, invocation),
                                 source_seed(invocation, invocation->output)};
    strings_extend(&plan->notes, architectures_sharing_notes(job.architectures));
    if (options.device_link)
        cuda_mingw_plan_link(&job);
    else if (invocation->mode == MODE_LINK)
        fail("the mingw back end does not compile CUDA and link in one call; add -c, then link with cudart.lib");
    else
        plan_compile(&job);
    return job.invocation;
}
