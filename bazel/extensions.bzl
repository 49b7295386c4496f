"""The module extension: one repository for each `toolchain` tag."""

load("//bazel/rules_cuda:repositories.bzl", "TOOLKIT", "TOOLKIT_USE", "vcwrap_toolkit")
load(":repositories.bzl", "ATTRIBUTES", "vcwrap_toolchain")

def _implementation(ctx):
    vcwrap_toolkit(name = TOOLKIT)
    owners = {}
    for module in ctx.modules:
        for tag in module.tags.toolchain:
            if owners.get(tag.name) == module.name:
                fail("vcwrap: two toolchains are named %s; give each a `name` of its own" % tag.name)

            # The root module comes first, so its toolchain replaces a dependency's of the same name.
            if tag.name not in owners:
                owners[tag.name] = module.name
                vcwrap_toolchain(name = tag.name, rules_cuda = TOOLKIT_USE, **{key: getattr(tag, key) for key in ATTRIBUTES})
    return ctx.extension_metadata(reproducible = True)

vcwrap = module_extension(
    implementation = _implementation,
    tag_classes = {"toolchain": tag_class(attrs = dict(ATTRIBUTES, name = attr.string(default = "vcwrap")))},
)
