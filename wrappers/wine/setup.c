#include "wrappers/wine/setup.h"

#include "support/base/fail.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/wine/base.h"
#include "wrappers/wine/trials.h"
#include "wrappers/wine/wine.h"

static void set_up(void *context) {
    const struct toolchain *toolchain = context;
    progress_show("Setting Wine up");
    wine_base_prefix(toolchain, wine_find(toolchain));
    wine_trials(toolchain, wine_find(toolchain));
}

void wine_setup(const struct toolchain *toolchain) {
    if (!OS_IS_WINDOWS && toolchain->settings.target != &target_linux && wine_find(toolchain) &&
        !os_variable("WINEPREFIX"))
        fail_attempt(set_up, (void *)toolchain);
}

const char *wine_setup_program(const struct toolchain *toolchain, const char *name) {
    const char *wine = OS_IS_WINDOWS ? NULL : wine_find(toolchain);
    return wine ? file_find_any_case(path_join(wine_base_prefix(toolchain, wine), "drive_c/windows/system32"), name)
                : NULL;
}
