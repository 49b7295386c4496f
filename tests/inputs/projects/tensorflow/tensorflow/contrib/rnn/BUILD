# As the kernels inside the converter for TensorFlow Lite are, it is built for the host and for the target.
# buildifier: disable=native-cc-library
cc_library(
    name = "no_op",
    srcs = ["kernels/no_op.cc"],
    copts = select({
        "//tensorflow:override_eigen_strong_inline": ["/DEIGEN_STRONG_INLINE=inline"],
        "//conditions:default": [],
    }),
    linkstatic = True,
    visibility = ["//visibility:public"],
)
