/* What TensorFlow's and clang's CUDA toolchains add to a compile. Any compile that is not CUDA drops them quietly.
 * The translations are nvcc's. */
#include "wrappers/options/rows.h"

static const struct option rows[] = {
    {"-nvcc_options", SHAPE_EQUALS, ROLE_CUDA, "", "an option for nvcc, without its dashes"},
    {"--nvcc_options", SHAPE_EQUALS, ROLE_CUDA, "", "an option for nvcc, without its dashes"},
    {"--cuda-gpu-arch", SHAPE_EQUALS, ROLE_CUDA, "", "machine code for an architecture"},
    {"--offload-arch", SHAPE_EQUALS, ROLE_CUDA, "", "machine code for an architecture"},
    {"--no-cuda-gpu-arch", SHAPE_EQUALS, ROLE_CUDA, "", "takes back --cuda-gpu-arch"},
    {"--cuda-include-ptx", SHAPE_EQUALS, ROLE_CUDA, "", "PTX for an architecture"},
    {"--no-cuda-include-ptx", SHAPE_EQUALS, ROLE_CUDA, "", "takes back --cuda-include-ptx"},
    {"-Xcuda-fatbinary", SHAPE_EQUALS, ROLE_CUDA, "-Xfatbin=%", "an option for fatbinary"},
    {"-Xcuda-ptxas", SHAPE_EQUALS, ROLE_CUDA, "-Xptxas=%", "an option for ptxas"},
    {"--cuda_log", SHAPE_FLAG, ROLE_CUDA, "", "prints nvcc's command"},
    {"--cuda-path", SHAPE_EQUALS, ROLE_CUDA, "", "the toolchain chooses the toolkit"},
    {"-fgpu-rdc", SHAPE_FLAG, ROLE_CUDA, "-rdc=true", "relocatable device code"},
    {"-fcuda-rdc", SHAPE_FLAG, ROLE_CUDA, "-rdc=true", "relocatable device code"},
    {"-fcuda-flush-denormals-to-zero", SHAPE_FLAG, ROLE_CUDA, "--ftz=true", "flushes denormal numbers to zero"},
    {"-fgpu-flush-denormals-to-zero", SHAPE_FLAG, ROLE_CUDA, "--ftz=true", "flushes denormal numbers to zero"},
    {"--cuda-device-link", SHAPE_FLAG, ROLE_CUDA, "-dlink", "vcwrap's own: links the device code of the objects given"},
    {"--precompiled=", SHAPE_JOINED, ROLE_PRECOMPILED, "", "it tells the wrapper of a precompiled header"},
    {"--precompiling", SHAPE_FLAG, ROLE_PRECOMPILED, "", "it tells the wrapper of a precompiled header"},
};

const struct option_table crosstool_options = {DIALECT_CROSSTOOL, "Bazel's CUDA crosstools", rows, COUNT_OF(rows)};
