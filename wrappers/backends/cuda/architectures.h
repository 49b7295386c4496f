/* GPU architectures, as people, TensorFlow and clang spell them. */
#pragma once
#include "support/base/strings.h"

struct architecture {
    unsigned number;   /* 75 for sm_75 */
    char variant;      /* 'a' or 'f', as in sm_90a; or 0 */
    bool machine_code; /* whether the fatbin gets its cubin */
    bool ptx;          /* and its PTX, which newer GPUs can compile */
};

struct architectures {
    LIST_OF(struct architecture); /* oldest first, each once */
    bool native;                  /* also the GPUs of the machine that compiles */
    bool shares_ptx;              /* the setting share_ptx = family */
};

/* Reads one name. 7.5, 75, sm_75 and sm_90a ask for machine code; compute_75 and 7.5+PTX for PTX as well. */
bool architecture_parse(const char *text, struct architecture *architecture);

/* "sm_90a" and "compute_90a". */
const char *architecture_real_name(struct architecture architecture);
const char *architecture_virtual_name(struct architecture architecture);

/* Reads names and "native", separated by commas, semicolons or spaces. Anything else ends the run; `origin` says where
 * the text came from: "--cuda-arch". */
struct architectures architectures_parse(const char *text, const char *origin);

/* Adds what `architecture` asks for. */
void architectures_add(struct architectures *list, struct architecture architecture);

bool architectures_empty(struct architectures list);

/* The list in one spelling, which architectures_parse() reads back: "sm_75,compute_80,native". */
const char *architectures_format(struct architectures list);

/* Applies the setting `ptx` (each, newest or none), unless the list itself asks for some PTX. */
void architectures_choose_ptx(struct architectures *list, const char *setting);

/* Says which one this nvcc lacks and which it has; NULL if it has all. `available` and `version` are the facts
 * "cuda_architectures" and "cuda". If `available` is NULL or empty, any is accepted. */
const char *architectures_lacking(struct architectures list, const char *available, const char *version);

/* The architecture from whose PTX `wanted` is compiled: itself, or with `shares_ptx` the list's oldest of its family.
 */
struct architecture architectures_source_of(struct architectures list, struct architecture wanted);

/* A sentence for each that is compiled from another's PTX. */
struct strings architectures_sharing_notes(struct architectures list);

/* nvcc's arguments for them. */
struct strings architectures_nvcc_flags(struct architectures list);
