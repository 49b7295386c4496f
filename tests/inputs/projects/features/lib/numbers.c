#include "numbers.h"

int editable(void) {
    return EDITABLE;
}
