# Written by `vcwrap tensorflow`. Under this name, vcwrap lists the symbols of Windows objects on any host.

filegroup(
    name = "def_parser",
    srcs = ["bin/def_parser"],
    visibility = ["//visibility:public"],
)
