"""Precompiled headers. Written by vcwrap, which overwrites changes.

The rule only offers what it made. The wrapper (wrappers/backends/precompiled.c) decides for each compile whether that
fits, since only it sees the compile's own flags.
"""

load(":compat.bzl", "cc_common_module", "cc_info", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")
load(":configuration.bzl", "cc_configuration")

_VARIABLE = "VCWRAP_PRECOMPILED"

# Bazel 6 defines this for every target, and later versions for some. Here all get it, so that they agree.
_REPOSITORY_MACRO = "'BAZEL_CURRENT_REPOSITORY=\"%s\"'"

_LANGUAGES = {
    "c": struct(action = "c-compile", suffix = ".c", test = "!defined __cplusplus && !defined __ASSEMBLER__"),
    "c++": struct(action = "c++-compile", suffix = ".cc", test = "defined __cplusplus"),
}

def _is_on(features, name):
    return cc_common_module.is_enabled(feature_configuration = features, feature_name = name)

def _write(ctx, name, text):
    file = ctx.actions.declare_file("_precompiled/%s/%s" % (ctx.label.name, name))
    ctx.actions.write(file, text)
    return file

def _prefix_header(ctx, name):
    """What each compile includes first. In a source of another language it is empty."""
    return _write(ctx, name, "#if %s\n#include \"%s\"\n#endif\n" % (_LANGUAGES[ctx.attr.language].test, ctx.file.header.path))

def _form(ctx, features, prefix, is_pic):
    """The files of one precompiled form of the header, and the flags that make and use it."""
    stem = ctx.label.name.replace("/", "_") + (".pic" if is_pic else "")

    def declare(name):
        return ctx.actions.declare_file(name, sibling = prefix)

    makefile = declare(stem + ".d")
    source = _write(ctx, stem + _LANGUAGES[ctx.attr.language].suffix, "")
    if _is_on(features, "vcwrap_gcc"):
        # gcc takes no path for it, and looks beside the header.
        own = _prefix_header(ctx, stem + ".gcc.h")
        file = declare(own.basename + ".gch")
        make = ["-x", ctx.attr.language + "-header", "-c", own.path, "-o", file.path]
        use = ["-include", own.path]
        return struct(makefile = makefile, inputs = [own], files = [file, own], made = [file], objects = [], make = make, use = use, is_pic = is_pic)

    file = declare(stem + ".pch")
    objects = []
    if _is_on(features, "vcwrap_cl"):
        objects = [declare(stem + ".obj")]
        shared = ["/FI" + prefix.path, "/Fp" + file.path]
        make = shared + ["/Yc" + prefix.path, "/Fo" + objects[0].path, "/c", source.path]
        use = shared + ["/Yu" + prefix.path]
    else:
        passing = "/clang:" if _is_on(features, "targets_windows") else ""

        def for_front_end(*words):
            return [passing + each for word in words for each in ["-Xclang", word]]

        make = for_front_end("-emit-pch", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-include", prefix.path)
        make += ["-c", source.path, "-o", file.path]

        # The file holds absolute paths, which in this form are good in every sandbox. A remote worker may change $PWD.
        make += [] if _is_on(features, "vcwrap_windows_host") else for_front_end("-working-directory=/proc/self/cwd")
        use = for_front_end("-include-pch", file.path) + [passing + "-ffile-prefix-map=/proc/self/cwd=."]
    return struct(makefile = makefile, inputs = [source], files = [file, source], made = [file] + objects, objects = objects, make = make, use = use, is_pic = is_pic)

def _copts(ctx):
    cpp = ctx.fragments.cpp
    own = [ctx.expand_make_variables("copts", each, {}) for each in ctx.attr.copts]
    return cpp.copts + (cpp.conlyopts if ctx.attr.language == "c" else cpp.cxxopts) + [word for each in own for word in ctx.tokenize(each)]

def _precompile(ctx, toolchain, features, context, headers, form):
    """Declares the action, and returns what the wrapper needs to know of it."""
    action = dict(feature_configuration = features, action_name = _LANGUAGES[ctx.attr.language].action)
    variables = cc_common_module.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        include_directories = context.includes,
        preprocessor_defines = depset(transitive = [context.defines, context.local_defines]),
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        use_pic = form.is_pic,
        user_compile_flags = _copts(ctx),
    )
    external = ["/external:I"] if _is_on(features, "targets_windows") else ["-isystem"]
    flags = [flag for flag in cc_common_module.get_memory_inefficient_command_line(variables = variables, **action) if flag != "/showIncludes"]
    flags += [external[0] + folder for folder in getattr(context, "external_includes", depset()).to_list()]

    arguments = ctx.actions.args()
    arguments.add_all(flags + form.make + ["--precompiling", "-MD", "-MF", form.makefile.path])
    environment = dict(ctx.configuration.default_shell_env, **cc_common_module.get_environment_variables(variables = variables, **action))
    is_on_windows = _is_on(features, "vcwrap_windows_host")
    if is_on_windows:
        arguments.use_param_file("@%s")
    else:
        environment["PWD"] = "/proc/self/cwd"
    ctx.actions.run(
        executable = cc_common_module.get_tool_for_action(**action),
        arguments = [arguments],
        env = environment,
        inputs = depset(form.inputs, transitive = [headers, toolchain.all_files]),
        outputs = form.made + [form.makefile],
        # On Windows the file names this machine's execution root.
        execution_requirements = {"no-remote-cache": ""} if is_on_windows else {},
        mnemonic = "PrecompileHeader",
        progress_message = "Precompiling " + ctx.file.header.short_path,
    )
    return {"files": [file.path for file in form.files + [form.makefile]], "flags": flags, "makefile": form.makefile.path, "use": form.use}

def _pic_choices(ctx, toolchain, features):
    """Bazel compiles position-independent code where it can, and under -c opt the other kind too."""
    if not toolchain.needs_pic_for_dynamic_libraries(feature_configuration = features):
        return [False]
    return [False, True] if ctx.var["COMPILATION_MODE"] == "opt" else [True]

def _precompiled_header(ctx):
    toolchain, features = cc_configuration(ctx)
    shared = dict(name = ctx.label.name, actions = ctx.actions, cc_toolchain = toolchain, feature_configuration = features)
    prefix = _prefix_header(ctx, "prefix.h")
    has_wrapper = _is_on(features, "vcwrap_environment")
    choices = _pic_choices(ctx, toolchain, features) if has_wrapper and _is_on(features, "precompiled_headers") else []
    forms = [_form(ctx, features, prefix, is_pic) for is_pic in choices]
    record = ctx.actions.declare_file(prefix.basename + ".json", sibling = prefix)
    offered = [record] + [file for form in forms for file in form.files + [form.makefile]]

    deps = [dep[cc_info] for dep in ctx.attr.deps]
    macros = ctx.attr.local_defines + [_REPOSITORY_MACRO % ctx.label.workspace_name]
    context, _ = cc_common_module.compile(
        compilation_contexts = [dep.compilation_context for dep in deps],
        local_defines = [word for each in macros for word in ctx.tokenize(ctx.expand_make_variables("local_defines", each, {}))],
        public_hdrs = [ctx.file.header, prefix] + offered,
        **shared
    )
    headers = depset([ctx.file.header, prefix], transitive = [dep.compilation_context.headers for dep in deps])
    ctx.actions.write(record, json.encode({
        "forms": [_precompile(ctx, toolchain, features, context, headers, form) for form in forms],
        "language": ctx.attr.language,
    }))

    # The objects that cl makes from a precompiled header refer to this one, which has the header's debug information.
    objects = [file for form in forms for file in form.objects]
    linking = cc_common_module.merge_cc_infos(cc_infos = deps).linking_context
    if objects:
        linking, _ = cc_common_module.create_linking_context_from_compilation_outputs(
            compilation_outputs = cc_common_module.create_compilation_outputs(objects = depset(objects)),
            disallow_dynamic_library = True,
            linking_contexts = [linking],
            **shared
        )
    option = "--precompiled=" if has_wrapper else "/FI" if toolchain.compiler in ["clang-cl", "msvc-cl"] else "-include"
    return [
        DefaultInfo(
            files = depset(offered),
            runfiles = ctx.runfiles().merge_all([dep[DefaultInfo].default_runfiles for dep in ctx.attr.deps]),
        ),
        cc_info(compilation_context = context, linking_context = linking),
        platform_common.TemplateVariableInfo({_VARIABLE: "'%s'" % (option + prefix.path).replace("'", "'\\''")}),
    ]

precompiled_header = rule(
    implementation = _precompiled_header,
    doc = "A header that is compiled once, for all targets that name it as their `pch`.",
    attrs = {
        "copts": attr.string_list(doc = "The `copts` of the targets that use it."),
        "deps": attr.label_list(providers = [cc_info], doc = "The libraries whose headers it includes."),
        "header": attr.label(allow_single_file = True, mandatory = True, doc = "The header."),
        "language": attr.string(default = "c++", values = _LANGUAGES.keys(), doc = "Only sources of this language get it."),
        "local_defines": attr.string_list(doc = "The macros that its users define, and that `deps` do not."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    provides = [cc_info],
    toolchains = ["@bazel_tools//tools/cpp:toolchain_type"],
)

def _with(pch, attributes):
    if not pch:
        return attributes
    added = {
        "copts": ["$(%s)" % _VARIABLE],
        "deps": [pch],
        "local_defines": [_REPOSITORY_MACRO % native.repository_name().lstrip("@")],
        "toolchains": [pch],
    }
    return dict(attributes, **{name: (attributes.get(name) or []) + more for name, more in added.items()})

def cc_binary(name, pch = None, **attributes):
    """Bazel's cc_binary. Each source starts with the precompiled_header `pch`."""
    _cc_binary(name = name, **_with(pch, attributes))

def cc_library(name, pch = None, **attributes):
    """Bazel's cc_library. Each source starts with the precompiled_header `pch`."""
    _cc_library(name = name, **_with(pch, attributes))

def cc_test(name, pch = None, **attributes):
    """Bazel's cc_test. Each source starts with the precompiled_header `pch`."""
    _cc_test(name = name, **_with(pch, attributes))
