#include "toolchains/find/cuda/releases.h"

#include "support/base/text.h"

static const char measured[] = "this release's crt/host_config.h and nvcc --list-gpu-code";
static const char reported[] = "Spack's build_systems/cuda.py; for MSVC, users' reports and the neighbouring releases";
static const char stl_source[] = "stl/inc/yvals_core.h in microsoft/STL";

#define KEPLER_TO_VOLTA "35 37 50 52 53 60 61 62 70"
#define MAXWELL_TO_HOPPER "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
#define TURING_TO_BLACKWELL "75 80 86 87 88 89 90 100 103 110 120 121"
#define WITH_SM_107 "75 80 86 87 88 89 90 100 103 107 110 120 121"

const struct cuda_release cuda_releases[] = {
    {"9.0", 1600, 1911, 6, 3, "30 32 " KEPLER_TO_VOLTA, "384.81", "385.54", reported},
    {"9.1", 1600, 1911, 6, 4, "30 32 " KEPLER_TO_VOLTA " 72", "390.46", "391.29", reported},
    {"9.2", 1600, 1913, 7, 5, "30 32 " KEPLER_TO_VOLTA " 72", "396.26", "397.44", reported},
    {"10.0", 1700, 1919, 7, 6, "30 32 " KEPLER_TO_VOLTA " 72 75", "410.48", "411.31", reported},
    {"10.1", 1700, 1929, 8, 8, "30 32 " KEPLER_TO_VOLTA " 72 75", "418.39", "418.96", reported},
    {"10.2", 1700, 1929, 8, 8, "30 32 " KEPLER_TO_VOLTA " 72 75", "440.33", "441.22", reported},
    {"11.0", 1900, 1929, 9, 9, KEPLER_TO_VOLTA " 72 75 80", "450.51.05", "451.48", reported},
    {"11.1", 1900, 1929, 10, 10, KEPLER_TO_VOLTA " 72 75 80 86", "455.23", "456.38", reported},
    {"11.2", 1910, 1929, 10, 11, KEPLER_TO_VOLTA " 72 75 80 86", "460.27.03", "460.82", reported},
    {"11.3", 1910, 1929, 10, 11, KEPLER_TO_VOLTA " 72 75 80 86", "465.19.01", "465.89", reported},
    {"11.4", 1910, 1929, 11, 12, KEPLER_TO_VOLTA " 72 75 80 86 87", "470.42.01", "471.11", reported},
    {"11.5", 1910, 1929, 11, 12, KEPLER_TO_VOLTA " 72 75 80 86 87", "495.29.05", "496.04", reported},
    {"11.6", 1910, 1939, 11, 13, KEPLER_TO_VOLTA " 72 75 80 86 87", "510.39.01", "511.23", reported},
    {"11.7", 1910, 1939, 11, 13, KEPLER_TO_VOLTA " 72 75 80 86 87", "515.43.04", "516.01", reported},
    {"11.8", 1910, 1939, 11, 14, "35 37 " MAXWELL_TO_HOPPER, "520.61.05", "520.06", reported},
    {"12.0", 1910, 1939, 12, 14, MAXWELL_TO_HOPPER, "525.60.13", "527.41", measured},
    {"12.1", 1910, 1939, 12, 15, MAXWELL_TO_HOPPER, "530.30.02", "531.14", measured},
    {"12.2", 1910, 1939, 12, 16, MAXWELL_TO_HOPPER, "535.54.03", "536.25", measured},
    {"12.3", 1910, 1939, 12, 16, MAXWELL_TO_HOPPER, "545.23.06", "545.84", reported},
    {"12.4", 1910, 1949, 13, 17, MAXWELL_TO_HOPPER, "550.54.14", "551.61", measured},
    {"12.5", 1910, 1949, 13, 17, MAXWELL_TO_HOPPER, "555.42.02", "555.85", reported},
    {"12.6", 1910, 1949, 13, 18, MAXWELL_TO_HOPPER, "560.28.03", "560.76", measured},
    {"12.8", 1910, 1949, 14, 19, MAXWELL_TO_HOPPER " 100 101 120", "570.26", "570.65", measured},
    {"12.9", 1910, 1949, 14, 19, MAXWELL_TO_HOPPER " 100 101 103 120 121", "575.51.03", "576.02", measured},
    {"13.0", 1920, 1949, 15, 20, TURING_TO_BLACKWELL, "580.65.06", NULL, measured},
    {"13.1", 1920, 1949, 15, 21, TURING_TO_BLACKWELL, "590.44.01", NULL, measured},
    {"13.2", 1920, 1959, 15, 21, TURING_TO_BLACKWELL, "595.45.04", NULL, measured},
    {"13.3", 1920, 1959, 15, 21, TURING_TO_BLACKWELL, NULL, NULL, measured},
    {"13.4", 1920, 1959, 16, 22, WITH_SM_107, NULL, NULL, measured},
    {"13.5", 1920, 1959, 16, 22, WITH_SM_107, NULL, NULL, measured},
    {0},
};

/* From the table of minor version compatibility in NVIDIA's release notes. */
static const struct {
    const char *major, *linux_driver, *windows_driver;
} driver_families[] = {
    {"11.", "450.80.02", "452.39"},
    {"12.", "525", "525"},
    {"13.", "580", "580"},
};

/* _MSC_VER 1929 spans Visual Studio 16.10 and 16.11, whose check asks for 10.1 Update 2. */
static const struct stl_release stl_releases[] = {
    {0, 1928, "0", "0", stl_source},        {1929, 1929, "10.1", "11", stl_source},
    {1930, 1931, "10.1", "12", stl_source}, {1932, 1933, "10.1", "13", stl_source},
    {1934, 1934, "11.6", "14", stl_source}, {1935, 1936, "11.6", "15", stl_source},
    {1937, 1939, "11.6", "16", stl_source}, {1940, 1940, "11.6", "17", stl_source},
    {1941, 1942, "12.4", "17", stl_source}, {1943, 1943, "12.4", "18", stl_source},
    {1944, 1950, "12.4", "19", stl_source}, {1951, 1951, "13.2", "20", stl_source},
    {1952, 1952, "13.3", "22", stl_source},
};

const struct cuda_release *cuda_release_find(const char *version) {
    for (const struct cuda_release *release = cuda_releases; release->version; release++)
        if (text_is_of_release(version, release->version))
            return release;
    return NULL;
}

const char *cuda_least_driver(const char *version, bool for_windows) {
    const struct cuda_release *release = cuda_release_find(version);
    const char *own = !release ? NULL : for_windows ? release->windows_driver : release->linux_driver;
    for (size_t i = 0; i < COUNT_OF(driver_families); i++) {
        const char *least = for_windows ? driver_families[i].windows_driver : driver_families[i].linux_driver;
        if (text_after(version, driver_families[i].major))
            return own && text_compare_versions(own, least) < 0 ? own : least;
    }
    return own;
}

bool cuda_suits_clang(const char *version) {
    return text_after(version, "12.") || text_after(version, "13.");
}

const struct stl_release *stl_release_find(unsigned msc_ver) {
    for (size_t i = 0; i < COUNT_OF(stl_releases); i++)
        if (stl_releases[i].least_msc_ver <= msc_ver && msc_ver <= stl_releases[i].most_msc_ver)
            return &stl_releases[i];
    return NULL;
}

const struct stl_release *stl_release_before(unsigned msc_ver) {
    const struct stl_release *known = stl_release_find(msc_ver);
    return known ? known : &stl_releases[COUNT_OF(stl_releases) - 1];
}
