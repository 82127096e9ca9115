/* A pool of threads. */
#include "base/pool.h"

#include "base/cap.h"
#include "base/machine.h"
#include "base/mem.h"
#include "base/numeric.h"

#include <pthread.h>
#include <stdatomic.h>

/* A stack of the usual 8 MB counts in full against a cap on the address space. */
enum { STACK_BYTES = 1 << 20, CAP_FOR_EACH_THREAD = 1 << 25 };

struct worker {
    struct pool *pool;
    int index;
    pthread_t thread;
};

struct pool {
    int threads;
    struct worker workers[POOL_MOST_THREADS];
    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    unsigned long round;
    int busy;
    bool closing;
    pool_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
};

int pool_threads_for(int threads)
{
    if (threads <= 0)
        threads = (int)fmin(machine_processors(), cap_bytes() / CAP_FOR_EACH_THREAD);
    return MAX(1, MIN(threads, POOL_MOST_THREADS));
}

static void take_tasks(struct pool *pool, int worker)
{
    for (size_t task; (task = atomic_fetch_add(&pool->next, 1)) < pool->count;)
        if (!pool->task(pool->context, task, worker))
            pool->failed = true;
}

static void *serve(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    for (unsigned long seen = 0;; seen++) {
        while (pool->round == seen && !pool->closing)
            pthread_cond_wait(&pool->wake, &pool->lock);
        if (pool->closing)
            break;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool, worker->index);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->idle);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool start(struct worker *worker)
{
    pthread_attr_t attributes;
    if (cap_room() < STACK_BYTES || pthread_attr_init(&attributes))
        return false;
    bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                   pthread_create(&worker->thread, &attributes, serve, worker) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

struct pool *pool_new(int threads)
{
    struct pool *pool = MEM_NEW(struct pool, 1);
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->wake, NULL);
    pthread_cond_init(&pool->idle, NULL);
    threads = pool_threads_for(threads);
    for (pool->threads = 1; pool->threads < threads; pool->threads++) {
        struct worker *worker = &pool->workers[pool->threads];
        *worker = (struct worker){.pool = pool, .index = pool->threads};
        if (!start(worker)) {
            pool_free(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < pool->threads; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->idle);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->lock);
    mem_free(pool);
}

int pool_threads(const struct pool *pool)
{
    return pool ? pool->threads : 1;
}

bool pool_run(struct pool *pool, size_t count, pool_task *task, void *context)
{
    if (!pool || count < 2) {
        bool ok = true;
        for (size_t i = 0; i < count; i++)
            ok = task(context, i, 0) && ok;
        return ok;
    }
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    pool->failed = false;
    pool->busy = pool->threads - 1;
    pool->round++;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);

    take_tasks(pool, 0);

    pthread_mutex_lock(&pool->lock);
    while (pool->busy > 0)
        pthread_cond_wait(&pool->idle, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return !pool->failed;
}
