#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/macros.h"
#include "support/os/os.h"
#include "tests/unit/unit.h"
#include "toolchains/choose/cuda_gates.h"
#include "toolchains/find/cuda/nvcc_probe.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/cuda/view.h"
#include "toolchains/find/inspection.h"

/* Every file gets the version macros of CUDA 11.2 and cuDNN 8.1.1. */
static const char *lay_out(const char *files) {
    const char *root = unit_directory();
    struct strings names = text_split(files, " ");
    LIST_FOR_EACH(name, names)
        file_write_text(path_join(root, *name), "#define CUDART_VERSION 11020\r\n#define CUDNN_MAJOR 8\r\n"
                                                "#define CUDNN_MINOR 1\r\n#define CUDNN_PATCHLEVEL 1\r\n");
    return os_real_path(root);
}

static const char *names_in(struct view view) {
    struct strings names = {0};
    LIST_FOR_EACH(file, view)
        strings_add(&names, file->name);
    strings_sort(&names);
    return strings_join(names, " ");
}

static const struct {
    const char *files, *named;
    bool for_windows, has_nvcc;
    const char *view;
} layouts[] = {
    /* NVIDIA's installer for Windows */
    {"bin/nvcc.exe bin/cudart64_110.dll include/cuda_runtime_api.h lib/x64/cudart.lib lib/Win32/cuda.lib "
     "nvvm/bin/cicc.exe extras/CUPTI/include/cupti.h extras/CUPTI/libx64/cupti64_2020.3.1.dll",
     "bin/nvcc.exe", true, true,
     "bin/cudart64_110.dll bin/nvcc.exe extras/CUPTI/include/cupti.h extras/CUPTI/lib64/cupti64_2020.3.1.dll "
     "include/cuda_runtime_api.h lib/x64/cudart.lib nvvm/bin/cicc.exe"},
    /* and for Linux, with the files for a cross build */
    {"bin/nvcc targets/x86_64-linux/include/cuda_runtime_api.h targets/x86_64-linux/lib/libcudart.so.11.0 "
     "targets/x86_64-linux/lib/stubs/libcuda.so targets/sbsa-linux/include/arm.h targets/sbsa-linux/lib/libcuarm.so",
     "bin", false, true, "bin/nvcc include/cuda_runtime_api.h lib64/libcudart.so.11.0 lib64/stubs/libcuda.so"},
    /* Debian */
    {"bin/nvcc bin/ls include/cuda_runtime_api.h include/curses.h include/thrust/sort.h "
     "lib/x86_64-linux-gnu/libcurl.so "
     "lib/x86_64-linux-gnu/libcudart.so lib/nvidia-cuda-toolkit/bin/cicc "
     "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc",
     ".", false, true,
     "bin/nvcc include/cuda_runtime_api.h include/thrust/sort.h lib64/libcudart.so nvvm/bin/cicc "
     "nvvm/libdevice/libdevice.10.bc"},
    /* conda on Windows */
    {"conda-meta/history Library/bin/nvcc.exe Library/bin/zlib.dll Library/bin/cudart64_110.dll Library/lib/cudart.lib "
     "Library/include/cuda_runtime_api.h Library/include/zlib.h",
     ".", true, true, "bin/cudart64_110.dll bin/nvcc.exe include/cuda_runtime_api.h lib/x64/cudart.lib"},
    /* conda's cudatoolkit, which has no headers */
    {"conda-meta/cudatoolkit-11.2.2-h1.json Library/bin/cudart64_110.dll", ".", true, false, "bin/cudart64_110.dll"},
    /* wheels before CUDA 13, in a virtual environment */
    {"Lib/site-packages/nvidia/cuda_runtime/include/cuda_runtime_api.h "
     "Lib/site-packages/nvidia/cublas/include/cublas.h "
     "Lib/site-packages/nvidia/cublas/include/__init__.py Lib/site-packages/nvidia/cuda_runtime/bin/cudart64_110.dll",
     ".", true, false, "bin/cudart64_110.dll include/cublas.h include/cuda_runtime_api.h"},
};

