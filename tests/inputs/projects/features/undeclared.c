#include "lib/numbers.h"

int undeclared = EDITABLE;
