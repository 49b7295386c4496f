#include "commands/doctor/driver.h"

#include "commands/doctor/examination.h"
#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/binary.h"
#include "toolchains/find/cuda/releases.h"
#include "toolchains/find/libraries/loader.h"
#include "toolchains/find/places.h"

#include <stdlib.h>
#include <string.h>

enum { SMI_TIMEOUT = 15000 };

static const char driver_source[] = "NVIDIA, CUDA Toolkit Release Notes";

const char *driver_version_in(const char *text) {
    struct strings words = text_split(text, " ,|\t\r\n");
    LIST_FOR_EACH(word, words) {
        const char *number = text_after(*word, "libcuda.so.") ? text_after(*word, "libcuda.so.") : *word;
        if (strspn(number, "0123456789") == 3 && number[3] == '.' && !number[strspn(number, "0123456789.")])
            return number;
    }
    return NULL;
}

const char *driver_version_of_dll(const char *file_version) {
    struct strings parts = text_split(file_version, ".");
    if (parts.count != 4)
        return NULL;
    unsigned long number = strtoul(parts.items[2], NULL, 10) % 10 * 10000 + strtoul(parts.items[3], NULL, 10);
    return text_format("%lu.%02lu", number / 100, number % 100);
}

enum driver_fit driver_fit(struct architectures built, unsigned gpu) {
    enum driver_fit best = DRIVER_CANNOT_RUN;
    LIST_FOR_EACH(architecture, built) {
        bool same_family = architecture->number / 10 == gpu / 10;
        if (architecture->number > gpu || (architecture->variant == 'a' && architecture->number != gpu) ||
            (architecture->variant == 'f' && !same_family))
            continue;
        if (architecture->machine_code && same_family)
            return DRIVER_RUNS;
        best = architecture->ptx ? DRIVER_COMPILES : best;
    }
    return best;
}

static const char *find_smi(void) {
    const char *program = file_find_program("nvidia-smi"), *programs = os_variable("ProgramFiles");
    return program || !programs ? program : places_first(programs, "NVIDIA Corporation/NVSMI/nvidia-smi.exe");
}

/* The library that programs load comes first: NVIDIA's forward-compatibility package puts a newer one before the
 * kernel's own. */
static const char *find_version(struct examination *examination, const char *library) {
    const char *real = library ? os_real_path(library) : NULL, *smi = find_smi();
    const char *version = real && !OS_IS_WINDOWS ? driver_version_in(path_name(real)) : NULL;
    if (smi) {
        struct capture answer = capture_command((struct os_command){
            .argv = STRINGS(smi, "--query-gpu=driver_version", "--format=csv,noheader"), .timeout = SMI_TIMEOUT});
        const char *stated = answer.succeeded ? driver_version_in(answer.out) : NULL;
        struct strings lines = text_split(text_concat(answer.out, answer.err), "\r\n");
        if (!answer.succeeded)
            report_problem(
                &examination->report, strstr(answer.out, "mismatch") ? LEVEL_ERROR : LEVEL_WARNING, "driver",
                "restart the machine, so that the installed driver is loaded; if that does not help, install it again",
                "nvidia-smi fails: %s", lines.count ? lines.items[0] : "it gives no reason");
        if (stated && (!version || text_compare_versions(stated, version) > 0))
            version = stated;
    }
    if (version || !real || !OS_IS_WINDOWS)
        return version;
    const char *file_version = binary_read(os_map(real)).file_version;
    return file_version ? driver_version_of_dll(file_version) : NULL;
}

static const char *install_driver(const char *least) {
    return text_format("install NVIDIA's driver%s from https://www.nvidia.com/drivers",
                       least ? text_format(" %s or newer", least) : "");
}

bool examine_driver_is_too_old(struct examination *examination, const char *id, const char *user, const char *release) {
    const char *least = cuda_least_driver(release, OS_IS_WINDOWS);
    if (!examination->driver || !least || text_compare_versions(examination->driver, least) >= 0)
        return false;
    report_problem(&examination->report, LEVEL_ERROR, id, install_driver(least),
                   "%s needs driver %s or newer for CUDA %s, and this machine has %s", user, least, release,
                   examination->driver)
        ->source = driver_source;
    return true;
}

static void check_toolkit(struct examination *examination) {
    const char *version = examination->toolkit->version, *driver = examination->driver;
    const struct cuda_release *release = cuda_release_find(version);
    const char *least = cuda_least_driver(version, OS_IS_WINDOWS);
    const char *own = !release ? NULL : OS_IS_WINDOWS ? release->windows_driver : release->linux_driver;
    if (examine_driver_is_too_old(examination, "cuda-driver", "a program built with this toolkit", version))
        return;
    if (!least)
        report_problem(&examination->report, LEVEL_WARNING, "cuda-driver",
                       "see https://docs.nvidia.com/cuda/cuda-toolkit-release-notes",
                       "which driver CUDA %s needs is unknown to this vcwrap; this machine has %s", version, driver);
    else if (own && text_compare_versions(driver, own) < 0)
        report_problem(
            &examination->report, LEVEL_WARNING, "cuda-driver", install_driver(own),
            "driver %s runs CUDA %s's machine code, but is older than that release and cannot compile its PTX", driver,
            version)
            ->source = driver_source;
    else
        report_ok(&examination->report, "cuda-driver", "driver %s runs CUDA %s, which needs %s or newer", driver,
                  version, least)
            ->source = driver_source;
}

/* The toolkit's libcuda.so is for linking, and every call to it fails. */
static bool is_stub(const char *library) {
    return strstr(library, "/stubs/") || (os_real_path(library) && strstr(os_real_path(library), "/stubs/"));
}

void examine_driver(struct examination *examination) {
    struct search_path search = loader_search_path(OS_IS_WINDOWS);
    struct strings copies = loader_copies(&search, OS_IS_WINDOWS ? "nvcuda.dll" : "libcuda.so.1");
    const char *library = copies.count ? copies.items[0] : NULL;
    if (library && is_stub(library))
        report_problem(&examination->report, LEVEL_ERROR, "driver-stub",
                       fix_search_path_without(OS_IS_WINDOWS, path_parent(library)),
                       "%s is the toolkit's stub, and programs load it in place of the driver", library);
    examination->driver = find_version(examination, library);
    const struct cuda_toolkit *toolkit = examination->toolkit;
    if (examination->driver && toolkit)
        check_toolkit(examination);
    else if (examination->driver)
        report_ok(&examination->report, "driver", "NVIDIA's driver is %s", examination->driver);
    else if (toolkit && !report_has(&examination->report, "driver"))
        report_problem(&examination->report, LEVEL_WARNING, "driver",
                       install_driver(cuda_least_driver(toolkit->version, OS_IS_WINDOWS)),
                       library && !is_stub(library)
                           ? "the version of NVIDIA's driver is unknown"
                           : "found no NVIDIA driver: CUDA programs build here, but do not run");
}
