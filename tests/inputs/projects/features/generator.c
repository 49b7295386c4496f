#include <stdio.h>

int main(void) {
#ifdef _WIN32
    return puts("#define GENERATED_ON \"windows\"") < 0;
#else
    return puts("#define GENERATED_ON \"linux\"") < 0;
#endif
}
