// Passes without a GPU, if the toolchain's patch of CUDA's headers has arrived.
__global__ void kernel(int *out) {
    *out = [] __device__() { return PATCHED; }();
}

int main() {
    return PATCHED - 7;
}
