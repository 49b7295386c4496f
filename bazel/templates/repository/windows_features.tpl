# The features of the toolchain for Windows. toolchains/write/features.c turns them into Starlark, or into a CROSSTOOL file.
#
# A feature is on unless a build turns it off ("always"), or off unless a build turns it on ("feature"). With "default", it
# is on where those facts hold, unless config.bzl learns better from the workspace. Each set of flags has the groups of actions that get it, and may have conditions:
#   "if"     features that must be on, or with ! off
#   "needs"  a variable that must be available
#   "lacks"  variables that must not be
#   "each"   a list variable; the flags are repeated for each of its items
# A set with "libraries" stands for the objects and libraries to link.
#
# A row or a set with "where" exists only where those facts hold, or with ! do not; toolchains/write/features.c has them.
# A feature with "refused" fails at analysis with that text. A name with "unavailable" fails so only on the command line,
# since BUILD files and rules ask for it whatever the compiler. Two features with the same "provides" exclude each other.
_TOOLCHAIN = {
    "actions": {
        "archive": ["c++-link-static-library"],
        "assemble": ["assemble"],
        "c": ["c-compile"],
        "cxx": ["c++-compile", "c++-header-parsing", "c++-module-compile", "c++-module-codegen", "c++-module-deps-scanning", "c++20-module-compile", "linkstamp-compile"],
        "dll": ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"],
        "exe": ["c++-link-executable"],
        "header": ["c++-header-parsing"],
        "interface": ["c++20-module-compile"],
        "preprocess": ["preprocess-assemble"],
        "scan": ["c++-module-deps-scanning"],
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

        # Where Bazel takes the target for another system, it would link every test to DLLs that export nothing.
        {"feature": "supports_dynamic_linker", "default": ["windows_host", "!bazel_6"]},
        {"feature": "shorten_virtual_includes", "default": ["bazel_9"]},
        {"feature": "skip_virtual_includes"},
        {"always": "no_dotd_file", "where": ["windows_host", "bazel_6"]},
        {"feature": "default_c_std", "sets": [{"for": "c", "flags": ["/std:c17"]}]},
        {"feature": "default_cpp_std", "default": ["bazel_9"], "sets": [{"for": "cxx", "flags": ["/std:c++17"], "if": ["!cpp_modules"]}]},
        {"always": "runtime_library", "sets": [
            {"for": "c cxx", "flags": ["/MTd"], "if": ["{{static}}", "dbg"]},
            {"for": "c cxx", "flags": ["/MT"], "if": ["{{static}}", "!dbg"]},
            {"for": "c cxx", "flags": ["/MDd"], "if": ["{{dynamic}}", "dbg"]},
            {"for": "c cxx", "flags": ["/MD"], "if": ["{{dynamic}}", "!dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:libcmtd.lib"], "if": ["{{static}}", "dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:libcmt.lib"], "if": ["{{static}}", "!dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:msvcrtd.lib"], "if": ["{{dynamic}}", "dbg"]},
            {"for": "exe dll", "flags": ["/DEFAULTLIB:msvcrt.lib"], "if": ["{{dynamic}}", "!dbg"]},
        ]},
        {"feature": "compiler_msvc_define", "default": ["!bazel_9"], "sets": [{"for": "c cxx", "flags": ["/DCOMPILER_MSVC"]}]},
        {"always": "default_compile_flags", "sets": [
            {"for": "c cxx preprocess assemble", "flags": ["/nologo"]},
            {"for": "c cxx", "flags": ["/DNOMINMAX", "/D_WIN32_WINNT=0x0601"]},
            {"for": "c cxx", "flags": ["/D_CRT_SECURE_NO_DEPRECATE", "/D_CRT_SECURE_NO_WARNINGS"]},
            {"for": "c cxx", "flags": ["/bigobj", "/Zm500", "/EHsc", "/wd4351", "/wd4291", "/wd4250", "/wd4996"]},
        ]},
        {"feature": "dbg", "implies": ["generate_pdb_file"], "sets": [{"for": "c cxx", "flags": ["/Od", "/Z7"]}]},
        {"feature": "fastbuild", "implies": ["generate_pdb_file"], "sets": [{"for": "c cxx", "flags": ["/Od", "/Z7"]}]},
        {"feature": "opt", "sets": [
            {"for": "c cxx", "flags": ["/O2"]},
            {"for": "c cxx", "flags": ["/Z7"], "if": ["generate_pdb_file"]},
        ]},
        {"always": "frame_pointer", "sets": [{"for": "c cxx", "flags": ["/Oy-"], "if": ["opt"]}]},
        {"always": "disable_assertions", "sets": [{"for": "c cxx", "flags": ["/DNDEBUG"], "if": ["opt"]}]},
        {"always": "smaller_binary", "sets": [
            {"for": "c cxx", "flags": ["/Gy", "/Gw"], "if": ["opt"]},
            {"for": "exe dll", "flags": ["/OPT:ICF", "/OPT:REF"], "if": ["opt"]},
        ]},
        {"feature": "remove_unreferenced_code", "default": ["bazel_8"], "sets": [{"for": "c cxx", "flags": ["/Zc:inline"]}]},
        {"always": "ignore_noisy_warnings", "sets": [{"for": "archive", "flags": ["/ignore:4221"], "where": ["cl"]}]},
        {"feature": "symbol_check", "where": ["cl"], "sets": [{"for": "archive", "flags": ["/WX:4006"]}]},
        {"unavailable": "symbol_check", "where": ["clang"], "reason": "llvm-lib does not look for duplicate symbols"},
        {"feature": "generate_linkmap", "where": ["bazel_7"], "sets": [
            {"for": "exe dll", "flags": ["/MAP:%{output_execpath}.map"], "needs": "output_execpath"},
        ]},
        {"feature": "generate_linkmap", "where": ["!bazel_7"], "refused": "generate_linkmap needs Bazel 7"},

        # These tell precompiled.bzl which compiler it has, and whether its files name the working directory.
        {"always": "precompiled_headers"},
        {"always": "vcwrap_cl", "where": ["cl"]},
        {"always": "vcwrap_clang", "where": ["clang"]},
        {"always": "vcwrap_windows_host", "where": ["windows_host"]},
        {"feature": "lto", "where": ["cl"], "provides": "[vcwrap: cl cannot export all symbols under lto; turn one off]", "sets": [
            {"for": "c cxx", "flags": ["/GL"]},
            {"for": "exe dll archive", "flags": ["/LTCG"]},
        ]},
        {"feature": "lto", "where": ["clang"], "sets": [{"for": "c cxx", "flags": ["/clang:-flto=thin"]}]},
        {"unavailable": "thin_lto", "reason": "use the feature lto"},
        {"feature": "asan", "where": ["asan"], "sets": [
            {"for": "c cxx", "flags": ["/fsanitize=address"]},
            {"for": "c cxx", "flags": ["/clang:-fno-sanitize-ignorelist"], "where": ["clang"]},
            {"for": "c cxx", "flags": ["/Z7"], "if": ["opt", "!generate_pdb_file"]},
            {"for": "exe dll", "flags": ["/DEBUG:FULL", "/INCREMENTAL:NO"], "if": ["!generate_pdb_file"]},
            {"for": "exe dll", "flags": ["{{asan}}"], "where": ["clang"]},
            {"for": "exe dll", "flags": ["/WHOLEARCHIVE:{{asan_static}}"], "if": ["{{static}}"], "where": ["clang"]},
            {"for": "exe dll", "flags": ["/WHOLEARCHIVE:{{asan_dynamic}}"], "if": ["{{dynamic}}"], "where": ["clang"]},

            # clang refuses to sanitize with the debug runtime.
            {"for": "c cxx", "flags": ["/MT"], "if": ["{{static}}", "dbg"], "where": ["clang"]},
            {"for": "c cxx", "flags": ["/MD"], "if": ["{{dynamic}}", "dbg"], "where": ["clang"]},
            {"for": "exe dll", "flags": ["/NODEFAULTLIB:libcmtd.lib", "/DEFAULTLIB:libcmt.lib"], "if": ["{{static}}", "dbg"], "where": ["clang"]},
            {"for": "exe dll", "flags": ["/NODEFAULTLIB:msvcrtd.lib", "/DEFAULTLIB:msvcrt.lib"], "if": ["{{dynamic}}", "dbg"], "where": ["clang"]},
        ]},
        {"feature": "asan", "where": ["!asan"], "refused": "asan needs the msvc or clang-cl back end and Visual Studio's component C++ AddressSanitizer"},
        {"feature": "coverage", "where": ["clang", "profile", "bazel_6"], "sets": [
            {"for": "c cxx", "flags": ["/clang:-fprofile-instr-generate", "/clang:-fcoverage-mapping"]},
            {"for": "exe dll", "flags": ["{{profile}}", "/NODEFAULTLIB:clang_rt.profile.lib"]},

            # Visual Studio ships that library without its PDB.
            {"for": "exe dll", "flags": ["/ignore:4099"]},
        ]},
        {"feature": "coverage", "where": ["clang", "profile", "!bazel_6"], "refused": "coverage needs Bazel 6"},
        {"feature": "coverage", "where": ["clang", "!profile"], "refused": "coverage needs llvm-cov, llvm-profdata and {{profile_source}}"},
        {"feature": "coverage", "where": ["cl"], "refused": "cl has no coverage that Bazel reads; use the clang-cl back end"},
        {"feature": "cpp_modules", "where": ["cl", "bazel_9"], "sets": [
            {"for": "scan", "flags": ["/TP", "/scanDependencies", "%{output_file}"]},
            {"for": "interface", "flags": ["/TP", "/interface", "/ifcOutput", "%{cpp_module_output_file}"], "needs": "cpp_module_output_file"},
            {"for": "cxx", "flags": ["@%{cpp_module_modmap_file}"], "needs": "cpp_module_modmap_file"},
        ]},
        {"feature": "cpp_modules", "where": ["cl", "!bazel_9"], "refused": "C++20 modules need Bazel 9"},
        {"feature": "cpp_modules", "where": ["clang"], "refused": "C++20 modules need the msvc back end"},
        {"feature": "parse_headers", "where": ["bazel_6"], "sets": [
            {"for": "header", "flags": ["/TP"]},
            {"for": "header", "flags": ["/clang:-Wno-pragma-once-outside-header", "/clang:-Wno-unused"], "where": ["clang"]},
        ]},
        {"unavailable": "parse_headers", "where": ["!bazel_6"], "reason": "it needs Bazel 6"},
        {"always": "module_maps", "where": ["clang", "bazel_6"]},
        {"feature": "layering_check", "where": ["clang", "bazel_6"], "sets": [
            {"for": "c cxx", "flags": ["/clang:-fmodules-strict-decluse", "/clang:-Wprivate-header"]},
            {"for": "c cxx", "flags": ["/clang:-fmodule-name=%{module_name}"], "needs": "module_name"},
            {"for": "c cxx", "flags": ["/clang:-fmodule-map-file=%{module_map_file}"], "needs": "module_map_file"},
            {"for": "c cxx", "flags": ["/clang:-fmodule-map-file=%{dependent_module_map_files}"], "each": "dependent_module_map_files"},
        ]},
        {"unavailable": "layering_check", "where": ["clang", "!bazel_6"], "reason": "it needs Bazel 6"},
        {"unavailable": "layering_check", "where": ["cl"], "reason": "only clang has it, so use the clang-cl back end"},
        {"feature": "treat_warnings_as_errors", "sets": [{"for": "c cxx exe dll", "flags": ["/WX"]}]},
        {"always": "include_paths", "sets": [
            {"for": "c cxx preprocess assemble", "flags": ["/I%{quote_include_paths}"], "each": "quote_include_paths"},
            {"for": "c cxx preprocess assemble", "flags": ["/I%{include_paths}"], "each": "include_paths"},
            {"for": "c cxx preprocess assemble", "flags": ["/I%{system_include_paths}"], "each": "system_include_paths"},
            {"for": "c cxx", "flags": ["/FI%{includes}"], "each": "includes"},
        ]},
        {"feature": "external_include_paths", "sets": [
            {"for": "c cxx preprocess", "flags": ["/external:I%{external_include_paths}"], "each": "external_include_paths"},
        ]},
        {"always": "preprocessor_defines", "sets": [
            {"for": "c cxx preprocess assemble", "flags": ["/D%{preprocessor_defines}"], "each": "preprocessor_defines"},
        ]},
        {"always": "parse_showincludes", "where": ["windows_host"], "sets": [{"for": "c cxx preprocess", "flags": ["/showIncludes"]}]},

        # On Linux, old Bazels ignore include notes, and every version reads a .d file.
        {"always": "dependency_file", "where": ["!windows_host"], "sets": [
            {"for": "c cxx preprocess", "flags": ["-MD", "-MF", "%{dependency_file}"], "needs": "dependency_file"},
        ]},
        {"always": "user_compile_flags", "sets": [
            {"for": "c cxx preprocess assemble", "flags": ["%{user_compile_flags}"], "each": "user_compile_flags"},
        ]},
        {"always": "compiler_output_flags", "sets": [
            {"for": "c cxx preprocess assemble", "flags": ["/Fo%{output_file}"], "needs": "output_file", "lacks": ["output_assembly_file", "output_preprocess_file"]},
            {"for": "c cxx preprocess", "flags": ["/P", "/Fi%{output_file}"], "needs": "output_preprocess_file"},
            {"for": "c cxx preprocess", "flags": ["/Fa%{output_file}", "/Fo%{output_file}.obj"], "needs": "output_assembly_file", "where": ["cl"]},
            {"for": "c cxx preprocess", "flags": ["-S", "-o", "%{output_file}"], "needs": "output_assembly_file", "where": ["clang"]},
        ]},
        {"always": "compiler_input_flags", "sets": [
            {"for": "c cxx preprocess assemble", "flags": ["/c", "%{source_file}"], "needs": "source_file"},
        ]},
        {"always": "compiler_param_file", "where": ["windows_host"]},
        {"feature": "compiler_param_file", "where": ["!windows_host"]},
        {"always": "default_link_flags", "sets": [
            {"for": "exe dll archive", "flags": ["/nologo", "/MACHINE:{{machine}}"]},
            {"for": "exe dll", "flags": ["/SUBSYSTEM:CONSOLE"]},
            {"for": "dll", "flags": ["/DLL"]},
            {"for": "exe dll archive", "flags": ["/OUT:%{output_execpath}"], "needs": "output_execpath"},
            {"for": "dll", "flags": ["/IMPLIB:%{interface_library_output_path}"], "needs": "interface_library_output_path"},
            {"for": "archive", "flags": ["%{user_archiver_flags}"], "each": "user_archiver_flags"},
            {"for": "exe dll", "flags": ["%{linkstamp_paths}"], "each": "linkstamp_paths"},
            {"for": "exe dll archive", "libraries": "/WHOLEARCHIVE:"},
        ]},
        {"feature": "generate_pdb_file", "sets": [{"for": "exe dll", "flags": ["/DEBUG:FULL", "/INCREMENTAL:NO"]}]},
        {"always": "def_file", "sets": [{"for": "exe dll", "flags": ["/DEF:%{def_file_path}", "/ignore:4070"], "needs": "def_file_path"}]},

        # Bazel's own DEF parser does nothing on a Linux host, so it is turned off, and the wrapper lists the symbols.
        {"feature": "no_windows_export_all_symbols"},
        {"feature": "windows_export_all_symbols", "implies": ["no_windows_export_all_symbols"], "provides": "[vcwrap: cl cannot export all symbols under lto; turn one off]", "sets": [
            {"for": "dll", "flags": ["/EXPORTALL"]},
        ]},
        {"always": "user_link_flags", "sets": [{"for": "exe dll", "flags": ["%{user_link_flags}"], "each": "user_link_flags"}]},
        {"always": "linker_param_file", "sets": [
            {"for": "exe dll archive", "flags": ["@%{linker_param_file}"], "needs": "linker_param_file"},
        ]},
    ],
}
