/* Which Bazel is in use, found without starting its server. */
#pragma once

struct bazel_version {
    const char *version; /* "7.7.1"; NULL if it is not known */
    const char *source;  /* the variable, file or program that says so */
};

/* USE_BAZEL_VERSION, else the .bazelversion of the workspace around `start`. */
struct bazel_version bazel_version_requested(const char *start);

/* The `bazel` on PATH. `source` is NULL if there is none; `version` is NULL for Bazelisk, which would download one. */
struct bazel_version bazel_version_installed(void);

/* The version at the start of `text`, with "7.x" and "7.*" as "7"; NULL if there is none. */
const char *bazel_version_parse(const char *text);
