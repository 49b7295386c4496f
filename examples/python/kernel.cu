#include "kernel.h"

__host__ __device__ static float square(float value) {
    return value * value;
}

extern "C" __global__ void square_all(float *values, size_t count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        values[i] = square(values[i]);
}

void square_on_cpu(float *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = square(values[i]);
}

cudaError_t square_on_gpu(float *values, size_t count) {
    float *copy = nullptr;
    size_t size = count * sizeof *values;
    cudaError_t status = cudaMalloc(&copy, size);
    if (status != cudaSuccess)
        return status;
    status = cudaMemcpy(copy, values, size, cudaMemcpyHostToDevice);
    if (status == cudaSuccess) {
        square_all<<<64, 256>>>(copy, count);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(values, copy, size, cudaMemcpyDeviceToHost);
    cudaFree(copy);
    return status;
}
