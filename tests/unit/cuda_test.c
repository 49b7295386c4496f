#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "tests/unit/unit.h"
#include "wrappers/backends/cuda/cicc.h"
#include "wrappers/backends/cuda/quoting.h"
#include "wrappers/options/nvcc_options.h"
#include "wrappers/wrapper.h"

#include <string.h>

#define PLANS "tests/unit/cuda_plans.txt"

struct scene {
    const char *backend, *cuda, *settings;
    struct strings call;
    struct plan plan;
    const char *failure;
};

static void add_tool(struct toolchain *toolchain, const char *key, const char *name) {
    const char *path = path_join(toolchain->directory, name);
    file_write_text(path, name);
    ini_add(&toolchain->local.tools, "tools", key, path);
}

static void plan_scene(void *context) {
    struct scene *scene = context;
    bool windows = text_equal(scene->backend, "msvc");
    struct toolchain *toolchain = arena_allocate(sizeof *toolchain);
    toolchain->directory = toolchain->local_directory = unit_directory();
    toolchain->settings = settings_parse(
        text_format("[vcwrap]\nbackend = %s\n%s%s", scene->backend,
                    strstr(scene->settings, "architectures") ? "" : "[cuda]\narchitectures = 8.6\n", scene->settings),
        "test");
    add_tool(toolchain, "compiler", windows ? "cl.exe" : "gcc");
    add_tool(toolchain, "nvcc", windows ? "nvcc.exe" : "nvcc");
    add_tool(toolchain, "wine", "wine");
    toolchain->local.wine = path_join(toolchain->directory, "wine");
    toolchain->lock = (struct lock){.cuda = scene->cuda, .cuda_architectures = "75 80 86 90", .msc_ver = 1944};
    if (!windows)
        toolchain->lock.compiler_flags = STRINGS("-ffile-prefix-map");
    if (text_compare_versions(scene->cuda, "12.9") >= 0)
        toolchain->lock.nvcc_flags =
            STRINGS("--threads", "--frandom-seed", "--orig_src_path_name", "--allow-unsupported-compiler",
                    "--use-local-env", "--generate-dependencies-with-compile");
    scene->plan = (struct plan){.rehearsal = true};
    verdict_check_refusals(wrapper_plan(toolchain, scene->call.items[0], strings_tail(scene->call, 1), &scene->plan));
}

static bool has_run(const struct plan *plan, struct strings patterns) {
    LIST_FOR_EACH(step, *plan) {
        for (size_t start = 0; start + patterns.count <= step->argv.count; start++) {
            size_t i = 0;
            while (i < patterns.count && text_matches(step->argv.items[start + i], patterns.items[i]))
                i++;
            if (i == patterns.count)
                return true;
        }
    }
    return false;
}

static bool holds(const struct scene *scene, const char *verb, const char *rest) {
    if (text_equal(verb, "refuses"))
        return scene->failure && strstr(scene->failure, rest);
    struct strings words = quoting_split(QUOTING_SHELL, rest);
    if (text_equal(verb, "has"))
        return has_run(&scene->plan, words);
    bool lacks_all = text_equal(verb, "lacks") && !scene->failure;
    LIST_FOR_EACH(word, words)
        lacks_all &= !has_run(&scene->plan, STRINGS(*word));
    return lacks_all;
}

static const char *describe(const struct scene *scene) {
    struct strings commands = {0};
    LIST_FOR_EACH(step, scene->plan)
        strings_add(&commands, quoting_join(QUOTING_SHELL, step->argv, " "));
    return scene->failure ? scene->failure : strings_join(commands, "\n");
}

UNIT_TEST(plans_are_as_listed) {
    struct strings lines = text_lines(file_read_text(PLANS, "cases", MEBIBYTE));
    struct scene scene = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *space = strchr(line, ' ');
        if (!space || *line == '#')
            continue;
        const char *verb = text_copy(line, (size_t)(space - line)), *rest = space + 1;
        if (text_equal(verb, "on")) {
            scene = (struct scene){.backend = rest, .cuda = "12.9.86", .settings = ""};
        } else if (OS_IS_WINDOWS && text_equal(scene.backend, "native")) {
            continue;
        } else if (text_equal(verb, "cuda")) {
            scene.cuda = rest;
        } else if (text_equal(verb, "set")) {
            int size = (int)strcspn(rest, " ");
            scene.settings = text_format("%s[%.*s]\n%s\n", scene.settings, size, rest, rest + size);
        } else if (text_equal(verb, "call")) {
            scene.call = quoting_split(QUOTING_SHELL, rest);
            scene.failure = fail_catch(plan_scene, &scene);
        } else {
            ck_assert_msg(holds(&scene, verb, rest), PLANS ":%d: %s", (int)i + 1, describe(&scene));
        }
    }
}

UNIT_TEST(options_files_follow_their_system) {
    const char *text = "\"-Ia b\"\r\n-DA=\\\\,\t\"\"";
    unit_assert_strings(nvcc_split_options_file(false, text), STRINGS("-Ia b", "-DA=\\,"));
    unit_assert_strings(nvcc_split_options_file(true, text), STRINGS("-Ia b", "-DA=\\\\,"));
    unit_assert_strings(nvcc_split_options_file(false, "\"open \\"), STRINGS("open \\"));
}

UNIT_TEST(quotes_stay_out_of_windows_options_files) {
    const char *directory = unit_directory(), *include = text_format("-I%0300d x", 0);
    struct plan plan = {0};
    struct strings words =
        nvcc_shorten(&plan, nvcc_arguments(STRINGS("-UA", include, "-D", "A=\\\"s\\\"", "-c")), directory, "T");
    unit_assert_strings(words, STRINGS("--options-file", "T/options0.txt", "-D", "A=\\\"s\\\"", "-c"));
    ck_assert_str_eq(plan.files.items[0].path, path_join(directory, "options0.txt"));
    unit_assert_strings(nvcc_split_options_file(true, plan.files.items[0].text), STRINGS("-UA", include));
}

UNIT_TEST(only_file_directives_are_rewritten) {
    const char *ptx = "// \"/w/a.cu\"\n\t.file\t1 \"/w/a.cu\"\n\t.file\t2 \"/w/\\303\\251/i/a.h\", 7, 9\n"
                      "\t.file\t3 \"/wx/b.h\"\n\t.file\t4 \"\n";
    ck_assert_str_eq(cicc_rewrite(ptx, STRINGS("/w", ".", "/w/\xC3\xA9", "/cuda")),
                     "// \"/w/a.cu\"\n\t.file\t1 \"a.cu\", 1, 1\n\t.file\t2 \"/cuda/i/a.h\", 1, 1\n"
                     "\t.file\t3 \"/wx/b.h\", 1, 1\n\t.file\t4 \"\n");
}
