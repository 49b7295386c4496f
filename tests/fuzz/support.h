/* What the files of targets share. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

/* Aborts unless the property holds. */
void fuzz_require(bool property);
const char *fuzz_text(struct bytes input);
/* The piece of the text with this index, where form feeds divide it; "" if there is none. */
const char *fuzz_piece(struct bytes input, size_t index);

/* A directory that lasts for this input, and a file in it. */
const char *fuzz_directory(void);
const char *fuzz_file(const char *name, struct bytes contents);

/* call_targets.c */
void fuzz_responses(struct bytes input);
void fuzz_nvcc(struct bytes input);
void fuzz_plans(struct bytes input);
void fuzz_records(struct bytes input);

/* fetch_targets.c */
void fuzz_package_lists(struct bytes input);
void fuzz_cuda_manifests(struct bytes input);
void fuzz_fetch_locks(struct bytes input);
