#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "toolchains/write/cuda_exports.h"
#include "toolchains/write/cuda_mingw.h"
#include "wrappers/backends/cuda/mingw_link.h"

static const struct {
    const char *soname, *dll;
} names[] = {
    {"libcudart.so.12", "cudart64_12.dll"},
    {"libcudart.so.11.0", "cudart64_110.dll"},
    {"libcublasLt.so.13", "cublasLt64_13.dll"},
    {"libcuda.so.1", "nvcuda.dll"},
    {"libnvrtc.so.12", "nvrtc64_120_0.dll"},
    {"libnvJitLink.so.13", "nvJitLink_130_0.dll"},
    {"libcudart.so", NULL},
    {"cudart.so.12", NULL},
};

UNIT_LOOP_TEST(names_the_dll_of_a_linux_library, COUNT_OF(names)) {
    ck_assert_pstr_eq(cuda_dll_of_soname(names[_i].soname), names[_i].dll);
}

UNIT_TEST(takes_no_definitions_from_other_files) {
    ck_assert_ptr_null(cuda_definitions_of(bytes_of_text("INPUT(libcudart.so.12)")));
    ck_assert_ptr_null(cuda_definitions_of(bytes_of_text("\177ELF\2\1\1")));
}

UNIT_TEST(fixes_only_the_headers_that_need_it) {
    const char *text = "#if (defined(_MSC_VER) && defined(_WIN64)) || defined(_WIN32)";
    ck_assert_str_eq(cuda_mingw_fix_header("cuda_fp16.hpp", text), "#if defined(_WIN64) || defined(_WIN32)");
    ck_assert_str_eq(cuda_mingw_fix_header("crt/math_functions.hpp", text), "#if defined(_WIN64) || defined(_MSC_VER)");
    ck_assert_str_eq(cuda_mingw_fix_header("vector_types.h", text), text);
}

#define OBJECT "head\x50\xED\x55\xBA\x01\x00\x10\x00\x04\0\0\0\0\0\0\0code__cudaRegisterLinkedBinary__nv_09af"

UNIT_TEST(finds_relocatable_code) {
    struct cuda_module module = cuda_mingw_module_of((struct bytes){OBJECT, sizeof OBJECT});
    ck_assert_str_eq(module.id, "__nv_09af");
    ck_assert_uint_eq(module.fatbin.size, 20);
    ck_assert_mem_eq(module.fatbin.data + 16, "code", 4);
}

UNIT_TEST(finds_none_in_a_cut_or_strange_object) {
    for (size_t size = 0; size < sizeof OBJECT - sizeof "09af"; size++)
        ck_assert_ptr_null(cuda_mingw_module_of((struct bytes){OBJECT, size}).id);
    ck_assert_ptr_null(cuda_mingw_module_of((struct bytes){OBJECT "/../x", sizeof(OBJECT "/../x")}).id);
}

UNIT_TEST(sorts_options_by_tool) {
    struct invocation call = invocation_parse(
        "cl", STRINGS("-nvcc_options=ftz=true", "-nvcc_options", "disable-warnings", "-Xcuda-ptxas=-v,-O1",
                      "-Xcuda-fatbinary=--compress-all", "-fgpu-rdc", "-nvcc_options=relaxed-constexpr",
                      "-nvcc_options=device-debug", "-nvcc_options=lto"));
    struct cuda_mingw_options options = cuda_mingw_options_of(&call);
    unit_assert_strings(options.clang, STRINGS("-w"));
    unit_assert_strings(options.device, STRINGS("-fgpu-flush-denormals-to-zero"));
    unit_assert_strings(options.ptxas, STRINGS("--disable-warnings", "-v", "-O1"));
    unit_assert_strings(options.fatbinary, STRINGS("--compress-all"));
    ck_assert(options.relocatable);
    ck_assert(cuda_mingw_verdict(&call.items[5]).action == ACTION_DROP && !cuda_mingw_verdict(&call.items[5]).warns);
    ck_assert(cuda_mingw_verdict(&call.items[6]).action == ACTION_DROP && cuda_mingw_verdict(&call.items[6]).warns);
    ck_assert_int_eq(cuda_mingw_verdict(&call.items[7]).action, ACTION_REFUSE);
}
