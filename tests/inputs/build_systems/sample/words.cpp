#include <string>

std::string source_name() {
    return __FILE__;
}
