#include <stdio.h>

__device__ int factor();

__global__ void scale(int *value) {
    *value *= factor();
}

int main() {
    printf("runtime says: %s\n", cudaGetErrorName(cudaErrorInvalidValue));
    return 0;
}
