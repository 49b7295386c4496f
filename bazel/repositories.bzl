"""The repository rules that run `vcwrap init`. A WORKSPACE calls vcwrap_toolchain; with Bzlmod, extensions.bzl does."""

load("//bazel/rules_cuda:repositories.bzl", "serve_rules_cuda")
load(":fetching.bzl", "fetch", "read_plan")
load(":parts.bzl", "CUDA_LIBRARIES")

_PLACES = {
    "cuda": "A CUDA toolkit, or \"none\".",
    "cudnn": "An unpacked cuDNN.",
    "llvm": "An LLVM, for clang-cl and mingw.",
    "mingw": "A MinGW-w64.",
    "python": "A Python for Windows. With `targets`, it is for the first.",
    "vs": "A Visual Studio, or an msvc-wine or xwin tree.",
}

_CHOICES = {
    "backend": "msvc, clang-cl, mingw or native; by default the first of the first three that is found.",
    "sdk": "The Windows SDK.",
    "target": "x64, x86 or arm64.",
    "toolset": "As 14.29, 14.29.30133, v142, 1929 or 2019.",
}

ATTRIBUTES = dict(
    {name: attr.string(doc = doc) for name, doc in _PLACES.items() + _CHOICES.items()},
    accept_license = attr.string_list(doc = "The vendors whose licences you accept for `fetch`: microsoft, nvidia."),
    allow_unsupported = attr.bool(doc = "Use a compiler and a CUDA that refuse each other."),
    cuda_arch = attr.string_list(doc = "As [\"7.5\", \"sm_90a\"]."),
    fetch = attr.label(allow_single_file = True, doc = "A fetch.lock, whose compilers Bazel downloads when needed."),
    host = attr.string(values = ["", "linux", "windows"], doc = "The only system to make the toolchain on."),
    lock = attr.label(allow_single_file = True, doc = "A vcwrap.lock that this machine's compilers must match."),
    patches = attr.label_list(allow_files = True, doc = "Patches for CUDA's headers, in order."),
    reproducible = attr.bool(default = True, doc = "False adds no flags for identical outputs."),
    required = attr.bool(doc = "Fail every build if the toolchain cannot be made, not only those that would use it."),
    settings = attr.label(allow_single_file = True, doc = "A vcwrap.ini. Attributes override it."),
    targets = attr.string_list(doc = "In place of `target`, several of x64, x86 and arm64."),
)

_RULE_ATTRIBUTES = dict(ATTRIBUTES, rules_cuda = attr.label(doc = "From the extension: see serve_rules_cuda()."))

# What `init` reads to find the tools.
_VARIABLES = """
    AR BAZEL_LLVM CC CONDA_PREFIX CUDA_HOME CUDA_PATH CUDA_ROOT CUDA_TOOLKIT_PATH CUDNN_INSTALL_PATH CUDNN_PATH PATH
    VCINSTALLDIR VCWRAP_LIBCLANG VCWRAP_UNLOCKED VIRTUAL_ENV VSINSTALLDIR
""".strip().replace("\n    ", " ").split(" ")

_USAGE_STATUS = 2

# The templates that a BUILD file may load, with those that they load.
_RULES = ["cuda/cuda_rules.bzl", "python/python.bzl"] + [
    "repository/" + name + ".bzl"
    for name in ["configuration", "precompiled", "resources", "running", "selection", "windows_program"]
]

# Ends the name of the repository that holds a fetched toolchain's files.
_FILES_SUFFIX = "_fetched"

_PROCESSORS = {"arm64": "arm64", "x64": "x86_64", "x86": "x86_32"}

def _host(ctx):
    return "windows" if ctx.os.name.startswith("windows") else ctx.os.name

def _name(ctx):
    """The name that the user wrote. With Bzlmod, ctx.name has the extension's before it."""
    return getattr(ctx.attr, "toolchain", None) or ctx.name.replace("+", "~").split("~")[-1]

def _watch(ctx, path):
    """Has the repository made again when `path` changes. Bazel refuses to watch the repository's own files."""
    inner, outer = str(path), str(ctx.path(".")) + "/"
    if not (inner.lower().startswith(outer.lower()) if _host(ctx) == "windows" else inner.startswith(outer)):
        ctx.watch(path)

