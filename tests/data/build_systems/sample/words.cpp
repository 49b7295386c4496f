#include <string>

namespace {
struct Name {
    virtual std::string text() { return __FILE__; }
};
} // namespace

std::string source_name() {
    return Name().text();
}
