/* The view: a toolkit and its cuDNN in one tree inside the wrapper directory, in the layout of NVIDIA's installers
 * whatever layout they came in. */
#pragma once
#include "toolchains/find/cuda/toolkit.h"

#define VIEW_FOLDER "cuda"

struct view_file {
    const char *name;   /* relative to the view: "include/cuda.h" */
    const char *source; /* NULL for a header that a patch added */
    const char *text;   /* the contents of a patched header, else NULL */
    bool is_header;
};

struct view {
    LIST_OF(struct view_file);
    bool for_windows;
};

/* `cudnn` may be NULL. It replaces any cuDNN inside the toolkit, so that two versions never mix. */
struct view view_plan(const struct cuda_toolkit *toolkit, const struct cudnn *cudnn);

/* The file of this name, preferably in the same letter case; or NULL. */
struct view_file *view_find(const struct view *view, const char *name);

/* A header's present contents, in the bytes that its file has. */
const char *view_header_text(const struct view_file *header);

/* TensorFlow 1.x reads cuDNN's version from the text of cudnn.h, which cuDNN 8 left. This repeats it there, where no
 * compiler looks. Call it after the patches, which are made against the original. */
void view_repeat_cudnn_version(struct view *view, const char *version);

/* The folder of its libraries, relative to it. */
const char *view_library_folder(const struct view *view);

/* A hash of the headers' names and contents, before any patch, but for those that come from the folders `except`. */
const char *view_headers_hash(const struct view *view, struct strings except);