def _copy(ctx, label, name):
    ctx.file(name, ctx.read(label), executable = False, legacy_utf8 = False)

def _program(ctx):
    """A release holds the programs of both hosts; a git checkout holds none."""
    name = "vcwrap.exe" if _host(ctx) == "windows" else "vcwrap"
    root = ctx.path(Label("//:MODULE.bazel")).dirname
    packaged = [root.get_child(folder, name) for folder in ["bin", "libexec/vcwrap"]]
    program = ([path for path in packaged if path.exists] + [ctx.which(name)])[0]
    if not program:
        fail("vcwrap: this rules_vcwrap holds no program, and none is on PATH; install vcwrap, or use a release")
    _watch(ctx, program)
    return program

def _place(ctx, text):
    """A path from the workspace's root, which may start with $VARIABLE. None if that is not set."""
    if text.startswith("$"):
        variable, slash, rest = text[1:].partition("/")
        value = ctx.getenv(variable)
        if not value:
            return None
        text = value + slash + rest
    if text == "none":
        return text
    is_absolute = text.startswith(("/", "\\")) or text[1:2] == ":"
    path = ctx.path(text) if is_absolute else ctx.workspace_root.get_child(text)
    _watch(ctx, path)
    return path

def _lock_flags(ctx):
    if not ctx.attr.lock:
        return []
    lock = ctx.path(ctx.attr.lock)

    # `vcwrap init` keeps a toolchain's patches beside its lock.
    patches = lock.dirname.get_child("overlay", "patches")
    ctx.watch(patches)
    for patch in patches.readdir(watch = "yes") if patches.is_dir and not ctx.attr.patches else []:
        _copy(ctx, patch, "overlay/patches/" + patch.basename)
    if ctx.getenv("VCWRAP_UNLOCKED", "0") not in ["", "0"]:
        return []
    ctx.watch(lock)
    return ["--locked", lock]

def _flags(ctx, fetched):
    values = dict(fetched, **{name: getattr(ctx.attr, name) for name in _CHOICES if getattr(ctx.attr, name)})
    values.update({name: _place(ctx, getattr(ctx.attr, name)) for name in _PLACES if getattr(ctx.attr, name)})
    values["bazel"] = native.bazel_version
    values["cuda-arch"] = ",".join(ctx.attr.cuda_arch)
    values["name"] = _name(ctx).lower().replace(".", "_")
    switches = {"--allow-unsupported": ctx.attr.allow_unsupported, "--no-reproducible": not ctx.attr.reproducible}
    flags = ["--%s=%s" % (name, value) for name, value in values.items() if value]
    return ["--module"] + flags + [name for name, is_on in switches.items() if is_on] + _lock_flags(ctx)

def _place_inputs(ctx):
    if ctx.attr.settings:
        _copy(ctx, ctx.attr.settings, "vcwrap.ini")
    else:
        ctx.file("vcwrap.ini", "", executable = False)
    for number, patch in enumerate(ctx.attr.patches, 1001):
        stem = ctx.path(patch).basename.removesuffix(".patch")
        _copy(ctx, patch, "overlay/patches/%s-%s.patch" % (str(number)[1:], stem))

def _initialize(ctx, fetched = {}):
    """Runs `vcwrap init`.

    Returns:
      What it told, as the values under each name, and why it failed, or None.
    """
    _place_inputs(ctx)
    flags = _flags(ctx, fetched)
    ctx.report_progress("Finding the compilers")

    # Sandboxed actions do not get WINEPREFIX, so `init` has to make a prefix for them.
    result = ctx.execute([_program(ctx), "init", ctx.path(".")] + flags, timeout = 3600, environment = {"WINEPREFIX": ""})
    told = {}
    for line in result.stdout.splitlines():
        name, _, value = line.partition("=")
        told.setdefault(name, []).append(value)
    message = result.stderr.strip()
    if result.return_code and not message:
        message = "vcwrap: `vcwrap init` ended with status %d" % result.return_code

    # Such a fault lies in the workspace's files, and so is the same on every machine.
    if result.return_code == _USAGE_STATUS or "platform" not in told:
        fail(message)
    for path in told.get("tool", []):
        ctx.watch(path)
    for path in told.get("tree", []):
        ctx.watch_tree(path)
    if result.return_code:
        return told, message.removeprefix("vcwrap: ")
    if message:
        print(message)  # buildifier: disable=print
    return told, None

