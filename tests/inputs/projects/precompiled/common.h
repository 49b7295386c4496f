#pragma once

#include <inner.h>
#include <stdio.h>

#ifndef OFFSET
#define OFFSET 0
#endif

struct Common {
    const char *file() {
        return __FILE__;
    }
    int number = INNER + OFFSET;
};
