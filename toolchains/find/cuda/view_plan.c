#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/sha256.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"
#include "toolchains/find/cuda/view.h"
#include "toolchains/find/places.h"

/* CUDA's own names, for folders that hold other software too. */
static const char own_headers[] =
    "cuda* cub cublas* cufft* curand* cusolver* cusparse* cupti* cufile* cuComplex.h cccl crt thrust nv* npp* nccl* "
    "cooperative_groups* builtin_types.h channel_descriptor.h common_functions.h device_* driver_* fat*inary* "
    "generated_* host_config.h host_defines.h library_types.h math_constants.h math_functions* mma.h sm_* surface_* "
    "texture_* vector_* Openacc Openmp";
static const char own_libraries[] =
    "cuda* cublas* cufft* curand* cusolver* cusparse* cupti* cufile* culibos* npp* "
    "nccl* nvblas* nvfatbin* nvJitLink* nvjpeg* nvperf* nvptx* nvrtc* nvToolsExt* nvvm*";
static const char own_tools[] =
    "nvcc* ptxas* cudafe++* fatbinary* nvlink* cuobjdump* nvdisasm* nvprune* bin2c* cu++filt* __nvcc_device_query* crt";

static const char cupti_headers[] = "cupti* generated_* nvperf* cuda_stdint.h Openacc Openmp";
static const char library_kinds[] = "*.so *.so.* *.a *.lib";

struct planner {
    struct view view;
    struct string_set names;
    bool taking_cudnn;
};

/* The first source of a name wins. */
static void add_file(struct planner *planner, const char *name, const char *source) {
    bool is_header = text_after(name, "include/") || text_after(name, "extras/CUPTI/include/");
    if (source && string_set_add(&planner->names, name))
        LIST_ADD(&planner->view, (struct view_file){name, source, NULL, is_header});
}

/* Adds the entries of `from`, files and whole trees, that match one of `kinds` and, without "lib", one of `names`. */
static void add_folder(struct planner *planner, const char *to, const char *from, const char *names,
                       const char *kinds) {
    struct strings entries = from ? directory_list(from) : (struct strings){0};
    LIST_FOR_EACH(entry, entries) {
        const char *bare = text_after(*entry, "lib") && !text_ends(*entry, ".h") ? text_after(*entry, "lib") : *entry;
        if (!text_matches_any(bare, names) || !text_matches_any(*entry, kinds) ||
            text_among(*entry, "__init__.py __pycache__") ||
            (text_after(bare, "cudnn") != NULL) != planner->taking_cudnn)
            continue;
        const char *source = path_join(from, *entry), *name = path_join(to, *entry);
        if (file_exists(source)) {
            add_file(planner, name, source);
            continue;
        }
        struct strings files = directory_files(source);
        LIST_FOR_EACH(file, files)
            add_file(planner, path_join(name, *file), path_join(source, *file));
    }
}

static void add_libraries(struct planner *planner, struct strings library, struct strings runtime, const char *names) {
    const char *folder = view_library_folder(&planner->view);
    LIST_FOR_EACH(from, library) {
        add_folder(planner, folder, *from, names, library_kinds);
        add_folder(planner, path_join(folder, "stubs"), *from ? path_join(*from, "stubs") : NULL, names, library_kinds);
    }
    bool windows = planner->view.for_windows;
    LIST_FOR_EACH(from, runtime)
        add_folder(planner, windows ? "bin" : folder, *from, names, windows ? "*.dll" : library_kinds);
}

static void add_tools(struct planner *planner, const struct cuda_toolkit *toolkit) {
    LIST_FOR_EACH(folder, toolkit->tools)
        add_folder(planner, "bin", *folder, own_tools, "*");
    const char *cicc = cuda_toolkit_program(toolkit, "cicc");
    if (cicc)
        add_file(planner, path_join("nvvm/bin", path_name(cicc)), cicc);
    if (toolkit->libdevice)
        add_file(planner, path_join("nvvm/libdevice", path_name(toolkit->libdevice)), toolkit->libdevice);
    add_folder(planner, "nvvm", path_join(toolkit->path, "nvvm"), "*", "bin include lib lib64 libdevice");
    add_folder(planner, "", toolkit->path, "*", "version.json version.txt");
}

/* TensorFlow 1.13 looks for CUPTI under extras alone. */
static void add_cupti(struct planner *planner, const struct cuda_toolkit *toolkit) {
    bool merged = toolkit->cupti_include && strings_contain(toolkit->include, toolkit->cupti_include);
    add_folder(planner, "extras/CUPTI/include", toolkit->cupti_include, merged ? cupti_headers : "*", "*");
    add_folder(planner, "extras/CUPTI/lib64", toolkit->cupti_library, "cupti* nvperf* checkpoint* pcsampling*", "*");
}

struct view view_plan(const struct cuda_toolkit *toolkit, const struct cudnn *cudnn) {
    struct planner planner = {.view.for_windows = toolkit->for_windows};
    LIST_FOR_EACH(folder, toolkit->include)
        add_folder(&planner, "include", *folder, toolkit->shared ? own_headers : "*", "*");
    add_libraries(&planner, toolkit->library, toolkit->runtime, toolkit->shared ? own_libraries : "*");
    add_tools(&planner, toolkit);
    add_cupti(&planner, toolkit);
    if (cudnn) {
        planner.taking_cudnn = true;
        add_folder(&planner, "include", cudnn->include, "*", "*");
        add_libraries(&planner, STRINGS(cudnn->library), STRINGS(cudnn->runtime), "*");
    }
    return planner.view;
}

struct view_file *view_find(const struct view *view, const char *name) {
    struct view_file *similar = NULL;
    LIST_FOR_EACH(file, *view) {
        if (text_equal(file->name, name))
            return file;
        if (!similar && text_equal_any_case(file->name, name))
            similar = file;
    }
    return similar;
}

const char *view_header_text(const struct view_file *header) {
    if (header->text)
        return header->text;
    struct bytes contents = file_read(header->source, "header", 64 * (size_t)MEBIBYTE);
    return text_copy(contents.data, contents.size);
}

void view_repeat_cudnn_version(struct view *view, const char *version) {
    struct view_file *header = view_find(view, "include/cudnn.h");
    struct strings parts = text_split(version, ".");
    const char *text = header && parts.count == 3 ? view_header_text(header) : NULL;
    if (text && macros_number(text, "CUDNN_MAJOR") < 0)
        header->text =
            text_format("%s\n#if 0 /* Added by vcwrap for TensorFlow's configure. */\n#define CUDNN_MAJOR %s\n"
                        "#define CUDNN_MINOR %s\n#define CUDNN_PATCHLEVEL %s\n#endif\n",
                        text, parts.items[0], parts.items[1], parts.items[2]);
}

const char *view_library_folder(const struct view *view) {
    return view->for_windows ? "lib/x64" : "lib64";
}

const char *view_headers_hash(const struct view *view, struct strings except) {
    struct strings lines = {0};
    LIST_FOR_EACH(file, *view) {
        if (!file->is_header || !file->source || path_is_inside_any(file->source, except))
            continue;
        const char *hash = sha256_of_file(file->source);
        if (!hash)
            fail("cannot read %s: %s", path_native(file->source), os_error());
        strings_add(&lines, text_format("%s %s", file->name, hash));
    }
    strings_sort(&lines);
    return sha256_of(bytes_of_text(strings_join(lines, "\n")));
}
