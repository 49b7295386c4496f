
exports_files(["{{program}}"])

# pyconfig.h asks the linker for this library, which must therefore keep its name.
cc_import(
    name = "python_library",
    interface_library = "python/{{library}}",
    system_provided = True,
    visibility = ["//visibility:private"],
)

cc_library(
    name = "python_headers",
    hdrs = glob(["python/include/**"]),
    defines = {{defines}},
    includes = ["python/include"],
    deps = [":python_library"],
)
