/* A DLL for x64 with no code, whose one export leads to a function of another DLL. */
#pragma once
#include "support/base/buffer.h"

/* `target` is as in a DEF file: "advapi32.SystemFunction036". The three names together have at most 400 characters. */
struct bytes forwarder_dll(const char *name, const char *function, const char *target);
