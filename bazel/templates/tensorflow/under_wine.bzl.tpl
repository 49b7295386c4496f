"""A genrule whose tool is a py_binary that is built for Windows, and runs under Wine. Written by `vcwrap tensorflow`."""

# It does what the tool's start-up script would, and takes the folders of `imports` from it, since the providers that
# hold them differ among Bazels. The arguments are in it because they outgrow a Windows command line.
_STARTER = """import os, re, runpy, sys
script = os.path.abspath(%r)
root = script + ".runfiles"
imports = re.search("python_imports = '(.*)'", open(script).read()).group(1).split(":")
sys.path[:1] = [os.path.normpath(os.path.join(root, name)) for name in [""] + imports + sorted(os.listdir(root))]
sys.argv = %r
runpy.run_path(os.path.normpath(os.path.join(root, sys.argv[0])), run_name="__main__")
"""

def _implementation(ctx):
    main = [file for file in ctx.files.tool if file.extension == "py"][0]
    command = ctx.expand_location(ctx.attr.cmd.partition(")")[2], ctx.attr.srcs)
    command = command.replace("$(@D)", ctx.genfiles_dir.path + "/" + ctx.label.package)
    command = command.replace("$(OUTS)", " ".join([file.path for file in ctx.outputs.outs]))
    words = [ctx.workspace_name + "/" + main.short_path] + [word for word in command.split(" ") if word]
    starter = ctx.actions.declare_file(ctx.label.name + "_starter.py")
    ctx.actions.write(starter, _STARTER % (ctx.executable.tool.path, words))
    ctx.actions.run(
        executable = ctx.executable._python,
        arguments = ["-B", starter.path],
        inputs = [starter] + ctx.files.srcs,
        tools = [ctx.executable.tool],
        outputs = ctx.outputs.outs,
        use_default_shell_env = True,
        mnemonic = "PythonUnderWine",
        progress_message = "Generating %s under Wine" % ctx.label,
    )
    return [DefaultInfo(files = depset(ctx.outputs.outs), runfiles = ctx.runfiles(ctx.outputs.outs))]

_genrule = rule(
    implementation = _implementation,
    attrs = {
        "cmd": attr.string(),
        "outs": attr.output_list(),
        "srcs": attr.label_list(allow_files = True),
        "tool": attr.label(executable = True, cfg = "target"),
        "_python": attr.label(default = "@{{name}}//:{{python}}", allow_single_file = True, executable = True, cfg = "target"),
    },
    output_to_genfiles = True,
)

def genrule_under_wine(name, tools, **attributes):
    """Takes a genrule's attributes. The command is the $(location) of the one tool, and then its arguments."""
    _genrule(name = name, tool = tools[0], **attributes)
