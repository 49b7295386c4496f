# buildifier: disable=native-cc-library
cc_library(
    name = "c_api",
    srcs = ["c_api.cc"],
    hdrs = ["c_api.h"],
    copts = ["-DTFL_COMPILE_LIBRARY"],
)

# It is no cc_test, for which this Bazel would download its coverage tool.
# buildifier: disable=native-cc-binary
cc_binary(
    name = "c_api_test",
    srcs = ["c_api_test.cc"],
    deps = [":c_api"],
)
