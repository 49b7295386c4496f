#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

extern "C" __declspec(dllimport) int answer(void);

static std::string variable(const char *name) {
    const char *value = std::getenv(name);
    return value ? value : "";
}

int main(int count, char **words) {
    std::string data;
    std::getline(std::ifstream(variable("RUNFILES_DIR") + "/_main/data.txt"), data);
    std::cout << "answer=" << answer() << " data=" << data << " argument=" << words[count - 1]
              << " variable=" << variable("VARIABLE") << "\n";
    return data.empty();
}
