#include <type_traits>

// Like the real kernel, it names a function for the GPU that nothing defines.
void on_the_gpu();

template <typename Device> void compute() {
    if (std::is_same<Device, struct Gpu>::value)
        on_the_gpu();
}

template void compute<struct Cpu>();
