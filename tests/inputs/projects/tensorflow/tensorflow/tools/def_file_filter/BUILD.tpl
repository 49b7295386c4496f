genrule(
    name = "def_file_filter",
    srcs = ["def_file_filter.py"],
    outs = ["filter"],
    cmd = "cp $< $@",
    executable = True,
    visibility = ["//visibility:public"],
)
