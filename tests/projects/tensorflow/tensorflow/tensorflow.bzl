"""A repository that fails the build unless it is replaced."""

def _unconfigured(context):
    names = ["BAZEL_VC", "TF_NEED_CUDA", "TF_CUDA_PATHS", "TF_CUDA_COMPUTE_CAPABILITIES"]
    fail("TensorFlow's own @%s was used, with %s" % (context.name, " ".join([context.os.environ.get(name, "-") for name in names])))

unconfigured = repository_rule(implementation = _unconfigured)
