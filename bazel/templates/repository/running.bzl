"""Runs what was built for Windows: tests, tools and scripts. Written by vcwrap, which overwrites changes."""

_SHEBANG = "#!/bin/sh"

# --run_under=wine takes the start of a Linux program for its success. So a test begins as a batch file, which Wine runs
# and waits for, and which a shell reads as comments.
_BATCH = """# 2>nul & "%%~dp0%s" %%*
# 2>nul & exit %%errorlevel%%"""

def _runfile(ctx, file):
    """The file's place among the runfiles, as one word of the shell."""
    path = file.short_path[len("../"):] if file.short_path.startswith("../") else ctx.workspace_name + "/" + file.short_path
    return "'%s'" % path.replace("'", "'\\''")

def under_wine(ctx, name, program, runner, start = _SHEBANG):
    """Writes a program for Linux that runs one for Windows.

    Args:
      ctx: The context of the rule that is to own it.
      name: Its file name.
      program: The Windows program, which must be among the rule's runfiles.
      runner: The field `wine` of a test_runner.
      start: The first line.

    Returns:
      The file, and the runfiles that it needs beyond the program's.
    """
    file = ctx.actions.declare_file(name)
    words = {"@PROGRAM@": _runfile(ctx, program), "@RUN@": _runfile(ctx, runner.run), _SHEBANG: start}
    ctx.actions.expand_template(template = runner.template, output = file, substitutions = words, is_executable = True)
    return file, runner.runfiles.merge(ctx.runfiles([file, program]))

def _test_providers(ctx, binary_info, processed_environment, wine, dll_folders):
    executable, runfiles, environment = binary_info.executable, binary_info.runfiles, dict(processed_environment)
    is_wanted = "test_runner" not in ctx.disabled_features
    if is_wanted and wine:
        start = _BATCH % executable.basename.replace("%", "%%")
        executable, more = under_wine(ctx, ctx.label.name + ".wine.cmd", executable, wine, start)
        runfiles = runfiles.merge(more)
    elif is_wanted and dll_folders:
        usual = ctx.configuration.default_shell_env | ctx.configuration.test_env | environment
        environment["PATH"] = ";".join(dll_folders + [usual.get("PATH", "")])
    return [
        DefaultInfo(executable = executable, files = binary_info.files, runfiles = runfiles),
        RunEnvironmentInfo(environment = environment, inherited_environment = ctx.attr.env_inherit),
    ]

def _test_runner(ctx):
    wine = ctx.attr.run and struct(
        run = ctx.executable.run,
        runfiles = ctx.attr.run[DefaultInfo].default_runfiles,
        template = ctx.file._template,
    )
    runner = struct(func = _test_providers, args = {"dll_folders": ctx.attr.dll_folders, "wine": wine})
    return [platform_common.ToolchainInfo(
        cc_test_info = struct(get_runner = runner, linkopts = [], linkstatic = False),
        wine = wine,
    )]

test_runner = rule(
    implementation = _test_runner,
    doc = "The toolchain that says how a cc_test starts.",
    attrs = {
        "dll_folders": attr.string_list(doc = "On Windows, where the runtime DLLs are."),
        "run": attr.label(executable = True, cfg = "target", doc = "On Linux, what runs a Windows program."),
        "_template": attr.label(default = ":under_wine.sh", allow_single_file = True),
    },
)

_TOOLCHAINS = "//command_line_option:extra_toolchains"

def _plain_build_implementation(settings, _attributes):
    return {
        _TOOLCHAINS: settings[_TOOLCHAINS] + ["@bazel_tools//tools/launcher:all"],
        "//command_line_option:collect_code_coverage": False,
        "//command_line_option:compilation_mode": "opt",
        # MinGW's windows.h includes stdlib.h before the launcher's source has asked for rand_s.
        "//command_line_option:copt": ["/D_CRT_RAND_S="],
        "//command_line_option:features": ["static_link_msvcrt"],
    }

# Selects Bazel's own launcher, which then serves every mode of a build and needs no DLL.
_plain_build = transition(
    implementation = _plain_build_implementation,
    inputs = [_TOOLCHAINS],
    outputs = _plain_build_implementation({_TOOLCHAINS: []}, None).keys(),
)

# Windows ignores the 58 bytes after a program's first two, and what follows its last section. A shell that is given a
# file which Linux cannot start reads it as a script, so these bytes can lead it to the text at the end.
_JOIN = r"""
start='MZ=;eval "$(sed -n "/^#vcw/,/^#end/p" "$0")";exit'
{ echo "$start"; tail -c +$((${#start} + 2)) "$1"; printf '\n#vcw\n'; cat "$2"; echo '#end'; } > "$3"
"""

def _script_launcher(ctx):
    inputs = [ctx.attr._launcher[0][DefaultInfo].files_to_run.executable, ctx.file._script]
    output = ctx.actions.declare_file(ctx.label.name + ".exe")
    ctx.actions.run_shell(
        command = _JOIN,
        arguments = [file.path for file in inputs + [output]],
        inputs = inputs,
        outputs = [output],
        env = {"PATH": "/usr/bin:/bin"},
        mnemonic = "ScriptLauncher",
    )
    return [platform_common.ToolchainInfo(binary = output)]

script_launcher = rule(
    implementation = _script_launcher,
    doc = "Bazel's own launcher for scripts on Windows, in a form that Linux can start too.",
    attrs = {
        "_launcher": attr.label(default = "@bazel_tools//tools/launcher", cfg = _plain_build),
        "_script": attr.label(default = ":launcher.sh", allow_single_file = True),
    },
)
