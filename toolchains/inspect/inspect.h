/* vcwrap-inspect does for vcwrap what needs a shared library, which a static program cannot load. It prints one record
 * a line, its fields separated by tabs; toolchains/find/inspection.c reads them. */
#pragma once
#include "support/base/cli.h"

/* `libclang VERSION`, then for each diagnostic and each of its notes
 * `error|warning|note CATEGORY system|user FILE LINE MESSAGE`. */
int inspect_parse(const struct cli_call *call);

/* `gpu MAJOR.MINOR NAME` for each GPU. */
int inspect_gpus(const struct cli_call *call);
