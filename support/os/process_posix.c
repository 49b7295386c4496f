#include "support/base/text.h"
#include "support/os/cleanup.h"
#include "support/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MILLISECONDS = 2000 };

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
static volatile sig_atomic_t running_child;

static _Noreturn void die_by(int signal_number) {
    cleanup_run();
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* the core worth having is the child's */
    (void)signal(signal_number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(signal_number);
    _exit(128 + signal_number);
}

/* Sends a signal to each child of this process, and returns whether there was one. */
static bool signal_children(int signal_number) {
    char list[4096];
    int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, list, sizeof list);
    close(file);
    pid_t child = 0;
    for (ssize_t i = 0; i < size; i++) {
        if (list[i] == ' ' && child)
            kill(child, signal_number);
        child = list[i] == ' ' ? 0 : child * 10 + (list[i] - '0');
    }
    return size > 0;
}

/* The child stays in our process group, so that a terminal and Bazel reach it. Its descendants (cc1plus, ptxas) are
 * therefore found by adoption: each comes to this process when its parent dies. */
static void stop_child(pid_t child, int signal_number) {
    int adopted_before = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &adopted_before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    kill(child, signal_number);
    uint64_t deadline = os_milliseconds() + GRACE_MILLISECONDS;
    while (waitpid(child, NULL, WNOHANG) == 0) {
        if (os_milliseconds() > deadline)
            kill(child, SIGKILL);
        os_sleep(2);
    }
    while (signal_children(SIGKILL))
        waitpid(-1, NULL, 0);
    prctl(PR_SET_CHILD_SUBREAPER, adopted_before);
}

static void on_interruption(int signal_number) {
    if (running_child)
        stop_child(running_child, signal_number == SIGPIPE || signal_number == SIGQUIT ? SIGTERM : signal_number);
    die_by(signal_number);
}

static sigset_t interruption_set(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++)
        sigaddset(&set, interruptions[i]);
    return set;
}

void cleanup_watch_interruptions(void) {
    static bool watching;
    struct sigaction action = {.sa_handler = on_interruption, .sa_mask = interruption_set()}, before;
    for (size_t i = 0; !watching && i < COUNT_OF(interruptions); i++)
        if (sigaction(interruptions[i], &action, &before) == 0 && before.sa_handler == SIG_IGN) /* as under nohup */
            sigaction(interruptions[i], &before, NULL);
    watching = true;
}

static char **terminated(struct strings list) {
    return (char **)arena_grow((const void *)list.items, list.count * sizeof(char *),
                               (list.count + 1) * sizeof(char *));
}

static bool is_changed(const char *variable, struct strings changes) {
    size_t size = strcspn(variable, "=");
    LIST_FOR_EACH(change, changes)
        if (strncmp(*change, variable, size) == 0 && strcspn(*change, "=") == size)
            return true;
    return false;
}

static char **changed_environment(struct strings changes) {
    if (!changes.count)
        return environ;
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed(*variable, changes))
            strings_add(&variables, *variable);
    for (size_t i = 0; i < changes.count; i++)
        if (strchr(changes.items[i], '=') && !is_changed(changes.items[i], strings_tail(changes, i + 1)))
            strings_add(&variables, changes.items[i]);
    return terminated(variables);
}

static void execute(const struct os_command *command, char **argv, char **environment) {
    if (command->directory && chdir(command->directory) != 0)
        return;
    if (command->input.data) {
        int file = (int)syscall(SYS_memfd_create, "input", MFD_CLOEXEC); /* old C libraries have no function for it */
        if (file < 0 || pwrite(file, command->input.data, command->input.size, 0) != (ssize_t)command->input.size)
            return;
        dup2(file, STDIN_FILENO);
    } else if (command->no_input) {
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        if (nothing >= 0)
            dup2(nothing, STDIN_FILENO);
    }
    if (!command->prepare || command->prepare(command->prepare_context))
        execve(argv[0], argv, environment);
}

void os_become(const struct os_command *command) {
    execute(command, terminated(command->argv), changed_environment(command->environment));
}

/* `outputs` are the child's two streams, or -1. Returns -1, with errno set, if the program did not start. */
static pid_t start(const struct os_command *command, const int outputs[2], const sigset_t *child_mask) {
    char **volatile argv = terminated(command->argv),
                    **volatile environment = changed_environment(command->environment);
    volatile int cause = 0;
    /* posix_spawn cannot tie the child's life to ours, and fork would copy the page tables. */
    /* NOLINTBEGIN(*vfork,*Vfork,bugprone-unsafe-functions,cert-msc24-c,cert-msc33-c) */
    pid_t child = vfork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (int i = 0; i < 2 && outputs[i] >= 0; i++)
            dup2(outputs[i], STDOUT_FILENO + i);
        sigprocmask(SIG_SETMASK, child_mask, NULL);
        execute(command, argv, environment);
        cause = errno;
        _exit(127);
    }
    /* NOLINTEND(*vfork,*Vfork,bugprone-unsafe-functions,cert-msc24-c,cert-msc33-c) */
    if (child < 0 || !cause)
        return child;
    waitpid(child, NULL, 0);
    errno = cause;
    return -1;
}

