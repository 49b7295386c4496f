"""The functions that TensorFlow's BUILD files call. Written by `vcwrap tensorflow`."""

def if_cuda(if_true, if_false = []):
    """`if_true` where the build uses CUDA."""
    return select({"@local_config_cuda//cuda:using_nvcc": if_true, "//conditions:default": if_false})

def cuda_default_copts():
    """The flags that make a file compile as CUDA."""
    return if_cuda({{options}})

def cuda_is_configured():
    """Whether there is a toolkit."""
    return True

def if_toolkit(x):
    """`x` where the toolchain has a toolkit."""
    return select({"@local_config_cuda//cuda:has_toolkit": x, "//conditions:default": []})

def if_cuda_is_configured(x):
    """`x` whether or not the build uses CUDA."""
    return {{configured}}

def cuda_header_library(name, hdrs, include_prefix = None, strip_include_prefix = None, deps = [], **kwargs):
    """Headers that can be included both under a prefix and through `includes`, which one target cannot offer."""
    prefixed = name + "_prefixed"
    native.cc_library(name = prefixed, hdrs = hdrs, include_prefix = include_prefix, strip_include_prefix = strip_include_prefix, deps = deps)  # buildifier: disable=native-cc-library
    native.cc_library(name = name, textual_hdrs = hdrs, deps = [prefixed] + deps, **kwargs)  # buildifier: disable=native-cc-library
