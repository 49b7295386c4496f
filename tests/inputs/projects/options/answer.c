#include "answer.h"

int answer(int number) {
    if (number > 100)
        return 0;
    return number + 41;
}
