"""Stands for TensorFlow's own repository rules, which accept a new toolkit only on Windows."""

_DEFINITIONS = """
def if_cuda(x):
    return x

def if_cuda_is_configured(x):
    return x

def cuda_default_copts():
    return ["-x", "cuda", "-DGOOGLE_CUDA=1"]
"""

_BUILD = """
package(default_visibility = ["//visibility:public"])

config_setting(name = "using_nvcc", values = {"define": "using_cuda_nvcc=true"})

config_setting(name = "using_clang", values = {"define": "using_cuda_clang=true"})

[cc_library(name = name + "_headers", hdrs = glob(["third_party/**"]), includes = ["."]) for name in ["cublas", "cuda", "cupti"]]

cc_library(name = "cudnn_header")
"""

def _configure(context):
    variables = context.os.environ
    if context.name == "local_config_cuda" and "TF_CUDA_VERSION" not in variables:  # A build for the CPU.
        context.file("cuda/BUILD", _BUILD)
        context.file("cuda/build_defs.bzl", _DEFINITIONS.replace("return x", "return []"))
        return
    if "windows" not in context.os.name.lower() or variables.get("TF_NEED_CUDA") != "1":
        fail("TensorFlow's own @%s was used" % context.name)
    for path in [variables["BAZEL_VC"], variables["TF_CUDA_PATHS"] + "/lib/x64/cudnn.lib"]:
        if not context.path(path).exists:
            fail("there is no " + path)
    if not all([part.isdigit() for part in variables["TF_CUDA_COMPUTE_CAPABILITIES"].replace(".", ",").split(",")]):
        fail("the compute capabilities are not numbers")
    context.file("cuda/BUILD", _BUILD)
    context.file("cuda/build_defs.bzl", _DEFINITIONS)
    for header in ["cuda/extras/CUPTI/include/cupti.h", "cuda/include/cublas_v2.h", "cuda/include/cuda.h", "cudnn/cudnn.h"]:
        context.file("cuda/third_party/gpus/" + header, "#include <%s>\n" % header.split("/")[-1])

configure = repository_rule(implementation = _configure)
