/* Lets a Windows program use the GPU of a Linux machine, under Wine, which has no CUDA driver. Built as
 * cudart64_13.dll, it hands each call to Linux's libcudart, which bridge_linux.c has loaded into the same process. The
 * two runtimes have the same functions and structures; only the calling convention differs. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LINUX __attribute__((sysv_abi))

typedef uintptr_t word;

struct dim3 {
    unsigned x, y, z;
};

static void *linux_function(const char *name) {
    const char *address = getenv("BRIDGE_LOOK_UP");
    if (!address)
        abort();
    word number = strtoull(address, NULL, 16);
    LINUX void *(*look_up)(const char *);
    memcpy((void *)&look_up, &number, sizeof number);
    return look_up(name);
}

#define BRIDGE(name, parameters, arguments)                                                                            \
    __declspec(dllexport) word name parameters {                                                                       \
        typedef LINUX word function parameters;                                                                        \
        function *target = (function *)linux_function(#name);                                                          \
        return target arguments;                                                                                       \
    }

/* A function of integers and pointers ignores the ones that it does not have. */
#define PLAIN(name)                                                                                                    \
    BRIDGE(name, (word a, word b, word c, word d, word e, word f, word g, word h, word i, word j),                     \
           (a, b, c, d, e, f, g, h, i, j))
#define LAUNCH(name)                                                                                                   \
    BRIDGE(name, (word kernel, struct dim3 grid, struct dim3 block, word values, word memory, word stream),            \
           (kernel, grid, block, values, memory, stream))

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are NVIDIA's. */
BRIDGE(__cudaPushCallConfiguration, (struct dim3 grid, struct dim3 block, word memory, word stream),
       (grid, block, memory, stream))
LAUNCH(__cudaLaunchKernel)
LAUNCH(cudaLaunchKernel)
PLAIN(__cudaGetKernel)
PLAIN(__cudaInitModule)
PLAIN(__cudaPopCallConfiguration)
PLAIN(__cudaRegisterFatBinary)
PLAIN(__cudaRegisterFatBinaryEnd)
PLAIN(__cudaRegisterFunction)
PLAIN(__cudaRegisterVar)
PLAIN(__cudaUnregisterFatBinary)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
PLAIN(cudaDeviceGetAttribute)
PLAIN(cudaFree)
PLAIN(cudaFuncGetAttributes)
PLAIN(cudaGetDevice)
PLAIN(cudaGetDeviceCount)
PLAIN(cudaGetErrorName)
PLAIN(cudaGetErrorString)
PLAIN(cudaGetLastError)
PLAIN(cudaLaunchKernelExC)
PLAIN(cudaMalloc)
PLAIN(cudaMemcpy)
PLAIN(cudaMemcpyAsync)
PLAIN(cudaMemsetAsync)
PLAIN(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
PLAIN(cudaPeekAtLastError)
PLAIN(cudaSetDevice)
PLAIN(cudaStreamSynchronize)
