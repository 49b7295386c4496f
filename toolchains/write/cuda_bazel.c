/* CUDA's part in the generated Bazel repository. */
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/write/cuda_mingw.h"
#include "toolchains/write/module.h"
#include "toolchains/write/repository.h"
#include "toolchains/write/template.h"
#include "wrappers/backends/cuda/mingw.h"

#include <string.h>

#define FIRST_BAZEL_WITH_RULES "0.25"

/* A row of cuda/libraries.bzl. A target exists if the toolkit has its library. */
struct library {
    const char *target, *stem;
    struct strings needs; /* targets; each has its stem as its name */
};

struct writer {
    struct survey *survey;
    LIST_OF(struct library);
    struct strings targets;
};

static const struct strings none;

/* The files of the wrapper directory that match, relative to it. Each % in `patterns` stands for `stem`. */
static struct strings files_of(const struct writer *writer, const char *patterns, const char *stem) {
    return files_matching(writer->survey, text_replace(patterns, "%", stem));
}

/* The name that the loader asks for: libcurand.so.10, not libcurand.so.10.3.10.19. NULL if there is no such library. */
static const char *shared_object(const struct writer *writer, const char *stem) {
    struct strings files = files_of(writer, "cuda/lib64/lib%.so.*", stem);
    const char *shortest = NULL;
    LIST_FOR_EACH(file, files)
        if (!shortest || strlen(*file) < strlen(shortest))
            shortest = *file;
    return shortest;
}

/* The labels of the headers' target, and of those of `needs` that exist. */
static struct strings dependencies(const struct writer *writer, struct strings needs) {
    struct strings labels = STRINGS(":cuda_headers");
    LIST_FOR_EACH(earlier, writer->targets)
        if (strings_contain(needs, *earlier))
            strings_add(&labels, text_concat(":", *earlier));
    return labels;
}

/* Without files it adds nothing. */
static void add_library(struct writer *writer, const char *target, struct strings files, const char *options,
                        struct strings needs) {
    if (!files.count)
        return;
    struct strings values = STRINGS("name", target, "files", template_starlark_list(files), "options",
                                    template_starlark_list(text_split(options, " ")), "deps",
                                    template_starlark_list(dependencies(writer, needs)));
    buffer_add_text(&writer->survey->build, template_fill("cuda/library.BUILD.tpl", values));
    strings_add(&writer->targets, target);
}

/* From CUDA 13 on, cudart.lib is no import library: it loads a runtime that comes with the driver. */
static bool imports(const struct writer *writer, const char *interface, const char *dll) {
    const struct output *library = files_find(writer->survey, interface);
    return !library->source || !text_ends(library->source, ".lib") || file_contains(library->source, path_name(dll));
}

/* Like add_library(). Bazel copies the first of `dlls` beside each program; with none, the system has to provide it. */
static void add_import(struct writer *writer, const char *target, struct strings interfaces, struct strings dlls,
                       struct strings needs) {
    if (!interfaces.count)
        return;
    if (dlls.count && text_equal(target, "cuda_runtime") && !imports(writer, interfaces.items[0], dlls.items[0]))
        dlls = none;
    struct strings deps = STRINGS(text_format(":%s_import", target));
    strings_extend(&deps, dependencies(writer, needs));
    struct strings values = STRINGS("name", target, "interface", template_starlark_string(interfaces.items[0]), "dll",
                                    dlls.count ? template_starlark_string(dlls.items[0]) : "None", "system_provided",
                                    dlls.count ? "False" : "True", "deps", template_starlark_list(deps));
    buffer_add_text(&writer->survey->build, template_fill("cuda/import.BUILD.tpl", values));
    strings_add(&writer->targets, target);
}

/* NVIDIA's libraries look for each other in their own folder, and Bazel makes one folder for each target. So a target
 * has the library, its parts (libcudnn_ops.so.9) and those that it needs. */
static struct strings shared_objects(const struct writer *writer, const struct library *library) {
    const char *own = shared_object(writer, library->stem);
    if (!own)
        return (struct strings){0};
    struct strings files = STRINGS(own);
    strings_extend(&files, files_of(writer, text_concat("cuda/lib64/lib%_*", strstr(own, ".so.")), library->stem));
    LIST_FOR_EACH(stem, library->needs)
        if (shared_object(writer, *stem))
            strings_add(&files, shared_object(writer, *stem));
    return files;
}

static void add_linux_targets(struct writer *writer) {
    add_library(writer, "cudadevrt", files_of(writer, "cuda/lib64/lib%.a", "cudadevrt"), "", none);
    LIST_FOR_EACH(library, *writer)
        add_library(writer, library->target, shared_objects(writer, library), "", library->needs);
    add_import(writer, "cuda_driver", files_of(writer, "cuda/lib64/stubs/lib%.so", "cuda"), none, none);
    struct strings runtime = files_of(writer, "cuda/lib64/lib%.a", "cudart_static");
    if (runtime.count) /* in this order, since the device runtime calls the other */
        add_library(writer, "cuda_runtime_static",
                    files_of(writer, "cuda/lib64/lib%devrt.a|cuda/lib64/lib%rt_static.a", "cuda"),
                    "-ldl -lrt -lpthread", none);
}

