/* The operating system: one interface, with a POSIX and a Windows implementation.
 * Text is UTF-8. Paths that come back have forward slashes. After a failure, os_error() gives the cause. */
#pragma once
#include "support/base/buffer.h"
#include "support/base/strings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define OS_IS_WINDOWS true
#define OS_PROGRAM_SUFFIX ".exe"
#define OS_PATH_SEPARATOR ";"
#else
#define OS_IS_WINDOWS false
#define OS_PROGRAM_SUFFIX ""
#define OS_PATH_SEPARATOR ":"
#endif

/* This process */

enum os_stream { OS_STDOUT = 1, OS_STDERR = 2 };

/* Call first. Returns the arguments, the program's name included. A closed standard stream stays unusable, but no
 * other file can take its place. */
struct strings os_start(int argc, char **argv);
/* Removes what os_remove_at_exit() named, then exits. */
_Noreturn void os_exit(int status);

const char *os_error(void);
bool os_error_is_existing(void);

const char *os_executable(void);
const char *os_working_directory(void);
unsigned long os_process_id(void);
/* NULL if the variable is unset or empty. */
const char *os_variable(const char *name);
const char *os_temporary_root(void);
/* Milliseconds on a clock that never goes back. */
uint64_t os_milliseconds(void);
/* Not for secrets. */
uint64_t os_random(void);
void os_sleep(unsigned milliseconds);

/* A value under HKEY_LOCAL_MACHINE or else HKEY_CURRENT_USER, in the 32-bit view or else the 64-bit one; or NULL.
 * A number comes as decimal text. Only Windows has a registry. */
const char *os_registry_text(const char *key, const char *name);

/* Says that fresh memory is about to be used, so that the system maps it at once instead of page by page. */
void os_expect_use(void *memory, size_t size);

bool os_write(enum os_stream stream, const void *data, size_t size);
/* Whether the stream is a terminal that understands ANSI sequences. */
bool os_is_terminal(enum os_stream stream);

/* The width of the terminal behind standard output; 0 if there is none. */
size_t os_console_columns(void);

/* Has a file or tree removed when the run ends: by os_exit(), a failure, Ctrl-C, INT, TERM, HUP, QUIT or PIPE. */
void os_remove_at_exit(const char *path);
void os_keep_at_exit(const char *path);

/* Files */

enum os_kind { OS_MISSING, OS_FILE, OS_DIRECTORY, OS_OTHER };

struct os_status {
    enum os_kind kind;
    uint64_t size;
    int64_t modified; /* nanoseconds since 1970 */
    unsigned mode;    /* permission bits; 0777 on Windows */
    bool executable;
};

/* Follows links. */
struct os_status os_stat(const char *path);
bool os_is_link(const char *path);
bool os_same_file(const char *a, const char *b);
/* Absolute, with links resolved and spelled as on disk; NULL if it does not exist. */
const char *os_real_path(const char *path);
/* The last component of an existing path, in the letter case that it has on disk; NULL if it does not exist. */
const char *os_name_on_disk(const char *path);
/* The sorted names in a directory; none if it cannot be read. */
struct strings os_list(const char *directory);

/* What shows, without reading a file, that it may have changed. */
struct os_stamp {
    uint64_t size;
    uint64_t modified; /* nanoseconds since the system's epoch; programs such as tar set it at will */
    uint64_t changed;  /* likewise, but the system sets it at each change, and also for a new name or mode */
};

/* Follows links. `changed` is 0 only if there is no such file or folder. */
struct os_stamp os_stamp(const char *path);

/* The sorted names in a directory. Returns false if it cannot be read to its end. */
bool os_try_list(const char *directory, struct strings *names);
/* Whether the last failure only means that the path leads to nothing. */
bool os_error_is_missing(void);

/* What a symbolic link says; NULL if it is none. Windows gives "" for any link. */
const char *os_read_link(const char *path);
/* A number that no other file of that volume has now; 0 if there is no such file. Follows no link at the path's end. */
uint64_t os_file_number(const char *path);

/* Gives back the memory in which os_map() keeps what has been read. The bytes stay valid. */
void os_forget_pages(struct bytes mapped);

/* The first `limit` bytes, in the arena; `data` is NULL on failure. */
struct bytes os_read_file(const char *path, size_t limit);
bool os_write_file(const char *path, struct bytes contents, bool executable);
/* A whole file, without reading it; `data` is NULL on failure. */
struct bytes os_map(const char *path);
void os_unmap(struct bytes mapped);
/* fopen. Children do not inherit the file. */
FILE *os_open(const char *path, const char *mode);

bool os_make_directory(const char *path, bool private_to_user);
/* Replaces a file at `to`, even one that is read-only or running. On Windows this and os_remove() wait some seconds
 * for a virus scanner to let go. A running program is moved to the temporary directory; from another drive, a rename
 * leaves it as NAME.vcwrap-old. */
bool os_rename(const char *from, const char *to);
/* Removes a file, a link or a whole tree, and follows no link. Returns whether nothing is left. */
bool os_remove(const char *path);
bool os_hard_link(const char *from, const char *to);
/* Always fails on Windows, where it needs a privilege. */
bool os_symbolic_link(const char *target, const char *link);
/* Does nothing on Windows. */
bool os_set_mode(const char *path, unsigned mode);

/* Waits for an exclusive lock on the file, which is made if need be. Returns NULL on failure. A lock ends with the
 * process. */
struct os_lock *os_lock(const char *path);
void os_unlock(struct os_lock *lock);

/* Other processes */

struct os_command {
    struct strings argv;        /* argv[0] is the program's path; PATH is not searched */
    struct strings environment; /* changes to this process's: "NAME=value" sets, "NAME" removes */
    const char *directory;      /* NULL for this process's. On Windows its 8.3 form must fit in 258 characters */
    /* If set, receives both output streams piece by piece, until the child exits: a helper that outlives the child and
     * keeps the pipes open is not waited for. Otherwise the child shares this process's streams. */
    void (*on_output)(void *context, enum os_stream stream, struct bytes piece);
    void *context;
    bool no_input;
    struct bytes input; /* if `data` is set, all of the child's standard input, which then reaches no disk */
    /* Wine turns SIGQUIT into status 0. With this, a child whose main thread ends in that handler has died by it. */
    bool notices_quit;
    /* If set, the new process calls it before it runs the program, which does not start if the result is false. It may
     * only call the system. Not on Windows. */
    bool (*prepare)(const void *context);
    const void *prepare_context;
    unsigned timeout; /* milliseconds until the child is killed; 0 for none */
};

struct os_result {
    bool started;
    int status; /* the exit code, or 128 plus the signal; never 0 unless the child succeeded */
    int signal; /* the signal that ended the child, or 0 */
};

/* Runs the command and waits. An interruption reaches the child and its descendants, and then ends this process too. */
struct os_result os_run(const struct os_command *command);

/* Becomes the command (on Windows: runs it and exits with its status). Returns only if it could not be started. */
void os_become(const struct os_command *command);

/* Ends this process as the child ended: with its status, or by its signal. */
_Noreturn void os_exit_like(struct os_result result);

/* The size in bytes up to which a command line is safe on this host. */
enum { OS_COMMAND_LIMIT = OS_IS_WINDOWS ? 30000 : 100000 };
