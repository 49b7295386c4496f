/* What keeps TensorFlow's sources from building with today's tools. */
#include "commands/tensorflow/setup.h"
#include "support/base/text.h"
#include "toolchains/find/places.h"
#include "toolchains/write/repository.h"

/* What TensorFlow's pinned sources need of tools that came after them. Each is harmless with an older one. */
static const struct fix {
    const char *facts; /* those of facts_of() that must all hold */
    const char *option;
    const char *reason;
} fixes[] = {
    {"msvc-abi", "--per_file_copt=external/nsync/.*@/FIchrono",
     "nsync uses std::chrono, and Microsoft's <mutex> no longer includes <chrono>."},
    {"msvc-abi", "--copt=/wd4716",
     "Some functions end in LOG(FATAL), and without optimisation cl refuses them for returning no value."},
    {"msvc-abi", "--per_file_copt=tensorflow/core/kernels/(spacetodepth|depthtospace)_op[.]cc@/O2",
     "These call the GPU's functions in dead code, and link only if cl removes it."},
    {"msvc-abi clang", "--cxxopt=-D__has_trivial_assign(T)=__is_trivially_assignable(T&,::std::add_const_t<T>&)",
     "Abseil asserts that the two agree, and for Microsoft's std::pair clang's do not."},
    {"windows", "--per_file_copt=tensorflow/lite/experimental/c/.*_test[.]cc@-DTFL_COMPILE_LIBRARY",
     "The tests of TensorFlow Lite's C library link it statically, but declare it as a DLL's."},
    {"mingw-abi", "--cxxopt=/std:c++14", "The kernels must have the language of the other files, not CUDA's C++17."},
    {"linux-abi", "--cxxopt=-std=c++14", "The sources are older than C++17, which is now the default of gcc and nvcc."},
    {"linux-host", "--host_cxxopt=-std=c++14", "Likewise for the tools that run during the build."},
    {"linux-host", "--host_cxxopt=-includelimits",
     "Abseil uses std::numeric_limits, which gcc 11 and later keep to <limits>."},
    {"linux-abi", "--per_file_copt=external/com_google_absl/.*[.]cc@-includelimits", "Likewise for the target."},
    {"cross", "--host_copt=-O0", "Those tools run for seconds, and take much longer to optimise."},
    {"cross", "--per_file_copt=tensorflow/(core|contrib)/.*kernels/,-[.]cu[.]cc@/DEIGEN_STRONG_INLINE=inline",
     "Otherwise cl takes over 20 minutes for some kernels. TensorFlow's own switch gives it to those tools too."},
    {"cuda windows", "--features=gnu_archive_names",
     "Bazel crashes on the GPU libraries of contrib, whose names have a slash, if archives end in .lib."},
    {"cuda linux-abi", "--define=no_nccl_support=true", "The wrapper directory has no NCCL."},
};

static struct strings facts_of(const struct setup *setup) {
    const struct backend *backend = setup->toolchain->settings.backend;
    return STRINGS(backend->abi == ABI_MSVC    ? "msvc-abi"
                   : backend->abi == ABI_MINGW ? "mingw-abi"
                                               : "linux-abi",
                   setup->for_windows ? "windows" : "", backend->vendor == VENDOR_LLVM ? "clang" : "",
                   OS_IS_WINDOWS ? "" : "linux-host", setup->is_cross ? "cross" : "",
                   setup->toolchain->lock.cuda ? "cuda" : "");
}

/* Every tool of a build on Linux compiles hwloc, as configured for a C library that has this header. Only --config=numa
 * calls it. */
static void replace_hwloc(struct setup *setup) {
    if (OS_IS_WINDOWS || places_first("/usr/include", "sys/sysctl.h|*-linux-gnu/sys/sysctl.h"))
        return;
    strings_add(&setup->repositories, "hwloc");
    setup_add_template(setup, "hwloc/BUILD", "hwloc.BUILD.tpl", (struct strings){0});
    setup_add_file(setup, "hwloc/COPYING", "This build contains nothing of hwloc.\n");
}

void setup_plan_fixes(struct setup *setup) {
    struct strings facts = facts_of(setup);
    for (const struct fix *fix = fixes; fix < fixes + COUNT_OF(fixes); fix++) {
        struct strings wanted = text_split(fix->facts, " ");
        bool applies = true;
        LIST_FOR_EACH(fact, wanted)
            applies = applies && strings_contain(facts, *fact);
        if (applies)
            STRINGS_ADD(&setup->fixes, "", text_concat("# ", fix->reason),
                        text_concat("build ", repository_rc_word(fix->option)));
    }
    replace_hwloc(setup);
}
