
# The compilers lie in this directory, so each action has those files as inputs that its kind may read.
config_setting(
    name = "undeclared",
    define_values = {"vcwrap_inputs": "off"},
)

HEADERS = [
    "**/Include/**",
    "**/include/**",
]

LIBRARIES = [
    "**/*.Lib",
    "**/*.a",
    "**/*.lib",
    "**/*.obj",
    "**/*.pdb",
    "**/cuda/lib/**",
    "**/cuda/lib64/**",
]

UNREAD = [
    "**/*.idl",
    "**/cuda/bin/**/*.dll",
    "fetched/.fetch/**",
    "fetched/VC/Redist/**",
    "fetched/VC/Tools/MSVC/*/crt/**",
    "fetched/VC/Tools/MSVC/*/lib/*/*/*",
    "fetched/Windows Kits/10/Catalogs/**",
    "fetched/Windows Kits/10/DesignTime/**",
    "fetched/Windows Kits/10/Redist/**/api-ms-*",
    "fetched/Windows Kits/10/Redist/D3D/**",
    "fetched/Windows Kits/10/Redist/MBN/**",
    "fetched/Windows Kits/10/Source/**",
]

[filegroup(
    name = name,
    srcs = [":wrapper_files"] + select({
        ":undeclared": [],
        "//conditions:default": glob(
            [
                "builtins/**",
                "cuda/**",
                "cuda_mingw/**",
                "fetched/**",
                "include/**",
                "vcwrap.headers",
                "vcwrap.portable",
            ],
            allow_empty = True,
            exclude = UNREAD + others,
        ),
    }),
) for name, others in [
    ("all_files", []),
    ("archiver_files", HEADERS + LIBRARIES),
    ("compiler_files", LIBRARIES),
    ("linker_files", HEADERS),
]]
