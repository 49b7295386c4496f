#include "wrappers/backends/cuda/mingw_job.h"

#include "support/base/path.h"
#include "support/base/text.h"

#include <string.h>

const char *cuda_mingw_temporary(const struct cuda_mingw_job *job, const char *name) {
    return path_join(plan_temporary(job->plan), name);
}

struct step *cuda_mingw_add_step(const struct cuda_mingw_job *job, enum program tool, struct strings arguments) {
    struct strings argv = STRINGS(toolchain_tool(job->toolchain, tool));
    strings_extend(&argv, arguments);
    struct step *step = plan_add(job->plan, argv, tool == PROGRAM_COMPILER ? RESPONSE_GNU : RESPONSE_NONE);
    step->is_shown = job->options.log;
    return step;
}

const char *cuda_mingw_image(const char *kind, struct architecture architecture, const char *path) {
    return text_format("--image3=kind=%s,sm=%s,file=%s", kind, architecture_real_name(architecture) + strlen("sm_"),
                       path_name(path));
}

/* fatbinary splits its arguments at commas, which the temporary directory's name may hold. So it runs there. */
const char *cuda_mingw_add_fatbinary(const struct cuda_mingw_job *job, struct strings arguments) {
    struct strings words = STRINGS("-64", "--create=device.fatbin");
    if (job->toolchain->settings.compress)
        strings_add(&words, "--compress-all");
    strings_extend(&words, job->options.fatbinary);
    strings_extend(&words, arguments);
    cuda_mingw_add_step(job, PROGRAM_FATBINARY, words)->directory = plan_temporary(job->plan);
    return cuda_mingw_temporary(job, "device.fatbin");
}
