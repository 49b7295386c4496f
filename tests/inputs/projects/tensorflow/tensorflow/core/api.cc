#include <cstdlib>
#include <sstream>
#include <type_traits>
#include <utility>

#ifdef _MSC_VER // Abseil has this check.
using Pair = std::pair<int, int>;
static_assert(__has_trivial_assign(Pair) == std::is_trivially_copy_assignable<Pair>::value, "they disagree");
#endif

long long nsync_now();

namespace tensorflow {
int answer = 42;

long long Now() {
    return nsync_now();
}
} // namespace tensorflow

int unwanted() {
    return 0;
}

// As LOG(FATAL) does, it ends the program in its destructor.
struct Fatal : std::ostringstream {
    [[noreturn]] ~Fatal() {
        std::abort();
    }
};

int unimplemented() {
    Fatal() << "unimplemented";
}
