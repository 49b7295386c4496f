"""Serves rules_cuda in a workspace that has it. rules_vcwrap does not depend on it, so it goes by its canonical name."""

# The repository that a workspace may put in the place of rules_cuda's @cuda.
TOOLKIT = "vcwrap_cuda"
TOOLKIT_USE = "@%s//:use" % TOOLKIT

# buildifier: disable=canonical-repository
_CANONICAL = "@@"
_RULES = _CANONICAL + Label("@rules_cc//:all").repo_name.replace("rules_cc", "rules_cuda")
_MOST_MODULE_FILES = 1000

def _calls(text, function):
    """The arguments of each call in a MODULE.bazel, as text."""
    code = "".join([line.partition("#")[0] for line in text.splitlines()])
    code = code.replace(" ", "").replace("\t", "").replace("'", "\"")
    return [call.partition(")")[0].split(",") for call in code.split(function + "(")[1:]]

def _root_module_text(ctx):
    files, texts = ["MODULE.bazel"], []
    for _ in range(_MOST_MODULE_FILES):
        if not files:
            break
        texts.append(ctx.read(ctx.workspace_root.get_child(files.pop()), watch = "yes"))
        labels = [call[0].split("\"")[1] for call in _calls(texts[-1], "include") if "\"//" in call[0]]
        files += [label.replace(":", "/").lstrip("/") for label in labels]
    return "\n".join(texts)

def _use(ctx):
    """How the root module uses rules_cuda. Bazel tells nobody of other modules, so this reads the module's text.

    Returns:
      "" if it has no rules_cuda 0.3 or later, "toolkit" if it has also replaced @cuda with TOOLKIT, or else "rules".
    """
    text = _root_module_text(ctx)
    named = [call for call in _calls(text, "bazel_dep") if "name=\"rules_cuda\"" in call and "repo_name=None" not in call]
    if not named or "cuda_toolkit_info" not in ctx.read(Label(_RULES + "//cuda:defs.bzl")):
        return ""
    return "toolkit" if [call for call in _calls(text, "override_repo") if TOOLKIT in ",".join(call)] else "rules"

def _fill(ctx, file, source, **values):
    substitutions = {"{{%s}}" % key: repr(value) for key, value in values.items()}
    substitutions["@rules_cuda//"] = _RULES + "//"
    substitutions["@rules_vcwrap//"] = _CANONICAL + Label("//:all").repo_name + "//"
    ctx.template(file, Label(source), substitutions, executable = False)

def _locked_version(ctx):
    lines = ctx.read("vcwrap.lock", watch = "no").splitlines() if ctx.path("vcwrap.lock").exists else []
    return "".join([line.removeprefix("cuda = ") for line in lines if line.startswith("cuda = ")][:1])

def serve_rules_cuda(ctx, os, fetches_cuda):
    """Gives a wrapper directory with CUDA the target rules_cuda:toolchain, in a package that only a CUDA compile loads.

    Args:
      ctx: The context of a toolchain's repository. Its attribute `rules_cuda` is TOOLKIT_USE, or None.
      os: The system that the toolchain builds for.
      fetches_cuda: Whether the repository stands for another, which will have CUDA.

    Returns:
      The toolchain's `type` and `settings`, and the `flags` and `constraints` of its platform; or None.
    """
    use = ctx.attr.rules_cuda and ctx.read(ctx.attr.rules_cuda)

    # For Linux, rules_cuda has a toolchain of its own, which belongs with the libraries in @cuda.
    if not use or (use == "rules" and os == "linux"):
        return None
    version = _locked_version(ctx)
    if version:
        nvcc = "bin/nvcc.exe" if ctx.os.name.startswith("windows") else "bin/nvcc"
        _fill(ctx, "rules_cuda/toolchain.bzl", ":toolchain.bzl")
        _fill(ctx, "rules_cuda/BUILD", ":toolchain.BUILD.tpl", for_windows = os == "windows", nvcc = nvcc, version = version)
    elif not fetches_cuda:
        return None
    package = _RULES + "//cuda:"
    return {
        "constraints": [package + "valid_toolchain_is_configured"],
        "flags": ["--%sruntime=%s" % (package, Label("//:cuda_runtime"))] if use == "rules" else [],
        "settings": [package + "is_enabled", package + "compiler_is_nvcc"],
        "type": package + "toolchain_type",
    }

def _toolkit(ctx):
    # The toolchains read only this file, so that they are not made again after every edit of MODULE.bazel.
    ctx.file("use", _use(ctx), executable = False)
    _fill(ctx, "BUILD", ":toolkit.BUILD")
    for package in ["toolchain", "toolchain/clang", "toolchain/disabled"]:
        _fill(ctx, package + "/BUILD", ":registered.BUILD")

vcwrap_toolkit = repository_rule(
    implementation = _toolkit,
    doc = "The targets of rules_cuda's @cuda, from whichever toolchain the build has selected.",
)
