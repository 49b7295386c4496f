#pragma once
#include <cuda_runtime_api.h>
#include <stddef.h>

// Each squares the values in place. Both take host memory.
void square_on_cpu(float *values, size_t count);
cudaError_t square_on_gpu(float *values, size_t count);
