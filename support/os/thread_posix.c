#include "support/os/thread.h"

#include "support/base/arena.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>

struct os_thread {
    pthread_t handle;
    void (*work)(void *context);
    void *context;
};

struct os_semaphore {
    sem_t handle;
};

unsigned os_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *begin(void *context) {
    const struct os_thread *thread = context;
    thread->work(thread->context);
    return NULL;
}

struct os_thread *os_thread_start(void (*work)(void *context), void *context) {
    struct os_thread *thread = arena_allocate(sizeof *thread);
    *thread = (struct os_thread){.work = work, .context = context};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&thread->handle, NULL, begin, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause ? NULL : thread;
}

void os_thread_join(struct os_thread *thread) {
    pthread_join(thread->handle, NULL);
}

struct os_semaphore *os_semaphore_new(void) {
    struct os_semaphore *semaphore = arena_allocate(sizeof *semaphore);
    sem_init(&semaphore->handle, 0, 0);
    return semaphore;
}

void os_semaphore_post(struct os_semaphore *semaphore) {
    sem_post(&semaphore->handle);
}

void os_semaphore_wait(struct os_semaphore *semaphore) {
    while (sem_wait(&semaphore->handle) != 0) /* only a signal ends the wait early */
        continue;
}
