#include "count.h"

int count(void) {
    return COUNT;
}
