# Written by `vcwrap tensorflow`: the targets that TensorFlow's BUILD files name.

load(":build_defs.bzl", "if_toolkit")

package(default_visibility = ["//visibility:public"])

licenses(["notice"])

# In a cross build, the tools that run during the build have another CPU, and so no CUDA.
config_setting(
    name = "has_toolkit",
    values = {"cpu": "{{cpu}}"},
)

config_setting(
    name = "using_nvcc",
    define_values = {"using_cuda_nvcc": "true"},
    values = {"cpu": "{{cpu}}"},
)

# These never hold. Even where clang compiles CUDA, the wrapper takes nvcc's options.
[config_setting(
    name = name,
    define_values = {"vcwrap_never": name},
) for name in [
    "darwin",
    "freebsd",
    "using_clang",
    "using_clang_opt",
]]

cc_library(
    name = "cuda_headers",
    hdrs = glob([
        "cuda/**",
        "third_party/**",
    ]),
    includes = ["."],
    deps = [":guard"],
)

# Unlike `includes`, this comes before the toolkit on the search path.
cc_library(
    name = "guard",
    hdrs = glob(["guard/**"]),
    strip_include_prefix = "guard",
)

cc_library(
    name = "cupti_headers",
    hdrs = glob(["cupti/**"]),
    includes = ["cupti"],
    deps = [":cuda_headers"],
)

alias(
    name = "cub_headers",
    actual = "{{cub}}",
)

# TensorFlow links nothing of CUPTI or of libdevice, which it loads as it runs, and its NVTX is all headers.
[cc_library(
    name = name,
    deps = [":cuda_headers"],
) for name in [
    "cublas_headers",
    "cudnn_header",
    "cufft_headers",
    "cupti_dsos",
    "curand_headers",
    "cusolver_headers",
    "cusparse_headers",
    "libdevice_root",
    "nvtools",
]]

[cc_library(
    name = name,
    deps = if_toolkit(["@{{name}}//:" + target]),
) for name, target in {
    "cublas": "cublas",
    "cuda_driver": "cuda_driver",
    "cudart": "cuda_runtime",
    "cudart_static": "cuda_runtime_static",
    "cudnn": "cudnn",
    "cufft": "cufft",
    "curand": "curand",
    "cusolver": "cusolver",
    "cusparse": "cusparse",
}.items()]

cc_library(
    name = "cuda",
    deps = [
        ":cublas",
        ":cuda_headers",
        ":cudart",
        ":cudnn",
        ":cufft",
        ":curand",
    ],
)
