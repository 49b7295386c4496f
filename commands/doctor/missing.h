/* Why a program does not find a library, and what fixes that. */
#pragma once
#include "commands/doctor/examination.h"
#include "commands/doctor/loader.h"

struct missing {
    const char *name;
    const char *chain;   /* who needs it: "app.exe > cudnn64_8.dll" */
    const char *program; /* the path of the first of those */
    const struct search_path *search;
    struct strings ignored; /* folders of PATH that Python does not search */
    const char *misfit;     /* a clause on a file of that name that cannot be loaded, or NULL */
    const char *elsewhere;  /* a fitting file that the loader does not reach, or NULL */
    bool versioned;         /* its symbols are asked for by version */
    bool late;              /* it is loaded only when first used */
};

/* The folders where the library may lie out of the loader's reach. */
struct strings missing_other_folders(const struct examination *examination, const struct missing *missing);

void missing_report(struct examination *examination, const struct missing *missing);
