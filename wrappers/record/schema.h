/* Every key of vcwrap.ini, vcwrap.lock and vcwrap.local, one row each. The rows make both the structs that the code
 * reads and the tables that parse and write the files, so a misspelled key does not compile. */
#pragma once
#include "support/formats/ini.h"
#include "wrappers/record/backends.h"
#include "wrappers/record/targets.h"

#define SETTINGS_FILE "vcwrap.ini"
#define LOCK_FILE "vcwrap.lock"
#define LOCAL_FILE "vcwrap.local"

enum { SCHEMA_FORMAT = 1, SCHEMA_FILE_LIMIT = 1024 * 1024 };

enum key_class {
    KEY_IDENTITY, /* says which tools these are; these keys alone decide whether a lock matches */
    KEY_DERIVED,  /* what `init` learned about them; any release may add one */
    KEY_LOCAL,    /* where this machine keeps them, or how it calls them */
    KEY_CHOICE,   /* a setting that chooses the tools, so that a change needs `init` */
    KEY_OPTION,   /* a setting that each call obeys */
};

/* The types of keys, and the member that holds each. An absent key leaves its member zeroed. */
enum key_type { KEY_TEXT, KEY_NUMBER, KEY_BOOLEAN, KEY_WORDS, KEY_LIST, KEY_SECTION, KEY_BACKEND, KEY_TARGET };
#define MEMBER_TEXT const char *
#define MEMBER_NUMBER unsigned
#define MEMBER_BOOLEAN bool
#define MEMBER_WORDS struct strings /* on one line, between spaces */
#define MEMBER_LIST struct strings  /* one line each */
#define MEMBER_SECTION struct ini   /* all of the section, whose keys are data */
#define MEMBER_BACKEND const struct backend *
#define MEMBER_TARGET const struct target *

#define BACKEND_NAME(id, name, ...) " " name

/* clang-format off */

/* member, type, class, section, key; then the initial value, the choices and the help */
#define SETTINGS_KEYS(KEY) \
    KEY(format, NUMBER, OPTION, "vcwrap", "format", "1", "NUMBER", "The format of this file.") \
    KEY(name, TEXT, LOCAL, "vcwrap", "name", "vcwrap", NULL, "The name of the Bazel repository and of its --config.") \
    KEY(backend, BACKEND, CHOICE, "vcwrap", "backend", "", &BACKENDS(BACKEND_NAME)[1], "What really compiles.") \
    KEY(target, TARGET, CHOICE, "vcwrap", "target", "x64", TARGET_NAMES, \
        "The processor that the generated toolchain builds for.") \
    KEY(bazel, TEXT, LOCAL, "vcwrap", "bazel", "", NULL, \
        "The Bazel version to write for. Empty: the one in use when `init` runs.") \
    KEY(compiler_name, TEXT, CHOICE, "vcwrap", "compiler_name", "msvc-cl", "msvc-cl clang-cl", \
        "The compiler that Bazel's select() sees. clang-cl suits only that back end.") \
    KEY(reproducible, BOOLEAN, OPTION, "vcwrap", "reproducible", "true", "true false", \
        "Add the flags that make outputs the same everywhere.") \
    KEY(response_quoting, TEXT, OPTION, "vcwrap", "response_quoting", "auto", "auto bazel lines windows gnu", \
        "How response files are read. auto: by the file's name and the tool.") \
    KEY(toolset, TEXT, CHOICE, "msvc", "toolset", "", NULL, \
        "As 14.29, 14.29.30133, v142, 1929 or 2019. Empty: the newest that fits.") \
    KEY(sdk, TEXT, CHOICE, "msvc", "sdk", "", NULL, "The Windows SDK. Empty: the newest.") \
    KEY(architectures, TEXT, OPTION, "cuda", "architectures", "", NULL, \
        "As 7.5,8.0,sm_90a, for builds that name none.") \
    KEY(threads, TEXT, OPTION, "cuda", "threads", "auto", "auto NUMBER", \
        "How many architectures nvcc compiles at once.") \
    KEY(ptx, TEXT, OPTION, "cuda", "ptx", "each", "each newest none", \
        "Which architectures also get PTX, for later GPUs.") \
    KEY(share_ptx, TEXT, OPTION, "cuda", "share_ptx", "none", "none family", \
        "family: one PTX for 8.0 to 8.9, and so on. It changes __CUDA_ARCH__.") \
    KEY(compress, BOOLEAN, OPTION, "cuda", "compress", "false", "true false", "Compress all device code.") \
    KEY(allow_unsupported, BOOLEAN, OPTION, "cuda", "allow_unsupported", "false", "true false", \
        "Use a compiler and a CUDA that refuse each other's version.")

