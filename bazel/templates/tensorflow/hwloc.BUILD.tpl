# Written by `vcwrap tensorflow`. TensorFlow's hwloc needs <sys/sysctl.h>, which glibc has dropped, so --config=numa fails.

exports_files(["COPYING"])

cc_library(
    name = "hwloc",
    visibility = ["//visibility:public"],
)
