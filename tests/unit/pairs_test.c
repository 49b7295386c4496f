/* Each feature of a call must keep its promise beside each other one, on each back end, among random flags. */
#include "support/base/encoding.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/unit.h"
#include "wrappers/wrapper.h"

#include <string.h>

enum feature { RULES, PRECOMPILED, LONG, RESPONSE, CUDA, TOOLS, FEATURE_COUNT };
enum { SEEDS = 6, FLAGS_A_CALL = 6, LONG_MACROS = 1200, LONGEST_COMMAND = 100000 };

static const char *const feature_names[] = {"rules", "precompiled", "long", "response", "cuda", "tools"};
static const char cl_flags[] = "/O2 /Od /W3 /WX /EHsc /GR- /MD /MT /Z7 /std:c++11 /std:c++17 /arch:AVX2 /Zc:inline "
                               "/wd4996 /utf-8 /Gy /Iinclude /DONE=1 /UTWO /bigobj /permissive- /fp:fast";
static const char gnu_flags[] = "-O2 -O0 -Wall -Werror -fno-rtti -g -std=c++14 -std=c++17 -mavx2 -Wno-sign-compare "
                                "-ffunction-sections -Iinclude -isystemsystem -DONE=1 -UTWO -fPIC -ffast-math -fwrapv";
static const char rules[] = "[compile]\ndrop = -DDROPPED*\nreplace = -DOLD => -DREPLACED\nadd = -DADDED\n"
                            "[nvcc]\ndrop = --use_fast_math\nadd = -DFOR_NVCC\n";

struct scene {
    struct toolchain toolchain;
    bool has[FEATURE_COUNT];
    const char *name, *directory;
    struct strings flags; /* the random ones */
};

struct outcome {
    const struct invocation *invocation;
    struct plan plan;
    const char *text; /* of all commands and files */
};

static struct outcome rehearse(const struct scene *scene, struct strings words) {
    struct outcome outcome = {.plan.rehearsal = true};
    outcome.invocation = wrapper_plan(&scene->toolchain, scene->name, words, &outcome.plan);
    verdict_check_refusals(outcome.invocation);
    plan_shorten(&outcome.plan);
    struct strings texts = {0};
    LIST_FOR_EACH(step, outcome.plan)
        strings_extend(&texts, step->argv);
    LIST_FOR_EACH(file, outcome.plan.files)
        if (file->text)
            strings_add(&texts, encoding_decode(plan_file_contents(file)));
    outcome.text = strings_join(texts, " ");
    return outcome;
}

/* What the rule precompiled_header leaves for a header that it made with these flags. */
static const char *precompile(const struct scene *scene, struct strings flags) {
    const char *header = path_join(scene->directory, "common.h"), *makefile = text_concat(header, ".d");
    struct outcome making = rehearse(scene, STRINGS("-c", "common.cc", "--precompiling"));
    file_write_text(makefile, text_concat("common.pch: ", strings_join(making.invocation->also_read, " ")));
    file_write_text(text_concat(header, ".json"),
                    text_format("{\"language\": \"c++\", \"forms\": [{\"flags\": [\"%s\"], \"makefile\": \"%s\", "
                                "\"files\": [\"common.pch\"], \"use\": [\"-DUSES_IT\"]}]}",
                                strings_join(flags, "\", \""), makefile));
    return text_concat("--precompiled=", header);
}

static bool uses_nvcc(const struct scene *scene) {
    return scene->has[CUDA] && scene->toolchain.settings.backend->cuda != CUDA_BY_CLANG;
}

static struct strings words_of(const struct scene *scene) {
    struct strings words = strings_tail(scene->flags, 0);
    if (scene->has[RULES])
        STRINGS_ADD(&words, "-DDROPPED=1", "-DOLD");
    if (scene->has[RULES] && uses_nvcc(scene) && !scene->has[TOOLS])
        strings_add(&words, "-nvcc_options=use_fast_math");
    for (int i = 0; scene->has[LONG] && i < LONG_MACROS; i++)
        strings_add(&words, text_format("-DLONG_%d=%090d", i, i));
    if (scene->has[PRECOMPILED])
        strings_add(&words, precompile(scene, words));
    STRINGS_ADD(&words, "-c", scene->has[CUDA] ? "k.cu" : "k.cc");
    return words;
}

static void expect(const struct scene *scene, bool holds, const char *promise) {
    struct strings features = {0};
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (scene->has[feature])
            strings_add(&features, feature_names[feature]);
    ck_assert_msg(holds, "%s, on %s with %s: %s %s", promise, scene->toolchain.settings.backend->name,
                  strings_join(features, " and "), scene->name, strings_join(scene->flags, " "));
}

static void check_rules(const struct scene *scene, const char *text) {
    expect(scene, !strstr(text, "DROPPED") && !strstr(text, "DOLD"), "a rule drops");
    expect(scene, strstr(text, "DREPLACED") && strstr(text, "DADDED"), "a rule adds");
    expect(scene, !strstr(text, "use_fast_math"), "nvcc's rule drops");
    expect(scene, (strstr(text, "DFOR_NVCC") != NULL) == uses_nvcc(scene), "nvcc's rule adds, for nvcc alone");
}

