/* Follows a program's imports as its loader would. Nothing is loaded. */
#pragma once
#include "toolchains/find/libraries/loader.h"

struct import_search {
    struct search_path path;
    struct strings first;  /* Windows: the folders before the system's */
    struct strings last;   /* Windows: those after PATH */
    struct strings beyond; /* out of the loader's reach. What is there is followed too, so one walk shows every fault */
    struct strings unfollowed; /* patterns of the libraries whose own imports do not matter */
    bool in_python;            /* the program is an extension */
};

struct imported {
    const char *name;
    const char *chain;     /* who needs it: "app.exe > cudnn64_8.dll" */
    const char *path;      /* NULL if the loader finds none */
    const char *misfit;    /* a clause on a file of that name that cannot be loaded, or NULL */
    const char *elsewhere; /* without `path`: a fitting file beyond the loader's reach, or NULL */
    bool versioned;        /* its symbols are asked for by version */
    bool late;             /* it is loaded only when first used */
};

struct imports {
    LIST_OF(struct imported);
};

bool imports_are_unfollowed(const struct import_search *search, const char *name);

/* Each library that a PE or ELF file needs, directly or not, once. Windows' own are left out. */
struct imports imports_follow(const char *program, const struct import_search *search);
