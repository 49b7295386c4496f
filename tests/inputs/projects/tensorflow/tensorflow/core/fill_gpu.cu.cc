#ifdef OLD_INCLUDE_PATHS
#include "cuda/extras/CUPTI/include/cupti.h"
#include "cuda/include/cublas_v2.h"
#include "cuda/include/cuda.h"
#include "cuda/include/cudnn.h"
#else
#include "third_party/gpus/cuda/extras/CUPTI/include/cupti.h"
#include "third_party/gpus/cuda/include/cublas_v2.h"
#include "third_party/gpus/cuda/include/cuda.h"
#include "third_party/gpus/cudnn/cudnn.h"
#endif

static_assert(GOOGLE_CUDA && CUDA_VERSION && CUDNN_MAJOR, "the headers are the real ones");
#ifdef _WIN32
static_assert(_CHAR_UNSIGNED, "TensorFlow's toolchain for Windows has /J");
#endif
#ifdef _MSVC_LANG
static_assert(_MSVC_LANG == 201402L, "the kernels have the language of the other files");
#else
static_assert(__cplusplus == 201402L, "the kernels have the language of the other files");
#endif

constexpr float factor() {
    return 3;
}

extern "C" __global__ void fill(float *out) {
    *out *= factor();
}
