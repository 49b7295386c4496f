"""Short forms for the features of a C++ toolchain."""

load("{{definitions}}:cc_toolchain_config_lib.bzl", "env_entry", "env_set", "feature", "flag_group", "flag_set", "with_feature_set")

CXX = ["c++-compile", "c++-header-parsing", "c++-module-compile", "c++-module-codegen", "c++-module-deps-scanning", "c++20-module-compile", "linkstamp-compile"]
COMPILE = ["c-compile"] + CXX
ASSEMBLE = ["assemble", "preprocess-assemble"]
TRANSLATE = COMPILE + ASSEMBLE
LINK_DLL = ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"]
LINK = ["c++-link-executable"] + LINK_DLL
ARCHIVE = ["c++-link-static-library"]

def flags(actions, words, needs = None, lacks = [], each = None, when = [], unless = []):
    """Passes `words`.

    Args:
      actions: The actions that get them.
      words: The flags.
      needs: A variable that must be available.
      lacks: Variables that must not be.
      each: A list variable; the words are repeated for each of its items.
      when: Features that must all be on.
      unless: Features that must all be off.
    """
    group = flag_group(flags = words, iterate_over = each, expand_if_available = each or needs)
    for variable in lacks:
        group = flag_group(flag_groups = [group], expand_if_not_available = variable)
    return flag_set(
        actions = actions,
        flag_groups = [group],
        with_features = [with_feature_set(features = when, not_features = unless)] if when or unless else [],
    )

def always(name, flag_sets = []):
    """A feature that is on unless a build turns it off."""
    return feature(name = name, enabled = True, flag_sets = flag_sets)

def refusal(name, reason):
    """A feature that fails at analysis: Bazel names the symbol that both it and limits() provide."""
    return feature(name = name, provides = ["[vcwrap: %s]" % reason])

def limits(reasons):
    """The other half of each refusal()."""
    return feature(name = "vcwrap_limits", enabled = True, provides = ["[vcwrap: %s]" % reason for reason in reasons])

def reject_on_command_line(ctx, reasons):
    """Fails if --features names a key of `reasons`.

    Args:
      ctx: The context of the toolchain's configuration rule.
      reasons: Why the toolchain lacks each of these features.
    """
    for name, reason in reasons.items():
        if name in ctx.features:
            fail("vcwrap: this toolchain lacks %s: %s; --features=-%s builds without it" % (name, reason, name))

def environment(values):
    """The feature that sets these variables, and tells the wrappers that their files are declared inputs."""
    entries = [env_entry(key = key, value = value) for key, value in dict(values, VCWRAP_DECLARED = "1").items()]
    return feature(
        name = "vcwrap_environment",
        enabled = True,
        env_sets = [env_set(actions = TRANSLATE + LINK + ARCHIVE, env_entries = entries)],
    )
