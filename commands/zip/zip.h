/* The command line of Bazel's zipper, and its three jobs. */
#pragma once
#include "support/base/strings.h"
#include "support/formats/zip.h"

enum { ZIP_LARGEST_LIST = 1 << 30 };

struct zip_request {
    bool create, extract, verbose, flatten, deflate;
    const char *archive;
    const char *directory; /* where to extract to, or where the files to add are; "" for the working directory */
    const char *list;      /* the file of an "@list", which then stands for `entries` */
    struct strings entries;
};

/* Bad usage ends the run. */
struct zip_request zip_parse_request(struct strings arguments);

/* The lines that are not empty. They are cut out of `text` itself, since a list may be tens of megabytes. */
struct strings zip_split_list(char *text);

/* Writes into the entries. */
void zip_create(const struct zip_request *request);
/* A compressed archive of files that can all be run, whose bytes depend on nothing but the names and the contents. */
void zip_create_of_programs(const char *archive, struct strings names, struct strings files);
/* Extracts, lists, or both. */
void zip_extract(const struct zip_request *request);
