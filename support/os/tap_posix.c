#include "support/os/tap.h"

#include "support/os/os.h"
#include "support/os/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

enum { PIPE_SIZE = 65536 };

struct os_tap {
    os_tap_filter *filter;
    void *context;
    bool shared;
    int source, target;
    struct os_thread *thread;
};

static bool pass_on(int target, const char *data, size_t size) {
    for (ssize_t count; size; data += count, size -= (size_t)count)
        while ((count = write(target, data, size)) < 0)
            if (errno != EAGAIN || poll(&(struct pollfd){.fd = target, .events = POLLOUT}, 1, -1) < 0)
                return false;
    return true;
}

/* Each read empties the pipe, so it ends where a write did. */
static void relay(void *context) {
    struct os_tap *tap = context;
    char piece[PIPE_SIZE + 1];
    for (ssize_t count; (count = read(tap->source, piece, PIPE_SIZE)) > 0;) {
        piece[count] = '\0';
        if (!pass_on(tap->target, piece, tap->filter(tap->context, piece, (size_t)count)))
            break;
    }
    close(tap->source);
}

struct os_tap *os_tap_start(os_tap_filter *filter, void *context, bool terminal_too) {
    int ends[2], target = !terminal_too && isatty(STDERR_FILENO) ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    if (target < 0)
        return NULL;
    struct os_tap *tap = arena_allocate(sizeof *tap);
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", os_error());
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_SIZE);
    *tap = (struct os_tap){.filter = filter,
                           .context = context,
                           .shared = !isatty(STDOUT_FILENO) && os_same_file("/proc/self/fd/1", "/proc/self/fd/2"),
                           .source = ends[0],
                           .target = target};
    if (!(tap->thread = os_thread_start(relay, tap)))
        fail("cannot start a thread; raise the limit on processes");
    dup2(ends[1], STDERR_FILENO);
    if (tap->shared)
        dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    return tap;
}

void os_tap_finish(struct os_tap *tap) {
    if (!tap)
        return;
    dup2(tap->target, STDERR_FILENO);
    if (tap->shared)
        dup2(tap->target, STDOUT_FILENO);
    os_thread_join(tap->thread);
    close(tap->target);
}
