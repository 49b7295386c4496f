#include "support/os/thread.h"

#include "support/base/arena.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>

struct os_thread {
    pthread_t handle;
    void (*work)(void *context);
    void *context;
};

static void *begin(void *context) {
    const struct os_thread *thread = context;
    thread->work(thread->context);
    return NULL;
}

#ifdef _WIN32
unsigned os_processor_count(void) {
    return (unsigned)pthread_num_processors_np();
}

static int create(struct os_thread *thread) {
    return pthread_create(&thread->handle, NULL, begin, thread);
}
#else
unsigned os_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static int create(struct os_thread *thread) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&thread->handle, NULL, begin, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause;
}
#endif

struct os_thread *os_thread_start(void (*work)(void *context), void *context) {
    struct os_thread *thread = arena_allocate(sizeof *thread);
    *thread = (struct os_thread){.work = work, .context = context};
    return create(thread) ? NULL : thread;
}

void os_thread_join(struct os_thread *thread) {
    pthread_join(thread->handle, NULL);
}
