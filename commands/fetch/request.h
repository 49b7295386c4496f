/* Inside fetch/ only: the command's flags as data. Bad usage ends the run. */
#pragma once
#include "support/base/cli.h"
#include "toolchains/fetch/vendors.h"

/* The flags that choose parts, and so make no sense beside --locked. */
#define CHOOSING_FLAGS "--toolset --sdk --target --asan --atl --channel --cuda --cuda-for --cuda-libs --cudnn --llvm"

struct request request_parse(const struct cli_call *call);
/* Where the call does not say what a part is to hold, has it keep what it holds in `directory`. */
void request_keep(struct request *request, const struct cli_call *call, const char *directory,
                  const struct parts *present);
struct cache request_cache(const struct cli_call *call);
/* The vendors that --accept-license names. */
struct strings request_accepted(const struct cli_call *call);
