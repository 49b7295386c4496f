/* What CMake needs of the wrappers beyond their tools' own behaviour. */
#pragma once
#include "wrappers/wrapper.h"

/* CMake names every source by its full path, so hiding the working directory alone leaves the checkout in the output.
 * In a CMake build, this has each step that maps its working directory to "." do so for the source and build trees. */
void cmake_hide_trees(struct plan *plan);

/* On Linux, WINDOWS_EXPORT_ALL_SYMBOLS asks an nm for the symbols of each object. This prints, in nm's POSIX format,
 * those that /EXPORTALL would export. */
struct invocation *cmake_list_exports(struct strings words, const struct plan *plan);

/* CMake learns where the toolkit is from what `nvcc -v` prints. This has those lines name this host's paths. */
void cmake_translate_nvcc_trace(const struct toolchain *toolchain, struct plan *plan);
