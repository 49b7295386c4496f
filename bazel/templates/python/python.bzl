"""Extensions and tests for the toolchain's Python. Written by vcwrap, which overwrites changes."""

load(":compat.bzl", "cc_binary")

def _extension_implementation(ctx):
    (library,) = [file for file in ctx.files.library if file.extension == "dll"]
    module = ctx.actions.declare_file(ctx.label.name + ".pyd")
    ctx.actions.symlink(output = module, target_file = library)
    beside = getattr(ctx.attr.library[OutputGroupInfo], "runtime_dynamic_libraries", depset())
    files = depset([module], transitive = [beside])
    runfiles = ctx.runfiles(transitive_files = files).merge(ctx.attr.library[DefaultInfo].default_runfiles)
    return [DefaultInfo(files = files, runfiles = runfiles)]

_extension = rule(implementation = _extension_implementation, attrs = {"library": attr.label(mandatory = True)})

def python_extension(name, deps = [], visibility = None, **attributes):
    """The module `name`, as NAME.pyd, with the DLLs of its dependencies beside it.

    Args:
      name: The module's name.
      deps: C++ libraries. Python's headers and library are added.
      visibility: Who may use it.
      **attributes: Those of cc_binary.
    """
    library = name + "_pyd.dll"
    cc_binary(name = library, deps = deps + [Label(":python_headers")], linkshared = True, **attributes)
    common = {key: attributes[key] for key in ["tags", "target_compatible_with", "testonly"] if key in attributes}
    _extension(name = name, library = library, visibility = visibility, **common)

def _test_implementation(ctx):
    # vcwrap takes its job from its file name.
    program = ctx.actions.declare_file("%s.program/%s" % (ctx.label.name, ctx.executable._python.basename))
    ctx.actions.symlink(output = program, target_file = ctx.executable._python, is_executable = True)
    runfiles = ctx.runfiles(ctx.files.data).merge_all([
        target[DefaultInfo].default_runfiles
        for target in ctx.attr.data + [ctx.attr._python]
    ])
    environment = RunEnvironmentInfo(dict({"PYTHONPATH": "."}, **ctx.attr.env))
    return [DefaultInfo(executable = program, runfiles = runfiles), environment]

_python_test = rule(
    implementation = _test_implementation,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "env": attr.string_dict(),
        "_python": attr.label(default = ":python", executable = True, cfg = "target"),
    },
    test = True,
)

def python_test(name, main, data = [], args = [], **attributes):
    """A test that runs a script with the toolchain's Python, on Linux under Wine.

    Args:
      name: The test's name.
      main: The script. It can import from its own folder, and from the workspace's root.
      data: The extensions, modules and other files that it uses.
      args: Its arguments.
      **attributes: `env`, and those that all tests have.
    """
    _python_test(name = name, data = [main] + data, args = ["-B", "$(rootpath %s)" % main] + args, **attributes)