/* A static library counts as an import library here, since old Bazels would otherwise link all of it into a DLL, which
 * link.exe cannot do with cudart_static.lib. */
static void add_windows_targets(struct writer *writer, const char *folder) {
    const char *pattern = path_join(folder, "%.lib");
    add_import(writer, "cudadevrt", files_of(writer, pattern, "cudadevrt"), none, none);
    LIST_FOR_EACH(library, *writer)
        add_import(writer, library->target, files_of(writer, pattern, library->stem),
                   files_of(writer, "cuda/bin/%64_*.dll|cuda/bin/%_1*.dll", library->stem), library->needs);
    add_import(writer, "cuda_driver", files_of(writer, pattern, "cuda"), none, none);
    add_import(writer, "cuda_runtime_static", files_of(writer, pattern, "cudart_static"), none, STRINGS("cudadevrt"));
}

/* What TensorFlow's own Windows toolchain has beyond Bazel's, and what changes the code. On Linux, the host's tools
 * have another compiler. */
struct strings repository_tensorflow_flags(void) {
    struct strings flags = STRINGS("/J", "/D_SILENCE_STDEXT_HASH_DEPRECATION_WARNINGS", "/GF"), options = {0};
    LIST_FOR_EACH(flag, flags) {
        strings_add(&options, text_concat("--copt=", *flag));
        if (OS_IS_WINDOWS)
            strings_add(&options, text_concat("--host_copt=", *flag));
    }
    return options;
}

static void add_tensorflow_config(struct survey *survey, bool for_windows) {
    const char *name = survey->toolchain.settings.name;
    const char *config = text_concat(name, "-tensorflow");
    STRINGS_ADD(&survey->bazelrc, "",
                "# For a TensorFlow that you configure yourself. Give it last: --config=cuda names a toolchain too.",
                text_format("build:%s --config=%s", config, name));
    if (for_windows)
        strings_add(&survey->bazelrc,
                    text_format("build:%s %s", config, strings_join(repository_tensorflow_flags(), " ")));
    STRINGS_ADD(&survey->usage, "", "Then build it with this config last, or its own toolchain wins:", "",
                text_format("    bazel build --config=opt --config=%s TARGET", config));
}

static void write_absent_rules(struct survey *survey, const char *message) {
    files_write(survey, "cuda.bzl",
                template_fill("cuda/absent.bzl.tpl", STRINGS("message", template_starlark_string(message))));
}

static void write_rules(struct survey *survey, const char *runtime) {
    if (text_compare_versions(survey->bazel, FIRST_BAZEL_WITH_RULES) < 0) {
        write_absent_rules(survey, "vcwrap: cuda_library needs Bazel " FIRST_BAZEL_WITH_RULES
                                   "; use cc_library with .cc files and copts = [\"-x\", \"cuda\"]");
        return;
    }
    files_write(survey, "cuda.bzl",
                template_fill("cuda/cuda.bzl.tpl", STRINGS("runtime", template_starlark_string(runtime))));
    files_write(survey, "cuda_rules.bzl", template_fill("cuda/cuda_rules.bzl", (struct strings){0}));
}

void write_cuda_bazel(struct survey *survey) {
    const struct backend *backend = survey->toolchain.settings.backend;
    /* Whichever of the module's repositories cuda_library comes from, it links the selected toolchain's runtime. */
    const char *selected = survey->toolchain.local.module ? "@" MODULE_NAME "//:cuda_runtime" : NULL;
    if (!survey->toolchain.lock.cuda) {
        if (selected)
            write_rules(survey, selected);
        else
            write_absent_rules(survey, "vcwrap: this toolchain has no CUDA toolkit; run `vcwrap init DIR --cuda PATH`");
        return;
    }
    struct writer writer = {.survey = survey};
    struct strings stems = STRINGS("cuda"); /* the driver's */
    const struct json *table = template_literal(template_fill("cuda/libraries.bzl", none));
    LIST_FOR_EACH(row, *table) {
        struct strings words = json_texts(row);
        LIST_ADD(&writer, (struct library){words.items[0], words.items[1], strings_tail(words, 2)});
        strings_add(&stems, words.items[1]);
    }
    cuda_mingw_write(survey, stems);
    buffer_add_text(&survey->build, template_fill("cuda/headers.BUILD.tpl", none));
    bool for_windows = backend->abi != ABI_LINUX;
    if (for_windows)
        add_windows_targets(&writer, backend->cuda == CUDA_BY_CLANG ? CUDA_MINGW_DIRECTORY "/lib" : "cuda/lib/x64");
    else
        add_linux_targets(&writer);
    const char *own = strings_contain(writer.targets, "cuda_runtime") ? "//:cuda_runtime" : "//:cuda_headers";
    write_rules(survey, selected ? selected : own);
    add_tensorflow_config(survey, for_windows);
}
