#include "wrappers/options/nvcc_options.h"

#include "support/base/text.h"
#include "tests/unit/unit.h"

/* Options that came after the nvcc whose help the end-to-end tests read. */
static const struct {
    const char *line;
    enum mode mode;
} calls[] = {
    {"-tilebc k.cu", MODE_ASSEMBLY},
    {"-tilecubin k.cu", MODE_ASSEMBLY},
    {"--tilefatbin k.cu", MODE_ASSEMBLY},
    {"-c -tile-only -tile-preview simt -Xtileiras -v k.cu", MODE_COMPILE},
    {"-c -Xnvprune -v -apply-controls a.bin -fdevice-sanitize memcheck k.cu", MODE_COMPILE},
    {"-c -stdlib libc++ --fmax-errors 3 k.cu", MODE_COMPILE},
};

UNIT_LOOP_TEST(no_value_is_taken_for_a_source_nor_an_option_for_threads, COUNT_OF(calls)) {
    struct invocation command = invocation_parse("nvcc", text_split(calls[_i].line, " "));
    unit_assert_strings(command.inputs, STRINGS("k.cu"));
    ck_assert_int_eq(command.mode, calls[_i].mode);
    ck_assert_ptr_null(nvcc_find(&command, "--threads"));
}
