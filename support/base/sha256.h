/* SHA-256 (FIPS 180-4), as 64 lower-case hexadecimal digits. */
#pragma once
#include "support/base/buffer.h"

const char *sha256_of(struct bytes bytes);

/* NULL if the file cannot be read; os_error() says why. */
const char *sha256_of_file(const char *path);
