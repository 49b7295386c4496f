"""The rule for .rc files. Written by vcwrap, which overwrites changes."""

load(":compat.bzl", "cc_common_module", "cc_info")
load(":configuration.bzl", "cc_configuration")

def _include_directories(ctx, source, headers):
    directories = [source.dirname] + [file.dirname for file in ctx.files.data]
    for more in [headers.quote_includes, headers.includes, headers.system_includes]:
        directories += more.to_list()
    return depset([directory or "." for directory in directories + [".", ctx.bin_dir.path]])

def _compile(ctx, source, toolchain, features, headers):
    action = dict(feature_configuration = features, action_name = "c-compile")
    folder, _, compiler = cc_common_module.get_tool_for_action(**action).rpartition("/")
    variables = cc_common_module.create_compile_variables(feature_configuration = features, cc_toolchain = toolchain)
    environment = cc_common_module.get_environment_variables(variables = variables, **action)
    output = ctx.actions.declare_file("_resources/%s/%s.res" % (ctx.label.name, source.short_path.replace("../", "")))

    arguments = ctx.actions.args()
    arguments.add_all(["/nologo", "/c65001"])
    mode = {"dbg": ["_DEBUG"], "opt": ["NDEBUG"]}.get(ctx.var["COMPILATION_MODE"], [])
    arguments.add_all(depset(mode + ctx.attr.defines, transitive = [headers.defines]), format_each = "/D%s")
    arguments.add_all(_include_directories(ctx, source, headers), format_each = "/I%s")
    arguments.add_all(ctx.attr.rcopts)
    arguments.add(output, format = "/fo%s")
    arguments.add(source)
    ctx.actions.run(
        executable = folder + ("/rc.exe" if compiler.endswith(".exe") else "/rc"),
        arguments = [arguments],
        env = dict(ctx.configuration.default_shell_env, **environment),
        inputs = depset([source] + ctx.files.data, transitive = [headers.headers, toolchain.all_files]),
        outputs = [output],
        mnemonic = "WindowsResources",
        progress_message = "Compiling the resources of " + source.short_path,
    )
    return output

def _windows_resources(ctx):
    toolchain, features = cc_configuration(ctx)
    if not cc_common_module.is_enabled(feature_configuration = features, feature_name = "targets_windows"):
        return [cc_info()]
    headers = cc_common_module.merge_cc_infos(cc_infos = [dep[cc_info] for dep in ctx.attr.deps]).compilation_context
    outputs = [_compile(ctx, source, toolchain, features, headers) for source in ctx.files.srcs]

    # Linkers take a .res file as it is. From an archive nothing would pull it in.
    link = cc_common_module.create_linker_input(
        owner = ctx.label,
        user_link_flags = depset([output.path for output in outputs]),
        additional_inputs = depset(outputs),
    )
    linking = cc_common_module.create_linking_context(linker_inputs = depset([link]))
    return [DefaultInfo(files = depset(outputs)), cc_info(linking_context = linking)]

windows_resources = rule(
    implementation = _windows_resources,
    doc = "Resources for the programs and DLLs that have this in their `deps`. For other systems it is empty.",
    attrs = {
        "data": attr.label_list(allow_files = True, doc = "What the scripts name: headers, icons, manifests."),
        "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
        "deps": attr.label_list(providers = [cc_info], doc = "Libraries whose headers and defines the scripts use."),
        "rcopts": attr.string_list(doc = "More options for rc."),
        "srcs": attr.label_list(allow_files = [".rc", ".RC"], mandatory = True, doc = "The resource scripts."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
)
