"""Stand-ins for the repositories that Bazel downloads before it builds anything, even plain C++.

Each holds just what Bazel's own files load from it. The C++ configuration code and the platforms are real: they are
copied out of Bazel's install base. RealRules puts the real rules in the place of the stand-ins.
"""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rigs.files import write_files
from tools.pinned import tool
from tools.provision import cached

_PUBLIC = 'package(default_visibility = ["//visibility:public"])\n'


def _native(*rules: str) -> str:
    return "".join(f"def {rule}(**attributes):\n    native.{rule}(**attributes)\n" for rule in rules)


def _ignored(*macros: str) -> str:
    return "".join(f"def {macro}(**attributes):\n    pass\n" for macro in macros)


def _idle_tools(package: str, *names: str) -> dict[str, str]:
    targets = "".join(f'filegroup(name = "{name}", srcs = ["idle.sh"])\n' for name in names)
    return {f"{package}BUILD": _PUBLIC + targets, f"{package}idle.sh": "#!/bin/sh\n"}


# {repository: {file: text}}. Each directory also gets a BUILD file, and each repository its boundary files.
_FILES: dict[str, dict[str, str]] = {
    "apple_support": {
        "xcode/xcode_config.bzl": """
            def _versions(ctx):
                kinds = ["ios", "macos", "tvos", "visionos", "watchos"]
                versions = {kind + end: "1.0" for kind in kinds for end in ["_sdk_version", "_minimum_os_version"]}
                xcode = {"xcode_version": None, "xcode_version_flag": None, "include_xcode_execution_info": False}
                return [apple_common.XcodeVersionConfig(availability = "unknown", **(versions | xcode))]

            xcode_config = rule(implementation = _versions)
        """,
    },
    "bazel_features": {
        "features.bzl": """
            bazel_features = struct(
                external_deps = struct(extension_metadata_has_reproducible = True),
                toolchains = struct(has_use_target_platform_constraints = True),
            )
        """,
        "private/util.bzl": "def ge(version):\n    return True\n",
    },
    "buildozer": {},
    "protobuf": {
        "bazel/cc_proto_library.bzl": _ignored("cc_proto_library"),
        "bazel/common/proto_info.bzl": "ProtoInfo = provider()\n",
    },
    "remote_coverage_tools": _idle_tools("", "coverage_report_generator", "lcov_merger"),
    "rules_cc": {
        "cc/BUILD": _PUBLIC + 'cc_toolchain_alias(name = "current_cc_toolchain")\n',
        "cc/defs.bzl": _native("cc_binary", "cc_import", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"),
        **_idle_tools("cc/private/toolchain/", "grep-includes", "interface_library_builder", "link_dynamic_library"),
    },
    "rules_java": {
        "java/defs.bzl": _native("java_binary", "java_import", "java_library", "java_runtime", "java_toolchain"),
    },
    "rules_java_builtin": {
        "java/repositories.bzl": _ignored("rules_java_dependencies", "rules_java_toolchains"),
        "toolchains/jdk_build_file.bzl": 'JDK_BUILD_TEMPLATE = ""\n',
        "toolchains/local_java_repository.bzl": _ignored("local_java_repository"),
    },
    "rules_license": {
        "rules/license.bzl": "def license(name, **_):\n    native.filegroup(name = name, applicable_licenses = [])\n",
    },
    "rules_proto": {},
    "rules_python": {},
    "rules_shell": {
        "shell/sh_binary.bzl": "def sh_binary(name, srcs, **_):\n    native.filegroup(name = name, srcs = srcs)\n",
    },
    "stardoc": {},
    "zlib": {},
}

# What each Bazel's own MODULE.bazel names. Bazel 9 refuses an override of any other module.
_ALWAYS = "buildozer platforms protobuf rules_cc rules_java rules_license rules_python zlib"
_MODULES = {
    7: f"{_ALWAYS} apple_support rules_proto",
    8: f"{_ALWAYS} bazel_features rules_proto rules_shell",
    9: f"{_ALWAYS} apple_support bazel_features rules_shell",
}

_PLATFORMS_MODULE = """
    module(name = "platforms")
    bazel_dep(name = "rules_license")
    use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""

_RULES_CC_MODULE = """
    module(name = "rules_cc")
    bazel_dep(name = "platforms")
    configure = use_extension("//cc/private/toolchain:cc_configure.bzl", "cc_configure_extension")
    use_repo(configure, "local_config_cc", "local_config_cc_toolchains")
    register_toolchains("@local_config_cc_toolchains//:all")
"""


@dataclass(frozen=True)
class RealRules:
    """Today's rules_cc and other modules, which no package registry has. They need Bazel 8 and Bzlmod.

    VCWRAP_TEST_RULES names a folder with a checkout of each module under the module's name. Or it is the word
    "registry", and Bazel downloads what it needs from its own registry.
    """

    folder: Path | None

    @classmethod
    def find(cls) -> Self | None:
        value = os.environ.get("VCWRAP_TEST_RULES")
        return cls(None if value == "registry" else Path(value).absolute()) if value else None

    def checkouts(self, workspace: Path) -> dict[str, Path]:
        """Those that rules_cc needs, and those that the workspace's MODULE.bazel names."""
        assert self.folder
        named = re.findall(r'bazel_dep\(name = "([^"]+)"', (workspace / "MODULE.bazel").read_text())
        needed = ["bazel_features", "bazel_skylib", "rules_cc", "rules_shell"]
        return {name: self.folder / name for name in needed + named if name in needed or (self.folder / name).is_dir()}


def major_version(version: str) -> int:
    return int(version.partition(".")[0])


def _built_in(version: str, name: str) -> Path:
    """One of the repositories that a Linux Bazel carries."""
    install_base = tool(f"bazel-{version}") / "install_base"
    return next(install_base.glob(name), None) or install_base / "_embedded_binaries" / name


def _write_stand_ins(root: Path) -> None:
    for name, files in _FILES.items():
        packages = {str(Path(file).with_name("BUILD")): "" for file in ("BUILD", *files)}
        write_files(root / name, {"WORKSPACE": "", "MODULE.bazel": f'module(name = "{name}")\n', **packages, **files})


def _write_bazel_tools(root: Path, version: str) -> None:
    """In old Bazels every test depends on coverage tools in Java, and so on a JDK to download."""
    shutil.copytree(_built_in(version, "embedded_tools"), root / "bazel_tools", copy_function=shutil.copy)
    for package in root.glob("bazel_tools/tools/test/*/java/com/google/devtools/*/"):
        write_files(package, _idle_tools("", "Main"))
    # Bazel 0.19 also traps SIGCHLD, with a handler that deletes the test's output, so that its log is sometimes empty.
    script = root / "bazel_tools/tools/test/test-setup.sh"
    script.write_text(script.read_text().replace("$(trap -l |", "$(trap -l | sed s/SIGCHLD// |"))


def _write_host_configuration(rules_cc: Path) -> None:
    """Bazel 8 finds the host's compiler through rules_cc, to which Bazel 7's code for that was moved."""
    package = rules_cc / "cc/private/toolchain"
    sources = [file for file in _built_in("7.7.1", "embedded_tools/tools/cpp").glob("*.*") if file.is_file()]
    label = re.compile(f'@bazel_tools//tools/cpp:(?=({"|".join(re.escape(file.name) for file in sources)})")')
    write_files(
        package, {file.name: label.sub("@rules_cc//cc/private/toolchain:", file.read_text()) for file in sources}
    )
    write_files(rules_cc, {"MODULE.bazel": _RULES_CC_MODULE})


def _write_modules(root: Path, version: str, major: int) -> None:
    shutil.copytree(_built_in(version, "platforms"), root / "platforms", copy_function=shutil.copy)
    write_files(root, {"platforms/MODULE.bazel": _PLATFORMS_MODULE, "registry/bazel_registry.json": "{}"})
    shutil.copy(_built_in("7.7.1", "embedded_tools/tools/cpp/cc_toolchain_config_lib.bzl"), root / "rules_cc/cc")
    if major >= 8:
        _write_host_configuration(root / "rules_cc")


def offline_options(
    version: str, *, bzlmod: bool = False, windows: bool = False, checkouts: dict[str, Path] | None = None
) -> list[str]:
    """The options with which `build` and `test` of this Bazel need no network. `checkouts` are real modules."""
    major = major_version(version)
    patches_bazel_tools = major == 0 and not windows

    def write(root: Path) -> None:
        _write_stand_ins(root)
        if patches_bazel_tools:
            _write_bazel_tools(root, version)
        if bzlmod:
            _write_modules(root, version, major)

    root = cached(f"offline-{version}", f"{bzlmod} {windows} {Path(__file__).read_text()}", write)
    drive = "Z:" if windows else ""

    def overrides(kind: str, names: str) -> list[str]:
        return [f"--override_{kind}={name}={drive}{root / name}" for name in names.split()]

    if major == 0:
        return overrides("repository", "bazel_tools") if patches_bazel_tools else []
    if major < 7:
        return overrides("repository", "remote_coverage_tools rules_cc rules_java")
    if not bzlmod:
        return [
            "--noenable_bzlmod",
            "--repository_disable_download",
            *overrides("repository", "remote_coverage_tools rules_cc rules_java_builtin"),
        ]
    # Repositories that a module extension makes go by their canonical names, whose separator changed in Bazel 8.
    separator = "+" if major >= 8 else "~"
    extension = f"bazel_tools{separator}remote_coverage_tools_extension{separator}"
    modules = {name: root / name for name in _MODULES[major].split()}
    if "rules_python" in (checkouts or {}):
        modules["stardoc"] = root / "stardoc"
    return [
        "--noenable_workspace",
        "--repository_disable_download",
        "--lockfile_mode=off",
        "--check_direct_dependencies=off",
        f"--registry={(root / 'registry').as_uri()}",
        f"--override_repository={extension}remote_coverage_tools={root / 'remote_coverage_tools'}",
        *(f"--override_module={name}={path}" for name, path in (modules | (checkouts or {})).items()),
        *(["--incompatible_autoload_externally="] if major >= 8 else []),
    ]
