# Written by `vcwrap tensorflow`. TensorFlow's own would describe the host's Python.

[alias(
    name = name,
    actual = "@{{name}}//:" + name,
    visibility = ["//visibility:public"],
) for name in [
    "numpy_headers",
    "python_headers",
]]
