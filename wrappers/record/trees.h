/* The trees of a lock. Each is named KIND.NUMBER, and its kind says which files of its folder it covers. A kind never
 * changes its meaning, since earlier locks hold the hashes of those files. */
#pragma once
#include "support/base/strings.h"
#include "wrappers/record/ledger.h"

/* Kinds besides the lists of folders in vcwrap.local. No search path is made from them. */
#define TREE_COMPILER_LIBRARIES "compiler_library" /* GCC's or clang's own */
#define TREE_C_LIBRARY "c_library"                 /* its folder holds all the system's other libraries too */
#define TREE_CUDA_LIBRARIES "cuda_library"
#define TREE_RUNTIME "runtime" /* the DLLs that built programs load */

/* The role that its files have in the ledger. */
enum ledger_role tree_role(const char *tree);

/* The files that it covers now, relative to its folder and sorted. */
struct strings tree_files(const char *tree, const char *folder);

/* Whether it is of one of the kinds above, which pick some files from a folder that holds much else. */
bool tree_is_selection(const char *tree);
