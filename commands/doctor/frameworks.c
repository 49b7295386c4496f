#include "commands/doctor/frameworks.h"

#include "support/base/text.h"

#include <string.h>

static const char tested[] = "tensorflow.org/install/source, Tested build configurations";
static const char matrix[] = "docs.cupy.dev, Upgrade Guide, Compatibility Matrix";

static const struct tensorflow_release tensorflow_releases[] = {
    {"1.11", "9.0", 7, "0.15.0", tested},  {"1.12", "9.0", 7, "0.15.0", tested},  {"1.13", "10.0", 7, "0.19.2", tested},
    {"1.14", "10.0", 7, "0.24.1", tested}, {"1.15", "10.0", 7, "0.26.1", tested}, {"2.0", "10.0", 7, "0.26.1", tested},
    {"2.1", "10.1", 7, "0.27.1", tested},  {"2.2", "10.1", 7, "2.0.0", tested},   {"2.3", "10.1", 7, "3.1.0", tested},
    {"2.4", "11.0", 8, "3.1.0", tested},   {"2.5", "11.2", 8, "3.7.2", tested},   {"2.6", "11.2", 8, "3.7.2", tested},
    {"2.7", "11.2", 8, "3.7.2", tested},   {"2.8", "11.2", 8, "4.2.1", tested},   {"2.9", "11.2", 8, "5.0.0", tested},
    {"2.10", "11.2", 8, "5.1.1", tested},  {"2.11", "11.2", 8, "5.3.0", tested},  {"2.12", "11.8", 8, "5.3.0", tested},
    {"2.13", "11.8", 8, "5.3.0", tested},  {"2.14", "11.8", 8, "6.1.0", tested},  {"2.15", "12.2", 8, "6.1.0", tested},
    {"2.16", "12.3", 8, "6.5.0", tested},  {"2.17", "12.3", 8, "6.5.0", tested},  {"2.18", "12.5", 9, "6.5.0", tested},
};

const struct tensorflow_library tensorflow_libraries[] = {
    {"cublas", "cublas_v2.h"},    {"cufft", "cufft.h"},       {"curand", "curand.h"},
    {"cusolver", "cusolverDn.h"}, {"cusparse", "cusparse.h"}, {0},
};

/* A minor version of 99 stands for any. CuPy 14's range is open in the matrix, and ends here with its newest wheel. */
static const struct cupy_release cupy_releases[] = {
    {"4", "7.0", "9.2", ">=1.9,<1.15", 4, 7, matrix},      {"5", "8.0", "10.1", ">=1.9,<1.17", 5, 7, matrix},
    {"6", "8.0", "10.1", ">=1.9,<1.18", 5, 7, matrix},     {"7", "8.0", "11.0", ">=1.9,<1.20", 5, 8, matrix},
    {"8", "9.0", "11.2", ">=1.16,<1.21", 7, 8, matrix},    {"9", "9.2", "11.5", ">=1.17,<1.22", 7, 8, matrix},
    {"10", "10.2", "11.7", ">=1.18,<1.23", 7, 8, matrix},  {"11", "10.2", "12.0", ">=1.20,<1.25", 7, 8, matrix},
    {"12", "10.2", "12.99", ">=1.21,<1.27", 7, 8, matrix}, {"13", "11.2", "13.99", ">=1.22,<2.4", 8, 8, matrix},
    {"14", "12.0", "13.99", ">=2.0", 0, 0, matrix},
};

const char chainer_known_versions[] = ">=5,<=7.8.1";

