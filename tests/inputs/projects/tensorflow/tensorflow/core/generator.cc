#include <cstdio>

int main() {
    std::printf("#define HOST_CHAR %d\n", static_cast<int>(static_cast<char>(-1)));
}