def _fill(ctx, file, source, **values):
    substitutions = {"{{%s}}" % key: repr(value) for key, value in values.items()}
    ctx.template(file, Label("//bazel:" + source), substitutions, executable = False)

def _bazel():
    """The numbers of Bazel's version. A build from source has none, and counts as the newest."""
    numbers = native.bazel_version.replace("-", ".").replace("rc", ".").split(".")[:2]
    return tuple([int(number) for number in numbers if number.isdigit()]) or (99,)

def _write_context(ctx, platform, served, obstacle = None, fetches_cuda = False):
    """`served` gives each platform the start of its targets' labels, or None if its builds are to fail."""
    module = {
        "cuda_libraries": CUDA_LIBRARIES,
        "name": _name(ctx),
        "named": str(Label("//bazel:named")),
        "obstacle": obstacle,
        "parts_type": str(Label("//bazel:parts_type")),
        "rules_cuda": None if obstacle else serve_rules_cuda(ctx, platform.partition("_")[0], fetches_cuda),
        "served": served,
    }
    values = {"bazel_numbers": _bazel(), "host": _host(ctx) + "_x86_64", "module": module, "own_platform": platform}
    _fill(ctx, "context.bzl", "templates/repository/context.bzl.tpl", **values)

def _write_without_compilers(ctx, platform, served, obstacle = None, fetches_cuda = False):
    """What BUILD files name and load, in a repository that `init` has not written."""
    _write_context(ctx, platform, served, obstacle, fetches_cuda)
    _fill(ctx, "BUILD", "selection.BUILD")
    ctx.file("version.bzl", "CHECKED = None\n", executable = False)  # Another Bazel makes this repository anew.
    _fill(ctx, "compat.bzl", "templates/repository/" + ("builtin.bzl" if _bazel() < (9,) else "rules_cc.bzl"))
    _fill(ctx, "cuda.bzl", "templates/cuda/cuda.bzl.tpl", runtime = str(Label("//:cuda_runtime")))
    for path in _RULES:
        _fill(ctx, path.rpartition("/")[2], "templates/" + path)

def _later_targets(ctx):
    return {"windows_" + _PROCESSORS[target]: "@%s_%s//:" % (_name(ctx), target) for target in ctx.attr.targets}

def _check_bazel(ctx):
    if not hasattr(ctx, "watch"):
        fail("vcwrap: vcwrap_toolchain needs Bazel 7.1; with this one, run `vcwrap init` and import its bazelrc")

def _is_for_this_host(ctx):
    """If not, it writes the repository."""
    if ctx.attr.host in ["", _host(ctx)]:
        return True
    obstacle = "vcwrap: the toolchain %s is for %s hosts; select another" % (_name(ctx), ctx.attr.host)
    _write_without_compilers(ctx, "windows_x86_64", {}, obstacle)
    return False

def _unusable(ctx, cause):
    return "vcwrap: the toolchain %s cannot be used here: %s" % (_name(ctx), cause)

def _names_its_compilers(ctx, told):
    return ctx.attr.lock or "version" in told or [name for name in _PLACES if getattr(ctx.attr, name) not in ["", "none"]]

def _installed(ctx):
    _check_bazel(ctx)
    if not _is_for_this_host(ctx):
        return
    told, cause = _initialize(ctx)
    (platform,) = told["platform"]
    if not cause:
        _write_context(ctx, platform, {platform: ":"} | _later_targets(ctx))
        return
    message = _unusable(ctx, cause)
    if ctx.attr.required:
        fail(message)
    print(message)  # buildifier: disable=print
    served = {platform: None} | _later_targets(ctx) if _names_its_compilers(ctx, told) else {}
    advice = ". `bazel fetch --force --configure` (with a WORKSPACE, `bazel sync --configure`) looks again"
    _write_without_compilers(ctx, platform, served, message + advice)

