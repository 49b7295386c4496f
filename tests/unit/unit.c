#include "tests/unit/unit.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/os.h"

#include <string.h>

struct registration {
    const char *file;
    const TTest *const *test;
    int repeats;
};

static struct {
    LIST_OF(struct registration);
} registrations;

void unit_register(const char *file, const TTest *const *test, int repeats) {
    LIST_ADD(&registrations, (struct registration){file, test, repeats});
}

void unit_assert_strings(struct strings actual, struct strings expected) {
    ck_assert_str_eq(quoting_join(QUOTING_SHELL, actual, " "), quoting_join(QUOTING_SHELL, expected, " "));
}

void unit_assert_fails(void (*work)(void *context), const void *context, const char *fragment) {
    const char *message = fail_catch(work, (void *)context);
    ck_assert_msg(message && strstr(message, fragment), "expected a failure with \"%s\", got: %s", fragment,
                  message ? message : "success");
}

static struct strings directories;

const char *unit_directory(void) {
    strings_add(&directories, directory_temporary());
    return directories.items[directories.count - 1];
}

static void remove_directories(void) {
    LIST_FOR_EACH(directory, directories)
        os_remove(*directory);
    directories.count = 0; /* On Windows all tests run in one process. */
}

int main(void) {
    SRunner *runner = srunner_create(NULL);
    TCase *tests = NULL;
    for (size_t i = 0; i < registrations.count; i++) {
        const struct registration *registration = &registrations.items[i];
        if (!i || !text_equal(registration->file, registration[-1].file)) {
            const char *name = path_with_suffix(path_name(registration->file), "");
            Suite *suite = suite_create(name);
            tests = tcase_create(name);
            tcase_set_timeout(tests, 120);
            tcase_add_checked_fixture(tests, NULL, remove_directories);
            suite_add_tcase(suite, tests);
            srunner_add_suite(runner, suite);
        }
        tcase_add_loop_test(tests, *registration->test, 0, registration->repeats);
    }
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
