/* Threads, on pthreads. A started thread must not use the arena or fail(), and gets no signals. */
#pragma once

/* How many processors this process may use; at least 1. */
unsigned os_processor_count(void);

/* NULL if the system refuses another thread. */
struct os_thread *os_thread_start(void (*work)(void *context), void *context);
void os_thread_join(struct os_thread *thread);
