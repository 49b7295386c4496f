/* The file names of CUDA's shared libraries: cublas64_10.dll and libcublas.so.10. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

struct library_name {
    const char *file;    /* the whole name */
    const char *library; /* "cublas"; NULL if this is not the name of a CUDA library */
    const char *stem;    /* what comes before the suffix: "cublas64_", "libcublas.so." */
    const char *suffix;  /* "10", "101", "112_0", "10.1" */
    bool for_windows;
    unsigned major;
    int minor; /* -1 if the name has none */
};

struct library_names {
    LIST_OF(struct library_name);
};

struct library_name library_name_parse(const char *file);

/* Whether the two name one library for one system, at any version. */
bool library_name_is_kin(struct library_name a, struct library_name b);
bool library_name_is_cudnn(struct library_name name);

/* The name that carries a CUDA release: cublas64_101.dll for cublas64_10.dll and "10.1". */
const char *library_name_for_release(struct library_name name, const char *release);

/* cudnn64_8.dll or libcudnn.so.8. */
const char *library_name_of_cudnn(bool for_windows, unsigned major);

/* The CUDA libraries in a folder. */
struct library_names library_names_in(const char *folder);

/* The names that a program holds as ASCII or UTF-16 text, each once; at most 256. */
struct strings library_names_mentioned(struct bytes program);

/* The names that TensorFlow's loader builds from the text of its cuda_config.h. */
struct strings library_names_configured(const char *config);
