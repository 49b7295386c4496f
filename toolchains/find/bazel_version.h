/* Which Bazel is in use. Nothing is run, since Bazelisk or a version manager's shim would download one. */
#pragma once

struct bazel_version {
    const char *version; /* "7.7.1"; NULL if it is not known */
    const char *source;  /* the variable, file or program that says so */
};

/* What the environment or the workspace around `start` asks of Bazelisk, asdf or mise, in their order. */
struct bazel_version bazel_version_requested(const char *start);

/* The `bazel` on PATH, or the one that a script or shim of that name starts. `source` is NULL if there is none, and
 * `version` is NULL for Bazelisk. */
struct bazel_version bazel_version_installed(void);

/* The requested one, or else the installed one, or else the one that a Bazelisk on PATH would choose. */
struct bazel_version bazel_version_in_use(const char *start);

/* The version at the start of `text`, with "7.x" and "7.*" as "7", and without the fork of "corp/8.7.0"; NULL if there
 * is none. */
const char *bazel_version_parse(const char *text);