const struct package_rule package_rules[] = {
    {"chainer-cupy", LEVEL_ERROR, "chainer", ">=7,<7.8", CUPY_PACKAGES, ">=8",
     "Chainer reports CuPy as \"Not Available\", because it imports cupy.util, which CuPy 8 renamed to cupy._util. "
     "Chainer 6.7.0 has no such import and 7.8 knows both names, so either works",
     "chainer==7.8.1", "chainer/backends/cuda.py of 6.7.0, 7.7.0 and 7.8.0"},
    {"chainer-cupy", LEVEL_WARNING, "chainer", ">=7.8,<8", CUPY_PACKAGES, ">=9",
     "Chainer finds this CuPy, but declares only 7.7 up to 8, and parts of it fail. Its maintainers advise CuPy 7.8.0 "
     "with CUDA 10.2 or older and cuDNN 7.6",
     ">=7.7,<8", "chainer/_version.py of 7.8.1"},
    {"chainer-cupy", LEVEL_WARNING, "chainer", ">=7.8,<8", CUPY_PACKAGES, "<7.7",
     "Chainer 7.8 declares CuPy 7.7 up to 8", ">=7.7,<8", "chainer/_version.py of 7.8.0"},
    {"chainer-cupy", LEVEL_WARNING, "chainer", ">=7,<7.8", CUPY_PACKAGES, "<7", "Chainer 7 declares CuPy 7", ">=7.7,<8",
     "chainer/_version.py of 7.0.0 to 7.7.0"},
    {"chainer-cupy", LEVEL_OK, "chainer", ">=7.8,<8", CUPY_PACKAGES, "==8.*",
     "Chainer finds this CuPy, although it declares 7.7 up to 8 and may warn of that", NULL,
     "chainer/backends/cuda.py of 7.8.0"},
    {"chainer-cupy", LEVEL_OK, "chainer", "==6.*", CUPY_PACKAGES, ">=7,<9",
     "Chainer finds this CuPy, although it declares CuPy 6. If it reports cuDNN as missing, import cupy.cuda.cudnn "
     "before chainer",
     NULL, "chainer/backends/cuda.py of 6.7.0"},
    {"chainer-cupy", LEVEL_OK, "chainer", "==7.*", CUPY_PACKAGES, "==7.*", "they were released together", NULL,
     "chainer/_version.py of 7.7.0"},
    {"chainer-cupy", LEVEL_OK, "chainer", "==6.*", CUPY_PACKAGES, "==6.*", "they were released together", NULL,
     "chainer/_version.py of 6.7.0"},
    {"chainer-cupy", LEVEL_OK, "chainer", "==5.*", CUPY_PACKAGES, "==5.*", "they were released together", NULL,
     "docs.chainer.org, Upgrade Guide"},
    {"chainer-cupy", LEVEL_WARNING, "chainer", "", CUPY_PACKAGES, "",
     "whether this pair works is unknown. Chainer 7.8.1 knows the most releases of CuPy", "chainer==7.8.1",
     "chainer/_version.py of 7.8.1"},

    {"chainer-numpy", LEVEL_ERROR, "chainer", ">=6,<8", "numpy", ">=2",
     "importing Chainer fails, because it uses numpy.sctypes, which NumPy 2 removed", "<1.24",
     "chainer/functions/array/as_strided.py of 6.7.0 and 7.8.1"},
    {"chainer-numpy", LEVEL_WARNING, "chainer", "<8", "numpy", ">=1.24",
     "some of Chainer's functions use numpy.float, which NumPy 1.24 removed", "<1.24",
     "chainer/functions/array/resize_images.py of 6.7.0 and 7.8.1"},

    {"cupy-numpy", LEVEL_ERROR, CUPY_PACKAGES, "<13.2", "numpy", ">=2",
     "CuPy before 13.2 is built for NumPy 1, and fails to import under NumPy 2", "<2",
     "docs.cupy.dev, Installation, of 13.1.0 and 13.2.0"},

    {"tensorflow-numpy", LEVEL_ERROR, TENSORFLOW_PACKAGES, "<2.5", "numpy", ">=2",
     "this TensorFlow is built for NumPy 1, and fails to import under NumPy 2", "<1.20",
     "numpy.org, NumPy 2.0 migration guide"},
    {"tensorflow-numpy", LEVEL_ERROR, TENSORFLOW_PACKAGES, "<2.18", "numpy", ">=2",
     "TensorFlow before 2.18 is built for NumPy 1, and fails to import under NumPy 2", "<2",
     "TensorFlow's RELEASE.md, 2.18.0"},
    {"tensorflow-numpy", LEVEL_ERROR, TENSORFLOW_PACKAGES, "<2.5", "numpy", ">=1.24",
     "importing TensorFlow fails, because it uses numpy.object, which NumPy 1.24 removed", "<1.20",
     "numpy.org, NumPy 1.24 release notes"},
    {"tensorflow-numpy", LEVEL_WARNING, TENSORFLOW_PACKAGES, "<2.5", "numpy", ">=1.20",
     "recurrent layers fail with \"Cannot convert a symbolic Tensor\"", "<1.20",
     "github.com/tensorflow/tensorflow/issues/47691"},
    {0},
};

const struct tensorflow_release *tensorflow_release_find(const char *version) {
    for (size_t i = 0; i < COUNT_OF(tensorflow_releases); i++)
        if (text_is_of_release(version, tensorflow_releases[i].release))
            return &tensorflow_releases[i];
    return NULL;
}

const struct cupy_release *cupy_release_find(const char *version) {
    for (size_t i = 0; i < COUNT_OF(cupy_releases); i++)
        if (text_is_of_release(version, cupy_releases[i].release))
            return &cupy_releases[i];
    return NULL;
}

const char *cupy_name_release(const char *name) {
    const char *number = text_after(name, "cupy-cuda");
    size_t length = number ? strspn(number, "0123456789") : 0;
    if (length < 2)
        return NULL;
    return number[length] == 'x' ? text_copy(number, length)
                                 : text_format("%.*s.%c", (int)length - 1, number, number[length - 1]);
}

const char *cupy_name_for(const char *cuda) {
    if (text_compare_versions(cuda, "11.2") < 0)
        return text_concat("cupy-cuda", text_replace(cuda, ".", ""));
    return text_format("cupy-cuda%sx", text_version_start(cuda, 1));
}

/* cupy-cuda11x starts at 11.2, the first release with the NVRTC that all later 11.x share. */
bool cupy_name_fits(const char *name, const char *cuda) {
    return text_equal(cupy_name_release(name), cuda) || text_equal(cupy_name_for(cuda), name);
}
