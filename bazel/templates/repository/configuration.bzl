"""What the rules that run the toolchain's programs share. Written by vcwrap, which overwrites changes."""

load(":compat.bzl", "cc_common_module")

def cc_configuration(ctx):
    """The C++ toolchain of a target whose rule has `_cc_toolchain`, and the target's feature configuration."""
    toolchain = ctx.attr._cc_toolchain[cc_common_module.CcToolchainInfo]
    return toolchain, cc_common_module.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
