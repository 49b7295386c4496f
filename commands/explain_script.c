#include "commands/explain_script.h"

#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "toolchains/find/advice.h"

#include <string.h>

/* The last change of each variable, which is the one that counts. */
static struct strings final_changes(struct strings changes) {
    struct strings final = {0};
    for (size_t i = 0; i < changes.count; i++) {
        size_t size = strcspn(changes.items[i], "=");
        bool is_last = true;
        for (size_t j = i + 1; j < changes.count; j++)
            is_last &= strcspn(changes.items[j], "=") != size || memcmp(changes.items[i], changes.items[j], size) != 0;
        if (is_last)
            strings_add(&final, changes.items[i]);
    }
    return final;
}

/* printf's format for any bytes, on one line. */
static const char *printf_format(struct bytes contents) {
    struct buffer format = {0};
    for (size_t i = 0; i < contents.size; i++) {
        unsigned char c = (unsigned char)contents.data[i];
        if (c == '\n')
            buffer_add_text(&format, "\\n");
        else
            buffer_format(&format, c < ' ' || c > '~' || c == '\\' || c == '%' || (!i && c == '-') ? "\\%03o" : "%c",
                          c);
    }
    return buffer_text(&format);
}

static const char *posix_file(const struct plan_file *file) {
    if (file->text)
        return text_format("%s > %s", FIX_COMMAND("printf", printf_format(plan_file_contents(file))),
                           FIX_COMMAND(file->path));
    return file->target ? FIX_COMMAND("ln", "-s", "--", file->target, file->path)
                        : FIX_COMMAND("mkdir", "-m", "700", "--", file->path);
}

static const char *posix_step(struct os_command step) {
    struct strings changes = final_changes(step.environment), words = {0};
    if (changes.count)
        strings_add(&words, "env");
    LIST_FOR_EACH(change, changes)
        if (!strchr(*change, '='))
            STRINGS_ADD(&words, "-u", *change);
    LIST_FOR_EACH(change, changes)
        if (strchr(*change, '='))
            strings_add(&words, *change);
    strings_extend(&words, step.argv);
    const char *command = fix_command(words);
    return step.directory ? text_format("(%s && %s)", FIX_COMMAND("cd", "--", step.directory), command) : command;
}

static struct strings posix_script(const struct plan *plan) {
    struct strings lines = {0}, removal = STRINGS("rm", "-rf", "--"), script = STRINGS("(", "  set -e");
    LIST_FOR_EACH(file, plan->files) {
        strings_add(&lines, posix_file(file));
        if (!path_inside(file->path, removal.items[removal.count - 1]))
            strings_add(&removal, file->path);
    }
    LIST_FOR_EACH(step, *plan)
        strings_add(&lines, posix_step(plan_command(step)));
    if (lines.count == 1)
        return lines;
    if (plan->files.count)
        strings_add(&script, text_concat("  ", FIX_COMMAND("trap", fix_command(removal), "EXIT")));
    LIST_FOR_EACH(line, lines)
        strings_add(&script, text_concat("  ", *line));
    strings_add(&script, ")");
    return script;
}

/* certutil is the one program of Windows that writes any bytes. */
static void add_windows_file(struct strings *lines, const struct plan_file *file) {
    enum { BYTES_A_LINE = 1024 };
    const char *path = path_native(file->path), *digits = text_concat(path, ".hex");
    struct bytes contents = file->text ? plan_file_contents(file) : (struct bytes){0};
    for (size_t start = 0; start < contents.size; start += BYTES_A_LINE) {
        struct buffer hex = {0};
        for (size_t i = start; i < contents.size && i < start + BYTES_A_LINE; i++)
            buffer_format(&hex, "%02x", (unsigned char)contents.data[i]);
        strings_add(lines, text_format("%s%s echo %s", start ? ">>" : ">", FIX_COMMAND(digits), buffer_text(&hex)));
    }
    if (file->text)
        STRINGS_ADD(lines, text_concat(FIX_COMMAND("certutil", "-f", "-decodehex", digits, path), " >nul"),
                    FIX_COMMAND("del", digits));
    else
        strings_add(lines,
                    file->target ? FIX_COMMAND("copy", path_native(file->target), path) : FIX_COMMAND("mkdir", path));
}

static struct strings windows_script(const struct plan *plan) {
    struct strings lines = {0};
    LIST_FOR_EACH(file, plan->files)
        add_windows_file(&lines, file);
    LIST_FOR_EACH(step, *plan) {
        struct strings changes = final_changes(step->environment);
        LIST_FOR_EACH(change, changes) {
            const char *value = strchr(*change, '=');
            strings_add(&lines, fix_variable(text_copy(*change, strcspn(*change, "=")), value ? value + 1 : NULL));
        }
        struct strings argv = STRINGS(path_native(step->argv.items[0]));
        strings_extend(&argv, strings_tail(step->argv, 1));
        if (step->directory)
            STRINGS_ADD(&lines, FIX_COMMAND("pushd", path_native(step->directory)), fix_command(argv), "popd");
        else
            strings_add(&lines, fix_command(argv));
    }
    for (size_t i = plan->files.count; i--;) {
        const struct plan_file *file = &plan->files.items[i];
        const char *path = path_native(file->path);
        strings_add(&lines,
                    file->text || file->target ? FIX_COMMAND("del", path) : FIX_COMMAND("rmdir", "/s", "/q", path));
    }
    return lines;
}

struct strings explain_script(const struct plan *plan) {
    return OS_IS_WINDOWS ? windows_script(plan) : posix_script(plan);
}