static void check_precompiled(const struct scene *scene, const struct outcome *outcome) {
    if (scene->has[CUDA])
        expect(scene, strstr(outcome->text, "common.h"), "CUDA gets the header's source");
    else
        expect(scene,
               strstr(outcome->text, "DUSES_IT") && strings_contain(outcome->invocation->also_read, "common.pch"),
               "the precompiled header is used and reported");
}

static void check_long(const struct scene *scene, const struct outcome *outcome) {
    expect(scene, strstr(outcome->text, "DLONG_0=") && strstr(outcome->text, "DLONG_1199="), "no macro is lost");
    bool has_limit = !uses_nvcc(scene) || scene->toolchain.settings.backend->cuda == CUDA_BY_WINDOWS_NVCC;
    LIST_FOR_EACH(step, outcome->plan)
        expect(scene, !has_limit || strlen(strings_join(step->argv, " ")) < LONGEST_COMMAND, "the command is short");
}

static void check_response(const struct scene *scene, struct strings words, const char *text) {
    const char *path = path_join(scene->directory, "k.o.params");
    file_write_text(path, quoting_join(QUOTING_GNU, words, "\n"));
    expect(scene, text_equal(rehearse(scene, STRINGS(text_concat("@", path))).text, text), "a file changes nothing");
}

/* What the host compiler gets for a flag in a C++ file, it gets in a CUDA file too. nvcc names the standard itself. */
static void check_cuda(const struct scene *scene, const char *text) {
    struct strings words = strings_tail(scene->flags, 0);
    STRINGS_ADD(&words, "-c", "k.cc");
    const struct invocation *plain = rehearse(scene, words).invocation;
    LIST_FOR_EACH(argument, plain->sent) {
        const char *word = argument->words.items[0];
        bool is_given = strings_contain(scene->flags, plain->items[argument->origin].words.items[0]);
        if (is_given && argument->role != ROLE_STANDARD)
            expect(scene, strstr(text, role_is_include(argument->role) ? argument->value : word + 1), word);
    }
}

static void check_tools(const struct scene *scene, const struct invocation *invocation) {
    LIST_FOR_EACH(argument, *invocation) {
        const struct verdict *verdict = verdict_on(invocation, argument);
        bool is_overridden = verdict->reason && text_ends(verdict->reason, "overrides it");
        if (strings_contain(scene->flags, argument->words.items[0]))
            expect(scene, verdict->action == ACTION_PASS || is_overridden, "nothing is translated");
    }
}

static void check(const struct scene *scene) {
    struct strings words = words_of(scene);
    struct outcome outcome = rehearse(scene, words);
    for (size_t i = 0; i < outcome.invocation->count; i++) {
        const struct verdict *verdict = &outcome.invocation->verdicts[i];
        expect(scene, verdict->words.count || verdict->reason, "no argument goes without a reason");
    }
    if (scene->has[RULES])
        check_rules(scene, outcome.text);
    if (scene->has[PRECOMPILED])
        check_precompiled(scene, &outcome);
    if (scene->has[LONG])
        check_long(scene, &outcome);
    if (scene->has[RESPONSE])
        check_response(scene, words, outcome.text);
    if (scene->has[CUDA])
        check_cuda(scene, outcome.text);
    if (scene->has[TOOLS] && !scene->has[CUDA])
        check_tools(scene, outcome.invocation);
}

static struct strings random_flags(const char *pool, uint32_t seed) {
    struct strings all = text_split(pool, " "), flags = {0};
    for (int i = 0; i < FLAGS_A_CALL; i++) {
        seed = seed * 1664525 + 1013904223;
        strings_add_new(&flags, all.items[(seed >> 8) % all.count]);
    }
    return flags;
}

/* DIR/tools exists only for Windows, and Bazel's rules never call it. nvcc.exe cannot start Linux's clang-cl. */
static bool is_possible(const struct backend *backend, const bool *has) {
    if (backend->abi == ABI_LINUX)
        return !OS_IS_WINDOWS && !has[TOOLS];
    bool reaches_host = OS_IS_WINDOWS || backend->cuda != CUDA_BY_WINDOWS_NVCC || backend->launch == LAUNCH_WINDOWS;
    return !(has[TOOLS] && has[PRECOMPILED]) && (!has[CUDA] || reaches_host);
}

UNIT_LOOP_TEST(each_feature_keeps_its_promise_beside_each_other, FEATURE_COUNT *FEATURE_COUNT) {
    struct scene scene = {.directory = unit_directory()};
    scene.has[_i / FEATURE_COUNT] = scene.has[_i % FEATURE_COUNT] = true;
    for (const struct backend *backend = backends; backend->name; backend++) {
        for (int seed = 0; seed < (scene.has[LONG] ? 2 : SEEDS) && is_possible(backend, scene.has); seed++) {
            scene.toolchain = fuzz_toolchain(backend, scene.has[RULES] ? rules : "");
            scene.toolchain.purpose = scene.has[TOOLS] ? PURPOSE_VERBATIM : PURPOSE_BUILD;
            bool is_gnu = backend->abi == ABI_LINUX || (scene.has[TOOLS] ? backend->abi == ABI_MINGW : seed % 2);
            scene.name = is_gnu ? "cc" : "cl";
            if (is_gnu && scene.has[TOOLS])
                scene.name = "clang";
            scene.flags = random_flags(is_gnu ? gnu_flags : cl_flags, (uint32_t)(_i * SEEDS + seed));
            check(&scene);
        }
    }
}
