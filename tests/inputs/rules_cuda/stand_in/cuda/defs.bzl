"""The rules. They use the C++ rules that Bazel 8 has built in."""

load(":settings.bzl", "ValueInfo")

# buildifier: disable=native-cc-common
_common = cc_common

# buildifier: disable=native-cc-info
_cc_info = CcInfo

_CC = "@bazel_tools//tools/cpp:toolchain_type"
_CUDA = Label("//cuda:toolchain_type")
_ObjectsInfo = provider(doc = "Relocatable objects.", fields = ["to_archive", "to_link"])

cuda_toolkit_info = rule(implementation = lambda _: [], attrs = {"path": attr.string(), "version": attr.string()})
cuda_toolchain_config_disabled = rule(implementation = lambda _: [platform_common.ToolchainInfo()])

def _config(ctx):
    windows = hasattr(ctx.attr, "msvc_env_tmp")
    return [ValueInfo(value = struct(
        both = ["--extended-lambda", "--expt-relaxed-constexpr"] + (["-DNOMINMAX", "-Xcompiler=/bigobj,/EHsc"] if windows else []),
        compile = ["-O0"] + (["-Xcompiler", "/Z7", "-Xcompiler", "/MD"] if windows else ["-Xcompiler", "-fPIC"]),
        guesses = ["-arch=native"] if windows and (ctx.attr.nvcc_version_major, ctx.attr.nvcc_version_minor) >= (11, 6) else [],
        suffix = ".obj" if windows else ".o",
    ))]

_CONFIG = {
    "cuda_toolkit": attr.label(),
    "nvcc_version_major": attr.int(),
    "nvcc_version_minor": attr.int(),
    "toolchain_identifier": attr.string(values = ["nvcc"]),
}
cuda_toolchain_config_nvcc = rule(implementation = _config, attrs = _CONFIG)
cuda_toolchain_config_nvcc_msvc = rule(implementation = _config, attrs = dict(_CONFIG, msvc_env_tmp = attr.string()))

def _toolchain(ctx):
    return [platform_common.ToolchainInfo(nvcc = ctx.attr.compiler_executable, config = ctx.attr.toolchain_config[ValueInfo].value)]

cuda_toolchain = rule(implementation = _toolchain, attrs = {"compiler_executable": attr.string(), "toolchain_config": attr.label()})

def _nvcc(ctx, mnemonic, stem, arguments, inputs):
    cuda = ctx.toolchains[_CUDA]
    output = ctx.actions.declare_file("_objs/%s/%s%s" % (ctx.label.name, stem, cuda.config.suffix))
    codes = [code for code in ctx.attr._archs[ValueInfo].value.split(";") if code]
    targets = [word for code in codes for word in ["-gencode", "arch=%s,code=%s" % (code.replace("sm", "compute"), code)]]
    ctx.actions.run(
        executable = cuda.nvcc,
        arguments = (targets or cuda.config.guesses) + cuda.config.both + arguments + ["-o", output.path],
        inputs = depset(inputs, transitive = [ctx.toolchains[_CC].cc.all_files]),
        outputs = [output],
        env = {"PATH": "/usr/bin:/bin"},
        mnemonic = mnemonic,
    )
    return output

def _build(ctx):
    cc = ctx.toolchains[_CC].cc
    features = _common.configure_features(ctx = ctx, cc_toolchain = cc)
    below = _common.merge_cc_infos(cc_infos = [each[_cc_info] for each in ctx.attr.deps + [ctx.attr._runtime]])
    headers = ctx.files.hdrs + below.compilation_context.headers.to_list()
    relocatable = ctx.attr.rdc or not ctx.attr._archives
    flags = ["-x", "cu", "-ccbin", _common.get_tool_for_action(feature_configuration = features, action_name = "c++-compile"), "-I", "."]
    flags += ctx.toolchains[_CUDA].config.compile + ["-rdc=true"] * int(relocatable) + ctx.attr.copts
    own = [_nvcc(ctx, "CudaCompile", file.basename, flags + ["-c", file.path], [file] + headers) for file in ctx.files.srcs]
    others = [each[_ObjectsInfo] for each in ctx.attr.deps if _ObjectsInfo in each]
    to_archive = depset(own, transitive = [each.to_archive for each in others])
    to_link = depset(own if relocatable else [], transitive = [each.to_link for each in others])
    context = _common.create_compilation_context(headers = depset(headers))
    if not ctx.attr._archives:
        return [_cc_info(compilation_context = context), _ObjectsInfo(to_archive = to_archive, to_link = to_link)]
    linked = to_link.to_list() if relocatable else []
    link = [_nvcc(ctx, "CudaDeviceLink", "dlink", ["-dlink"] + [file.path for file in linked], linked)] if linked else []
    objects = depset(link, transitive = [to_archive])
    is_for_linux = ctx.toolchains[_CUDA].config.suffix == ".o"
    linking, _ = _common.create_linking_context_from_compilation_outputs(
        name = ctx.label.name,
        actions = ctx.actions,
        feature_configuration = features,
        cc_toolchain = cc,
        compilation_outputs = _common.create_compilation_outputs(objects = objects, pic_objects = objects if is_for_linux else None),
        linking_contexts = [below.linking_context],
        disallow_dynamic_library = True,
    )
    return [_cc_info(compilation_context = context, linking_context = linking), _ObjectsInfo(to_archive = depset(), to_link = to_link)]

def _cuda_rule(archives):
    return rule(
        implementation = _build,
        attrs = {
            "copts": attr.string_list(),
            "deps": attr.label_list(),
            "hdrs": attr.label_list(allow_files = True),
            "rdc": attr.bool(),
            "srcs": attr.label_list(allow_files = True),
            "_archives": attr.bool(default = archives),
            "_archs": attr.label(default = "//cuda:archs"),
            "_runtime": attr.label(default = "//cuda:runtime"),
        },
        fragments = ["cpp"],
        toolchains = [_CC, _CUDA],
    )

cuda_library = _cuda_rule(True)
cuda_objects = _cuda_rule(False)

def cuda_binary(name, **attributes):
    cuda_library(name = "_" + name, **attributes)
    native.cc_binary(name = name, deps = ["_" + name])  # buildifier: disable=native-cc-binary

def cuda_test(name, **attributes):
    cuda_library(name = "_" + name, **attributes)
    native.cc_test(name = name, deps = ["_" + name], linkstatic = True)  # buildifier: disable=native-cc-test

def requires_cuda():
    """For target_compatible_with."""
    needs = select({Label(":is_enabled"): [], "//conditions:default": [Label(":rules_are_enabled")]})
    return needs + select({Label(":is_valid_toolchain_found"): [], "//conditions:default": [Label(":valid_toolchain_is_configured")]})
