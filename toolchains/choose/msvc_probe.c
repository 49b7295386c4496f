#include "toolchains/choose/msvc_probe.h"

#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "wrappers/backends/msvc/host.h"

#include <string.h>

/* In order: the later ones read the object that the first makes. */
static const struct probe {
    enum program tool;
    size_t known; /* the member of the lock that lists what the tool accepts */
    const char *arguments;
    const char *flags; /* each is tried together with those accepted before it */
} probes[] = {
    {PROGRAM_COMPILER, offsetof(struct lock, compiler_flags), "/nologo /c probe.c",
     "/Brepro /experimental:deterministic /pathmap:a=b"},
    {PROGRAM_LINKER, offsetof(struct lock, linker_flags),
     "/nologo /dll /noentry /nodefaultlib /debug /incremental:no probe.obj",
     "/Brepro /experimental:deterministic /PDBALTPATH:a /pathmap:a=b"},
    {PROGRAM_ARCHIVER, offsetof(struct lock, archiver_flags), "/nologo /out:probe.lib probe.obj", "/Brepro"},
    {PROGRAM_ASSEMBLER, offsetof(struct lock, assembler_flags), "/nologo /c /Foempty.obj", "/Brepro"},
};

static struct capture try_flags(const struct toolchain *toolchain, const char *directory, const struct probe *probe,
                                struct strings flags) {
    struct strings argv = STRINGS(toolchain_tool(toolchain, probe->tool));
    strings_extend(&argv, flags);
    strings_extend(&argv, text_split(probe->arguments, " "));
    if (probe->tool == PROGRAM_ASSEMBLER) /* it reads options only before the file */
        strings_add(&argv, "empty.asm");
    return msvc_host_capture(toolchain, argv, directory);
}

/* The tools answer a flag that they lack with a warning, whose code is the same in every language. */
static bool is_clean(struct capture answer) {
    static const char *const complaints[] = {"D9002", "D9007", "LNK4044", "A4018"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        if (strstr(answer.out, complaints[i]) || strstr(answer.err, complaints[i]))
            return false;
    return answer.succeeded;
}

static struct strings accepted_flags(const struct toolchain *toolchain, const char *directory,
                                     const struct probe *probe) {
    struct strings flags = text_split(probe->flags, " "), accepted = {0};
    if (is_clean(try_flags(toolchain, directory, probe, flags)))
        return flags;
    if (flags.count == 1)
        return accepted;
    LIST_FOR_EACH(flag, flags) {
        strings_add(&accepted, *flag);
        if (!is_clean(try_flags(toolchain, directory, probe, accepted)))
            accepted.count--;
    }
    return accepted;
}

void msvc_probe(struct survey *survey) {
    const struct toolchain *toolchain = &survey->toolchain;
    const char *directory = directory_temporary();
    file_write_text(path_join(directory, "probe.c"), "int probe;\n");
    file_write_text(path_join(directory, "time.c"), "__DATE__\n");
    file_write_text(path_join(directory, "empty.asm"), "END\n");

    const char *compiler = toolchain_tool(toolchain, PROGRAM_COMPILER);
    struct capture answer = msvc_host_capture(
        toolchain, STRINGS(compiler, "/nologo", "/EP", "/d1nodatetime", "/D__DATE__=redefined", "time.c"), directory);
    /* A cl that lacks this undocumented flag still prints the name of the source. */
    if (!answer.succeeded && !strstr(answer.err, "time.c")) {
        struct strings lines = text_split(text_concat(answer.err, answer.out), "\r\n");
        warn("%s does not run (%s); repair Visual Studio, then run this again", path_native(compiler),
             lines.count ? lines.items[lines.count - 1] : text_format("status %d", answer.result.status));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        if (!toolchain_find_tool(toolchain, probes[i].tool))
            continue;
        struct strings accepted = accepted_flags(toolchain, directory, &probes[i]);
        if (i == 0 && strstr(answer.out, "redefined"))
            strings_add(&accepted, "/d1nodatetime");
        const char *names = text_replace(text_replace(strings_join(accepted, " "), ":a=b", ""), ":a", "");
        schema_set(schema_key_at(lock_keys, probes[i].known), &survey->toolchain.lock,
                   (struct ini_entry){.value = names});
    }
}
