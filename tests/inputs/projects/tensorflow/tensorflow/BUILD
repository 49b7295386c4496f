load("//tensorflow/python/tools/api/generator:api_gen.bzl", "gen_api_init_files")

package(default_visibility = ["//visibility:public"])

config_setting(
    name = "windows",
    values = {"cpu": "x64_windows"},
)

config_setting(
    name = "no_nccl_support",
    define_values = {"no_nccl_support": "true"},
)

config_setting(
    name = "override_eigen_strong_inline",
    define_values = {"override_eigen_strong_inline": "true"},
)

gen_api_init_files(
    name = "api",
    template = "api_template.txt",
)
