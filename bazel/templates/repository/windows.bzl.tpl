"""A toolchain for Windows, in Visual C++'s dialect whatever the back end. Written by `vcwrap init`.

Its defaults and feature names are those of the MSVC toolchain that comes with this version of Bazel.
"""

load("{{definitions}}:cc_toolchain_config_lib.bzl", "action_config", "artifact_name_pattern", "feature", "flag_group", "flag_set", "make_variable", "tool", "tool_path", "variable_with_value")
load(":compat.bzl", "cc_common_module", "cc_toolchain_config_info")
load(":features.bzl", "ARCHIVE", "ASSEMBLE", "COMPILE", "LINK", "environment", "flags", "limits", "refusal", "reject_on_command_line")

{{features}}
_FACTS = {{facts}}

_COVERAGE_TOOLS = {{coverage_tools}}

_SUFFIXES = {
    "alwayslink_static_library": ".lo.lib",
    "dynamic_library": ".dll",
    "executable": ".exe",
    "interface_library": ".if.lib",
    "object_file": ".obj",
    "static_library": ".lib",
}

def _wrapper(name):
    return "bin/" + name + "{{suffix}}"

def _library_flags(actions, whole_archive):
    kind_of = "libraries_to_link.type"
    name = "%{libraries_to_link.name}"
    whole = "libraries_to_link.is_whole_archive"
    groups = [flag_group(
        iterate_over = "libraries_to_link.object_files",
        flags = ["%{libraries_to_link.object_files}"],
        expand_if_equal = variable_with_value(name = kind_of, value = "object_file_group"),
    )] + [
        flag_group(flags = [name], expand_if_equal = variable_with_value(name = kind_of, value = kind))
        for kind in ["object_file", "interface_library"]
    ] + [flag_group(
        flag_groups = [
            flag_group(flags = [name], expand_if_false = whole),
            flag_group(flags = [whole_archive + name], expand_if_true = whole),
        ],
        expand_if_equal = variable_with_value(name = kind_of, value = "static_library"),
    )]
    return flag_set(
        actions = actions,
        flag_groups = [flag_group(iterate_over = "libraries_to_link", flag_groups = groups, expand_if_available = "libraries_to_link")],
    )

def _flag_set(row):
    actions = [action for group in row["for"].split(" ") for action in _TOOLCHAIN["actions"][group]]
    if "libraries" in row:
        return _library_flags(actions, row["libraries"])
    when = [name for name in row.get("if", []) if not name.startswith("!")]
    unless = [name[1:] for name in row.get("if", []) if name.startswith("!")]
    return flags(actions, row["flags"], needs = row.get("needs"), lacks = row.get("lacks", []), each = row.get("each"), when = when, unless = unless)

def _hold(wanted, facts = _FACTS):
    return all([(fact.lstrip("!") in facts) != fact.startswith("!") for fact in wanted])

def _here(rows):
    return [row for row in rows if _hold(row.get("where", []))]

def _links_tests_statically(ctx):
    """From version 6 on, the target platform decides that. --crosstool_top alone leaves it as the host's."""
    return "bazel_6" in _FACTS and ctx.target_platform_has_constraint(ctx.attr._windows[platform_common.ConstraintValueInfo])

def _feature(row, facts):
    if "refused" in row:
        return refusal(row["feature"], row["refused"])
    return feature(
        name = row.get("always") or row["feature"],
        enabled = "always" in row or ("default" in row and _hold(row["default"], facts)),
        implies = row.get("implies", []),
        provides = [row["provides"]] if "provides" in row else [],
        flag_sets = [_flag_set(each) for each in _here(row.get("sets", []))],
    )

def _implementation(ctx):
    facts = _FACTS + (["static_tests"] if _links_tests_statically(ctx) else [])
    rows = _here(_TOOLCHAIN["features"])
    reject_on_command_line(ctx, {row["unavailable"]: row["reason"] for row in rows if "unavailable" in row})
    folder = "".join([part + "/" for part in [ctx.label.workspace_root, ctx.label.package] if part])
    tools = [("cl", COMPILE), ("{{assembler}}", ASSEMBLE), ("link", LINK), ("lib", ARCHIVE)]
    programs = {"ar": "lib", "cpp": "cl", "gcc": "cl", "ld": "link", "ml": "{{assembler}}"}
    paths = {
        name: _wrapper(programs.get(name, "unavailable"))
        for name in programs.keys() + ["dwp", "gcov", "nm", "objcopy", "objdump", "strip"]
    }
    return cc_common_module.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "{{name}}",
        host_system_name = "local",
        target_system_name = "windows",
        target_cpu = "{{cpu}}",
        target_libc = "msvcrt",
        compiler = "{{compiler_name}}",
        abi_version = "local",
        abi_libc_version = "local",
        action_configs = [
            action_config(action_name = action, enabled = True, tools = [tool(path = _wrapper(name))])
            for name, actions in tools
            for action in actions
        ],
        artifact_name_patterns = [
            artifact_name_pattern(category_name = category, prefix = "", extension = suffix)
            for category, suffix in _SUFFIXES.items()
        ],
        features = [
            environment({} if "windows_host" in _FACTS else {"PATH": "/usr/bin:/bin"}),
            limits([row["refused"] for row in rows if "refused" in row]),
        ] + [_feature(row, facts) for row in rows if "unavailable" not in row],
        make_variables = [make_variable(name = "DUMPBIN", value = folder + _wrapper("dumpbin"))] if "cl" in _FACTS else [],
        tool_paths = [tool_path(name = name, path = path) for name, path in dict(paths, **_COVERAGE_TOOLS).items()],
    )

vcwrap_config = rule(
    implementation = _implementation,
    attrs = {"_windows": attr.label(default = "@platforms//os:windows")} if "bazel_6" in _FACTS else {},
    provides = [cc_toolchain_config_info],
)
