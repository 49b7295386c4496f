#include <cstdio>
#include <string>
#include <windows.h>

extern "C" int count();
std::string source_name();

int main() {
    char label[32] = "";
    int size = LoadStringA(GetModuleHandleA(nullptr), 1, label, sizeof label);
    std::printf("count %d, label %s, source %s\n", count(), label, source_name().c_str());
    return size && count() ? 0 : 1;
}
