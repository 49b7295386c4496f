#include "wrappers/options/nvcc_options.h"

#include "support/base/text.h"
#include "wrappers/options/rows.h"

/* clang-format off */
#define ROWS(long_name, long_shape, short_name, short_shape, role, ...) \
    {long_name, long_shape, role, NULL, __VA_ARGS__}, {short_name, short_shape, role, NULL, __VA_ARGS__}
/* clang-format on */
#define FLAG(long_name, short_name, ...) ROWS(long_name, SHAPE_FLAG, short_name, SHAPE_FLAG, __VA_ARGS__)
#define VALUED(long_name, short_name, role, note) ROWS(long_name, SHAPE_EQUALS, short_name, SHAPE_EQUALS, role, note)
#define JOINED(long_name, short_name, role, note) ROWS(long_name, SHAPE_EQUALS, short_name, SHAPE_EITHER, role, note)

/* An option needs rows if the wrapper acts on it, if it takes a value, or if gcc would claim its spelling. Any other
 * reaches nvcc as it is. */
static const struct option rows[] = {
    /* What to make */
    FLAG("--compile", "-c", ROLE_MODE, "an object", .mode = MODE_COMPILE),
    FLAG("--device-c", "-dc", ROLE_MODE, "an object with relocatable device code", .mode = MODE_COMPILE),
    FLAG("--device-w", "-dw", ROLE_MODE, "an object without relocatable device code", .mode = MODE_COMPILE),
    FLAG("--device-link", "-dlink", ROLE_MODE, "the object that links relocatable device code", .mode = MODE_COMPILE),
    FLAG("--cubin", "-cubin", ROLE_MODE, "machine code alone", .mode = MODE_ASSEMBLY),
    FLAG("--fatbin", "-fatbin", ROLE_MODE, "a fatbin alone", .mode = MODE_ASSEMBLY),
    FLAG("--ptx", "-ptx", ROLE_MODE, "PTX alone", .mode = MODE_ASSEMBLY),
    FLAG("--ltoir", "-ltoir", ROLE_MODE, NULL, .mode = MODE_ASSEMBLY),
    FLAG("--optix-ir", "-optix-ir", ROLE_MODE, NULL, .mode = MODE_ASSEMBLY),
    FLAG("--tilebc", "-tilebc", ROLE_MODE, "bitcode of tile code alone", .mode = MODE_ASSEMBLY),
    FLAG("--tilecubin", "-tilecubin", ROLE_MODE, "machine code of tile code alone", .mode = MODE_ASSEMBLY),
    FLAG("--tilefatbin", "-tilefatbin", ROLE_MODE, "a fatbin of tile code alone", .mode = MODE_ASSEMBLY),
    FLAG("--cuda", "-cuda", ROLE_MODE, "the host's part, as C++", .mode = MODE_ASSEMBLY),
    FLAG("--preprocess", "-E", ROLE_MODE, "preprocessed text", .mode = MODE_PREPROCESS),
    FLAG("--generate-dependencies", "-M", ROLE_MODE, "dependencies alone", .mode = MODE_PREPROCESS),
    FLAG("--generate-nonsystem-dependencies", "-MM", ROLE_MODE, "dependencies alone", .mode = MODE_PREPROCESS),
    FLAG("--link", "-link", ROLE_MODE, "a program"),
    FLAG("--lib", "-lib", ROLE_MODE, "a static library"),
    FLAG("--run", "-run", ROLE_MODE, NULL),
    VALUED("--output-file", "-o", ROLE_OUTPUT, NULL),
    VALUED("--output-directory", "-odir", ROLE_PATH, NULL),
    VALUED("--x", "-x", ROLE_LANGUAGE, NULL),

    /* Dependencies */
    FLAG("--generate-dependencies-with-compile", "-MD", ROLE_DEPENDENCY,
         "the wrapper writes the file, without the toolchain's headers"),
    FLAG("--generate-nonsystem-dependencies-with-compile", "-MMD", ROLE_DEPENDENCY, "like -MD"),
    FLAG("--generate-dependency-targets", "-MP", ROLE_DEPENDENCY, NULL),
    VALUED("--dependency-output", "-MF", ROLE_DEPENDENCY, NULL),
    VALUED("--dependency-target-name", "-MT", ROLE_DEPENDENCY, NULL),
    VALUED("--input-drive-prefix", "-idp", ROLE_PLAIN, NULL),
    VALUED("--dependency-drive-prefix", "-ddp", ROLE_PLAIN, NULL),
    VALUED("--drive-prefix", "-dp", ROLE_PLAIN, NULL),

    /* The host compiler and the other tools */
    VALUED("--compiler-bindir", "-ccbin", ROLE_PATH, "replaces the toolchain's host compiler"),
    VALUED("--archiver-binary", "-arbin", ROLE_PATH, NULL),
    VALUED("--libdevice-directory", "-ldir", ROLE_PATH, NULL),
    VALUED("--target-directory", "-target-dir", ROLE_PLAIN, NULL),
    FLAG("--allow-unsupported-compiler", "-allow-unsupported-compiler", ROLE_PLAIN, NULL),
    FLAG("--use-local-env", "-use-local-env", ROLE_PLAIN, NULL),
    FLAG("--force-cl-env-setup", "-force-cl-env-setup", ROLE_PLAIN, NULL),
    VALUED("--cl-version", "-cl-version", ROLE_PLAIN, NULL),
    FLAG("--dont-use-profile", "-noprof", ROLE_PLAIN, NULL),
    VALUED("--compiler-options", "-Xcompiler", ROLE_PLAIN, "passes as it is, but the wrapper serves /showIncludes"),
    VALUED("--linker-options", "-Xlinker", ROLE_PLAIN, NULL),
    VALUED("--archive-options", "-Xarchive", ROLE_PLAIN, NULL),
    VALUED("--ptxas-options", "-Xptxas", ROLE_PLAIN, NULL),
    VALUED("--nvlink-options", "-Xnvlink", ROLE_PLAIN, NULL),
    VALUED("--fatbin-options", "-Xfatbin", ROLE_PLAIN, NULL),
    VALUED("--cudafe-options", "-Xcudafe", ROLE_PLAIN, NULL),
    VALUED("--cicc-options", "-Xcicc", ROLE_PLAIN, NULL),
    VALUED("--tileiras-options", "-Xtileiras", ROLE_PLAIN, NULL),
    VALUED("--nvprune-options", "-Xnvprune", ROLE_PLAIN, NULL),
    VALUED("--apply-controls", "-apply-controls", ROLE_PATH, NULL),
    FLAG("--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler", ROLE_PLAIN, NULL),
    FLAG("--forward-unknown-to-host-linker", "-forward-unknown-to-host-linker", ROLE_PLAIN, NULL),
    FLAG("--forward-unknown-opts", "-forward-unknown-opts", ROLE_PLAIN, NULL),
    FLAG("--forward-slash-prefix-opts", "-forward-slash-prefix-opts", ROLE_PLAIN, NULL),
    VALUED("--options-file", "-optf", ROLE_PATH, "the wrapper reads it"),

    /* How nvcc works */
    VALUED("--split-compile", "-split-compile", ROLE_PLAIN, NULL),
    VALUED("--split-compile-extended", "-split-compile-extended", ROLE_PLAIN, NULL),
    FLAG("--keep", "-keep", ROLE_PLAIN, "the intermediate files are then the caller's to place and remove"),
    FLAG("--save-temps", "-save-temps", ROLE_PLAIN, "like --keep"),
    VALUED("--keep-dir", "-keep-dir", ROLE_PATH, NULL),
    FLAG("--objdir-as-tempdir", "-objtemp", ROLE_PLAIN, "like --keep"),
    VALUED("--frandom-seed", "-frandom-seed", ROLE_PLAIN, "replaces the seed that the wrapper derives from the source"),
    FLAG("--dryrun", "-dryrun", ROLE_PLAIN, NULL),
    FLAG("--verbose", "-v", ROLE_PLAIN, NULL),
    VALUED("--time", "-time", ROLE_PLAIN, NULL),
    VALUED("--run-args", "-run-args", ROLE_PLAIN, NULL),
    FLAG("--fdevice-syntax-only", "-fdevice-syntax-only", ROLE_PLAIN, NULL),
    VALUED("--fdevice-time-trace", "-fdevice-time-trace", ROLE_PLAIN, NULL),

    /* The language */
    VALUED("--std", "-std", ROLE_STANDARD, NULL),
    VALUED("--stdlib", "-stdlib", ROLE_PLAIN, NULL),
    VALUED("--pre-include", "-include", ROLE_FORCED_INCLUDE, NULL),
    VALUED("--system-include", "-isystem", ROLE_SYSTEM_INCLUDE, NULL),
    VALUED("--ftemplate-depth", "-ftemplate-depth", ROLE_PLAIN, NULL),
    VALUED("--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit", ROLE_PLAIN, NULL),
    FLAG("--expt-relaxed-constexpr", "-expt-relaxed-constexpr", ROLE_PLAIN, NULL),
    FLAG("--extended-lambda", "-extended-lambda", ROLE_PLAIN, NULL),
    FLAG("--expt-extended-lambda", "-expt-extended-lambda", ROLE_PLAIN, NULL),
    FLAG("--no-exceptions", "-noeh", ROLE_PLAIN, NULL),
    VALUED("--default-stream", "-default-stream", ROLE_PLAIN, NULL),
    VALUED("--static-global-template-stub", "-static-global-template-stub", ROLE_PLAIN, NULL),
    VALUED("--device-entity-has-hidden-visibility", "-device-entity-has-hidden-visibility", ROLE_PLAIN, NULL),

    /* Device code */
    VALUED("--gpu-architecture", "-arch", ROLE_MACHINE, "replaces the recorded architectures"),
    VALUED("--gpu-code", "-code", ROLE_MACHINE, "replaces the recorded architectures"),
    VALUED("--generate-code", "-gencode", ROLE_MACHINE, "replaces the recorded architectures"),
    VALUED("--machine", "-m", ROLE_PLAIN, NULL),
    FLAG("--m64", "-m64", ROLE_PLAIN, NULL),
    VALUED("--relocatable-device-code", "-rdc", ROLE_PLAIN, NULL),
    VALUED("--entries", "-e", ROLE_PLAIN, NULL),
    VALUED("--maxrregcount", "-maxrregcount", ROLE_PLAIN, NULL),
    FLAG("--use_fast_math", "-use_fast_math", ROLE_PLAIN, NULL),
    VALUED("--ftz", "-ftz", ROLE_PLAIN, NULL),
    VALUED("--prec-div", "-prec-div", ROLE_PLAIN, NULL),
    VALUED("--prec-sqrt", "-prec-sqrt", ROLE_PLAIN, NULL),
    VALUED("--fmad", "-fmad", ROLE_PLAIN, NULL),
    FLAG("--extra-device-vectorization", "-extra-device-vectorization", ROLE_PLAIN, NULL),
    FLAG("--restrict", "-restrict", ROLE_PLAIN, NULL),
    VALUED("--dopt", "-dopt", ROLE_PLAIN, NULL),
    VALUED("--Ofast-compile", "-Ofc", ROLE_PLAIN, NULL),
    VALUED("--optimization-info", "-opt-info", ROLE_PLAIN, NULL),
    FLAG("--dlink-time-opt", "-dlto", ROLE_PLAIN, NULL),
    FLAG("--lto", "-lto", ROLE_PLAIN, NULL),
    FLAG("--gen-opt-lto", "-gen-opt-lto", ROLE_PLAIN, NULL),
    VALUED("--jump-table-density", "-jtd", ROLE_PLAIN, NULL),
    VALUED("--device-stack-protector", "-device-stack-protector", ROLE_PLAIN, NULL),
    VALUED("--sanitize", "-sanitize", ROLE_PLAIN, NULL),
    VALUED("--fdevice-sanitize", "-fdevice-sanitize", ROLE_PLAIN, NULL),
    FLAG("--tile-only", "-tile-only", ROLE_PLAIN, NULL),
    VALUED("--tile-preview", "-tile-preview", ROLE_PLAIN, NULL),
    VALUED("--compress-mode", "-compress-mode", ROLE_PLAIN, "replaces the setting compress"),
    FLAG("--no-compress", "-no-compress", ROLE_PLAIN, "replaces the setting compress"),
    FLAG("--debug", "-g", ROLE_DEBUG, NULL),
    FLAG("--device-debug", "-G", ROLE_DEBUG, NULL),
    FLAG("--generate-line-info", "-lineinfo", ROLE_DEBUG, NULL),
    FLAG("--source-in-ptx", "-src-in-ptx", ROLE_PLAIN, NULL),
    FLAG("--profile", "-pg", ROLE_PLAIN, NULL),

    /* Diagnostics */
    FLAG("--disable-warnings", "-w", ROLE_WARNING, NULL),
    VALUED("--Werror", "-Werror", ROLE_WARNING, NULL),
    FLAG("--Wreorder", "-Wreorder", ROLE_WARNING, NULL),
    FLAG("--Wdefault-stream-launch", "-Wdefault-stream-launch", ROLE_WARNING, NULL),
    FLAG("--Wmissing-launch-bounds", "-Wmissing-launch-bounds", ROLE_WARNING, NULL),
    FLAG("--Wext-lambda-captures-this", "-Wext-lambda-captures-this", ROLE_WARNING, NULL),
    FLAG("--Wno-deprecated-declarations", "-Wno-deprecated-declarations", ROLE_WARNING, NULL),
    FLAG("--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", ROLE_WARNING, NULL),
    VALUED("--diag-error", "-diag-error", ROLE_WARNING, NULL),
    VALUED("--diag-warn", "-diag-warn", ROLE_WARNING, NULL),
    VALUED("--diag-suppress", "-diag-suppress", ROLE_WARNING, NULL),
    VALUED("--brief-diagnostics", "-brief-diag", ROLE_WARNING, NULL),
    VALUED("--fmax-errors", "-fmax-errors", ROLE_WARNING, NULL),
    FLAG("--resource-usage", "-res-usage", ROLE_PLAIN, NULL),

    /* Linking */
    FLAG("--shared", "-shared", ROLE_PLAIN, NULL),
    VALUED("--cudart", "-cudart", ROLE_PLAIN, NULL),
    VALUED("--cudadevrt", "-cudadevrt", ROLE_PLAIN, NULL),
    VALUED("--host-linker-script", "-hls", ROLE_PLAIN, NULL),
    FLAG("--no-device-link", "-nodlink", ROLE_PLAIN, NULL),

    /* Questions */
    FLAG("--version", "-V", ROLE_PLAIN, NULL),
    FLAG("--help", "-h", ROLE_PLAIN, NULL),
    FLAG("--list-gpu-code", "-code-ls", ROLE_PLAIN, NULL),
    FLAG("--list-gpu-arch", "-arch-ls", ROLE_PLAIN, NULL),

    /* One letter with a joined value. They come last, since they also match the start of a longer spelling. */
    JOINED("--define-macro", "-D", ROLE_DEFINE, NULL),
    JOINED("--undefine-macro", "-U", ROLE_UNDEFINE, NULL),
    JOINED("--include-path", "-I", ROLE_INCLUDE, NULL),
    JOINED("--library-path", "-L", ROLE_LIBRARY_PATH, NULL),
    JOINED("--library", "-l", ROLE_LIBRARY, NULL),
    JOINED("--optimize", "-O", ROLE_OPTIMIZE, NULL),
    JOINED("--threads", "-t", ROLE_PLAIN, "replaces the setting threads"),
};

