#include "support/os/server.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ANSWER_SECONDS = 120, FAREWELL_MILLISECONDS = 30000, CHILD_LIST_LIMIT = 65536 };
/* Bazel kills a test 15 seconds after it has asked it to end. */
enum { DEFERRAL_SECONDS = 12 };

/* For a new child, which is to outlive a signal to our group, and to learn of our end by `farewell`. */
static void leave_group(int farewell) {
    setsid();
    for (int number = 1; number < SIGSYS; number++)
        (void)signal(number, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, farewell);
}

static _Noreturn void become_server(struct strings argv, struct strings variables, const char *log,
                                    const struct os_watch *watch, pid_t parent) {
    leave_group(SIGINT);
    int output = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (getppid() != parent || output < 0 || nothing < 0)
        _exit(127);
    dup2(nothing, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    if (os_watch_enter(watch, true))
        os_become(&(struct os_command){.argv = argv, .environment = variables});
    perror(argv.items[0]);
    _exit(127);
}

struct os_server os_server_start(struct strings argv, struct strings variables, const char *log,
                                 const struct os_watch *watch) {
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* daemons then become our children, which os_server_stop() can find */
    /* Wine's loader needs a fixed address near its heap. Where the kernel puts the heap there, once in some thousand
     * starts, the program exits with 1 and says nothing. Later children inherit this setting. */
    personality((unsigned long)personality(0xFFFFFFFF) | ADDR_NO_RANDOMIZE);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", os_error());
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        fcntl(ends[1], F_SETFD, 0);
        become_server(argv, variables, log, watch, parent);
    }
    close(ends[1]);
    return (struct os_server){child > 0 ? child : 0, ends[0]};
}

void os_server_guard(const struct os_server *server, struct strings trees) {
    pid_t parent = getpid();
    if (fork() != 0)
        return;
    sigset_t farewell;
    sigemptyset(&farewell);
    sigaddset(&farewell, SIGUSR1);
    sigprocmask(SIG_BLOCK, &farewell, NULL);
    leave_group(SIGUSR1);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        close(stream);
    while (getppid() == parent)
        sigwaitinfo(&farewell, NULL);
    /* A process that has ended has no working directory, also before it is reaped. */
    for (int waited = 0; os_server_directory(server) && waited < FAREWELL_MILLISECONDS; waited += 10)
        os_sleep(10);
    LIST_FOR_EACH(tree, trees)
        if (*tree)
            os_remove(*tree);
    _exit(0);
}

bool os_server_is_running(struct os_server *server) {
    if (server->process && waitpid(server->process, NULL, WNOHANG) != 0)
        server->process = 0;
    return server->process != 0;
}

const char *os_server_directory(const struct os_server *server) {
    return os_real_path(text_format("/proc/%d/cwd", server->process));
}

bool os_server_answers(const struct os_server *server, const char *socket_name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "/proc/%d/cwd/%s", server->process, socket_name);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return false;
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = ANSWER_SECONDS},
               sizeof(struct timeval));
    char greeting[16];
    bool answers = connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
                   TEMP_FAILURE_RETRY(read(connection, greeting, sizeof greeting)) > 0;
    close(connection);
    return answers;
}

/* Returns whether there was one. Their own children come to this process, for the next round. */
static bool kill_children(void) {
    struct bytes list = os_read_file("/proc/thread-self/children", CHILD_LIST_LIMIT);
    struct strings children = text_split(list.data, " \n");
    for (int pass = 0; pass < 2; pass++)
        LIST_FOR_EACH(word, children) {
            unsigned long long child;
            if (!text_to_number(*word, &child))
                return false;
            if (pass == 0)
                kill((pid_t)child, SIGKILL);
            else
                waitpid((pid_t)child, NULL, 0);
        }
    return children.count > 0;
}

bool os_server_has_terminal(void) {
    return isatty(STDIN_FILENO) || isatty(STDOUT_FILENO) || isatty(STDERR_FILENO);
}

void os_server_enter(const struct os_server *server, bool apart) {
    fcntl(server->lifeline, F_SETOWN, getpid());
    fcntl(server->lifeline, F_SETSIG, SIGKILL);
    fcntl(server->lifeline, F_SETFL, O_ASYNC);
    if (apart)
        setpgid(0, 0);
}

void os_server_forbid_interrupt_handlers(void) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigaction, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SIGINT, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO), /* of 0: the call seems to succeed */
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
            &(struct sock_fprog){COUNT_OF(code), code});
}

static const char *volatile termination_notice;
static volatile sig_atomic_t deferred_signal;
static struct sigaction usual_termination;

static void on_termination(int signal_number) {
    int cause = errno;
    if (signal_number == SIGALRM) {
        sigaction(SIGTERM, &usual_termination, NULL);
        (void)raise(SIGTERM);
    } else if (!deferred_signal) {
        deferred_signal = signal_number;
        close(open(termination_notice, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
        alarm(DEFERRAL_SECONDS);
    }
    errno = cause;
}

int os_server_defer_termination(const char *notice) {
    const struct sigaction deferring = {.sa_handler = on_termination, .sa_flags = SA_RESTART};
    if (termination_notice) {
        sigaction(SIGTERM, &usual_termination, NULL);
        alarm(0);
    }
    int came = deferred_signal;
    deferred_signal = 0;
    termination_notice = notice;
    if (notice && sigaction(SIGTERM, NULL, &usual_termination) == 0 && usual_termination.sa_handler != SIG_IGN) {
        sigaction(SIGALRM, &deferring, NULL);
        sigaction(SIGTERM, &deferring, NULL);
    }
    return came;
}

int os_server_daemons_signal(void) {
    for (int status; waitpid(-1, &status, WNOHANG) > 0;)
        if (WIFSIGNALED(status))
            return WTERMSIG(status);
    return 0;
}

void os_server_stop(struct os_server *server, bool gently) {
    close(server->lifeline);
    if (os_server_is_running(server)) {
        kill(server->process, gently ? SIGTERM : SIGKILL);
        waitpid(server->process, NULL, 0);
    }
    server->process = 0;
    while (kill_children())
        continue;
}

static void tell_kernel(const char *path, const char *text) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0 || write(file, text, strlen(text)) < 0)
        fail("cannot write %s: %s; give Bazel --sandbox_tmpfs_path=/run/user", path, os_error());
    close(file);
}

void os_hide_read_only_runtime_directory(void) {
    unsigned user = geteuid(), group = getegid();
    const char *directory = text_format("/run/user/%u", user);
    if (access(directory, R_OK) != 0 || access(directory, W_OK) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
        return;
    tell_kernel("/proc/self/setgroups", "deny");
    tell_kernel("/proc/self/uid_map", text_format("%u %u 1", user, user));
    tell_kernel("/proc/self/gid_map", text_format("%u %u 1", group, group));
    mount("tmpfs", "/run/user", "tmpfs", 0, NULL);
}

const char *os_user_cache(enum os_cache kind) {
    const char *root = os_variable("XDG_CACHE_HOME"), *home = os_variable("HOME");
    if (!root && home)
        root = text_concat(home, "/.cache");
    if (kind == OS_CACHE_TEMPORARY)
        root = os_temporary_root();
    if (!root || *root != '/')
        return NULL;
    const char *cache = text_format("%s/vcwrap-wine-%u", root, (unsigned)geteuid());
    os_make_directory(root, true);
    os_make_directory(cache, true);
    struct stat status;
    bool is_own = lstat(cache, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
    return is_own && !(status.st_mode & (S_IWGRP | S_IWOTH)) ? cache : NULL;
}
