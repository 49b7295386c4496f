/* Whether a toolkit and a host compiler accept each other. There are two gates: NVIDIA's host_config.h refuses
 * compilers, and Microsoft's STL refuses old CUDA releases (STL1002). */
#pragma once
#include "toolchains/find/cuda/host_compilers.h"
#include "toolchains/find/cuda/toolkit.h"

/* From best to worst. */
enum cuda_outcome { CUDA_PASSES, CUDA_UNKNOWN, CUDA_FAILS };

struct cuda_verdict {
    enum cuda_outcome outcome;
    const char *reason; /* unless it passes: a clause that names the gate, and what that gate wants */
    const char *judge;  /* who answered: "the headers, read by libclang 19.1.7" or "the built-in table (why)" */
    bool is_by_headers;
};

/* Asks the installed headers through libclang, and the table where that cannot be done. `version` is nvcc's, such as
 * "12.9.86", or NULL for the toolkit's. A host with an `msc_ver` counts as MSVC, whatever its family. */
struct cuda_verdict cuda_gates_check(const struct cuda_toolkit *toolkit, const char *version,
                                     const struct host_compiler *host);

/* The table's answer alone, without a judge. */
struct cuda_verdict cuda_gates_look_up(const char *version, const struct host_compiler *host);

/* "MSVC 14.44.35207", "gcc 12.2.0". */
const char *cuda_host_name(const struct host_compiler *host);

/* What to install so that the two fit, as a clause: "install MSVC 14.1x to 14.4x, or CUDA 13.2". */
const char *cuda_gates_fix(const char *version, const struct host_compiler *host);
