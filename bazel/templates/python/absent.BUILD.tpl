
config_setting(
    name = "python_is_absent",
    define_values = {"vcwrap_never": "python"},
)

[alias(
    name = name,
    actual = select(
        {":python_is_absent": ":no_files"},
        no_match_error = {{message}},
    ),
    tags = ["manual"],
) for name in {{names}}]
