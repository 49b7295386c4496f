#include "toolchains/fetch/installers.h"

#include "support/base/capture.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "toolchains/fetch/curl.h"

#include <string.h>

enum { UNPACK_MILLISECONDS = 2 * 60 * 60 * 1000, PATIENCE_MILLISECONDS = 60 * 60 * 1000, LONGEST_PAUSE = 8000 };

/* msiexec's exit codes. */
enum { ANOTHER_INSTALLER_RUNS = 1618, FORBIDDEN_BY_POLICY = 1625, DONE_UNTIL_RESTART = 3010 };

const char *installers_program(void) {
    return OS_IS_WINDOWS ? system_program("msiexec", "restore it") : system_program("msiextract", "install msitools");
}

/* msiexec takes no path over 259 characters, and its service sees no drive that the user has mapped. */
static bool is_temporary_better(const char *scratch) {
    enum { LONGEST_USUAL = 80 };
    size_t length = strlen(os_temporary_root());
    return length <= LONGEST_USUAL || length < strlen(scratch);
}

/* An MSI looks for its cabinets beside itself, by their names. */
const char *installers_gather(const struct cache *cache, const struct part *part, const char *scratch) {
    const char *folder = OS_IS_WINDOWS && is_temporary_better(scratch) ? directory_temporary() : scratch;
    directory_make(folder);
    LIST_FOR_EACH(payload, part->payloads) {
        const char *from = cache_path(cache, payload->sha256), *to = path_join(folder, payload->name);
        if (!os_symbolic_link(from, to))
            file_link_or_copy(from, to);
    }
    return folder;
}

static struct capture run_in(const char *directory, struct strings argv, const char *variable) {
    directory_make(directory);
    return capture_command((struct os_command){
        .argv = argv, .environment = STRINGS(variable), .directory = directory, .timeout = UNPACK_MILLISECONDS});
}

/* The log holds only errors, in the system's language, between lines that start with "===". */
static _Noreturn void fail_with_log(const struct cache *cache, const char *name, int status, const char *log) {
    const char *text = file_try_text(log, (size_t)16 * MEBIBYTE), *kept = path_join(cache->directory, "msiexec.log");
    struct strings lines = text_split(text, "\r\n"), errors = {0};
    LIST_FOR_EACH(line, lines)
        if (!text_after(*line, "===") && *text_trim(*line) && errors.count < 3)
            strings_add(&errors, text_trim(*line));
    bool is_kept = text && os_write_file(kept, bytes_of_text(text), false);
    const char *fix = status == ANOTHER_INSTALLER_RUNS ? "run `fetch` again when the other installer has finished"
                      : status == FORBIDDEN_BY_POLICY
                          ? "this machine's policy forbids msiexec, so fetch on another and copy the directory"
                          : "check that the disk of TEMP has room, and that its path is short";
    fail("cannot unpack %s (msiexec ended with %d%s%s), so nothing was installed; %s%s", name, status,
         errors.count ? ": " : "", strings_join(errors, " "), fix,
         is_kept ? text_concat(". The log is ", path_native(kept)) : "");
}

/* msiexec takes quotes only after the =, where no list of arguments puts them. So cmd gets the line in a variable. */
static void run_msiexec(const struct cache *cache, const char *msi, const char *out) {
    const char *log = path_join(path_parent(msi), "log");
    const char *line =
        text_format("VCWRAP_LINE=\"%s\" /a \"%s\" /qn /le \"%s\" TARGETDIR=\"%s\"", path_native(installers_program()),
                    path_native(msi), path_native(log), path_native(out));
    struct strings argv =
        STRINGS(path_native(system_program("cmd", "restore it")), "/d", "/v:off", "/c", "%VCWRAP_LINE%");
    uint64_t deadline = os_milliseconds() + PATIENCE_MILLISECONDS;
    int status = run_in(out, argv, line).result.status;
    if (status == ANOTHER_INSTALLER_RUNS)
        warn("another installer is running, such as Windows Update; waiting for it for up to an hour");
    for (unsigned pause = 250; status == ANOTHER_INSTALLER_RUNS && os_milliseconds() < deadline;) {
        os_sleep(pause);
        pause = pause < LONGEST_PAUSE ? pause * 2 : pause;
        status = run_in(out, argv, line).result.status;
    }
    if (status && status != DONE_UNTIL_RESTART)
        fail_with_log(cache, path_name(msi), status, log);
}

/* msiextract writes wherever the names lead, and some versions end with 0 after an error. */
static void run_msiextract(const struct tree *tree, const char *msi, const char *out) {
    const char *locale = "LC_ALL=C.UTF-8", *fault = NULL;
    struct strings names = text_split(run_in(out, STRINGS(installers_program(), "--list", msi), locale).out, "\n");
    LIST_FOR_EACH(name, names)
        tree_check_name(tree, *name);
    struct capture result = run_in(out, STRINGS(installers_program(), msi), locale);
    LIST_FOR_EACH(name, names)
        if (!fault && !file_exists(path_join(out, *name)))
            fault = text_concat("msiextract left out ", *name);
    if (!result.succeeded)
        fault = text_format("msiextract ended with %d", result.result.status);
    if (fault)
        fail("cannot unpack %s (%s), so nothing was installed; check that the disk has room", tree->payload->name,
             *result.err ? text_trim(result.err) : fault);
}

const char *installers_extract(const struct cache *cache, const struct tree *tree, const char *gathered) {
    const char *msi = path_join(gathered, tree->payload->name), *out = path_join(gathered, "out");
    if (OS_IS_WINDOWS)
        run_msiexec(cache, msi, out);
    else
        run_msiextract(tree, msi, out);
    return out;
}
