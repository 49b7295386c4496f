/* `vcwrap compile-commands`: asks Bazel for its compile actions, and writes them as a compilation database. */
#include "commands/commands.h"
#include "commands/editor/translate.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/formats/json_writer.h"
#include "support/os/os.h"
#include "wrappers/backends/precompiled.h"

#include <errno.h>
#include <string.h>

enum { LONGEST_PATH = 32768 };

struct stream {
    const char *path;
    FILE *file;
};

struct database {
    const char *workspace, *execution_root, *output_base;
    struct stream out;
    struct string_set files;
    size_t translated;
};

static struct stream open_stream(const char *path, const char *mode) {
    struct stream stream = {path, os_open(path, mode)};
    if (!stream.file)
        fail("cannot open %s: %s", path_native(path), strerror(errno));
    return stream;
}

static void write_to(struct stream stream, struct bytes bytes) {
    if (fwrite(bytes.data, 1, bytes.size, stream.file) != bytes.size || fflush(stream.file))
        fail("cannot write %s: %s", path_native(stream.path), strerror(errno));
}

static void keep_output(void *answer, enum os_stream stream, struct bytes piece) {
    if (stream == OS_STDERR)
        os_write(stream, piece.data, piece.size);
    else
        write_to(*(struct stream *)answer, piece);
}

/* Returns the file that holds the answer. */
static const char *ask_bazel(const char *bazel, struct strings arguments) {
    struct stream answer = open_stream(path_join(directory_temporary(), "answer"), "wb");
    struct os_command command = {.argv = STRINGS(bazel), .on_output = keep_output, .context = &answer};
    strings_extend(&command.argv, arguments);
    struct os_result result = os_run(&command);
    (void)fclose(answer.file);
    if (!result.started)
        fail("cannot run %s: %s; name Bazel with --bazel", path_native(bazel), os_error());
    if (result.status)
        fail("`bazel %s` failed, so nothing was written; give the flags and targets of a build that works",
             arguments.items[0]);
    return answer.path;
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

static const char *query(const char *bazel, struct strings patterns, struct strings flags) {
    struct strings quoted = {0};
    LIST_FOR_EACH(pattern, patterns)
        strings_add(&quoted, text_format(strchr(*pattern, '"') ? "'%s'" : "\"%s\"", *pattern));
    struct strings arguments = STRINGS("aquery");
    strings_extend(&arguments, flags);
    /* With a parameter file, the action would list nothing but that file's name. */
    STRINGS_ADD(&arguments, "--output=jsonproto", "--noinclude_artifacts", "--features=-compiler_param_file",
                text_format("mnemonic(\"CppCompile|CudaCompile\", deps(%s))", strings_join(quoted, " + ")));
    return ask_bazel(bazel, arguments);
}

static const char *place(const char *bazel, const char *key) {
    struct strings arguments = STRINGS("info", key);
    if (text_equal(key, "execution_root")) /* `info` cannot resolve a module's platform that a .bazelrc names */
        strings_add(&arguments, "--platforms=");
    return path_normalize(text_trim(file_read_text(ask_bazel(bazel, arguments), "Bazel's answer", MEBIBYTE)));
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

/* Returns the file that now has an entry, or NULL. */
static const char *add_entry(struct database *database, struct compile_action action, bool through_vcwrap) {
    action = with_lasting_paths(database, action);
    const char *directory = wrapper_directory(database, action);
    if (directory)
        action.source = edited_source(database, action.source);
    const char *file = path_normalize(path_join(database->workspace, action.source));
    if ((directory != NULL) != through_vcwrap || string_set_has(&database->files, file))
        return NULL;
    if (directory) {
        struct toolchain toolchain = toolchain_open(directory);
        toolchain.purpose = PURPOSE_EDITOR;
        action.argv = editor_translate(&toolchain, action, path_join(database->output_base, "vcwrap-editor"));
        database->translated++;
    }
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    json_string(&json, "directory", database->workspace);
    json_string(&json, "file", file);
    json_strings(&json, "arguments", action.argv);
    json_close(&json, '}');
    write_to(database->out, bytes_of_text(text_concat(database->files.count ? "," : "[", buffer_text(&json.text))));
    return file;
}

/* Of each action, only its file's name stays in memory. */
static void add_entries(struct database *database, const char *answer, bool through_vcwrap) {
    struct action_reader reader = {.file = open_stream(answer, "rb").file};
    for (bool more = true; more;) {
        struct arena_mark mark = arena_mark();
        struct compile_action action = {0};
        more = actions_next(&reader, &action);
        const char *file = action.source ? add_entry(database, action, through_vcwrap) : NULL;
        char kept[LONGEST_PATH];
        (void)snprintf(kept, sizeof kept, "%s", file ? file : "");
        arena_release(mark);
        if (*kept)
            string_set_add(&database->files, text_copy(kept, strlen(kept)));
    }
    (void)fclose(reader.file);
}

static int compile_commands(const struct cli_call *call) {
    struct strings patterns = call->operands.count ? call->operands : STRINGS("//...");
    const char *bazel = find_bazel(call), *answer = query(bazel, patterns, call->rest);
    struct database database = {.workspace = place(bazel, "workspace"),
                                .execution_root = place(bazel, "execution_root"),
                                .output_base = place(bazel, "output_base")};
    const char *out = cli_value(call, "--out");
    const char *path =
        out && !directory_exists(out) ? out : path_join(out ? out : database.workspace, "compile_commands.json");
    database.out = open_stream(file_stage(path), "wb");
    /* A file that is also built for the host's tools gets the wrapper's command. */
    add_entries(&database, answer, true);
    add_entries(&database, answer, false);
    write_to(database.out, bytes_of_text("]\n"));
    (void)fclose(database.out.file);
    if (!database.files.count)
        fail("nothing is compiled for %s; name other targets", strings_join(patterns, " "));
    file_commit(database.out.path, path);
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
