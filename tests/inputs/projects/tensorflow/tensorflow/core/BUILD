load("@local_config_cuda//cuda:build_defs.bzl", "cuda_default_copts", "if_cuda", "if_cuda_is_configured")

package(default_visibility = ["//visibility:public"])

# buildifier: disable=native-cc-library
cc_library(
    name = "kernels",
    srcs = ["fill_gpu.cu.cc"],
    copts = cuda_default_copts() + select({
        "@local_config_cuda//cuda:using_clang": ["-fcuda-flush-denormals-to-zero"],
        "@local_config_cuda//cuda:using_nvcc": [
            "-nvcc_options=relaxed-constexpr",
            "-nvcc_options=ftz=true",
        ],
        "//conditions:default": [],
    }),
    linkstatic = True,
    deps = if_cuda_is_configured([
        "@local_config_cuda//cuda:cublas_headers",
        "@local_config_cuda//cuda:cudnn_header",
        "@local_config_cuda//cuda:cupti_headers",
    ]),
)

# As contrib's GPU libraries do, it has a slash in its name.
# buildifier: disable=native-cc-library
cc_library(
    name = "ops/reduce_gpu",
    srcs = ["reduce_gpu.cu.cc"],
    copts = cuda_default_copts(),
    linkstatic = True,
    deps = ["//third_party/cub"] + select({
        "//tensorflow:no_nccl_support": [],
        "//tensorflow:windows": [],
        "//conditions:default": ["@nccl_is_absent//:nccl"],
    }),
)

# As protoc and the generators of operations are, it is built for the host, with whatever the build gives it of CUDA.
# buildifier: disable=native-cc-binary
cc_binary(
    name = "generator",
    srcs = ["generator.cc"],
    deps = ["//tensorflow/contrib/rnn:no_op"] + if_cuda([":kernels"]) + if_cuda_is_configured(["@local_config_cuda//cuda:cudart"]),
)

genrule(
    name = "generated",
    outs = ["generated.h"],
    cmd = "$(location :generator) > $@",
    tools = [":generator"],
)

# buildifier: disable=native-cc-binary
cc_binary(
    name = "versions",
    srcs = ["versions.cc"],
    deps = [
        "@local_config_cuda//cuda",
        "@local_config_cuda//cuda:cusolver",
        "@local_config_cuda//cuda:cusparse",
    ],
)

# buildifier: disable=native-cc-library
cc_library(
    name = "api",
    srcs = [
        "api.cc",
        "kernels/spacetodepth_op.cc",
    ],
    deps = [
        "//tensorflow/contrib/rnn:no_op",
        "@nsync//:nsync_cpp",
    ],
    alwayslink = True,
)

# buildifier: disable=native-cc-binary
cc_binary(
    name = "symbols.dll",
    linkshared = True,
    deps = [":api"],
)

filegroup(
    name = "def_file",
    srcs = [":symbols.dll"],
    output_group = "def_file",
)

genrule(
    name = "filtered_def_file",
    srcs = [":def_file"],
    outs = ["filtered.def"],
    cmd = "$(location @local_config_def_file_filter//:def_file_filter) $< > $@",
    tools = ["@local_config_def_file_filter//:def_file_filter"],
)

# buildifier: disable=native-cc-binary
cc_binary(
    name = "tensorflow.dll",
    linkshared = True,
    win_def_file = ":filtered_def_file",
    deps = [":api"],
)
