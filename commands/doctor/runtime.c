/* Whether a toolchain's programs can run under Wine, and whose runtime DLLs they load there. */
#include "toolchains/find/msvc/runtime.h"
#include "commands/doctor/examination.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/wine.h"

static void add_list(struct finding *finding, const char *label, struct strings names) {
    if (names.count)
        strings_add(&finding->details, text_format("%s: %s", label, strings_join(names, " ")));
}

void examine_runtime(struct examination *examination) {
    const struct toolchain *toolchain = examination->toolchain;
    if (OS_IS_WINDOWS || !toolchain || toolchain->settings.backend->abi == ABI_LINUX)
        return;
    const char *wine = wine_find(toolchain);
    if (!wine)
        report_problem(&examination->report, LEVEL_WARNING, "wine", "install Wine (on Debian: apt install wine wine64)",
                       "there is no Wine, so built programs and tests cannot run here");
    else if (!wine_find_server(wine))
        report_problem(&examination->report, LEVEL_ERROR, "wine", "install Wine again",
                       "%s has no wineserver, so no Windows program can run", wine);
    if (toolchain->settings.backend->abi != ABI_MSVC)
        return;
    struct msvc_runtime_origins origins = msvc_runtime_origins(toolchain);
    struct finding *finding =
        origins.warning
            ? report_problem(&examination->report, LEVEL_WARNING, "wine-runtime",
                             "link with /MT, or use a Visual Studio that has VC/Redist", "%s", origins.warning)
            : report_ok(&examination->report, "wine-runtime", "under Wine, programs load Microsoft's C++ runtime%s%s",
                        origins.wine.count ? ", and Wine's " : "", strings_join(origins.wine, " and "));
    add_list(finding, "from Microsoft", origins.microsoft);
    add_list(finding, "from Wine", origins.wine);
    add_list(finding, "absent", origins.missing);
}
