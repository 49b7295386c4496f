"""A build setting that a config_setting can test, and that no command line can change."""

constant_setting = rule(implementation = lambda _: [], build_setting = config.bool())