/* member, type, class, section, key */
#define LOCK_KEYS(KEY) \
    KEY(format, NUMBER, DERIVED, "vcwrap", "format") \
    KEY(fingerprint, TEXT, DERIVED, "vcwrap", "fingerprint")   /* the hash of the facts, tools and trees */ \
    KEY(settings_hash, TEXT, DERIVED, "vcwrap", "settings") \
    KEY(settings, SECTION, CHOICE, "settings", NULL)           /* SECTION.KEY for each that is not at its default */ \
    KEY(backend, BACKEND, DERIVED, "facts", "backend") \
    KEY(toolset, TEXT, DERIVED, "facts", "toolset")            /* 14.44.35207 */ \
    KEY(msc_ver, NUMBER, DERIVED, "facts", "msc_ver")          /* 1944 */ \
    KEY(sdk, TEXT, DERIVED, "facts", "sdk") \
    KEY(clang, TEXT, DERIVED, "facts", "clang") \
    KEY(compiler_family, TEXT, DERIVED, "facts", "compiler_family") /* of the system's compiler: gcc or clang */ \
    KEY(compiler_flags, WORDS, DERIVED, "facts", "compiler_flags")  /* the optional flags that a probe found */ \
    KEY(linker_flags, WORDS, DERIVED, "facts", "linker_flags") \
    KEY(archiver_flags, WORDS, DERIVED, "facts", "archiver_flags") \
    KEY(assembler_flags, WORDS, DERIVED, "facts", "assembler_flags") \
    KEY(cuda, TEXT, DERIVED, "facts", "cuda")                  /* nvcc's version */ \
    KEY(cuda_architectures, TEXT, DERIVED, "facts", "cuda_architectures") \
    KEY(nvcc_flags, WORDS, DERIVED, "facts", "nvcc_flags") \
    KEY(cuda_host_compiler, TEXT, DERIVED, "facts", "cuda_host_compiler") /* "unsupported" */ \
    KEY(cuda_headers, TEXT, IDENTITY, "facts", "cuda_headers") /* the hash of those that no tree covers */ \
    KEY(cudnn, TEXT, DERIVED, "facts", "cudnn") \
    KEY(overlay, TEXT, IDENTITY, "facts", "overlay")           /* the hash of the patches */ \
    KEY(tools, SECTION, IDENTITY, "tools", NULL)               /* HASH [VERSION] */ \
    KEY(trees, SECTION, IDENTITY, "trees", NULL)               /* HASH COUNT files */

#define LOCAL_KEYS(KEY) \
    KEY(format, NUMBER, LOCAL, "vcwrap", "format") \
    KEY(version, TEXT, LOCAL, "vcwrap", "version")             /* of the vcwrap that wrote it */ \
    KEY(fingerprint, TEXT, LOCAL, "vcwrap", "fingerprint")     /* the lock's; absent while `init` is at work */ \
    KEY(id, TEXT, LOCAL, "vcwrap", "id") \
    KEY(directory, TEXT, LOCAL, "vcwrap", "directory")         /* where `init` wrote it; its files name that place */ \
    KEY(module, TEXT, LOCAL, "vcwrap", "module")               /* the Bazel module whose repository this is */ \
    KEY(given_vs, TEXT, LOCAL, "places", "vs")                 /* what the flags of `init` named */ \
    KEY(given_llvm, TEXT, LOCAL, "places", "llvm") \
    KEY(given_mingw, TEXT, LOCAL, "places", "mingw") \
    KEY(given_cuda, TEXT, LOCAL, "places", "cuda") \
    KEY(given_cudnn, TEXT, LOCAL, "places", "cudnn") \
    KEY(given_python, TEXT, LOCAL, "places", "python") \
    KEY(include, LIST, LOCAL, "paths", "include")              /* the search path of headers */ \
    KEY(private_include, LIST, LOCAL, "paths", "private_include") /* headers that the compiler finds by itself */ \
    KEY(cxx_include, LIST, LOCAL, "paths", "cxx_include") \
    KEY(library, LIST, LOCAL, "paths", "library") \
    KEY(programs, LIST, LOCAL, "paths", "programs") \
    KEY(library_x64, LIST, LOCAL, "paths", "library_x64")      /* see PURPOSE_HOST_TOOLS */ \
    KEY(programs_x64, LIST, LOCAL, "paths", "programs_x64") \
    KEY(runtime, LIST, LOCAL, "paths", "runtime")              /* the shared libraries that built programs load */ \
    KEY(toolset_root, TEXT, LOCAL, "paths", "toolset_root") \
    KEY(sdk_root, TEXT, LOCAL, "paths", "sdk_root") \
    KEY(named_visual_studio, TEXT, LOCAL, "paths", "named_visual_studio") /* by BAZEL_VC, which soon names DIR */ \
    KEY(named_compiler, TEXT, LOCAL, "paths", "named_compiler") /* by CC */ \
    KEY(wine, TEXT, LOCAL, "paths", "wine") \
    KEY(cuda, TEXT, LOCAL, "paths", "cuda")                    /* the toolkit itself */ \
    KEY(cuda_include, TEXT, LOCAL, "paths", "cuda_include")    /* in its view */ \
    KEY(cuda_library, TEXT, LOCAL, "paths", "cuda_library") \
    KEY(cudnn, TEXT, LOCAL, "paths", "cudnn") \
    KEY(cudnn_include, LIST, LOCAL, "paths", "cudnn_include") \
    KEY(python, TEXT, LOCAL, "paths", "python")                /* the interpreter for the target */ \
    KEY(python_folders, LIST, LOCAL, "paths", "python_folders") /* where its DLLs are */ \
    KEY(trees, SECTION, LOCAL, "trees", NULL) \
    KEY(tools, SECTION, LOCAL, "tools", NULL)

