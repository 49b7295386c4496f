load(":settings.bzl", "switch", "text")

package(default_visibility = ["//visibility:public"])

toolchain_type(name = "toolchain_type")

switch(
    name = "enable",
    build_setting_default = True,
)

text(
    name = "archs",
    build_setting_default = "",
)

text(
    name = "compiler",
    build_setting_default = "nvcc",
)

label_flag(
    name = "runtime",
    build_setting_default = "@cuda//:cuda_runtime",
)

[config_setting(
    name = name,
    flag_values = {flag: value},
) for name, flag, value in [
    ("compiler_is_nvcc", ":compiler", "nvcc"),
    ("is_enabled", ":enable", "True"),
    ("is_valid_toolchain_found", "@cuda//:valid_toolchain_found", "True"),
]]

[(
    constraint_setting(name = name + "_setting"),
    constraint_value(
        name = name,
        constraint_setting = name + "_setting",
    ),
) for name in [
    "rules_are_enabled",
    "valid_toolchain_is_configured",
]]
