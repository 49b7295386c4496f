#include "third_party/gpus/cuda/include/cuda.h"

#include "third_party/gpus/cuda/cuda_config.h"

#include <cstdio>

extern "C" int cublasAnswer();
extern "C" int cudnnAnswer();

#define CudaVersion(text) text

int main() {
    std::printf("%s %s %s %d %d", TF_CUDA_VERSION, TF_CUDA_LIB_VERSION, TF_CUDNN_VERSION, cublasAnswer(), cudnnAnswer());
    const char *capabilities[] = {TF_CUDA_CAPABILITIES};
    for (const char *capability : capabilities)
        std::printf(" %s", capability);
}
