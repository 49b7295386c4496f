#include "wrappers/options/warnings.h"

#include "support/base/text.h"

/* A warning that clang gives in much code that cl accepts is WARNING_ON_REQUEST, whatever its level in cl. */
const struct warning warnings[] = {
    {"4005", "macro-redefined", 1},
    {"4047", "int-conversion", 1},
    {"4133 4090 4113", "incompatible-pointer-types", 1},
    {"4172", "return-stack-address", 1},
    {"4293", "shift-count-overflow", 1},
    {"4473", "format-insufficient-args", 1},
    {"4700", "uninitialized", 1},
    {"4715 4716", "return-type", 1},
    {"4834", "unused-result", 1},
    {"4838", "c++11-narrowing", 1},
    {"4839 4840", "non-pod-varargs", 1},
    {"5033", "register", 1},
    {"4013", "implicit-function-declaration", 3},
    {"4101 4189", "unused-variable", 3},
    {"4102", "unused-label", 3},
    {"4474", "format-extra-args", 3},
    {"4723", "division-by-zero", 3},
    {"4996", "deprecated-declarations", 3},
    {"4100", "unused-parameter", 4},
    {"4505", "unused-function", 4},
    {"4701", "sometimes-uninitialized", 4},
    {"4018 4389", "sign-compare", WARNING_ON_REQUEST},
    {"4062", "switch", WARNING_ON_REQUEST},
    {"4068", "unknown-pragmas", WARNING_ON_REQUEST},
    {"4244", "float-conversion", WARNING_ON_REQUEST},
    {"4267", "shorten-64-to-32", WARNING_ON_REQUEST},
    {"4668", "undef", WARNING_ON_REQUEST},
    {"5038", "reorder", WARNING_ON_REQUEST},
    {0},
};

const struct warning *warning_numbered(const char *number) {
    for (const struct warning *warning = warnings; warning->name; warning++)
        if (text_among(number, warning->numbers))
            return warning;
    return NULL;
}

const struct warning *warning_named(const char *name) {
    for (const struct warning *warning = warnings; warning->name; warning++)
        if (text_equal(name, warning->name))
            return warning;
    return NULL;
}
