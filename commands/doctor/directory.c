/* A wrapper directory: whether it is whole, current, and of this vcwrap. */
#include "toolchains/write/directory.h"
#include "commands/doctor/examination.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "wrappers/record/locked.h"
#include "wrappers/record/mark.h"
#include "wrappers/record/version.h"

#include <string.h>

struct visit {
    struct report *report;
    const char *directory;
    const char *subject; /* what goes before each message */
    struct toolchain toolchain;
};

static void open_toolchain(void *context) {
    struct visit *visit = context;
    visit->toolchain = toolchain_open(visit->directory);
}

static void check_locked_tools(void *context) {
    const struct visit *visit = context;
    locked_check_tools(&visit->toolchain, NULL);
}

static const char *init_command(const struct visit *visit) {
    struct toolchain named = {.local_directory = visit->directory, .local = visit->toolchain.local};
    return toolchain_init_command(&named);
}

/* Where the fix is `init` alone, the report gives that bare command. */
static void report_failure(struct visit *visit, const char *id, const struct failure *failure) {
    bool is_plain = !failure->fix || strstr(failure->fix, text_format("`%s`", init_command(visit)));
    report_problem(visit->report, LEVEL_ERROR, id, is_plain ? init_command(visit) : failure->fix, "%s%s",
                   visit->subject, failure->cause);
}

static void check_version(struct visit *visit) {
    const char *version = visit->toolchain.local.version, *name = path_native(visit->directory);
    const char *program = path_join(visit->directory, "bin/vcwrap" OS_PROGRAM_SUFFIX);
    if (!file_exists(program))
        report_problem(visit->report, LEVEL_ERROR, "wrapper-version", init_command(visit),
                       "%s%s is missing, so the directory is incomplete or was made for another system", visit->subject,
                       path_native(program));
    else if (!text_equal(version, VCWRAP_VERSION))
        report_problem(visit->report, LEVEL_WARNING, "wrapper-version", init_command(visit),
                       "%s%s was written by vcwrap %s, and this is " VCWRAP_VERSION, visit->subject, name,
                       version ? version : "of an unknown version");
    else if (!mark_is_this_program(program))
        report_problem(visit->report, LEVEL_WARNING, "wrapper-version", init_command(visit),
                       "%sthe wrappers in %s are another build of vcwrap " VCWRAP_VERSION " than this one",
                       visit->subject, name);
}

static void check_tools(struct visit *visit) {
    const struct failure *failure = fail_attempt(check_locked_tools, visit);
    if (failure) {
        report_failure(visit, "wrapper-stale", failure);
        return;
    }
    const struct local *local = &visit->toolchain.local;
    struct strings paths = local->cuda ? STRINGS(local->cuda) : (struct strings){0};
    strings_extend(&paths, local->include);
    strings_extend(&paths, local->library);
    LIST_FOR_EACH(path, paths)
        if (!directory_exists(*path)) {
            report_problem(visit->report, LEVEL_ERROR, "wrapper-stale", init_command(visit),
                           "%sthe toolchain's folder %s is gone", visit->subject, path_native(*path));
            return;
        }
}

/* The bazelrc passes the hash of the settings, and the wrappers refuse an old one. */
static void check_bazelrc(struct visit *visit) {
    const char *text = file_try_text(path_join(visit->directory, "vcwrap.bazelrc"), MEBIBYTE);
    if (!text || (strstr(text, "VCWRAP_ID=") && !strstr(text, toolchain_id(&visit->toolchain))))
        report_problem(visit->report, LEVEL_ERROR, "wrapper-stale", init_command(visit), "%s%s %s", visit->subject,
                       path_native(path_join(visit->directory, "vcwrap.bazelrc")),
                       text ? "is older than the edits to " SETTINGS_FILE : "is missing");
}

static void check_files(struct visit *visit) {
    enum { MOST_NAMED = 3 };
    const struct toolchain *toolchain = &visit->toolchain;
    struct strings changes = directory_changes(toolchain->local_directory, &toolchain->local, false);
    if (!changes.count)
        return;
    const char *named = strings_some(changes, MOST_NAMED, "; ");
    report_problem(
        visit->report, LEVEL_ERROR, "wrapper-stale", init_command(visit), "%s%s is not as `init` wrote it: %s%s",
        visit->subject, path_native(visit->directory), named,
        strstr(named, path_native("cuda/include")) ? ". To keep an edit to a CUDA header, use `vcwrap overlay`" : "");
}

/* Returns whether the directory could be opened. */
static bool check(struct visit *visit) {
    const struct failure *failure = fail_attempt(open_toolchain, visit);
    if (failure) {
        report_failure(visit, "wrapper", failure);
        return false;
    }
    size_t before = visit->report->count;
    check_version(visit);
    check_tools(visit);
    check_bazelrc(visit);
    if (visit->report->count == before) /* the findings above have the same fix, and say more */
        check_files(visit);
    return true;
}

void examine_directory(struct examination *examination, const char *directory) {
    struct visit *visit = arena_allocate(sizeof *visit);
    *visit = (struct visit){.report = &examination->report, .directory = path_absolute(directory), .subject = ""};
    size_t before = examination->report.count;
    if (!check(visit))
        return;
    examination->toolchain = &visit->toolchain;
    if (examination->report.count == before)
        report_ok(&examination->report, "wrapper", "%s is a current %s toolchain of vcwrap " VCWRAP_VERSION,
                  path_native(visit->directory), visit->toolchain.settings.backend->name);
}

void examine_other_directory(struct examination *examination, const char *directory, const char *variable) {
    check(&(struct visit){.report = &examination->report,
                          .directory = path_absolute(directory),
                          .subject = text_format("%s leads to a stale wrapper directory: ", variable)});
}
