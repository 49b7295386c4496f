#include "commands/zip/pool.h"

#include "support/base/arena.h"
#include "support/os/thread.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <zlib.h>

enum {
    MOST_PIECES = 256,
    INPUT_CAPACITY = ZIP_WINDOW_SIZE + ZIP_PIECE_SIZE,
    /* Deflate adds 5 bytes to a block that does not shrink, and 5 for a flush. */
    OUTPUT_CAPACITY = INPUT_CAPACITY + INPUT_CAPACITY / 256 + MOST_PIECES * 32,
    MEMORY_LEVEL = 8,
};

/* Small files travel together, so that threads seldom wait on each other. A job without pieces ends its thread. */
struct job {
    struct zip_piece pieces[MOST_PIECES];
    size_t count, used;
    sem_t done;
    bool failed;
    char input[INPUT_CAPACITY], output[OUTPUT_CAPACITY];
};

struct worker {
    struct zip_pool *pool;
    struct os_thread *thread;
    z_stream stream;
};

struct zip_pool {
    struct worker workers[ZIP_MOST_THREADS];
    size_t threads;
    bool deflating;
    struct job *jobs; /* a ring */
    size_t ring_size, submitted, received;
    atomic_size_t taken;
    sem_t waiting;
    void (*receive)(void *context, const struct zip_piece *piece);
    void *context;
};

static bool deflate_piece(z_stream *stream, struct zip_piece *piece, char *output, size_t room) {
    const Bytef *data = (const Bytef *)piece->data;
    if (deflateReset(stream) != Z_OK ||
        (piece->window && deflateSetDictionary(stream, data - piece->window, (uInt)piece->window) != Z_OK))
        return false;
    stream->next_in = (Bytef *)data;
    stream->avail_in = (uInt)piece->size;
    stream->next_out = (Bytef *)output;
    stream->avail_out = (uInt)room;
    int status = deflate(stream, piece->last ? Z_FINISH : Z_SYNC_FLUSH);
    piece->deflated = (struct bytes){output, room - stream->avail_out};
    return status == (piece->last ? Z_STREAM_END : Z_OK) && stream->avail_out;
}

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) /* only a signal ends the wait early */
        continue;
}

static void work(void *context) {
    struct worker *worker = context;
    struct zip_pool *pool = worker->pool;
    for (;;) {
        wait_for(&pool->waiting);
        struct job *job = &pool->jobs[atomic_fetch_add(&pool->taken, 1) % pool->ring_size];
        if (!job->count)
            return;
        size_t used = 0;
        for (struct zip_piece *piece = job->pieces; piece < job->pieces + job->count; piece++) {
            piece->crc = (uint32_t)crc32(0, (const Bytef *)piece->data, (uInt)piece->size);
            if (pool->deflating && piece->size)
                job->failed |= !deflate_piece(&worker->stream, piece, job->output + used, OUTPUT_CAPACITY - used);
            used += piece->deflated.size;
        }
        sem_post(&job->done);
    }
}

struct zip_pool *zip_pool_start(unsigned threads, bool deflating,
                                void (*receive)(void *context, const struct zip_piece *piece), void *context) {
    struct zip_pool *pool = arena_allocate(sizeof *pool);
    threads = threads < ZIP_MOST_THREADS ? threads : ZIP_MOST_THREADS;
    pool->deflating = deflating;
    pool->receive = receive;
    pool->context = context;
    sem_init(&pool->waiting, 0, 0);
    pool->ring_size = threads + 12;
    pool->jobs = arena_allocate(pool->ring_size * sizeof *pool->jobs);
    for (size_t i = 0; i < pool->ring_size; i++)
        sem_init(&pool->jobs[i].done, 0, 0);
    for (; pool->threads < threads; pool->threads++) {
        struct worker *worker = &pool->workers[pool->threads];
        worker->pool = pool;
        if (!(worker->thread = os_thread_start(work, worker)))
            break;
        if (deflateInit2(&worker->stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                         Z_DEFAULT_STRATEGY) != Z_OK)
            fail_out_of_memory();
    }
    if (!pool->threads)
        fail("cannot start a thread; raise the limit on processes");
    return pool;
}

static void receive_oldest(struct zip_pool *pool) {
    struct job *job = &pool->jobs[pool->received++ % pool->ring_size];
    wait_for(&job->done);
    if (job->failed)
        fail("zlib %s could not deflate a file; leave out the letter C", zlibVersion());
    for (size_t i = 0; i < job->count; i++)
        pool->receive(pool->context, &job->pieces[i]);
    job->count = job->used = 0;
}

static struct job *open_job(struct zip_pool *pool) {
    return &pool->jobs[pool->submitted % pool->ring_size];
}

static void submit(struct zip_pool *pool) {
    pool->submitted++;
    sem_post(&pool->waiting);
    if (pool->submitted - pool->received == pool->ring_size)
        receive_oldest(pool);
}

char *zip_pool_add(struct zip_pool *pool, struct zip_piece piece) {
    if (open_job(pool)->count == MOST_PIECES || open_job(pool)->used + piece.window + piece.size > INPUT_CAPACITY)
        submit(pool);
    struct job *job = open_job(pool);
    char *room = job->input + job->used;
    piece.data = room + piece.window;
    job->pieces[job->count++] = piece;
    job->used += piece.window + piece.size;
    return room;
}

void zip_pool_finish(struct zip_pool *pool) {
    if (open_job(pool)->count)
        submit(pool);
    while (pool->received < pool->submitted)
        receive_oldest(pool);
    for (size_t i = 0; i < pool->threads; i++)
        sem_post(&pool->waiting);
    for (size_t i = 0; i < pool->threads; i++) {
        os_thread_join(pool->workers[i].thread);
        deflateEnd(&pool->workers[i].stream);
    }
}