const struct option_table nvcc_options = {DIALECT_NVCC, "nvcc", rows, COUNT_OF(rows)};

struct argument nvcc_read_argument(struct strings words) {
    const char *word = words.items[0];
    struct option_match match = option_find(&nvcc_options, word, words.count > 1 ? words.items[1] : NULL);
    struct argument argument = {.words = {words.items, 1, 0},
                                .value = word,
                                .dialect = DIALECT_NVCC,
                                .role = *word == '-' ? ROLE_UNKNOWN : ROLE_INPUT};
    if (match.option && !match.value) {
        argument.value = NULL;
    } else if (match.option) {
        argument.words.count = match.words;
        argument.option = &rows[(match.option - rows) / 2 * 2];
        argument.role = match.option->role;
        argument.value = match.value + (match.option->shape == SHAPE_EITHER && match.value[0] == '=');
    }
    return argument;
}

struct arguments nvcc_arguments(struct strings words) {
    struct arguments arguments = {0};
    while (words.count) {
        struct argument argument = nvcc_read_argument(words);
        argument.value = argument.value ? argument.value : "";
        LIST_ADD(&arguments, argument);
        words = strings_tail(words, argument.words.count);
    }
    return arguments;
}

const struct argument *nvcc_find(const struct invocation *command, const char *spelling) {
    return invocation_find(command, DIALECT_NVCC, spelling);
}
