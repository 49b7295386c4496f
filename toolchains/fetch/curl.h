/* The system's curl, which brings TLS, the system's certificates and proxies. */
#pragma once
#include "support/base/strings.h"

#include <stdint.h>

struct transfer {
    const char *url;
    const char *path; /* if the file exists, the transfer goes on from its end */
    uint64_t size;    /* as far as it is known, for the progress line */
};

struct transfers {
    LIST_OF(struct transfer);
};

enum curl_outcome {
    CURL_DONE,
    CURL_ABSENT,      /* the server has no such file */
    CURL_REFUSED,     /* trying again would not help */
    CURL_INTERRUPTED, /* it might */
    CURL_CANNOT_RESUME,
};

struct curl_result {
    enum curl_outcome outcome;
    const char *message; /* of a failure: the cause, then the fix */
};

/* A program that Windows ships, or else the one on PATH. If it is missing, the run ends with `fix`. */
const char *system_program(const char *name, const char *fix);

/* `stall` is the number of seconds without data after which a transfer is given up. */
struct curl_result curl_one(struct transfer transfer, unsigned stall);
/* Several at a time. Only the files tell which of them succeeded. */
void curl_many(struct transfers transfers, unsigned stall);
/* The size that the server announces, or 0. */
uint64_t curl_size(const char *url, unsigned stall);

/* An address, or a message that holds one, without the password and the query. Print none in any other way. */
const char *without_secrets(const char *text);

/* "12.3 MB" */
const char *size_text(uint64_t size);
