#include "answer.h"

#include <stdio.h>

int main(int count, char **words) {
    (void)words;
    printf("answer=%d\n", answer(count));
    return 0;
}
