load("@vcwrap//:cuda.bzl", "cuda_library")
load("@vcwrap//:python.bzl", "python_extension", "python_test")

cuda_library(
    name = "kernel",
    srcs = ["kernel.cu"],
    hdrs = ["kernel.h"],
)

python_extension(
    name = "squares",
    srcs = ["squares.cc"],
    deps = [
        ":kernel",
        "@vcwrap//:numpy_headers",
    ],
)

python_test(
    name = "squares_test",
    data = [":squares"],
    main = "squares_test.py",
)
