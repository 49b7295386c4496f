// Like the pinned Abseil, it lacks <limits>.
#include <cstdio>

int main() {
    std::printf("#define HOST_CHAR %d\n", std::numeric_limits<char>::is_signed ? -1 : 255);
}
