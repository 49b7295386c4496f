# A tool that is marked as Python 2 must not have the extension compiled again.
# buildifier: disable=native-py
py_binary(
    name = "console",
    srcs = ["setup.py"],
    main = "setup.py",
    python_version = "PY2",
    deps = ["//tensorflow/python"],
)

# buildifier: disable=native-sh-binary
sh_binary(
    name = "build_pip_package",
    srcs = ["build_pip_package.sh"],
    data = [
        ":console",
        "//tensorflow:api",
        "//tensorflow/python",
    ],
)
