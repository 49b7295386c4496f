
rules_cc_defaults = use_repo_rule("//:defaults.bzl", "rules_cc_defaults")

rules_cc_defaults(name = "rules_cc_defaults")
