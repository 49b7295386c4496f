#include "wrappers/wine/trials.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/wine/base.h"
#include "wrappers/wine/drives.h"
#include "wrappers/wine/parent.h"
#include "wrappers/wine/prefix.h"
#include "wrappers/wine/protocol.h"

enum { TRIAL_MILLISECONDS = 2 * 60 * 1000 };

static const char *try_bare_prefix(const char *wine) {
    struct wine_session session = wine_session_new(directory_temporary());
    wine_prefix_make_bare(&session, NULL, NULL);
    wine_link("/", path_join(session.devices, "z:"));
    struct wine_answer answer = wine_base_ask(&session, wine, STRINGS(WINE_BARE_VARIABLE), TRIAL_MILLISECONDS);
    wine_session_stop(&session, false);
    const char *builtins = answer.libraries ? path_join(answer.libraries, "x86_64-windows") : NULL;
    bool has_booted = file_exists(path_join(session.prefix, ".update-timestamp"));
    wine_session_remove(&session);
    if (!answer.is_whole)
        fail("%s was ended while it started (%s); check that `wine cmd` works, and try again", wine, answer.complaint);
    return builtins && !has_booted && file_exists(path_join(builtins, "kernel32.dll")) ? builtins : NULL;
}

static void record_builtins(const struct toolchain *toolchain, const char *wine, const char *record) {
    (void)toolchain;
    const char *builtins = try_bare_prefix(wine);
    file_write_text(record, text_concat(builtins ? builtins : "", "\n"));
}

static const char *builtins_of(const struct toolchain *toolchain, const char *wine) {
    const char *folder = file_try_text(wine_base_kept(toolchain, wine, "builtins", record_builtins), MEBIBYTE);
    return folder && directory_exists(text_trim(folder)) ? text_trim(folder) : NULL;
}

/* The parent runs as a tool would. It changes files that drive C shows, asks for NTLM, and ends as by SIGQUIT. */
static void record_abilities(const struct toolchain *toolchain, const char *wine, const char *record) {
    const char *folder = directory_temporary(), *program = path_join(folder, PARENT_FILE);
    struct launcher *launcher = launcher_new(toolchain, true, VIEW_SHORT, folder);
    launcher->abilities = &(struct wine_abilities){builtins_of(toolchain, wine), true, true, true};
    file_write(program, wine_parent_program);
    struct strings names = STRINGS(TRIAL_FILES), able = {0};
    LIST_FOR_EACH(name, names) {
        file_write_text(path_join(folder, *name), *name);
        strings_add(&launcher->libraries, path_join(folder, *name));
    }
    unsigned mode = os_stat(launcher->libraries.items[0]).mode;
    struct capture trial = launcher_capture(
        launcher, (struct os_command){.argv = STRINGS(program, "trial"), .timeout = TRIAL_MILLISECONDS});
    bool is_intact = true;
    LIST_FOR_EACH(file, launcher->libraries)
        is_intact = is_intact && file_holds(*file, bytes_of_text(path_name(*file))) && os_stat(*file).mode == mode;
    if (!text_after(trial.out, TRIAL_DONE))
        fail("%s did not finish a trial (%s); check that `wine cmd` works, and try again", wine, text_trim(trial.err));
    if (text_ends(trial.out, TRIAL_NTLM))
        strings_add(&able, "ntlm");
    if (is_intact)
        strings_add(&able, "watch");
    if (!trial.succeeded)
        strings_add(&able, "signal");
    file_write_text(record, strings_join(able, " "));
    os_remove(folder);
    os_keep_at_exit(folder);
}

struct wine_abilities wine_trials(const struct toolchain *toolchain, const char *wine) {
    const char *builtins = builtins_of(toolchain, wine);
    if (!wine_parent_program.size) /* then only tools run, and nothing more can be tried or done */
        return (struct wine_abilities){builtins, true, true, true};
    const char *able = file_read_text(wine_base_kept(toolchain, wine, "trials", record_abilities), "record", MEBIBYTE);
    return (struct wine_abilities){builtins, text_among("ntlm", able), text_among("watch", able),
                                   text_among("signal", able)};
}
