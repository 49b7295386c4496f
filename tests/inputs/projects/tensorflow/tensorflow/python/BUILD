package(default_visibility = ["//visibility:public"])

# buildifier: disable=native-cc-binary
cc_binary(
    name = "_internal.so",
    srcs = ["internal.cc"],
    linkshared = True,
    win_def_file = "//tensorflow/core:filtered_def_file",
    deps = [
        "//tensorflow/core:api",
        "@local_config_python//:numpy_headers",
        "@local_config_python//:python_headers",
    ],
)

genrule(
    name = "extension",
    srcs = [":_internal.so"],
    outs = ["_internal.pyd"],
    cmd = "cp $< $@",
)

# buildifier: disable=native-py
py_library(
    name = "python",
    srcs = ["vendored/helper.py"],
    data = [":extension"],
    imports = ["vendored"],
)
