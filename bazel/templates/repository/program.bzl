"""vcwrap itself as a target. Written by `vcwrap init`."""

def _program(ctx):
    source = ctx.file.src
    link = ctx.actions.declare_file("programs/" + ctx.label.name + (".exe" if source.extension else ""))
    ctx.actions.symlink(output = link, target_file = source, is_executable = True)
    records = [ctx.actions.declare_file(file.basename) for file in ctx.files.record]
    for record in records:
        ctx.actions.symlink(output = record, target_file = ctx.file.record)
    return [DefaultInfo(executable = link, runfiles = ctx.runfiles(ctx.files.data + records))]

program = rule(
    implementation = _program,
    doc = "The program `src` under the target's name. Needs Bazel 4.",
    attrs = {
        "data": attr.label_list(allow_files = True),
        "record": attr.label(allow_single_file = True, doc = "Goes to the top of this repository's runfiles."),
        "src": attr.label(allow_single_file = True, mandatory = True),
    },
    executable = True,
)