/* Returns the number of bytes passed on, or 0 at the end of the stream. */
static size_t relay(const struct os_command *command, int source, int index) {
    char piece[32768];
    ssize_t size = read(source, piece, sizeof piece);
    if (size <= 0 || !command->on_output)
        return 0;
    command->on_output(command->context, index ? OS_STDERR : OS_STDOUT, (struct bytes){piece, (size_t)size});
    return (size_t)size;
}

/* Passes on what the pipe holds now, and no more: a helper may go on writing to it. */
static void drain(const struct os_command *command, int source, int index) {
    int waiting = 0;
    if (source < 0 || ioctl(source, FIONREAD, &waiting) != 0)
        return;
    for (size_t done = 0, size = 1; size && done < (size_t)waiting; done += size)
        size = relay(command, source, index);
}

static void on_child_exit(int signal_number) {
    (void)signal_number;
}

/* A signal is blocked while its handler runs, and a process keeps its main thread's mask until it is reaped. */
static bool ended_in_handler(pid_t child, int signal_number) {
    struct bytes status = os_read_file(text_format("/proc/%d/status", child), 16384);
    const char *blocked = status.data ? strstr(status.data, "SigBlk:") : NULL;
    return blocked && strtoull(blocked + strlen("SigBlk:"), NULL, 16) >> (signal_number - 1) & 1;
}

/* Returns whether the child has ended, and then sets its wait status. */
static bool reap(const struct os_command *command, pid_t child, int options, int *status) {
    siginfo_t ended = {0};
    if (command->notices_quit && waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT | options) == 0 && !ended.si_pid)
        return false;
    bool has_quit = ended.si_code == CLD_EXITED && ended.si_status == 0 && ended_in_handler(child, SIGQUIT);
    pid_t reaped = waitpid(child, status, options);
    if (has_quit)
        *status = W_EXITCODE(0, SIGQUIT);
    return reaped != 0;
}

/* cl writes each note in seven pieces, and waking this process for each slows it down. */
static void pause_if_chatty(const struct pollfd polled[2], unsigned pieces) {
    enum { FEW_PIECES = 64, SMALL_PIECE = 4096 };
    int waiting[2] = {0};
    for (int i = 0; i < 2 && pieces > FEW_PIECES; i++)
        if (polled[i].fd >= 0)
            ioctl(polled[i].fd, FIONREAD, &waiting[i]);
    if (pieces > FEW_PIECES && waiting[0] + waiting[1] < SMALL_PIECE)
        os_sleep(2);
}

/* SIGCHLD is blocked except inside ppoll, so the child's exit cannot slip by. Returns the wait status. */
static int watch(const struct os_command *command, pid_t child, const int sources[2], sigset_t mask) {
    struct pollfd polled[2] = {{.fd = sources[0], .events = POLLIN}, {.fd = sources[1], .events = POLLIN}};
    uint64_t deadline = command->timeout ? os_milliseconds() + command->timeout : 0;
    int status = W_EXITCODE(1, 0);
    unsigned pieces = 0;
    sigdelset(&mask, SIGCHLD);
    while (!reap(command, child, deadline || polled[0].fd >= 0 || polled[1].fd >= 0 ? WNOHANG : 0, &status)) {
        if (deadline && os_milliseconds() > deadline) {
            stop_child(child, SIGKILL);
            return W_EXITCODE(0, SIGKILL);
        }
        if (ppoll(polled, 2, deadline ? &(struct timespec){.tv_nsec = 50000000} : NULL, &mask) <= 0)
            continue;
        pause_if_chatty(polled, ++pieces);
        for (int i = 0; i < 2; i++)
            if (polled[i].revents && (!(polled[i].revents & POLLIN) || !relay(command, polled[i].fd, i)))
                polled[i].fd = -1;
    }
    running_child = 0;
    for (int i = 0; i < 2; i++)
        drain(command, polled[i].fd, i);
    return status;
}

static void close_pair(const int files[2]) {
    int cause = errno;
    for (int i = 0; i < 2; i++)
        if (files[i] >= 0)
            close(files[i]);
    errno = cause;
}

struct os_result os_run(const struct os_command *command) {
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    if (command->on_output && (pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0))
        fail("cannot make a pipe: %s", os_error());
    const int sources[2] = {out[0], err[0]}, outputs[2] = {out[1], err[1]};

    cleanup_watch_interruptions();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_child_exit, .sa_flags = SA_RESTART}, NULL);
    sigset_t blocked = interruption_set(), before;
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    pid_t child = start(command, outputs, &before);
    running_child = child > 0 ? child : 0;
    blocked = before;
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    close_pair(outputs);

    int status = child > 0 ? watch(command, child, sources, before) : W_EXITCODE(1, 0);
    running_child = 0;
    close_pair(sources);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (WIFSIGNALED(status))
        return (struct os_result){true, 128 + WTERMSIG(status), WTERMSIG(status)};
    return (struct os_result){child > 0, WEXITSTATUS(status), 0};
}

void os_exit_like(struct os_result result) {
    if (result.signal)
        die_by(result.signal);
    os_exit(result.status);
}
