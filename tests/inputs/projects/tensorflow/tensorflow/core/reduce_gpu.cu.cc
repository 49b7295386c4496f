#include "third_party/cub/iterator.cuh"

extern "C" __global__ void reduce(float *out) {
    out[0] += out[1];
}
