load("@rules_pkg//pkg:zip.bzl", "pkg_zip")
load("@rules_python//python:py_test.bzl", "py_test")
load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "shell",
    srcs = ["drive.sh"],
    args = ["$(rootpath //:tool)"],
    data = ["//:tool"],
)

sh_test(
    name = "direct",
    srcs = ["drive.sh"],
    args = ["$(rootpath //:report)"],
    data = ["//:report"],
)

py_test(
    name = "python",
    srcs = ["drive.py"],
    args = ["$(rootpath //:tool)"],
    data = ["//:tool"],
    main = "drive.py",
)

pkg_zip(
    name = "package",
    srcs = [
        "//:answer",
        "//:report",
        "@vcwrap//:runtime_dlls",
    ],
)
