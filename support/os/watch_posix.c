/* The watch is a seccomp filter that hands some system calls to the judge. That takes Linux 5.7, and no privilege or
 * namespace, so it also works in a container. */
#include "support/os/watch.h"

#include "support/base/text.h"
#include "support/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_LISTENERS = 8, PAGE = 4096 };

struct os_watch {
    pid_t judge;
    int channel;
};

enum operation {
    OPEN,
    OPEN_AT,
    MAKE_DIRECTORY,
    REMOVE,
    RENAME,
    LINK,
    /* of open files: */ SET_MODE,
    SET_TIMES,
    SET_MORE
};

/* The calls of x86-64, and those with which a 32-bit process changes an open file. */
static const struct call {
    unsigned architecture, number;
    enum operation operation;
} calls[] = {
    {AUDIT_ARCH_X86_64, 2, OPEN},       {AUDIT_ARCH_X86_64, 257, OPEN_AT},  {AUDIT_ARCH_X86_64, 83, MAKE_DIRECTORY},
    {AUDIT_ARCH_X86_64, 84, REMOVE},    {AUDIT_ARCH_X86_64, 87, REMOVE},    {AUDIT_ARCH_X86_64, 82, RENAME},
    {AUDIT_ARCH_X86_64, 86, LINK},      {AUDIT_ARCH_X86_64, 91, SET_MODE},  {AUDIT_ARCH_X86_64, 280, SET_TIMES},
    {AUDIT_ARCH_X86_64, 190, SET_MORE}, {AUDIT_ARCH_X86_64, 199, SET_MORE}, {AUDIT_ARCH_I386, 94, SET_MODE},
    {AUDIT_ARCH_I386, 320, SET_TIMES},  {AUDIT_ARCH_I386, 412, SET_TIMES},  {AUDIT_ARCH_I386, 228, SET_MORE},
    {AUDIT_ARCH_I386, 237, SET_MORE},
};

/* Returns the listener, or -1. */
static int install_filter(bool names) {
    struct sock_filter code[5 * COUNT_OF(calls) + 1];
    unsigned short size = 0;
    for (const struct call *call = calls; call < calls + COUNT_OF(calls); call++) {
        if (!names && call->operation < SET_MODE)
            continue;
        code[size++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch));
        code[size++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call->architecture, 0, 3);
        code[size++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr));
        code[size++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call->number, 0, 1);
        code[size++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    }
    code[size++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    /* A kernel that lacks the last flag also cannot let a call continue. */
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                            SECCOMP_FILTER_FLAG_TSYNC_ESRCH,
                        &(struct sock_fprog){size, code});
}

/* A read stops at the first piece that fails, and the text may end just before an absent page. */
static bool read_text(pid_t process, uintptr_t address, char text[PATH_MAX]) {
    size_t first = PAGE - address % PAGE;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): they are another process's addresses */
    struct iovec pieces[] = {{(void *)address, first}, {(void *)(address + first), PATH_MAX - first}};
    ssize_t size = process_vm_readv(process, &(struct iovec){text, PATH_MAX}, 1, pieces, 2, 0);
    return size > 0 && memchr(text, '\0', (size_t)size);
}

struct judging {
    os_watch_judge *judge;
    const void *context;
    const struct seccomp_notif *request;
    bool is_changed;
};

static const char *open_file(const struct judging *judging, int file) {
    unsigned process = judging->request->pid;
    return os_read_link(file == AT_FDCWD ? text_format("/proc/%u/cwd", process)
                                         : text_format("/proc/%u/fd/%d", process, file));
}

static const char *judged(struct judging *judging, enum os_access access, const char *path, const char *directory) {
    const char *wanted = path ? judging->judge(judging->context, access, path, directory) : NULL;
    judging->is_changed |= !path || !text_equal(wanted, path);
    return wanted;
}

/* NULL if the name cannot be read. */
static const char *judged_name(struct judging *judging, enum os_access access, int from, uint64_t address) {
    char name[PATH_MAX];
    if (!read_text((pid_t)judging->request->pid, (uintptr_t)address, name))
        return judged(judging, access, NULL, NULL);
    const char *directory = *name == '/' ? NULL : open_file(judging, from);
    return judged(judging, access, text_format("%s%s%s", directory ? directory : "", directory ? "/" : "", name),
                  directory);
}

