#include "factor.h"

__device__ int factor() {
    return FACTOR;
}
