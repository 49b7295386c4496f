# Written by rules_vcwrap, to take the place of rules_cuda's @cuda.

load("@rules_vcwrap//bazel/rules_cuda:setting.bzl", "constant_setting")

package(default_visibility = ["//visibility:public"])

constant_setting(
    name = "valid_toolchain_found",
    build_setting_default = True,
)

LIBRARIES = {
    "cublas": "cublas",
    "cuda": "cuda_driver",
    "cuda_runtime": "cuda_runtime",
    "cuda_runtime_static": "cuda_runtime_static",
    "cufft": "cufft",
    "curand": "curand",
    "cusolver": "cusolver",
    "cusparse": "cusparse",
    "nvjitlink": "nvJitLink",
    "nvrtc": "nvrtc",
}

HEADERS = [
    "crt",
    "cub",
    "cuda_headers",
    "libcudacxx",
    "no_cuda_runtime",
    "nvtx3",
    "thrust",
]

[alias(
    name = name,
    actual = "@rules_vcwrap//:" + LIBRARIES.get(name, "cuda_headers"),
) for name in LIBRARIES.keys() + HEADERS]
