#include "support/base/text.h"
#include "support/os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

struct strings os_start(int argc, char **argv) {
    struct pollfd streams[] = {{.fd = STDIN_FILENO}, {.fd = STDOUT_FILENO}, {.fd = STDERR_FILENO}};
    poll(streams, COUNT_OF(streams), 0);
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        if (streams[i].revents & POLLNVAL)
            (void)open("/dev/null", O_RDONLY); /* NOLINT(android-cloexec-open): it is the children's stream too */
    return (struct strings){(const char **)argv, (size_t)argc, 0};
}

const char *os_error(void) {
    return strerror(errno);
}

bool os_error_is_existing(void) {
    return errno == EEXIST;
}

const char *os_executable(void) {
    char path[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", path, sizeof path);
    if (size <= 0)
        fail("cannot find its own executable through /proc/self/exe: %s; mount /proc", os_error());
    return text_copy(path, (size_t)size);
}

const char *os_working_directory(void) {
    char path[PATH_MAX];
    if (!getcwd(path, sizeof path))
        fail("cannot find the working directory: %s", os_error());
    return text_copy(path, strlen(path));
}

unsigned long os_process_id(void) {
    return (unsigned long)getpid();
}

const char *os_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *os_temporary_root(void) {
    const char *root = os_variable("TMPDIR");
    return root ? root : "/tmp";
}

uint64_t os_milliseconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

uint64_t os_random(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    uint64_t value = 0;
    if (syscall(SYS_getrandom, &value, sizeof value, 0) < 0) /* old C libraries have no function for it */
        value = ((uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec) << 16;
    return value;
}

void os_sleep(unsigned milliseconds) {
    poll(NULL, 0, (int)milliseconds);
}

void os_expect_use(void *memory, size_t size) {
    enum { PAGE = 4096, POPULATE_WRITE = 23 }; /* older C libraries lack the name, and older kernels refuse it */
    size_t offset = (uintptr_t)memory % PAGE;
    madvise((char *)memory - offset, size + offset, POPULATE_WRITE);
}

bool os_write(enum os_stream stream, const void *data, size_t size) {
    for (const char *next = data; size;) {
        ssize_t written = write((int)stream, next, size);
        if (written >= 0) {
            next += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) { /* the reader has made the pipe non-blocking */
            poll(&(struct pollfd){.fd = (int)stream, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool os_is_terminal(enum os_stream stream) {
    return isatty((int)stream) && !text_equal(os_variable("TERM"), "dumb");
}

size_t os_console_columns(void) {
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

const char *os_registry_text(const char *key, const char *name) {
    (void)key;
    (void)name;
    return NULL;
}
