#include "wrappers/record/targets.h"

#include "support/base/text.h"

const struct target windows_targets[] = {
    {"x64", "windows", "x86_64", "x64_windows", "x86_64-pc-windows-msvc", "x86_64", "AMD64", "x86_64", "ml64",
     "bin/amd64 bin/x86_amd64", "lib/amd64"},
    {"x86", "windows", "x86_32", "x64_x86_windows", "i686-pc-windows-msvc", "x86", "x86", "i386", "ml",
     "bin/amd64_x86 bin", "lib"},
    {"arm64", "windows", "arm64", "x64_arm64_windows", "aarch64-pc-windows-msvc", "aarch64", "ARM64", "aarch64", NULL,
     "", ""},
    {0},
};

const struct target target_linux = {.name = "x64", .os = "linux", .processor = "x86_64", .cpu = "k8"};

const struct target *target_named(const char *name) {
    for (const struct target *target = windows_targets; target->name; target++)
        if (text_equal(target->name, name))
            return target;
    return NULL;
}
