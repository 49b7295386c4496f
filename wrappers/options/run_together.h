/* Text that its writer calls one argument, and that may hold several. */
#pragma once
#include "support/base/strings.h"

/* The arguments in a line of Bazel's parameters for link or lib. Bazel quotes nothing there, so a line is one file
 * whatever its name; but BUILD files also put quotes and several options in one, as link itself reads them. */
struct strings run_together_link_line(const char *line);

/* The arguments that nvcc gave to cl, with any list of options among them split. TensorFlow's Python wrapper quotes all
 * of its host flags together, and newer releases of nvcc hand them on so. */
struct strings run_together_host_flags(struct strings words);
