# Written by `vcwrap tensorflow`. TensorFlow's configs for CUDA name this label, so their order does not matter.

alias(
    name = "toolchain",
    actual = "@{{name}}//:toolchain",
    visibility = ["//visibility:public"],
)
