/* What the mingw and clang-cl back ends share: the same clang, lld, llvm-lib and llvm-ml, driven in two dialects. */
#pragma once
#include "wrappers/backends/planner.h"

/* Beside vcwrap.local: lets clang find the system headers in any letter case. */
#define LLVM_CASE_FILE "vcwrap.headers"

/* Where debug information says that the execution root and the system headers were. */
#define LLVM_SOURCE_ROOT "X:/src"
#define LLVM_HEADER_ROOT "X:/system"

struct llvm_compile {
    const char *language, *source;
    const char *output;   /* NULL for standard output */
    const char *makefile; /* NULL if no one asked for the headers */
};

struct llvm_driver {
    const struct planner *planner;
    enum response_style response;
    /* The end of one compile's command. */
    struct strings (*compile_arguments)(const struct invocation *invocation, const struct llvm_compile *compile);
    void (*plan_link)(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);
};

/* The last part of a back end's adjust(). */
void llvm_adjust(const struct toolchain *toolchain, struct invocation *invocation);
void llvm_plan(const struct llvm_driver *driver, const struct toolchain *toolchain, struct invocation *invocation,
               struct plan *plan);

/* In the GNU dialect: quiet about harmless options, cl's defaults, any letter case, and the same bytes anywhere. */
struct strings llvm_compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation);
/* In link's dialect: the same bytes anywhere. */
struct strings llvm_linker_flags(const struct toolchain *toolchain, const struct invocation *invocation);

/* lib, ml64 on MASM, and the tools that have no table. */
void llvm_plan_tool(const struct toolchain *toolchain, struct invocation *invocation, struct plan *plan);
