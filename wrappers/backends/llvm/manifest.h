/* Merges manifests as mt does. LLVM's own merger puts attributes into namespaces and repeats settings. Wine runs such a
 * program, and Windows refuses to. */
#pragma once
#include "support/base/strings.h"

/* The text of one manifest with all that the files say. `privileges` are the values of link's /MANIFESTUAC options, the
 * first of them "" for its default; none for mt. A bad file or a contradiction ends the run. */
const char *manifest_merge(struct strings files, struct strings privileges);
