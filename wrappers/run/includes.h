/* The headers that a compile read, as Bazel needs them: each once, relative to the working directory, spelled as on
 * disk, and without those of the toolchain (its "include" and "private_include" paths), which the lock covers. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/record/toolchain.h"
#include "wrappers/run/plan.h"

#define INCLUDE_NOTE "Note: including file:"
/* The languages for which a compiler writes no list. */
#define INCLUDES_NOT_PREPROCESSED "assembler cpp-output c++-cpp-output"

/* Whether the caller asked for notes or for a .d file. */
bool includes_wanted(const struct invocation *invocation);

struct includes *includes_new(const struct toolchain *toolchain, const struct invocation *invocation);
/* Leaves out what lies in another directory too, such as a temporary one. */
void includes_ignore(struct includes *includes, const char *directory);
/* `path` is one of this host's, absolute or not. On Windows it may have any slashes and letter case. */
void includes_add(struct includes *includes, const char *path);
/* Adds the prerequisites in a .d file that a compiler wrote, and returns its text. */
const char *includes_add_makefile(struct includes *includes, const char *file);
/* Holds the toolchain's headers to the lock. Then prints the notes and writes the .d file, whichever were asked for. */
void includes_deliver(struct includes *includes);
void includes_deliver_on(struct includes *includes, enum os_stream stream);

/* The prerequisites of the rules in `text`. */
struct strings includes_parse_makefile(const char *text);

/* For a compiler that writes .d files: returns the path to have it write, and makes the step deliver from there. */
const char *includes_through_makefile(const struct toolchain *toolchain, const struct invocation *invocation,
                                      struct plan *plan, struct step *step);
/* For clang's own driver, whose .d file stays as it is but for vcwrap's files: makes the step check it. */
void includes_after_driver(const struct toolchain *toolchain, const struct invocation *invocation, struct step *step);
/* Likewise for a .d file that an option asks of clang itself, past the wrapper, as CMake does with clang-cl. Cargo's
 * build scripts ask for no list at all, so for them every header is checked at once. */
void includes_after_passed(const struct toolchain *toolchain, const struct invocation *invocation, struct plan *plan);
