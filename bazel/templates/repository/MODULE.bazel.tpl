module(name = "{{name}}")

bazel_dep(name = "platforms", version = "0.0.7")
bazel_dep(name = "rules_cc", version = "0.0.9")
{{defaults_repository}}