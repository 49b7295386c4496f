#include "answer.h"

__declspec(dllexport) int exported(int number) {
    return answer(number) + 1;
}
