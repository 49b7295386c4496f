/* What CMake needs of the wrappers beyond their tools' own behaviour. */
#pragma once
#include "wrappers/wrapper.h"

/* CMake names every source by its full path, so hiding the working directory alone leaves the checkout in the output.
 * In a CMake build, this has each step that maps its working directory hide the source and build trees too. */
void cmake_hide_trees(struct plan *plan);

/* On Linux, WINDOWS_EXPORT_ALL_SYMBOLS asks an nm for the symbols of each object. This prints, in nm's POSIX format,
 * those that /EXPORTALL would export. */
struct invocation *cmake_list_exports(struct strings words, const struct plan *plan);

/* Plans a call of nvcc.exe under Wine. CMake learns the toolkit's layout from what `nvcc -v` prints, so those lines
 * name this host's paths. */
struct invocation *cmake_plan_nvcc(const struct toolchain *toolchain, struct strings words, struct plan *plan);