/* The keys of [tools]. A file that a tool loads or runs is recorded as TOOL.PART, and checked with it. */
#define PROGRAMS(ROW) \
    ROW(COMPILER, "compiler") ROW(LINKER, "linker") ROW(ARCHIVER, "archiver") ROW(ASSEMBLER, "assembler") \
    ROW(DUMPBIN, "dumpbin") ROW(UNDNAME, "undname") ROW(RC, "rc") ROW(MT, "mt") ROW(AR, "ar") \
    ROW(MIDL, "midl") ROW(MC, "mc") ROW(NMAKE, "nmake") ROW(ARMASM64, "armasm64") \
    ROW(NVCC, "nvcc") ROW(CICC, "cicc") ROW(PTXAS, "ptxas") ROW(CUDAFE, "cudafe++") ROW(FATBINARY, "fatbinary") \
    ROW(NVLINK, "nvlink") ROW(LIBDEVICE, "libdevice") ROW(CUDART_STATIC, "cudart_static") ROW(CUDADEVRT, "cudadevrt")

/* clang-format on */

#define PROGRAM_ID(id, key) PROGRAM_##id,
enum program { PROGRAMS(PROGRAM_ID) PROGRAM_COUNT };

#define KEY_MEMBER(member, type, ...) MEMBER_##type member;

struct settings {
    SETTINGS_KEYS(KEY_MEMBER)
    struct ini
        values; /* as the file has them, flag rules too: checked, unquoted, and choices in their usual spelling */
};

struct lock {
    LOCK_KEYS(KEY_MEMBER)
};

struct local {
    LOCAL_KEYS(KEY_MEMBER)
};

struct key {
    size_t offset; /* of the member */
    enum key_type type;
    enum key_class class;
    const char *section, *name;
    /* Of a setting only: */
    const char *initial; /* the value when the file has none */
    const char *choices; /* space-separated, "NUMBER" among them for any; NULL for free text */
    const char *help;
};

/* Each ends with a row that has no section. */
extern const struct key settings_keys[], lock_keys[], local_keys[];
extern const char *const program_keys[PROGRAM_COUNT];

/* The row for a line of a file, or NULL. */
const struct key *schema_find(const struct key *keys, const char *section, const char *name);
/* The row of a member, by its offset or by its address in `record`. */
const struct key *schema_key_at(const struct key *keys, size_t offset);
const struct key *schema_key_of(const struct key *keys, const void *record, const void *member);

/* The row of a setting: SETTING(toolset). */
#define SETTING(member) schema_key_at(settings_keys, offsetof(struct settings, member))

/* Gives a key's member one line's value. */
void schema_set(const struct key *key, void *record, struct ini_entry entry);
/* The lines of one key, and of all. */
struct ini schema_lines(const struct key *key, const void *record);
struct ini schema_all_lines(const struct key *keys, const void *record);

/* Fills a zeroed record from a lock or a vcwrap.local. It skips the keys that only a later release knows. Returns false
 * if the file is not there; a malformed file or a newer format ends the run. */
bool schema_read(const struct key *keys, void *record, const char *path);

/* Ends the run if the file comes from a newer vcwrap. For all three files. */
void schema_check_format(const struct ini *file, const char *path);

/* The program with this key; PROGRAM_COUNT if there is none. */
enum program program_named(const char *key);
