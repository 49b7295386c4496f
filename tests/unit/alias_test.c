#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "toolchains/find/cuda/alias_plan.h"

static const struct {
    const char *file, *library;
    unsigned major;
    int minor;
} names[] = {
    {"cublas64_10.dll", "cublas", 10, -1},
    {"CUBLAS64_101.DLL", "cublas", 10, 1},
    {"cudart64_90.dll", "cudart", 9, 0},
    {"nvrtc64_112_0.dll", "nvrtc", 11, 2},
    {"nvJitLink_120_0.dll", "nvjitlink", 12, 0},
    {"cudnn_ops_infer64_8.dll", "cudnn_ops_infer", 8, -1},
    {"cupti64_2020.3.1.dll", "cupti", 2020, 3},
    {"libcublasLt.so.11", "cublaslt", 11, -1},
    {"libcudart.so.12.9.79", "cudart", 12, 9},
    {"libcudart.so", NULL, 0, 0},
    {"libcuda.so.1", NULL, 0, 0},
    {"cudart32_101.dll", NULL, 0, 0},
    {"cudart64_.dll", NULL, 0, 0},
    {"cudart64_1/../x.dll", NULL, 0, 0},
    {".dll", NULL, 0, 0},
};

UNIT_LOOP_TEST(parses_names, COUNT_OF(names)) {
    struct library_name name = library_name_parse(names[_i].file);
    ck_assert_pstr_eq(name.library, names[_i].library);
    ck_assert_uint_eq(name.major, names[_i].major);
    ck_assert_int_eq(name.minor, names[_i].minor);
}

UNIT_TEST(finds_names_in_ascii_and_utf16) {
    struct buffer program = {0};
    static const char ascii[] = "\0cudart64_110.dll\0load libcufft.so.10 now\0xcublas64_10.dll\0cudart64_110.dll\0";
    struct bytes wide = encoding_to_utf16("C:\\cuda\\cublas64_11.dll");
    buffer_add(&program, ascii, sizeof ascii);
    buffer_add(&program, wide.data, wide.size);
    unit_assert_strings(library_names_mentioned(buffer_bytes(&program)),
                        STRINGS("cudart64_110.dll", "libcufft.so.10", "cublas64_11.dll"));
}

UNIT_TEST(reads_the_most_specific_macro) {
    const char *config = "#define TF_CUDA_VERSION \"11.2\"\n# define TF_CUDART_VERSION \"11.0\"\n"
                         "#define TF_CUDA_LIB_VERSION \"11\"\n#define TF_CUFFT_VERSION \"10\" // own\n";
    unit_assert_strings(library_names_configured(config),
                        STRINGS("libcudart.so.11.0", "libcublas.so.11", "libcufft.so.10", "libcurand.so.11",
                                "libcusolver.so.11", "libcusparse.so.11", "libcupti.so.11.2"));
    ck_assert_uint_eq(library_names_configured("#define TF_CUDA_VERSION \"\"\n").count, 0);
}

static const struct {
    const char *name;
    enum alias_reason reason;
    enum alias_verdict verdict;
} verdicts[] = {
    {"CUFFT64_10.dll", ALIAS_IMPORTED, ALIAS_PRESENT},   {"cufft64_112.dll", ALIAS_IMPORTED, ALIAS_SAFE},
    {"cufft64_11.dll", ALIAS_CONFIGURED, ALIAS_SAFE},    {"cufft64_11.dll", ALIAS_IMPORTED, ALIAS_OTHER_MAJOR},
    {"cufft64_100.dll", ALIAS_NAMED, ALIAS_OTHER_MAJOR}, {"cufftw64_11.dll", ALIAS_NAMED, ALIAS_ABSENT},
    {"cudnn64_11.dll", ALIAS_NAMED, ALIAS_OTHER_MAJOR},  {"cudnn64_81.dll", ALIAS_NAMED, ALIAS_SAFE},
};

UNIT_LOOP_TEST(judges_names_against_cuda_11_2, COUNT_OF(verdicts)) {
    const char *folder = unit_directory();
    file_write_text(path_join(folder, "cufft64_10.dll"), "");
    file_write_text(path_join(folder, "cudnn64_8.dll"), "");
    ck_assert_int_eq(alias_plan(STRINGS(folder), "11.2", verdicts[_i].name, verdicts[_i].reason).verdict,
                     verdicts[_i].verdict);
}
