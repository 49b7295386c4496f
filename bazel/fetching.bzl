"""Brings the compilers of a fetch.lock through Bazel's own downloader."""

load("@bazel_tools//tools/build_defs/repo:utils.bzl", "get_auth")

# Compilers in this folder of a wrapper directory are inputs of each action.
_FOLDER = "fetched"
_DOWNLOADS = "downloads"
_PARALLEL = 8

def _run(ctx, program, *flags):
    """vcwrap only reads the lock and unpacks: it is never let onto the network."""
    ctx.watch(ctx.attr.fetch)
    accepted = ["--accept-license=" + vendor for vendor in ctx.attr.accept_license]
    command = [program, "fetch", _FOLDER, "--locked", ctx.path(ctx.attr.fetch), "--offline", "--cache", _DOWNLOADS]
    result = ctx.execute(command + accepted + list(flags) + ["--json"], timeout = 7200)
    if result.return_code:
        fail(result.stderr.strip() or "vcwrap: `vcwrap fetch` ended with status %d" % result.return_code)
    return json.decode(result.stdout)

def read_plan(ctx, program):
    """What the lock holds, as `vcwrap fetch --dry-run --json` gives it."""
    return _run(ctx, program, "--dry-run")

def _check_licenses(ctx, plan):
    if not plan["unaccepted"]:
        return
    addresses = {address: None for part in plan["parts"].values() for address in part["licenses"]}
    fail("vcwrap: a licence has not been accepted; read %s, and if you agree set accept_license = %r" % (
        ", ".join(addresses.keys()),
        sorted(ctx.attr.accept_license + plan["unaccepted"]),
    ))

def _download(ctx, plan):
    urls = {payload["sha256"]: payload["url"] for part in plan["parts"].values() for payload in part["payloads"]}
    credentials = get_auth(ctx, urls.values())
    pending = []
    for sha256, url in urls.items():
        if len(pending) == _PARALLEL:
            pending.pop(0).wait()
        pending.append(ctx.download(url, _DOWNLOADS + "/" + sha256, sha256, auth = credentials, block = False))
    for download in pending:
        download.wait()

def fetch(ctx, program):
    """Puts the compilers in the repository.

    Args:
      ctx: The repository's context, with the attributes `fetch` and `accept_license`.
      program: The path of vcwrap.

    Returns:
      The values of those options of `vcwrap init` that the lock decides.
    """
    plan = read_plan(ctx, program)
    _check_licenses(ctx, plan)
    if plan["obstacle"]:
        fail("vcwrap: " + plan["obstacle"])
    _download(ctx, plan)
    ctx.report_progress("Unpacking the compilers")
    _run(ctx, program)
    ctx.delete(_DOWNLOADS)

    # A toolkit of this machine would tie the toolchain to it, and the platform is already declared.
    values = {"cuda": "none", "target": plan["target"]}
    options = plan["init"][3:]
    for option, value in zip(options[::2], options[1::2]):
        values[option.removeprefix("--")] = value
    if ctx.attr.backend and "cuda" in plan["parts"]:
        takes_windows = ctx.attr.backend in ["msvc", "clang-cl"]
        fits = takes_windows == (plan["parts"]["cuda"]["system"] == "windows")
        values["cuda"] = ctx.path(_FOLDER + "/cuda") if fits else "none"
    return values