UNIT_LOOP_TEST(each_layout_gives_the_same_kind_of_view, COUNT_OF(layouts)) {
    const struct cuda_toolkit *toolkit = cuda_toolkit_at(path_join(lay_out(layouts[_i].files), layouts[_i].named));
    ck_assert_ptr_nonnull(toolkit);
    ck_assert_str_eq(toolkit->version, "11.2");
    ck_assert_int_eq(toolkit->for_windows, layouts[_i].for_windows);
    ck_assert_int_eq(toolkit->nvcc != NULL, layouts[_i].has_nvcc);
    ck_assert_str_eq(names_in(view_plan(toolkit, NULL)), layouts[_i].view);
}

UNIT_TEST(other_folders_are_no_toolkit) {
    const char *root = lay_out("bin/nvcc include/zlib.h lib/libcurl.so");
    ck_assert_ptr_null(cuda_toolkit_at(root));
    ck_assert_ptr_null(cuda_toolkit_at(path_join(root, "missing")));
    ck_assert_ptr_null(cudnn_at(root, NULL));
}

static const char *const cudnn_layouts[][3] = {
    {"cuda/include/cudnn.h cuda/lib/x64/cudnn.lib cuda/bin/cudnn64_8.dll", "cuda/lib/x64", "cuda/bin"},
    {"cudnn-8-archive/include/cudnn.h cudnn-8-archive/lib/libcudnn.so.8", "cudnn-8-archive/lib", "cudnn-8-archive/lib"},
    {"v8/include/12.9/cudnn.h v8/include/11.8/cudnn.h v8/lib/12.9/x64/cudnn.lib v8/lib/11.8/x64/cudnn.lib "
     "v8/bin/12.9/cudnn64_8.dll v8/bin/11.8/cudnn64_8.dll",
     "v8/lib/11.8/x64", "v8/bin/11.8"},
};

UNIT_LOOP_TEST(finds_the_cudnn_for_the_release, COUNT_OF(cudnn_layouts)) {
    const char *root = lay_out(cudnn_layouts[_i][0]);
    const struct cudnn *cudnn = cudnn_at(root, "11.2");
    ck_assert_ptr_nonnull(cudnn);
    ck_assert_str_eq(cudnn->version, "8.1.1");
    ck_assert_pstr_eq(path_inside(cudnn->library, root), cudnn_layouts[_i][1]);
    ck_assert_pstr_eq(path_inside(cudnn->runtime, root), cudnn_layouts[_i][2]);
}

UNIT_TEST(a_named_cudnn_replaces_the_toolkits_own) {
    const char *root = lay_out("t/include/cuda_runtime_api.h t/include/cudnn.h t/include/cudnn_old.h "
                               "t/lib64/libcudnn.so.7 d/include/cudnn.h d/include/zlib.h d/lib/libcudnn.so.8");
    struct view view = view_plan(cuda_toolkit_at(path_join(root, "t")), cudnn_at(path_join(root, "d"), NULL));
    ck_assert_str_eq(names_in(view), "include/cuda_runtime_api.h include/cudnn.h lib64/libcudnn.so.8");
    ck_assert_pstr_eq(path_inside(view_find(&view, "include/cudnn.h")->source, root), "d/include/cudnn.h");
}

UNIT_TEST(reads_numbers_from_defines) {
    const char *text = "// define A 1\n#define AB 2\n#define A (B * 3)\n # define\tA  (4)\n";
    ck_assert_int_eq(macros_number(text, "A"), 4);
    ck_assert_int_eq(macros_number(text, "B"), -1);
    ck_assert_int_eq(macros_number("#define BUILD /* NT */ 10011\r\n", "BUILD"), 10011);
    ck_assert_pstr_eq(macros_word("#define V_MAJOR 3\n#define V \"3.12.1\" /* final */\n", "V"), "3.12.1");
    ck_assert_pstr_eq(macros_word("#define V \"\"\n", "V"), "");
    ck_assert_ptr_null(macros_word("#define V(x) x\n", "V"));
}

