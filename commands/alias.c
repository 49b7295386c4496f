/* vcwrap alias: a toolkit's libraries under the names that a program asks for. Every name is judged before any file is
 * made. */
#include "commands/commands.h"
#include "support/base/file.h"
#include "support/base/path.h"
#include "support/base/text.h"
#include "support/os/os.h"
#include "toolchains/find/advice.h"
#include "toolchains/find/cuda/wanted_libraries.h"
#include "toolchains/find/places.h"

struct job {
    const struct cuda_toolkit *toolkit;
    struct strings folders;
    const char *out;
    bool force;
};

static const struct cuda_toolkit *choose_toolkit(const char *path) {
    if (path) {
        const struct cuda_toolkit *toolkit = cuda_toolkit_at(text_unquote(path));
        if (!toolkit)
            fail("%s holds no CUDA toolkit; `vcwrap list` shows those of this machine", path);
        return toolkit;
    }
    struct cuda_toolkits found = cuda_toolkits_find();
    if (!found.count)
        fail("found no CUDA toolkit; name one with --cuda PATH");
    return found.items;
}

/* An archive of cuDNN's libraries alone has no header for cudnn_at() to go by. */
static struct strings choose_folders(const struct cuda_toolkit *toolkit, const char *cudnn_path) {
    if (!cudnn_path)
        return alias_folders(toolkit, cudnn_find(toolkit));
    const struct cudnn *cudnn = cudnn_at(cudnn_path, toolkit->version);
    struct strings bare = places_holding(path_absolute(cudnn_path), ".|bin|lib64|lib", "cudnn64_*.dll|libcudnn.so.*");
    if (!(cudnn && cudnn->runtime) && !bare.count)
        fail("%s holds no cuDNN library; give --cudnn the folder that the archive unpacked to", cudnn_path);
    return alias_folders(toolkit, cudnn && cudnn->runtime ? cudnn : &(struct cudnn){.runtime = bare.items[0]});
}

static void want_release_names(struct wanted_names *wanted, const struct job *job) {
    struct strings folders = alias_folders(job->toolkit, NULL);
    LIST_FOR_EACH(folder, folders) {
        struct library_names names = library_names_in(*folder);
        LIST_FOR_EACH(name, names)
            if (!library_name_is_cudnn(*name) && file_exists(path_join(*folder, name->file)))
                wanted_add(wanted, library_name_for_release(*name, job->toolkit->version), ALIAS_CONFIGURED);
    }
    if (!wanted->count)
        fail("%s has no shared libraries; install the toolkit's runtime too", path_native(job->toolkit->path));
}

static struct wanted_names read_wanted(const struct cli_call *call, const struct job *job) {
    struct wanted_names wanted = {0};
    struct strings names = cli_values(call, "--name"), programs = cli_values(call, "--for");
    LIST_FOR_EACH(name, names) {
        if (!library_name_parse(*name).library)
            fail("%s is not the name of a CUDA library; give one like cublas64_101.dll or libcublas.so.10.1", *name);
        wanted_add(&wanted, *name, ALIAS_NAMED);
    }
    LIST_FOR_EACH(program, programs)
        wanted_read(&wanted, *program);
    if (!names.count && !programs.count)
        want_release_names(&wanted, job);
    return wanted;
}

static void check_major(const struct job *job, const struct alias *alias) {
    const char *name = alias->name.file, *source = path_name(alias->source);
    if (library_name_is_cudnn(alias->name))
        fail("%s cannot stand for %s, even with --force: cuDNN's major versions differ in their functions; install "
             "cuDNN %u and name it with --cudnn",
             source, name, alias->name.major);
    if (!job->force && alias->reason == ALIAS_VERSIONED)
        fail("the program asks for symbols of version %s, so the loader would refuse %s under that name; install the "
             "CUDA release that it was built for, or add --force",
             name, source);
    if (!job->force)
        fail("%s of CUDA %s is another major version than %s, and may crash or give wrong results; install the CUDA "
             "release that the program was built for, or add --force",
             source, job->toolkit->version, name);
}

static void check(const struct job *job, const struct alias *alias) {
    const char *target = path_join(job->out, alias->name.file);
    if (alias->name.for_windows != job->toolkit->for_windows)
        fail("%s is a library for %s, and %s is a toolkit for %s; name another with --cuda", alias->name.file,
             alias->name.for_windows ? "Windows" : "Linux", path_native(job->toolkit->path),
             job->toolkit->for_windows ? "Windows" : "Linux");
    if (alias->verdict == ALIAS_ABSENT && alias->reason == ALIAS_NAMED)
        fail("%s has no %s to stand for %s; %s", path_native(job->toolkit->path), alias->name.library, alias->name.file,
             library_name_is_cudnn(alias->name) ? "name a cuDNN with --cudnn" : "install that part of the toolkit");
    if (alias->verdict == ALIAS_OTHER_MAJOR)
        check_major(job, alias);
    if (alias->verdict == ALIAS_ABSENT || alias->verdict == ALIAS_PRESENT)
        return;
    if (directory_exists(target))
        fail("%s is a directory; remove it, or choose another --out", path_native(target));
    if (file_name_is_taken(target) && !job->force && !file_equals(target, alias->source))
        fail("%s exists and is not this toolkit's %s; add --force to replace it", path_native(target),
             path_name(alias->source));
}

