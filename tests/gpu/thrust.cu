// Runs Thrust's kernels, and compares each result with the CPU's.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

// On Windows a long has 32 bits, on the host and on the device.
struct scramble {
    __host__ __device__ long operator()(long number) const { return number * 7919 % 1009 + sizeof(long); }
};

static bool agree(const char *name, const thrust::device_vector<long> &device, const std::vector<long> &host) {
    std::vector<long> copy(device.size());
    thrust::copy(device.begin(), device.end(), copy.begin());
    std::printf("%s: the GPU %s the CPU\n", name, copy == host ? "agrees with" : "differs from");
    return copy == host;
}

// CUB has other kernels for inputs that one block can hold.
static bool check(int count) {
    std::vector<long> host(count);
    std::iota(host.begin(), host.end(), 0);
    thrust::device_vector<long> device(host.begin(), host.end());

    thrust::transform(device.begin(), device.end(), device.begin(), scramble());
    std::transform(host.begin(), host.end(), host.begin(), scramble());
    bool same = agree("transform", device, host);

    thrust::device_vector<long> sum(1, thrust::reduce(device.begin(), device.end()));
    same &= agree("reduce", sum, {std::accumulate(host.begin(), host.end(), 0L)});

    thrust::sort(device.begin(), device.end());
    std::sort(host.begin(), host.end());
    same &= agree("sort", device, host);

    thrust::inclusive_scan(device.begin(), device.end(), device.begin());
    std::partial_sum(host.begin(), host.end(), host.begin());
    return agree("scan", device, host) && same;
}

int main() try {
    bool few = check(100), many = check(200000);
    return few && many ? 0 : 1;
} catch (const std::exception &error) {
    std::fprintf(stderr, "CUDA error: %s\n", error.what());
    return 2;
}
