
load(":running.bzl", "script_launcher", "test_runner")

test_runner(
    name = "test_runner",
    dll_folders = {{dll_folders}},
    run = {{run}},
)

script_launcher(
    name = "script_launcher",
    tags = ["manual"],
)
