/* The device link of the mingw back end. nvlink for Linux reads no COFF, so it gets the objects' fatbins. */
#pragma once
#include "wrappers/backends/cuda/mingw_job.h"

struct cuda_module {
    const char *id;      /* "__nv_" and hexadecimal digits, as in the symbols; NULL if the object has no such code */
    struct bytes fatbin; /* within the object */
};

/* The relocatable device code in an object of clang's. Takes time in the object's size. */
struct cuda_module cuda_mingw_module_of(struct bytes object);

/* Plans the object that holds the linked device code of the inputs, and registers it with the runtime. */
void cuda_mingw_plan_link(const struct cuda_mingw_job *job);

/* clang names a relocatable module after its source's path alone, and has no option for another name. This gives the
 * module of an object a name from `seed`, so that one source can be compiled twice for one program. */
void cuda_mingw_name_module(const char *path, const char *seed);
