/* `vcwrap compile-commands`: asks Bazel for its compile actions, and writes them as a compilation database. */
#include "commands/commands.h"
#include "commands/editor/translate.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "support/os/os.h"
#include "wrappers/backends/precompiled.h"

#include <string.h>

struct database {
    const char *workspace, *execution_root, *output_base;
    struct toolchain toolchain; /* the last one opened */
    struct string_set files;
    struct json_writer json;
    size_t translated;
};

static void keep_output(void *context, enum os_stream stream, struct bytes piece) {
    struct buffer *output = context;
    if (stream == OS_STDERR)
        os_write(stream, piece.data, piece.size);
    else if (output->size + piece.size > ACTIONS_SIZE_LIMIT)
        fail("Bazel's list of actions is too long; name fewer targets");
    else
        buffer_add(output, piece.data, piece.size);
}

static const char *ask_bazel(const char *bazel, struct strings arguments) {
    struct buffer output = {0};
    struct os_command command = {.argv = STRINGS(bazel), .on_output = keep_output, .context = &output};
    strings_extend(&command.argv, arguments);
    struct os_result result = os_run(&command);
    if (!result.started)
        fail("cannot run %s: %s; name Bazel with --bazel", path_native(bazel), os_error());
    if (result.status)
        fail("`bazel %s` failed, so nothing was written; give the flags and targets of a build that works",
             arguments.items[0]);
    return buffer_text(&output);
}

static const char *find_bazel(const struct cli_call *call) {
    const char *named = cli_value(call, "--bazel"), *found = file_find_program(named ? named : "bazel");
    if (named && file_exists(named))
        return path_absolute(named);
    found = found || named ? found : file_find_program("bazelisk");
    if (!found)
        fail("%s was not found; name the program with --bazel", named ? named : "Bazel");
    return found;
}

static struct compile_actions query(const char *bazel, const struct cli_call *call) {
    struct strings patterns = call->operands.count ? call->operands : STRINGS("//..."), quoted = {0};
    LIST_FOR_EACH(pattern, patterns)
        strings_add(&quoted, text_format(strchr(*pattern, '"') ? "'%s'" : "\"%s\"", *pattern));
    struct strings arguments = STRINGS("aquery");
    strings_extend(&arguments, call->rest);
    /* With a parameter file, the action would list nothing but that file's name. */
    STRINGS_ADD(&arguments, "--output=jsonproto", "--noinclude_artifacts", "--features=-compiler_param_file",
                text_format("mnemonic(CppCompile, deps(%s))", strings_join(quoted, " + ")));
    struct compile_actions actions = {0};
    if (!actions_parse(ask_bazel(bazel, arguments), &actions))
        fail("`bazel aquery` did not answer in JSON; use Bazel 4 or later");
    if (!actions.count)
        fail("nothing is compiled for %s; name other targets", strings_join(patterns, " "));
    return actions;
}

static const char *place(const char *bazel, const char *key) {
    struct strings arguments = STRINGS("info", key);
    if (text_equal(key, "execution_root")) /* `info` cannot resolve a module's platform that a .bazelrc names */
        strings_add(&arguments, "--platforms=");
    return path_normalize(text_trim(ask_bazel(bazel, arguments)));
}

/* Bazel replants the execution root's links for each build. The workspace, and these two folders, stay as they are. */
static const char *lasting_path(const struct database *database, const char *path) {
    if (text_after(path, "bazel-out/"))
        return path_join(database->execution_root, path);
    if (text_after(path, "../")) /* --experimental_sibling_repository_layout */
        path = text_concat("external", path + 2);
    return text_after(path, "external/") ? path_join(database->output_base, path) : path;
}

static struct compile_action with_lasting_paths(const struct database *database, struct compile_action action) {
    struct strings options =
        STRINGS("-I", "/I", "/FI", "/external:I", "-iquote", "-isystem", "--sysroot=", PRECOMPILED_OPTION);
    LIST_FOR_EACH(word, action.argv) {
        *word = lasting_path(database, *word);
        LIST_FOR_EACH(option, options)
            if (text_after(*word, *option))
                *word = text_concat(*option, lasting_path(database, text_after(*word, *option)));
    }
    action.source = lasting_path(database, action.source);
    return action;
}