vcwrap_installed = repository_rule(
    implementation = _installed,
    doc = "A wrapper directory for the compilers of this machine.",
    attrs = _RULE_ATTRIBUTES,
    configure = True,
    environ = _VARIABLES,
)

def _processor(target, attribute):
    if target not in _PROCESSORS:
        fail("vcwrap: %s cannot be %r; use one of: %s" % (attribute, target, ", ".join(_PROCESSORS.keys())))
    return _PROCESSORS[target]

def _front(ctx):
    _check_bazel(ctx)
    if _is_for_this_host(ctx):
        plan = read_plan(ctx, _program(ctx))
        system = "linux" if (ctx.attr.backend or plan["backend"]) == "native" else "windows"
        platform = system + "_" + _processor(ctx.attr.target or plan["target"], "target")
        served = {platform: "@%s//:" % (_name(ctx) + _FILES_SUFFIX)} | _later_targets(ctx)
        fetches_cuda = ctx.attr.cuda != "none" and (ctx.attr.cuda or "cuda" in plan["parts"])
        _write_without_compilers(ctx, platform, served, fetches_cuda = fetches_cuda)

vcwrap_front = repository_rule(
    implementation = _front,
    doc = "Declares a fetched toolchain. Bazel reads this in every build, so it downloads nothing.",
    attrs = _RULE_ATTRIBUTES,
)

def _initialize_or_fail(ctx, fetched = {}):
    told, cause = _initialize(ctx, fetched)
    if cause:
        fail(_unusable(ctx, cause))
    (platform,) = told["platform"]
    _write_context(ctx, platform, {platform: ":"})

vcwrap_later_target = repository_rule(
    implementation = _initialize_or_fail,
    doc = "Like vcwrap_installed, for a later one of `targets`. Only a build that selects that target needs it.",
    attrs = dict(_RULE_ATTRIBUTES, toolchain = attr.string()),
    configure = True,
    environ = _VARIABLES,
)

def _fetched(ctx):
    _initialize_or_fail(ctx, fetch(ctx, _program(ctx)))
    if not ctx.path("vcwrap.portable").exists:  # It uses tools of this machine too.
        for name in _VARIABLES:
            ctx.getenv(name)

# With `configure`, a request to look at this machine again would also unpack the compilers again.
vcwrap_fetched = repository_rule(
    implementation = _fetched,
    doc = "A wrapper directory with the fetched compilers inside. Only a build that selects the toolchain needs it.",
    attrs = dict(_RULE_ATTRIBUTES, toolchain = attr.string()),
)

def _check_targets(targets, attributes):
    if len(depset([_processor(target, "targets") for target in targets]).to_list()) < len(targets):
        fail("vcwrap: targets cannot be %r; name each only once" % targets)
    if attributes.get("target"):
        fail("vcwrap: give `target` or `targets`, not both")
    if len(targets) > 1 and attributes.get("lock"):
        fail("vcwrap: a `lock` holds one target; declare a toolchain for each of `targets`, with a lock of its own")
    if len(targets) > 1 and attributes.get("backend") == "native":
        fail("vcwrap: the native back end builds only for this machine; remove `targets`")

def vcwrap_toolchain(name, **attributes):
    """A toolchain, made for this machine and this Bazel. Register `@name//:all`.

    Args:
      name: The repository's name.
      **attributes: Those of ATTRIBUTES.
    """
    targets = attributes.pop("targets", None) or []
    if targets:
        _check_targets(targets, attributes)
        attributes["target"] = targets[0]

    # The first target's repository registers the others.
    later = vcwrap_fetched if attributes.get("fetch") else vcwrap_later_target
    for target in targets[1:]:
        later(name = name + "_" + target, toolchain = name, **dict(attributes, python = "", target = target))
    if not attributes.get("fetch"):
        vcwrap_installed(name = name, targets = targets[1:], **attributes)
        return
    vcwrap_front(name = name, targets = targets[1:], **attributes)
    vcwrap_fetched(name = name + _FILES_SUFFIX, toolchain = name, **attributes)
