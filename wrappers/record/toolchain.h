/* A wrapper directory, as `init` left it. */
#pragma once
#include "wrappers/record/settings.h"

/* Beside vcwrap.local: headers that stand before the system's, to correct them. */
#define FIXED_HEADERS "include"
/* The patched include folder of CUDA, where it is an input of each action and so reaches remote workers. */
#define OVERLAY_INCLUDE "overlay/include"
/* The wrappers for CMake, Meson and Cargo: see PURPOSE_VERBATIM. */
#define VERBATIM_FOLDER "tools"
/* Meson probes a compiler once, and cannot be told that it has changed. So its compilers' first argument is this, with
 * the toolchain's id. To an editor it is a harmless macro. */
#define MESON_ID_OPTION "-DVCWRAP_ID="
/* Compilers below this folder of a wrapper directory are inputs of each action too. The file then stands for
 * vcwrap.local on a remote worker, and is the same on every machine. */
#define PORTABLE_FOLDER "fetched"
#define PORTABLE_FILE "vcwrap.portable"

/* What a toolchain is used for. */
enum purpose {
    PURPOSE_BUILD,
    /* Bazel builds its own tools for x64, so a toolchain for another target records x64's tools and paths as well,
     * under keys that end with _x64. */
    PURPOSE_HOST_TOOLS,
    PURPOSE_EDITOR,   /* the commands are for clangd, and never run */
    PURPOSE_VERBATIM, /* the caller probes the real tool and speaks its dialect, so no option is translated */
};

struct toolchain {
    const char *directory;            /* absolute */
    const char *local_directory;      /* where vcwrap.local was found: `directory`, except on a remote worker */
    bool portable;                    /* its tools came with the action, whose key vouches for them */
    const char *ledger;               /* its path; NULL if no file needs a check, as in `init` or if it is portable */
    struct string_set *checked_tools; /* their keys */
    enum purpose purpose;
    struct settings settings;
    struct lock lock;
    struct local local;
};

/* Ends the run if the directory is missing, half-made or does not fit this machine. */
struct toolchain toolchain_open(const char *directory);
/* The same, but returns the message instead of ending the run; NULL if `toolchain` is now open. */
const char *toolchain_try_open(const char *directory, struct toolchain *toolchain);
/* The folder of a wrapper says what it is for. */
void toolchain_choose_purpose(struct toolchain *toolchain, const char *wrapper);
/* Opens the toolchain that a wrapper belongs to, for that wrapper's purpose. */
struct toolchain toolchain_open_around(const char *executable);

/* The text of PORTABLE_FILE; NULL if a tool or a tree lies outside PORTABLE_FOLDER and the CUDA view. */
const char *toolchain_portable_text(const struct toolchain *toolchain);

/* The wrapper directory above an executable, or NULL. */
const char *toolchain_directory_of(const char *executable);

/* The program's key in [tools], for this toolchain's purpose. */
const char *toolchain_tool_key(const struct toolchain *toolchain, enum program program);
/* The path of a tool. Ends the run if there is none, or if it or one of its parts is gone or has changed. */
const char *toolchain_tool(const struct toolchain *toolchain, enum program program);
/* The path, unchecked; NULL if the toolchain has no such tool. */
const char *toolchain_find_tool(const struct toolchain *toolchain, enum program program);

/* The folders of all headers that the lock covers. */
struct strings toolchain_header_folders(const struct toolchain *toolchain);
/* The folder of the wrapper directory that holds `name` and that compilers search, or NULL. Such a folder may hold only
 * what `init` wrote, since anything else would reach the outputs and not the lock. */
const char *toolchain_searched_folder(const char *name);
/* Where any compile finds CUDA's headers, patched ones included; none without a toolkit. */
struct strings toolchain_cuda_includes(const struct toolchain *toolchain);

bool toolchain_is_reproducible(const struct toolchain *toolchain);

/* The hash of the lock and the settings that the bazelrc passes as VCWRAP_ID. */
const char *toolchain_id(const struct toolchain *toolchain);

/* "vcwrap init DIR", quoted for this host: the fix for most faults. */
const char *toolchain_init_command(const struct toolchain *toolchain);