/* cuda_library compiles bazel-out/.../_cuda/NAME_srcs/PATH.cu.cc, which only includes the file that people edit. */
static const char *edited_source(const struct database *database, const char *source) {
    const char *folder = strstr(source, "/_cuda/"), *rest = folder ? strstr(folder, "_srcs/") : NULL;
    const char *original = rest ? path_with_suffix(rest + strlen("_srcs/"), "") : NULL;
    return original && file_exists(path_join(database->workspace, original)) ? original : source;
}

static const char *wrapper_directory(const struct database *database, struct compile_action action) {
    const char *program = os_real_path(path_join(database->workspace, action.argv.items[0]));
    const char *directory = program ? toolchain_directory_of(program) : NULL;
    return directory && file_exists(path_join(directory, "bin/vcwrap" OS_PROGRAM_SUFFIX)) ? directory : NULL;
}

static void add_entry(struct database *database, struct compile_action action, const char *directory) {
    if (directory)
        action.source = edited_source(database, action.source);
    const char *file = path_normalize(path_join(database->workspace, action.source));
    if (!string_set_add(&database->files, file))
        return;
    if (directory) {
        if (!text_equal(directory, database->toolchain.directory))
            database->toolchain = toolchain_open(directory);
        database->toolchain.purpose = PURPOSE_EDITOR;
        action.argv = editor_translate(&database->toolchain, action, path_join(database->output_base, "vcwrap-editor"));
        database->translated++;
    }
    json_open(&database->json, NULL, '{');
    json_string(&database->json, "directory", database->workspace);
    json_string(&database->json, "file", file);
    json_strings(&database->json, "arguments", action.argv);
    json_close(&database->json, '}');
}

static int compile_commands(const struct cli_call *call) {
    const char *bazel = find_bazel(call);
    struct compile_actions actions = query(bazel, call);
    struct database database = {.workspace = place(bazel, "workspace"),
                                .execution_root = place(bazel, "execution_root"),
                                .output_base = place(bazel, "output_base")};
    json_open(&database.json, NULL, '[');
    /* A file that is also built for the host's tools gets the wrapper's command. */
    LIST_FOR_EACH(action, actions) {
        *action = with_lasting_paths(&database, *action);
        const char *directory = wrapper_directory(&database, *action);
        if (directory)
            add_entry(&database, *action, directory);
    }
    LIST_FOR_EACH(action, actions)
        if (!wrapper_directory(&database, *action))
            add_entry(&database, *action, NULL);
    json_close(&database.json, ']');

    const char *out = cli_value(call, "--out");
    const char *path =
        out && !directory_exists(out) ? out : path_join(out ? out : database.workspace, "compile_commands.json");
    file_write(path, buffer_bytes(&database.json.text));
    if (!database.translated)
        warn("no compile goes through vcwrap; add the flags that select the toolchain, as in `-- --config=vcwrap`");
    print("Wrote %s: %zu files, %zu through vcwrap\n", path_native(path), database.files.count, database.translated);
    return 0;
}

static const struct cli_flag flags[] = {
    {"--out", "FILE", "By default compile_commands.json in the workspace's root"},
    {"--bazel", "PROGRAM", "By default bazel or bazelisk on PATH"},
    {0},
};

const struct cli_command compile_commands_command = {
    .name = "compile-commands",
    .usage = "[TARGET...] [--out FILE] [--bazel PROGRAM] [-- BAZEL_FLAGS...]",
    .summary = "Write compile_commands.json, with the translated commands, for clangd",
    .details = "Run it in the workspace. It covers the targets, by default //..., and their dependencies, and builds "
               "nothing.",
    .flags = flags,
    .most_operands = SIZE_MAX,
    .takes_rest = true,
    .run = compile_commands,
};
