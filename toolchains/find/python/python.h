/* A Python environment, known from its packages' metadata. None of them is imported. */
#pragma once
#include "support/base/strings.h"

struct package {
    const char *name; /* normalized: "cupy-cuda112" */
    const char *version;
    const char *site;            /* the folder that it is installed in */
    struct strings requirements; /* as written: "numpy (>=1.15)" */
};

struct packages {
    LIST_OF(struct package);
};

struct conda_package {
    const char *name, *version;
    const char *channel; /* "conda-forge", "defaults"; NULL if its record does not say */
};

struct python {
    const char *program;
    const char *version; /* "3.8"; "0" if nothing tells */
    const char *prefix;
    const char *base; /* the installation behind a virtual environment; otherwise `prefix` */
    bool for_windows;
    struct strings sites;     /* where it imports from, in order */
    struct packages packages; /* in that order */
    struct {
        LIST_OF(struct conda_package);
    } conda;
};

/* `path` is an interpreter, its name on PATH, or an environment's folder. The interpreter is asked for its search path;
 * one that cannot run here is known by the folders around it. Ends the run if it is none of these. */
const struct python *python_open(const char *path);

/* The packages whose names match any of the space-separated patterns, and the one of them that an import finds. */
struct packages python_packages(const struct python *python, const char *patterns);
const struct package *python_package(const struct python *python, const char *patterns);

/* "cupy-cuda112 8.5.0". */
const char *python_package_title(const struct package *package);

/* The environment's own folders of shared libraries: conda's, and those of NVIDIA's wheels. */
struct strings python_library_folders(const struct python *python);

/* `python -m pip ARGUMENTS` for this environment. */
const char *python_pip(const struct python *python, struct strings arguments);

/* Reads the header of a METADATA or PKG-INFO file. `name` or `version` is NULL if it has none. */
struct package python_parse_metadata(const char *text);

/* The channel that the start of a conda-meta record names, or NULL. */
const char *python_parse_channel(const char *record);

/* If a Requires-Dist value is on `name` and holds for this version of Python, its versions: ">=1.17,<1.24". Otherwise,
 * and for a marker on anything but python_version, NULL. */
const char *python_requirement_on(const char *requirement, const char *name, const char *python_version);

/* Whether a version meets every clause of such a list. Only release numbers are compared. */
bool python_version_meets(const char *version, const char *clauses);
