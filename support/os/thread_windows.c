#include "support/os/thread.h"

#include "support/base/arena.h"
#include "support/os/wide_windows.h"

struct os_thread {
    HANDLE handle;
    void (*work)(void *context);
    void *context;
};

/* Unlike the kernel's semaphores, this costs no system call while nobody waits. */
struct os_semaphore {
    SRWLOCK lock;
    CONDITION_VARIABLE posted;
    unsigned count;
};

unsigned os_processor_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed ? (unsigned)__builtin_popcountll(allowed) : 1;
}

static DWORD WINAPI begin(void *context) {
    const struct os_thread *thread = context;
    thread->work(thread->context);
    return 0;
}

struct os_thread *os_thread_start(void (*work)(void *context), void *context) {
    struct os_thread *thread = arena_allocate(sizeof *thread);
    *thread = (struct os_thread){.work = work, .context = context};
    thread->handle = CreateThread(NULL, 0, begin, thread, 0, NULL);
    return thread->handle ? thread : NULL;
}

void os_thread_join(struct os_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

struct os_semaphore *os_semaphore_new(void) {
    struct os_semaphore *semaphore = arena_allocate(sizeof *semaphore);
    InitializeSRWLock(&semaphore->lock);
    InitializeConditionVariable(&semaphore->posted);
    return semaphore;
}

void os_semaphore_post(struct os_semaphore *semaphore) {
    AcquireSRWLockExclusive(&semaphore->lock);
    semaphore->count++;
    ReleaseSRWLockExclusive(&semaphore->lock);
    WakeConditionVariable(&semaphore->posted);
}

void os_semaphore_wait(struct os_semaphore *semaphore) {
    AcquireSRWLockExclusive(&semaphore->lock);
    while (!semaphore->count)
        SleepConditionVariableSRW(&semaphore->posted, &semaphore->lock, INFINITE, 0);
    semaphore->count--;
    ReleaseSRWLockExclusive(&semaphore->lock);
}
