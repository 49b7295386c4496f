#include <stdlib.h>

int main(int count, char **words) {
    return (int)strtol(words[count - 1], NULL, 10);
}
