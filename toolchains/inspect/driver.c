#include "support/base/fail.h"
#include "support/os/library.h"
#include "support/os/os.h"
#include "toolchains/inspect/inspect.h"

/* CUdevice_attribute in cuda.h. */
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

static os_function require(struct os_library *driver, const char *name) {
    os_function function = os_library_function(driver, name);
    if (!function)
        fail("NVIDIA's driver library has no %s", name);
    return function;
}

static void check(int status) {
    if (status)
        fail("NVIDIA's driver reports error %d", status);
}

int inspect_gpus(const struct cli_call *call) {
    (void)call;
    const char *cause = NULL;
    struct os_library *driver = os_library_open(OS_IS_WINDOWS ? "nvcuda.dll" : "libcuda.so.1", &cause);
    if (!driver)
        fail("%s", cause);
    int (*start)(unsigned) = (__typeof__(start))require(driver, "cuInit");
    int (*get_count)(int *) = (__typeof__(get_count))require(driver, "cuDeviceGetCount");
    int (*get_device)(int *, int) = (__typeof__(get_device))require(driver, "cuDeviceGet");
    int (*get_name)(char *, int, int) = (__typeof__(get_name))require(driver, "cuDeviceGetName");
    int (*get_attribute)(int *, int, int) = (__typeof__(get_attribute))require(driver, "cuDeviceGetAttribute");
    int count = 0;
    check(start(0));
    check(get_count(&count));
    for (int i = 0; i < count; i++) {
        int device = 0, major = 0, minor = 0;
        char name[256] = "";
        check(get_device(&device, i));
        check(get_name(name, sizeof name - 1, device));
        check(get_attribute(&major, CAPABILITY_MAJOR, device));
        check(get_attribute(&minor, CAPABILITY_MINOR, device));
        print("gpu\t%d.%d\t%s\n", major, minor, name);
    }
    return 0;
}
