#include "common.h"

int library();

int main() {
    Common common;
    printf("main=%d library=%d file=%s\n", common.number, library(), common.file());
}
