"""The rules behind cuda_library. Written by `vcwrap init`, which overwrites changes."""

load(":compat.bzl", "cc_common_module")
load(":configuration.bzl", "cc_configuration")

_COMPILE = "c++-compile"

# Of a compile's options, those that the device link must share.
_LINK_OPTIONS = ("--cuda-", "--no-cuda-", "-Xcuda-", "-nvcc_options=")

def _include_path(file):
    """The path from the root of the file's repository, which every compile searches."""
    parts = file.short_path.split("/")
    return "/".join(parts[2:] if parts[0] == ".." else parts)

def _stand_in(ctx, source):
    """A .cc file that includes `source`. Unlike a copy, it keeps relative includes and the names in messages."""
    path = _include_path(source)
    file = ctx.actions.declare_file("_cuda/%s/%s.cc" % (ctx.label.name, path))
    ctx.actions.write(file, "#include \"%s\"\n" % path)
    return file

def _as_srcs(ctx, files):
    """cc_library refuses a target in `srcs` that has no file, so an empty header fills in."""
    if not files:
        files = [ctx.actions.declare_file("_cuda/%s/nothing.h" % ctx.label.name)]
        ctx.actions.write(files[0], "")
    return DefaultInfo(files = depset(files))

def _cuda_sources(ctx):
    # cc_library takes no .cuh file, and in old Bazels no .cu file.
    if ctx.attr.included:
        return [DefaultInfo(files = depset([file for file in ctx.files.srcs if file.extension in ("cu", "cuh")]))]
    kept = [file for file in ctx.files.srcs if file.extension != "cuh"]
    return [_as_srcs(ctx, [_stand_in(ctx, file) if file.extension == "cu" else file for file in kept])]

cuda_sources = rule(
    implementation = _cuda_sources,
    doc = "Sorts CUDA sources into cc_library's `srcs` and, with `included`, its `textual_hdrs`.",
    attrs = {"included": attr.bool(), "srcs": attr.label_list(allow_files = True)},
)

_RelocatableInfo = provider(doc = "Objects with relocatable device code.", fields = ["objects"])

def _relocatable(targets):
    return [target[_RelocatableInfo].objects for target in targets if _RelocatableInfo in target]

def _collect_relocatable(target, ctx):
    if _RelocatableInfo in target:
        return []
    attributes = [getattr(ctx.rule.attr, name, []) for name in ("srcs", "deps", "implementation_deps")]
    below = [item for items in attributes if type(items) == "list" for item in items if type(item) == "Target"]
    return [_RelocatableInfo(objects = depset(transitive = _relocatable(below)))]

_relocatable_aspect = aspect(implementation = _collect_relocatable, attr_aspects = ["deps", "implementation_deps"])

def _link(ctx, objects):
    """Runs the toolchain's compiler on `objects`, with the flags of an ordinary compile. Returns the new object."""
    suffix = (".pic." if ".pic." in objects[0].basename else ".") + objects[0].extension
    output = ctx.actions.declare_file("_cuda/%s/%s_device_link%s" % (ctx.label.name, ctx.label.name, suffix))
    toolchain, features = cc_configuration(ctx)
    options = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts
    variables = cc_common_module.create_compile_variables(
        feature_configuration = features,
        cc_toolchain = toolchain,
        source_file = objects[0].path,
        output_file = output.path,
        user_compile_flags = ["-x", "cuda", "--cuda-device-link"] + [o for o in options if o.startswith(_LINK_OPTIONS)],
        use_pic = suffix.startswith(".pic."),
    )
    action = dict(feature_configuration = features, action_name = _COMPILE, variables = variables)
    flags = cc_common_module.get_memory_inefficient_command_line(**action)
    ctx.actions.run(
        executable = cc_common_module.get_tool_for_action(feature_configuration = features, action_name = _COMPILE),
        arguments = [flag for flag in flags if flag != "/showIncludes"] + [file.path for file in objects[1:]],
        env = dict(ctx.configuration.default_shell_env, **cc_common_module.get_environment_variables(**action)),
        inputs = depset(objects, transitive = [toolchain.all_files]),
        outputs = [output],
        mnemonic = "CudaDeviceLink",
        progress_message = "Linking the device code of %s" % ctx.label,
    )
    return output

def _cuda_device_link(ctx):
    own = ctx.attr.library[OutputGroupInfo].compilation_outputs.to_list()
    objects = depset(own, transitive = _relocatable(ctx.attr.deps))
    listed = objects.to_list()
    linked = [_link(ctx, listed)] if ctx.attr.link and listed else []
    return [_as_srcs(ctx, own + linked), _RelocatableInfo(objects = objects)]

cuda_device_link = rule(
    implementation = _cuda_device_link,
    doc = "The objects of `library` and, with `link`, one more that links their device code with that of `deps`.",
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(aspects = [_relocatable_aspect]),
        "library": attr.label(mandatory = True),
        "link": attr.bool(),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
)
