#include "toolchains/write/files.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"

const char *files_claim(struct survey *survey, const char *relative) {
    strings_add_new(&survey->written, relative);
    return path_join(survey->toolchain.directory, relative);
}

void files_write(struct survey *survey, const char *relative, const char *text) {
    file_write_text(files_claim(survey, relative), text);
}

/* ccache tells compilers apart by their file's time, and the wrappers of two toolchains have the same bytes. */
static void copy_own_program(struct survey *survey) {
    const char *program = files_claim(survey, OWN_PROGRAM), *before = survey->previous.id;
    bool needs_new_time = before && !text_equal(before, toolchain_id(&survey->toolchain));
    const char *copy = needs_new_time ? file_stage(program) : program;
    file_copy_program(os_executable(), copy);
    if (needs_new_time)
        file_commit(copy, program);
}

/* One copy, so that an upgrade of the installed program leaves this directory as it is; the rest are links to it. */
void files_write_wrapper(struct survey *survey, const char *relative) {
    const char *program = path_join(survey->toolchain.directory, OWN_PROGRAM);
    if (!strings_contain(survey->written, OWN_PROGRAM))
        copy_own_program(survey);
    file_link_or_copy(program, files_claim(survey, relative));
}
