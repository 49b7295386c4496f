/* The path of one call, from its response files and its toolchain's records to its plan. Nothing is run. */
#include "support/base/path.h"
#include "support/base/text.h"
#include "tests/fuzz/support.h"
#include "tests/fuzz/targets.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/options/response.h"
#include "wrappers/record/identity.h"
#include "wrappers/wrapper.h"

#include <string.h>

/* A call reads the files that it names, and a device may never end. */
static void refuse_devices(const char *text) {
    if (strstr(text_lower(text_replace(text, "\\", "/")), "dev/"))
        fail("the input names a device");
}

/* In the file, @INNER stands for a second one, which holds what follows the first form feed. */
void fuzz_responses(struct bytes input) {
    static const char *const names[] = {"a.rsp", "a.obj.params", "a.exe-2.params"};
    static const enum tool tools[] = {TOOL_CL, TOOL_LINK, TOOL_CC, TOOL_OTHER};
    refuse_devices(fuzz_text(input));
    const char *inner = text_replace(fuzz_file("inner", bytes_of_text(fuzz_piece(input, 1))), "\\", "/");
    if (strstr(fuzz_piece(input, 0), "@INNER"))
        input = bytes_of_text(text_replace(fuzz_piece(input, 0), "@INNER", text_concat("@", inner)));
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        struct strings call = STRINGS("first", text_concat("@", fuzz_file(names[name], input)));
        for (size_t tool = 0; tool < COUNT_OF(tools); tool++) {
            struct strings words = response_expand(tools[tool], call, "auto");
            fuzz_require(strings_contain(words, "first"));
            LIST_FOR_EACH(word, words)
                fuzz_require(**word != '@' || !(*word)[1]);
        }
    }
}

/* Each line is a word. No word may be lost. */
void fuzz_nvcc(struct bytes input) {
    struct strings words = text_lines(fuzz_text(input));
    struct invocation command = invocation_parse("nvcc", words);
    size_t count = 0;
    LIST_FOR_EACH(argument, command)
        count += argument->words.count;
    fuzz_require(count == words.count);
}

struct call {
    struct toolchain toolchain;
    struct strings words; /* the first is the tool's name */
};

static void rehearse(void *context) {
    const struct call *call = context;
    struct plan plan = {.rehearsal = true};
    verdict_check_refusals(wrapper_plan(&call->toolchain, call->words.items[0], strings_tail(call->words, 1), &plan));
    LIST_FOR_EACH(step, plan) {
        fuzz_require(step->fixed < step->argv.count);
        LIST_FOR_EACH(word, step->argv)
            fuzz_require(*word != NULL);
    }
}

struct toolchain fuzz_toolchain(const struct backend *backend, const char *settings) {
    const char *root = path_absolute("absent");
    struct toolchain toolchain = {
        .directory = root,
        .local_directory = root,
        .portable = true,
        .settings = settings_parse(
            text_format("[vcwrap]\nbackend = %s\n[cuda]\narchitectures = 8.6\n%s", backend->name, settings), "a"),
        .lock = {.toolset = "14.44.35207",
                 .msc_ver = 1944,
                 .sdk = "10.0.26100.0",
                 .clang = "19.1.7",
                 .compiler_family = "gcc",
                 .cuda = "12.9.86",
                 .cuda_architectures = "75 80 86 90",
                 .nvcc_flags = STRINGS("--threads", "--frandom-seed", "--orig_src_path_name")},
        .local = {.include = STRINGS(root),
                  .library = STRINGS(root),
                  .programs = STRINGS(root),
                  .toolset_root = root,
                  .sdk_root = root,
                  .wine = os_executable(),
                  .cuda = root,
                  .cuda_include = root,
                  .cuda_library = root},
    };
    for (enum program program = 0; program < PROGRAM_COUNT; program++)
        ini_add(&toolchain.local.tools, "tools", program_keys[program], path_join(root, program_keys[program]));
    return toolchain;
}

/* The first line is the tool's name, and each other line an argument. Each back end that has the tool plans it. */
void fuzz_plans(struct bytes input) {
    refuse_devices(fuzz_text(input));
    struct strings words = text_lines(fuzz_text(input));
    const char *failure = "no back end has this tool";
    for (const struct backend *backend = backends; words.count && backend->name; backend++) {
        if (!text_among(words.items[0], backend->wrappers))
            continue;
        const char *own = fail_catch(rehearse, &(struct call){fuzz_toolchain(backend, ""), words});
        failure = failure ? own : NULL;
    }
    if (failure)
        fail("%s", failure);
}

/* vcwrap.ini, vcwrap.lock and vcwrap.local, divided by form feeds. Whatever opens must also plan, or refuse to. */
void fuzz_records(struct bytes input) {
    static const char *const names[] = {SETTINGS_FILE, LOCK_FILE, LOCAL_FILE};
    static const char *const calls[] = {"cc -c a.c -o a.o", "cl /c a.cu", "link /DLL a.obj b.lib", "lib a.obj",
                                        "nvcc -c a.cu"};
    refuse_devices(fuzz_text(input));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        fuzz_file(names[i], bytes_of_text(fuzz_piece(input, i)));
    struct toolchain toolchain = toolchain_open(fuzz_directory());
    identity_differences(&toolchain.lock, &toolchain.lock);
    identity_setting_differences(&toolchain.lock, &toolchain.settings);
    toolchain_id(&toolchain);
    toolchain.portable = true;
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        struct strings words = text_split(calls[i], " ");
        if (text_among(words.items[0], toolchain.settings.backend->wrappers))
            fail_catch(rehearse, &(struct call){toolchain, words});
    }
}
