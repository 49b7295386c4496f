# buildifier: disable=native-cc-library
cc_library(
    name = "c_api",
    srcs = ["c_api.cc"],
    hdrs = ["c_api.h"],
    copts = ["-DTFL_COMPILE_LIBRARY"],
)

# buildifier: disable=native-cc-test
cc_test(
    name = "c_api_test",
    srcs = ["c_api_test.cc"],
    deps = [":c_api"],
)
