#include <Windows.h>

#include <Shlwapi.h>
#include <iostream>
#include <stdexcept>
#include <thread>

#include "generated.h"
#include "lib/numbers.h"

bool registered;
__declspec(dllimport) extern int shared_number;
int shared_twice(int number);

int main() {
    std::thread([] { std::cout << "editable=" << editable(); }).join();
    std::cout << " assembler=" << seven() << eight() << " alwayslink=" << registered << " dll=" << shared_twice(shared_number)
              << " tool=" << GENERATED_ON << " quoted=" << QUOTED << " system=" << PathFindExtensionA("a.txt");
#ifdef NDEBUG
    std::cout << " NDEBUG";
#endif
#ifdef _DEBUG
    std::cout << " _DEBUG";
#endif
#ifdef __AVX2__
    std::cout << " AVX2";
#endif
    try {
        throw std::runtime_error("caught");
    } catch (const std::exception &error) {
        std::cout << " " << error.what() << "\n";
    }
}
