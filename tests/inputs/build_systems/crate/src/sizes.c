#include <windows.h>

int size_of_long(void) {
    return GetCurrentProcessId() ? (int)sizeof(long) : 0;
}
