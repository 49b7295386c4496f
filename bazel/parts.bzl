"""Reaches the CUDA libraries of the selected toolchain, so that one BUILD file serves several toolchains."""

load(":templates/cuda/libraries.bzl", "SHARED_LIBRARIES")

_TYPE = Label("//bazel:parts_type")

CUDA_LIBRARIES = ["cuda_driver", "cuda_headers", "cuda_runtime_static"] + [row[0] for row in SHARED_LIBRARIES]

def _cuda_part(ctx):
    toolchain = ctx.toolchains[_TYPE]
    if not toolchain:
        fail("vcwrap: no toolchain of vcwrap's is selected; register one, and name its platform with --platforms")
    library = toolchain.libraries.get(ctx.label.name)
    if not library:
        fail("vcwrap: the toolchain %s has no %s; give it a `cuda` toolkit that has" % (toolchain.name, ctx.label.name))
    return [library[toolchain.cc_info], DefaultInfo(runfiles = library[DefaultInfo].default_runfiles)]

cuda_part = rule(implementation = _cuda_part, toolchains = [config_common.toolchain_type(_TYPE, mandatory = False)])
