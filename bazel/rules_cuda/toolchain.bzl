"""The toolchain for rules_cuda, which calls the wrapper. rules_vcwrap copies this file into each wrapper directory."""

load("@rules_cuda//cuda:defs.bzl", "cuda_toolchain", "cuda_toolchain_config_nvcc", "cuda_toolchain_config_nvcc_msvc", "cuda_toolkit_info")

# For a later nvcc, rules_cuda would choose the architectures and the seed, which are the wrapper's to choose.
_LAST_WITHOUT_CHOICES = (11, 5)

def wrapper_toolchain(name, nvcc, version, for_windows):
    """Declares the toolchain. The wrapper is among the C++ toolchain's files, which each action has as inputs.

    Args:
      name: The target's name.
      nvcc: The wrapper's path in this repository.
      version: The real nvcc's, as "13.0.88".
      for_windows: Whether the host compiler speaks cl's dialect.
    """
    major, minor = min(tuple([int(part) for part in version.split(".")[:2]]), _LAST_WITHOUT_CHOICES)
    cuda_toolkit_info(name = "toolkit", path = "", version = version)
    config = dict(name = "config", cuda_toolkit = ":toolkit", nvcc_version_major = major, nvcc_version_minor = minor)
    if for_windows:
        cuda_toolchain_config_nvcc_msvc(toolchain_identifier = "nvcc", msvc_env_tmp = "/tmp", **config)
    else:
        cuda_toolchain_config_nvcc(toolchain_identifier = "nvcc", **config)
    cuda_toolchain(
        name = name,
        compiler_executable = Label(":config").workspace_root + "/" + nvcc,
        toolchain_config = ":config",
        visibility = ["//visibility:public"],
    )
