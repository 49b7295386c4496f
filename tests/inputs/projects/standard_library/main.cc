// Uses the parts of the C++ library where the compiler must agree with the one that built the library.
#include <atomic>
#include <charconv>
#include <complex>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <memory>
#include <mutex>
#include <random>
#include <regex>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <typeinfo>
#include <vector>

namespace {

std::atomic<int> destroyed;

struct Counted {
    char mark = 'a';
    // Were the object freed already, these strings would take its place.
    virtual ~Counted() {
        std::vector<std::string> others;
        for (size_t size = 16; size < 200; size++)
            others.emplace_back(size / 2, 'x');
        destroyed += static_cast<int>(mark == 'a');
    }
};

struct Derived : Counted {};

bool calls_once() {
    std::once_flag flag;
    int calls = 0;
    auto call = [&] { std::call_once(flag, [&] { calls++; }); };
    std::thread(call).join();
    call();
    return calls == 1;
}

bool throws_across_threads() {
    try {
        return std::async(std::launch::async, [] { return std::stoi("none"); }).get() < 0;
    } catch (const std::invalid_argument &) {
        return true;
    }
}

bool destroys_thread_locals() {
    const int before = destroyed;
    std::thread([] { thread_local const Counted counted; }).join();
    return destroyed == before + 1;
}

bool knows_types() {
    const std::shared_ptr<Counted> base = std::make_shared<Derived>();
    const Counted &object = *base;
    return typeid(object) == typeid(Derived) && std::dynamic_pointer_cast<Derived>(base);
}

bool converts_numbers() {
    std::ostringstream text;
    text << 1.5L << std::complex<double>(1, 2) * std::complex<double>(3, 4) << std::to_string(2.5L);
    std::string digits(4, ' ');
    std::to_chars(digits.data(), digits.data() + digits.size(), 0.25);
    return text.str() + digits == "1.5(-5,10)2.5000000.25" && std::stold("0.5") == 0.5L;
}

bool has_files() {
    std::ofstream(std::filesystem::path("made.txt")) << "abc";
    return std::filesystem::file_size("made.txt") == 3 && std::filesystem::remove("made.txt");
}

bool has_wide_atomics() {
    struct Wide {
        long long a, b, c;
    };
    std::atomic<Wide> wide{Wide{1, 2, 3}};
    return wide.exchange(Wide{}).c == 3;
}

} // namespace

int main() {
    std::shared_mutex mutex;
    const std::shared_lock lock(mutex);
    std::random_device device;
    std::cout << calls_once() << throws_across_threads() << destroys_thread_locals() << knows_types()
              << converts_numbers() << has_files() << has_wide_atomics() << std::regex_match("ab", std::regex("a.+"))
              << (device() != device());
}
