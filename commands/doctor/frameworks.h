/* What the releases of TensorFlow, CuPy and Chainer need of CUDA, NumPy and each other. Versions in `versions` and
 * `other_versions` are Python's specifiers. */
#pragma once
#include "commands/doctor/report.h"

/* Names of packages, as patterns. */
#define CUPY_PACKAGES "cupy cupy-cuda* cupy-rocm*"
#define TENSORFLOW_PACKAGES "tensorflow tensorflow-gpu tensorflow-cpu tensorflow-intel tf-nightly tf-nightly-gpu"

struct tensorflow_release {
    const char *release; /* "1.13" */
    const char *cuda;    /* of the official wheels */
    unsigned cudnn;      /* likewise: its major version */
    const char *bazel;   /* the one that it was tested with */
    const char *source;
};

/* NULL for a release that the table does not know; likewise below. */
const struct tensorflow_release *tensorflow_release_find(const char *version);

/* A library of the toolkit that TensorFlow's build needs. The table ends with a zeroed row. */
struct tensorflow_library {
    const char *name, *header; /* "cublas", "cublas_v2.h" */
};

extern const struct tensorflow_library tensorflow_libraries[];

struct cupy_release {
    const char *release;                /* "8" */
    const char *least_cuda, *most_cuda; /* inclusive */
    const char *numpy;                  /* the versions that it was tested with */
    unsigned least_cudnn, most_cudnn;   /* major versions; 0 if it uses none */
    const char *source;
};

const struct cupy_release *cupy_release_find(const char *version);

/* Two packages that do not work together at these versions. */
struct package_rule {
    const char *id;
    enum level level;
    const char *package, *versions;
    const char *other, *other_versions;
    const char *cause;
    const char *fix; /* a requirement to install; one that starts with < or > is on the other package */
    const char *source;
};

/* Ends with a zeroed row. Of the rows with one `id`, the first that applies counts. */
extern const struct package_rule package_rules[];

/* The releases of Chainer that the rules cover. */
extern const char chainer_known_versions[];

/* The CUDA that a CuPy wheel's name stands for: "11.2" for cupy-cuda112, "12" for cupy-cuda12x; otherwise NULL. */
const char *cupy_name_release(const char *name);
/* The name of the wheel for a CUDA release. */
const char *cupy_name_for(const char *cuda);
bool cupy_name_fits(const char *name, const char *cuda);
