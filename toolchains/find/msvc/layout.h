/* Inside find/msvc only: what one directory holds. */
#pragma once
#include "toolchains/find/msvc/discovery.h"
#include "wrappers/record/targets.h"

/* The toolsets of the install at `root`, newest first and without their `install`. */
struct msvc_toolsets msvc_toolsets_in(const char *root);

/* The SDKs in these directories, newest first. */
struct msvc_sdks msvc_sdks_in(struct strings roots);

/* Those of the space-separated `folders` that exist below `directory`, as spelled on disk. */
struct strings msvc_folders(const char *directory, const char *folders);

/* The existing folders that `pattern` names below `directory`. A component that is `*` stands for any name. */
struct strings msvc_glob(const char *directory, const char *pattern);

/* The subdirectories whose names are dotted numbers, newest first. */
struct strings msvc_versions_in(const char *directory);

/* The target's subfolder of `directory`, under Microsoft's name for it or xwin's; or NULL. */
const char *msvc_target_folder(const char *directory, const char *target);
