/* Arguments that come from elsewhere: @files, and the variables CL, _CL_, LINK and _LINK_. */
#pragma once
#include "wrappers/options/invocation.h"

enum {
    RESPONSE_DEPTH_LIMIT = 32,
    RESPONSE_FILE_LIMIT = 10000,
    RESPONSE_WORD_LIMIT = 500000,
    RESPONSE_SIZE_LIMIT = 128 * 1024 * 1024
};

/* The tool's whole argument list. `quoting` is the setting response_quoting. */
struct strings response_expand(enum tool tool, struct strings words, const char *quoting);

/* The variables that response_expand() read. The real tool must not see them, or it would apply them again. */
struct strings response_variables(enum tool tool);

/* The arguments that nvcc gave to cl, with any list of options among them split. TensorFlow's Python wrapper quotes all
 * of its host flags together, and newer releases of nvcc hand them on so. */
struct strings response_split_host_flags(struct strings words);