/* Where the judge has named another file, does the operation to that, or refuses it. Returns the call's errno. */
static int carry_out(struct judging *judging, enum operation operation) {
    const __u64 *argument = judging->request->data.args;
    const char *path = NULL, *other = NULL;
    if (operation == OPEN || operation == OPEN_AT) {
        bool at = operation == OPEN_AT, writes = argument[at + 1] & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC);
        judged_name(judging, writes ? OS_WRITES : OS_READS, at ? (int)argument[0] : AT_FDCWD, argument[at]);
    } else if (operation == RENAME || operation == LINK) {
        path = judged_name(judging, OS_MOVES, AT_FDCWD, argument[0]);
        other = judged_name(judging, OS_WRITES, AT_FDCWD, argument[1]);
    } else if (operation < SET_MODE) {
        path = judged_name(judging, operation == REMOVE ? OS_ALTERS : OS_WRITES, AT_FDCWD, argument[0]);
    } else if (operation != SET_TIMES || !argument[1]) {
        path = judged(judging, OS_ALTERS, open_file(judging, (int)argument[0]), NULL);
    }
    if (!judging->is_changed)
        return 0;
    errno = EACCES;
    bool is_done = path && (operation == MAKE_DIRECTORY ? mkdir(path, (mode_t)argument[1]) == 0
                            : operation == REMOVE       ? remove(path) == 0
                            : operation == RENAME       ? other && rename(path, other) == 0
                            : operation == LINK         ? other && link(path, other) == 0
                                                : operation == SET_MODE && chmod(path, (mode_t)argument[1]) == 0);
    return is_done ? 0 : errno;
}

static void answer(int listener, os_watch_judge *judge, const void *context) {
    struct seccomp_notif request = {0};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
        return;
    const struct call *call = calls;
    while (call->architecture != request.data.arch || call->number != (unsigned)request.data.nr)
        call++;
    struct arena_mark mark = arena_mark();
    struct judging judging = {judge, context, &request, false};
    struct seccomp_notif_resp response = {.id = request.id, .error = -carry_out(&judging, call->operation)};
    response.flags = judging.is_changed ? 0 : (unsigned)SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
    arena_release(mark);
}

/* Sends a file through the channel, or with -1 receives one. Returns it, or -1. */
static int pass_file(int channel, int file) {
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof file)];
    } control = {{.cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    memcpy(CMSG_DATA(&control.header), &file, sizeof file);
    if ((file < 0 ? recvmsg(channel, &message, 0) : sendmsg(channel, &message, MSG_NOSIGNAL)) != 1)
        return -1;
    memcpy(&file, CMSG_DATA(&control.header), sizeof file);
    return file;
}

static _Noreturn void serve(int channel, os_watch_judge *judge, const void *context) {
    /* From Linux 6.6 on, this lets the judge run at once on the processor of the process that waits for it. */
    const unsigned long set_flags = _IOW(SECCOMP_IOC_MAGIC, 4, __u64), wake_in_turn = 1;
    setsid();
    for (int number = 1; number < SIGSYS; number++)
        (void)signal(number, SIG_DFL);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        close(stream);
    struct pollfd files[1 + MOST_LISTENERS] = {{.fd = channel, .events = POLLIN}};
    for (nfds_t count = 1, open = 1; open && poll(files, count, -1) > 0;)
        for (nfds_t i = count; i-- > 0;) {
            int listener;
            if (i && (files[i].revents & POLLIN)) {
                answer(files[i].fd, judge, context);
            } else if (!i && files[i].revents && count < COUNT_OF(files) && (listener = pass_file(channel, -1)) >= 0) {
                ioctl(listener, set_flags, wake_in_turn);
                files[count++] = (struct pollfd){.fd = listener, .events = POLLIN};
                open++;
            } else if (files[i].revents) {
                close(files[i].fd);
                files[i].fd = -1;
                open--;
            }
        }
    _exit(0);
}

/* A filter may be refused, as inside another that has a listener, and so may a look at another process's memory. */
static bool can_watch(void) {
    static const char sample[] = "";
    char copy[PATH_MAX];
    int status = 0;
    pid_t child = fork();
    if (child == 0)
        _exit(install_filter(false) >= 0 && syscall(SYS_kill, getpid(), SIGSTOP) == 0);
    if (child < 0 || waitpid(child, &status, WUNTRACED) != child || !WIFSTOPPED(status))
        return false;
    bool can_read = read_text(child, (uintptr_t)sample, copy);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return can_read;
}

struct os_watch *os_watch_start(os_watch_judge *judge, const void *context) {
    int ends[2];
    if (SYS_openat != 257 || !can_watch() || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    struct os_watch *watch = arena_allocate(sizeof *watch);
    *watch = (struct os_watch){fork(), ends[0]};
    if (watch->judge == 0) {
        close(ends[0]);
        serve(ends[1], judge, context);
    }
    close(ends[1]);
    if (watch->judge < 0)
        fail("cannot start a process: %s; raise the limit on processes", os_error());
    return watch;
}

bool os_watch_enter(const struct os_watch *watch, bool names) {
    if (!watch)
        return true;
    prctl(PR_SET_PTRACER, watch->judge);
    int listener = install_filter(names);
    return listener >= 0 && pass_file(watch->channel, listener) >= 0;
}

void os_watch_close(struct os_watch *watch) {
    if (watch)
        close(watch->channel);
}
