# examples/cuda as a user of rules_cuda writes it. The tests copy that example's sources here.

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_cuda//cuda:defs.bzl", "cuda_binary", "cuda_library", "cuda_objects", "cuda_test", "requires_cuda")

cuda_library(
    name = "saxpy",
    srcs = ["saxpy.cu"],
    hdrs = ["saxpy.h"],
    target_compatible_with = requires_cuda(),
)

cuda_objects(
    name = "horner",
    srcs = ["horner.cu"],
    hdrs = ["horner.cuh"],
)

cuda_library(
    name = "polynomial",
    srcs = ["polynomial.cu"],
    hdrs = ["polynomial.h"],
    rdc = True,
    deps = [":horner"],
)

cc_binary(
    name = "compare",
    srcs = ["compare.cc"],
    deps = [
        ":polynomial",
        ":saxpy",
    ],
)

cuda_test(
    name = "host_test",
    srcs = ["host_test.cu"],
    copts = ["--use_fast_math"],
)

cuda_binary(
    name = "with_thrust",
    srcs = ["host_test.cu"],
    deps = ["@cuda//:thrust"],
)