static struct aliases plan(const struct job *job, struct wanted_names wanted) {
    struct aliases aliases = {0};
    size_t served = 0;
    LIST_FOR_EACH(name, wanted) {
        struct alias alias = alias_plan(job->folders, job->toolkit->version, name->name, name->reason);
        if (alias.reason == ALIAS_MENTIONED && alias.verdict > ALIAS_SAFE) {
            print("%s  skipped: the program only mentions it, and CUDA %s has no such library\n", name->name,
                  job->toolkit->version);
            continue;
        }
        check(job, &alias);
        served += alias.verdict != ALIAS_ABSENT;
        LIST_ADD(&aliases, alias);
    }
    if (aliases.count && !served)
        fail("%s has none of the libraries that are asked for, such as %s; install the whole toolkit",
             path_native(job->toolkit->path), aliases.items[0].name.file);
    return aliases;
}

static void warn_of_risk(const struct job *job, const struct alias *alias) {
    const char *named = text_format("%u.%d", alias->name.major, alias->name.minor);
    if (alias->verdict == ALIAS_OTHER_MAJOR)
        warn("%s is now another %sversion than its name says", alias->name.file,
             alias->reason == ALIAS_VERSIONED ? "" : "major ");
    else if (alias->name.minor >= 0 && alias->name.major < 11 && !library_name_is_cudnn(alias->name) &&
             !text_equal(named, job->toolkit->version))
        warn("%s is a name of CUDA %s, and before 11 NVIDIA does not promise that %s can stand for it",
             alias->name.file, named, job->toolkit->version);
}

/* Returns whether there is now an alias. */
static bool make(const struct job *job, const struct alias *alias) {
    const char *target = path_join(job->out, alias->name.file);
    if (alias->verdict == ALIAS_ABSENT) {
        warn("%s is asked for too, and this toolkit has no %s", alias->name.file, alias->name.library);
        return false;
    }
    if (alias->verdict == ALIAS_PRESENT) {
        print("%-28s needs no alias\n", alias->name.file);
        return false;
    }
    warn_of_risk(job, alias);
    if (!file_equals(target, alias->source))
        file_link_or_copy(alias->source, target);
    print("%-28s %s %s\n", alias->name.file, os_same_file(alias->source, target) ? "hard link to" : "copy of",
          path_native(alias->source));
    return true;
}

/* The toolkit's folders are needed as well: an alias loads its own dependencies under their real names. */
static void print_usage(const struct job *job, struct aliases aliases, bool made_any) {
    struct strings folders = made_any ? STRINGS(job->out) : (struct strings){0};
    LIST_FOR_EACH(alias, aliases)
        if (alias->source)
            strings_add_new(&folders, path_parent(alias->source));
    bool for_windows = job->toolkit->for_windows;
    print("\n%s\n  %s\n", made_any ? "To use them:" : "Nothing was made. To load the toolkit's own files:",
          fix_search_path(for_windows, folders));
    if (!for_windows)
        return;
    print("\nPython 3.8 and later does not search PATH for an extension's DLLs. Before the import:\n  import os\n");
    LIST_FOR_EACH(folder, folders)
        print("  %s\n", fix_add_dll_directory(*folder));
}

static int run(const struct cli_call *call) {
    if (!cli_has(call, "--out"))
        fail_usage("alias needs a folder for the new names; add --out DIR");
    struct job job = {.toolkit = choose_toolkit(cli_value(call, "--cuda")),
                      .out = path_absolute(cli_value(call, "--out")),
                      .force = cli_has(call, "--force")};
    job.folders = choose_folders(job.toolkit, cli_value(call, "--cudnn"));
    struct wanted_names wanted = read_wanted(call, &job);
    if (!wanted.count)
        fail("%s asks for no CUDA library by name; name the libraries with --name", cli_value(call, "--for"));
    struct aliases aliases = plan(&job, wanted);
    if (!aliases.count)
        fail("no name that the program mentions fits CUDA %s; to make one all the same, give it with --name",
             job.toolkit->version);
    bool made_any = false;
    LIST_FOR_EACH(alias, aliases)
        made_any |= make(&job, alias);
    print_usage(&job, aliases, made_any);
    return 0;
}

static const struct cli_flag flags[] = {
    {"--cuda", "PATH", "The toolkit; by default the first that `vcwrap list` shows"},
    {"--out", "DIR", "The folder for the new names"},
    {"--for", "PROGRAM", "Read the names from a program, .pyd, wheel, package folder or cuda_config.h; may repeat"},
    {"--name", "DLL", "A name to make; may repeat"},
    {"--cudnn", "PATH", "cuDNN, if it is not in the toolkit"},
    {"--force", NULL, "Alias across major versions (never cuDNN's), and replace other files in DIR"},
    {0},
};

const struct cli_command alias_command = {
    .name = "alias",
    .usage = "--cuda PATH --out DIR [--for PROGRAM] [--name DLL]",
    .summary = "Make CUDA libraries available under the names that a program asks for",
    .details = "With neither --for nor --name, each library gets the toolkit's major-and-minor name.",
    .flags = flags,
    .run = run,
};
