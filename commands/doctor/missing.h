/* Why a program does not find a library, and what fixes that. */
#pragma once
#include "commands/doctor/examination.h"
#include "toolchains/find/libraries/imports.h"

struct missing {
    struct imported library;
    const char *program; /* the path of the first of its chain */
    const struct search_path *search;
    struct strings ignored; /* folders of PATH that Python does not search */
};

/* The folders where a library may lie out of the loader's reach. */
struct strings missing_other_folders(const struct examination *examination, const struct missing *missing);

void missing_report(struct examination *examination, const struct missing *missing);
