/* The output of -E for a CUDA source. A cache such as ccache takes it for all that a compile reads, but it holds only
 * one of the passes: an edit under `#ifndef __CUDA_ARCH__` would not show. So it ends with a line marker and a hash for
 * each file that any pass could read, and a hash of the options. Where macros assemble a header's name, those files are
 * not known, so it names one that does not exist, which no cache can have seen. */
#pragma once
#include "wrappers/options/invocation.h"
#include "wrappers/run/launcher.h"

/* `launcher` may be NULL. */
struct preprocessed *preprocessed_new(const struct toolchain *toolchain, const struct invocation *invocation,
                                      const struct launcher *launcher);

/* A step's filter, for text that goes to standard output. Under Wine, line markers get this host's paths. */
const char *preprocessed_line(void *preprocessed, enum os_stream stream, const char *line);

/* Adds the ending. `file` is where the text went; NULL for standard output. */
void preprocessed_finish(struct preprocessed *preprocessed, const char *file);
