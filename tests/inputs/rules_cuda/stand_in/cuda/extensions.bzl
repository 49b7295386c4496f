"""Makes @cuda, in which no toolkit was found."""

_TOOLKIT = """
load("@rules_cuda//cuda:settings.bzl", "switch")
package(default_visibility = ["//visibility:public"])
switch(name = "valid_toolchain_found", build_setting_default = False)
cc_library(name = "cuda_runtime")
"""

_UNUSED_TOOLCHAIN = """
toolchain_type(name = "unused")
toolchain(name = "%s-local-toolchain", toolchain = ":unused", toolchain_type = ":unused")
"""

def _write(ctx):
    ctx.file("BUILD", _TOOLKIT)
    for package, name in [("", "nvcc"), ("/clang", "clang"), ("/disabled", "disabled")]:
        ctx.file("toolchain%s/BUILD" % package, _UNUSED_TOOLCHAIN % name)

_repository = repository_rule(implementation = _write)

toolchain = module_extension(implementation = lambda _: _repository(name = "cuda"))
