/* What the mingw and clang-cl back ends share: the same clang, lld, llvm-lib and llvm-ml, driven in two dialects. */
#pragma once
#include "wrappers/backends/llvm/link_folder.h"

/* Beside vcwrap.local: a header map, which lets clang find the system headers in any letter case. */
#define LLVM_CASE_FILE "vcwrap.headers"

/* Where debug information says that the execution root and the system headers were. */
#define LLVM_SOURCE_ROOT "X:/src"
#define LLVM_HEADER_ROOT "X:/system"

#define MANIFESTS_ARE_MERGED "the wrapper merges the manifests, as Microsoft's mt would"

#define MINGW_TARGET "--target=x86_64-w64-mingw32"

struct llvm_compile {
    const char *language, *source;
    const char *output;   /* NULL for standard output */
    const char *makefile; /* NULL if no one asked for the headers */
};

struct llvm_driver {
    /* For an argument of the compiler or the linker, of which the tables make `usual`. */
    struct verdict (*verdict)(const struct judge *judge, const struct argument *argument, struct verdict usual);
    /* The end of one compile's command. */
    struct strings (*compile_arguments)(const struct invocation *invocation, const struct llvm_compile *compile);
    void (*plan_link)(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);
};

/* llvm.c: the parts of a planner */

void llvm_read(const struct toolchain *toolchain, struct invocation *invocation);
struct verdict llvm_verdict(const struct judge *judge, const struct argument *argument);
void llvm_plan(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);

/* flags.c */

/* In the GNU dialect: quiet about harmless options, cl's defaults, and the same bytes anywhere. */
struct strings llvm_compiler_flags(const struct toolchain *toolchain, const struct invocation *invocation);
/* In link's dialect: the same bytes anywhere. */
struct strings llvm_linker_flags(const struct toolchain *toolchain, const struct invocation *invocation);
/* The same for a call of link, with its merged manifest. */
struct strings llvm_link_call_flags(const struct toolchain *toolchain, const struct invocation *invocation,
                                    struct link_folder *folder);
/* Has clang search LLVM_CASE_FILE as a folder of system headers, with `option`. */
struct strings llvm_any_case_flags(const struct toolchain *toolchain, const char *option);
/* Adds the wrapper's own flags for clang. Where the policy lets clang report unused options, it is to name only the
 * caller's. */
void llvm_add_own_flags(const struct toolchain *toolchain, struct strings *argv, struct strings flags);

/* link.c */

/* Plans the link that cl or cc starts. `inputs` has, in the caller's order, the objects of the sources and every word
 * that is for the linker. A link is planned from what its inputs hold, so after a compile it is a call of the wrapper.
 */
void llvm_plan_implied_link(const struct toolchain *toolchain, const struct invocation *invocation,
                            struct strings inputs, struct plan *plan);

/* mingw_link.c */

struct verdict mingw_link_verdict(const struct judge *judge, const struct argument *argument, struct verdict usual);
void mingw_plan_link(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);

/* tools.c: lib, ml64 on MASM, and the smaller tools */

struct verdict llvm_tool_verdict(const struct invocation *invocation, const struct argument *argument,
                                 struct verdict usual);
/* LLVM's tools would take /nonesuch for a file. They warn of -nonesuch, or know it as their own. */
struct verdict llvm_unknown_verdict(const struct argument *argument, struct verdict usual);
/* LLVM's programs choose a dialect by their name, so the one that the lock covers runs under another. */
const char *llvm_alias(const struct toolchain *toolchain, enum program program, const char *name);
void llvm_plan_tool(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);

/* resources.c: rc and windres */

void llvm_plan_resources(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);
