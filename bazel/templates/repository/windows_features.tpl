# The features of the toolchain. `vcwrap init` also makes a CROSSTOOL file from them, so they must stay a plain literal.
#
# A feature is on unless a build turns it off ("always"), or off unless a build turns it on ("feature"). One with a "host"
# exists only there. Each set of flags has the groups of actions that get it, and may have conditions:
#   "if"     features that must be on, or with ! off
#   "needs"  a variable that must be available
#   "each"   a list variable; the flags are repeated for each of its items
# A set with "libraries" stands for the objects and libraries to link.
_TOOLCHAIN = {
    "actions": {
        "archive": ["c++-link-static-library"],
        "assemble": ["assemble"],
        "compile": ["c-compile", "c++-compile", "c++-header-parsing", "c++-module-compile", "c++-module-codegen", "linkstamp-compile"],
        "dll": ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"],
        "exe": ["c++-link-executable"],
        "preprocess": ["preprocess-assemble"],
    },
    "features": [
        {"always": "no_legacy_features"},
        {"always": "no_stripping"},
        {"always": "targets_windows"},
        {"always": "copy_dynamic_libraries_to_binary"},
        {"always": "has_configured_linker_path"},
        {"always": "supports_interface_shared_libraries"},
        {"always": "archive_param_file"},
        {"feature": "static_link_msvcrt"},
        {"feature": "dynamic_link_msvcrt"},
        {"feature": "supports_dynamic_linker"},
        {"always": "runtime_library", "sets": [
            {"for": "compile", "flags": ["/MTd"], "if": ["{{static}}", "dbg"]},
            {"for": "compile", "flags": ["/MT"], "if": ["{{static}}", "!dbg"]},
            {"for": "compile", "flags": ["/MDd"], "if": ["{{dynamic}}", "dbg"]},
            {"for": "compile", "flags": ["/MD"], "if": ["{{dynamic}}", "!dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:libcmtd.lib"], "if": ["{{static}}", "dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:libcmt.lib"], "if": ["{{static}}", "!dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:msvcrtd.lib"], "if": ["{{dynamic}}", "dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:msvcrt.lib"], "if": ["{{dynamic}}", "!dbg"]},
        ]},
        {"always": "default_compile_flags", "sets": [
            {"for": "compile preprocess assemble", "flags": ["/nologo"]},
            {"for": "compile", "flags": ["/DCOMPILER_MSVC", "/DNOMINMAX", "/D_WIN32_WINNT=0x0601"]},
            {"for": "compile", "flags": ["/D_CRT_SECURE_NO_DEPRECATE", "/D_CRT_SECURE_NO_WARNINGS"]},
            {"for": "compile", "flags": ["/bigobj", "/Zm500", "/EHsc", "/wd4351", "/wd4291", "/wd4250", "/wd4996"]},
        ]},
        {"feature": "dbg", "implies": ["generate_pdb_file"], "sets": [{"for": "compile", "flags": ["/Od", "/Z7"]}]},
        {"feature": "fastbuild", "implies": ["generate_pdb_file"], "sets": [{"for": "compile", "flags": ["/Od", "/Z7"]}]},
        {"feature": "opt", "sets": [
            {"for": "compile", "flags": ["/O2", "/DNDEBUG", "/Gy", "/Gw"]},
            {"for": "compile", "flags": ["/Z7"], "if": ["generate_pdb_file"]},
            {"for": "exe dll", "flags": ["/OPT:ICF", "/OPT:REF"]},
        ]},
        {"feature": "treat_warnings_as_errors", "sets": [{"for": "compile exe dll", "flags": ["/WX"]}]},
        {"always": "include_paths", "sets": [
            {"for": "compile preprocess assemble", "flags": ["/I%{quote_include_paths}"], "each": "quote_include_paths"},
            {"for": "compile preprocess assemble", "flags": ["/I%{include_paths}"], "each": "include_paths"},
            {"for": "compile preprocess assemble", "flags": ["/I%{system_include_paths}"], "each": "system_include_paths"},
            {"for": "compile", "flags": ["/FI%{includes}"], "each": "includes"},
        ]},
        {"feature": "external_include_paths", "sets": [
            {"for": "compile preprocess", "flags": ["/external:I%{external_include_paths}"], "each": "external_include_paths"},
        ]},
        {"always": "preprocessor_defines", "sets": [
            {"for": "compile preprocess assemble", "flags": ["/D%{preprocessor_defines}"], "each": "preprocessor_defines"},
        ]},
        {"always": "parse_showincludes", "host": "windows", "sets": [{"for": "compile preprocess", "flags": ["/showIncludes"]}]},

        # On Linux, old Bazels ignore include notes, and every version reads a .d file.
        {"always": "dependency_file", "host": "linux", "sets": [
            {"for": "compile preprocess", "flags": ["-MD", "-MF", "%{dependency_file}"], "needs": "dependency_file"},
        ]},
        {"always": "user_compile_flags", "sets": [
            {"for": "compile preprocess assemble", "flags": ["%{user_compile_flags}"], "each": "user_compile_flags"},
        ]},
        {"always": "compiler_output_flags", "sets": [
            {"for": "compile preprocess assemble", "flags": ["/Fo%{output_file}"], "needs": "output_file"},
        ]},
        {"always": "compiler_input_flags", "sets": [
            {"for": "compile preprocess assemble", "flags": ["/c", "%{source_file}"], "needs": "source_file"},
        ]},
        {"always": "compiler_param_file", "host": "windows"},
        {"feature": "compiler_param_file", "host": "linux"},
        {"always": "default_link_flags", "sets": [
            {"for": "exe dll archive", "flags": ["/nologo", "/MACHINE:{{machine}}"]},
            {"for": "exe dll", "flags": ["/SUBSYSTEM:CONSOLE"]},
            {"for": "dll", "flags": ["/DLL"]},
            {"for": "exe dll archive", "flags": ["/OUT:%{output_execpath}"], "needs": "output_execpath"},
            {"for": "dll", "flags": ["/IMPLIB:%{interface_library_output_path}"], "needs": "interface_library_output_path"},
            {"for": "exe dll", "flags": ["%{linkstamp_paths}"], "each": "linkstamp_paths"},
            {"for": "exe dll archive", "libraries": "/WHOLEARCHIVE:"},
        ]},
        {"feature": "generate_pdb_file", "sets": [{"for": "exe dll", "flags": ["/DEBUG:FULL", "/INCREMENTAL:NO"]}]},
        {"always": "def_file", "sets": [{"for": "exe dll", "flags": ["/DEF:%{def_file_path}", "/ignore:4070"], "needs": "def_file_path"}]},

        # Bazel's own DEF parser does nothing on a Linux host, so it is turned off, and the wrapper lists the symbols.
        {"feature": "no_windows_export_all_symbols"},
        {"feature": "windows_export_all_symbols", "implies": ["no_windows_export_all_symbols"], "sets": [
            {"for": "dll", "flags": ["/EXPORTALL"]},
        ]},
        {"always": "user_link_flags", "sets": [{"for": "exe dll", "flags": ["%{user_link_flags}"], "each": "user_link_flags"}]},
        {"always": "linker_param_file", "sets": [
            {"for": "exe dll archive", "flags": ["@%{linker_param_file}"], "needs": "linker_param_file"},
        ]},
    ],
}
