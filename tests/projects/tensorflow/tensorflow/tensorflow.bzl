"""A repository that fails the build unless it is replaced."""

def _unconfigured(context):
    fail("TensorFlow's own @%s was used" % context.name)

unconfigured = repository_rule(implementation = _unconfigured)