static const struct {
    const char *cuda;
    struct host_compiler host;
    enum cuda_outcome outcome;
    const char *reason;
} pairs[] = {
    {"10.1", {.family = "msvc", .msc_ver = 1900}, CUDA_PASSES, NULL},
    {"12.1.105", {.family = "msvc", .msc_ver = 1939}, CUDA_PASSES, NULL},
    {"12.1.105", {.family = "msvc", .msc_ver = 1940}, CUDA_FAILS, "*1910 to 1939, not 1940"},
    {"13.1", {.family = "msvc", .msc_ver = 1950}, CUDA_FAILS, "*host_config.h*"},
    {"13.2", {.family = "msvc", .msc_ver = 1950}, CUDA_PASSES, NULL},
    {"13.2", {.family = "msvc", .msc_ver = 1952}, CUDA_FAILS, "*13.3*STL1002*"},
    {"13.2", {.family = "msvc", .msc_ver = 1953}, CUDA_UNKNOWN, "*no row*"},
    {"12.9", {.family = "gcc", .version = "14.2.0"}, CUDA_PASSES, NULL},
    {"12.9", {.family = "gcc", .version = "15.1.0"}, CUDA_FAILS, "*gcc up to 14"},
    {"12.9", {.family = "clang", .version = "20.1.0"}, CUDA_FAILS, "*clang up to 19"},
    {"12.10", {.family = "gcc", .version = "12.2.0"}, CUDA_UNKNOWN, "*no row for CUDA 12.10"},
};

UNIT_LOOP_TEST(the_table_judges_pairs, COUNT_OF(pairs)) {
    struct cuda_verdict verdict = cuda_gates_look_up(pairs[_i].cuda, &pairs[_i].host);
    ck_assert_int_eq(verdict.outcome, pairs[_i].outcome);
    ck_assert(pairs[_i].reason ? text_matches(verdict.reason, pairs[_i].reason) : !verdict.reason);
}

UNIT_TEST(the_fix_names_both_ways_out) {
    ck_assert_str_eq(cuda_gates_fix("12.9", &(struct host_compiler){.family = "msvc", .msc_ver = 1950}),
                     "install an MSVC toolset from 14.10 to 14.49, or CUDA 13.2");
}

UNIT_TEST(a_driver_serves_a_whole_major_version_from_cuda_11) {
    ck_assert_pstr_eq(cuda_least_driver("10.1", true), "418.96");
    ck_assert_pstr_eq(cuda_least_driver("11.8", false), "450.80.02");
    ck_assert_pstr_eq(cuda_least_driver("99.0", false), NULL);
}

UNIT_TEST(reads_what_nvcc_prints) {
    ck_assert_pstr_eq(nvcc_probe_version("Built on\r\nCuda compilation tools, release 10.1, V10.1.105\r\n"),
                      "10.1.105");
    ck_assert_pstr_eq(nvcc_probe_version("gcc release 12"), NULL);
    ck_assert_str_eq(nvcc_probe_architectures("sm_100\r\nsm_75\r\nsm_90\r\nsm_90a\r\n"), "75 90 100");
    ck_assert_str_eq(nvcc_probe_architectures("as in sm_13\n--gpu-code <code>\n like sm_20.\n Allowed values for this "
                                              "option: 'compute_30','sm_30',\n 'sm_35'.\n\n--generate-code sm_99"),
                     "30 35");
}

UNIT_TEST(reads_the_helpers_records) {
    struct inspection inspection =
        inspection_read("libclang\tDebian clang version 19.1.7 (3)\r\nnoise\nerror\t\tsystem\ta/../b.h\t7\tbad\r\n");
    ck_assert_pstr_eq(inspection.libclang, "libclang 19.1.7");
    ck_assert_uint_eq(inspection.count, 1);
    ck_assert_str_eq(inspection.items->file, "b.h");
    ck_assert_str_eq(inspection.items->message, "bad");
    ck_assert(inspection.items->level == DIAGNOSTIC_ERROR && inspection.items->in_system_header);
    ck_assert_ptr_nonnull(inspection_read("").failure);
}
