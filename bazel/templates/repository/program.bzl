"""vcwrap itself as a target. Written by `vcwrap init`."""

def _program(ctx):
    source = ctx.file.src
    link = ctx.actions.declare_file("programs/" + ctx.label.name + (".exe" if source.extension else ""))
    ctx.actions.symlink(output = link, target_file = source, is_executable = True)
    return [DefaultInfo(executable = link, runfiles = ctx.runfiles(ctx.files.data))]

program = rule(
    implementation = _program,
    doc = "The program `src` under the target's name. Needs Bazel 4.",
    attrs = {
        "data": attr.label_list(allow_files = True),
        "src": attr.label(allow_single_file = True, mandatory = True),
    },
    executable = True,
)
