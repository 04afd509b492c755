#include "common/store/job_reader.h"

#include "common/base/at_most.h"
#include "common/base/hash.h"
#include "common/base/workers.h"

#include <pthread.h>
#include <stdatomic.h>

enum { FILES_FOR_A_THREAD = 32, BATCHES_PER_THREAD = 16, LARGEST_BATCH = 64, MOST_BYTES_KEPT = 128 << 20 };

/* The digests of some neighbouring jobs. They are visited while they are still in the processor's cache. */
struct batch {
    struct arena arena;
    struct digest *digests;
    struct error err;
    bool is_read;
};

struct worker {
    struct digest_draft draft;
    struct digester digester;
    struct thread_gap gap;
};

struct work {
    const struct job_reading *asked;
    uint64_t reading_hash;
    struct worker *workers;
    struct batch *batches;
    size_t batch_size, batch_count;
    atomic_size_t next_read;
    atomic_bool has_failed;
    pthread_mutex_t lock; /* of `is_read`, and of these two: */
    size_t next_visited;
    bool is_visiting;
    struct error *err;
};

static uint64_t reading_hash(struct arena *arena, const struct reading *reading) {
    struct hash hash = hash_start();
    struct text text = plan_format_reading(arena, reading);
    hash_number(&hash, READING_RULES);
    hash_bytes(&hash, text.data, text.length);
    return hash_end(hash);
}

static uint64_t cache_key(uint64_t reading, const struct plan *plan, const struct attempt *attempt) {
    struct hash hash = hash_start();
    hash_number(&hash, reading);
    hash_string(&hash, plan->name);
    hash_string(&hash, attempt->name);
    return hash_end(hash);
}

static int read_attempt(const struct work *work, struct worker *worker, struct batch *batch,
                        const struct job *job, struct digest *digest) {
    struct digest_cache *cache = work->asked->cache;
    uint64_t key = cache ? cache_key(work->reading_hash, job->plan, digest->attempt) : 0;
    if (cache && digest_cache_get(cache, key, &worker->digester.results, &batch->arena, digest)) return 0;
    if (digester_read(&worker->digester, &batch->arena, job->list, digest, &batch->err) < 0) return -1;
    if (worker->digester.file.measures && job->log && digest->attempt == job_last_attempt(job))
        digest->log_bytes = attempt_measure_neighbour(&worker->digester.file, job->log);
    if (cache) digest_draft_add(&worker->draft, key, digest);
    return 0;
}

static struct job *first_job(const struct work *work, size_t number) {
    return work->asked->jobs + at_most(number * work->batch_size, work->asked->job_count);
}

static void read_batch(struct work *work, struct worker *worker, size_t number) {
    enum { USUAL_NAME_LENGTH = 31 };
    struct batch *batch = &work->batches[number];
    struct job *first = first_job(work, number), *end = first_job(work, number + 1);
    size_t count = 0;
    for (const struct job *job = first; job < end; job++) count += job->attempt_count;
    struct digest *digest = batch->digests = ARENA_NEW(&batch->arena, struct digest, count);
    for (const struct job *job = first; job < end; job++) {
        if (job + 1 < end && job[1].attempt_count) {
            /* The names lie in the order of the folder's listing, and one may span two cache lines. */
            __builtin_prefetch(job[1].attempts->name);
            __builtin_prefetch(job[1].attempts->name + USUAL_NAME_LENGTH);
            __builtin_prefetch(job[1].log);
        }
        for (size_t i = 0; i < job->attempt_count; i++, digest++) {
            digest->attempt = &job->attempts[i];
            if (read_attempt(work, worker, batch, job, digest) < 0) return;
        }
    }
}

static int visit_batch(const struct work *work, size_t number) {
    const struct batch *batch = &work->batches[number];
    if (batch->err.message) return error_set(work->err, "%s", batch->err.message);
    const struct digest *digests = batch->digests;
    for (struct job *job = first_job(work, number); job < first_job(work, number + 1); job++) {
        if (work->asked->visit(work->asked->context, job, digests, work->err) < 0) return -1;
        digests += job->attempt_count;
    }
    return 0;
}

/* No thread waits for another. The one that fills the first gap visits all that is ready behind it. */
static void hand_over(struct work *work, size_t number) {
    pthread_mutex_lock(&work->lock);
    work->batches[number].is_read = true;
    while (!work->is_visiting && !work->has_failed && work->next_visited < work->batch_count &&
           work->batches[work->next_visited].is_read) {
        size_t visited = work->next_visited++;
        work->is_visiting = true;
        pthread_mutex_unlock(&work->lock);
        if (visit_batch(work, visited) < 0) work->has_failed = true;
        arena_free(&work->batches[visited].arena);
        pthread_mutex_lock(&work->lock);
        work->is_visiting = false;
    }
    pthread_mutex_unlock(&work->lock);
}

static void read_batches(void *context, size_t number) {
    struct work *work = context;
    struct worker *worker = &work->workers[number];
    workers_own_descriptors();
    worker->digester.file.measures = work->asked->cache && work->asked->cache->has_sizes;
    worker->digester.file.is_brief = work->asked->cache && work->asked->cache->is_brief;
    for (size_t batch; !work->has_failed && (batch = work->next_read++) < work->batch_count;) {
        read_batch(work, worker, batch);
        hand_over(work, batch);
    }
    attempt_file_close(&worker->digester.file);
}

static size_t count_threads(const struct job_reading *asked) {
    size_t files = 0;
    for (size_t i = 0; i < asked->job_count && files < (size_t)FILES_FOR_A_THREAD * MOST_WORKERS; i++)
        files += asked->jobs[i].attempt_count;
    return workers_count(0, 1 + files / FILES_FOR_A_THREAD);
}

static void end_worker(struct arena *arena, const struct job_reading *asked, struct worker *worker) {
    digester_close(&worker->digester);
    arena_adopt(arena, &worker->digester.results);
    if (asked->kept_files) arena_adopt(asked->kept_files, &worker->digester.files);
    if (asked->cache) digest_cache_take(asked->cache, &worker->draft);
}

int jobs_read(struct arena *arena, const struct job_reading *reading, struct error *err) {
    struct arena scratch = {0};
    size_t threads = count_threads(reading);
    struct work work = {.asked = reading,
                        .workers = ARENA_NEW(&scratch, struct worker, threads),
                        .batch_size =
                            at_most(1 + reading->job_count / (threads * BATCHES_PER_THREAD), LARGEST_BATCH),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .err = err};
    work.batch_count = (reading->job_count + work.batch_size - 1) / work.batch_size;
    work.batches = ARENA_NEW(&scratch, struct batch, work.batch_count);
    if (reading->cache) {
        work.reading_hash = reading_hash(&scratch, reading->reading);
        digest_cache_index(reading->cache);
    }
    size_t room = reading->kept_files ? MOST_BYTES_KEPT / threads : 0;
    for (size_t i = 0; i < threads && !work.has_failed; i++)
        work.has_failed = digester_open(&work.workers[i].digester, reading->reading, room, err) < 0;
    if (!work.has_failed) workers_run(threads, read_batches, NULL, &work);
    for (size_t i = 0; i < threads; i++) end_worker(arena, reading, &work.workers[i]);
    for (size_t i = work.next_visited; i < work.batch_count; i++) arena_free(&work.batches[i].arena);
    for (size_t i = 0; i < work.batch_count; i++) error_clear(&work.batches[i].err);
    arena_free(&scratch);
    return work.has_failed ? -1 : 0;
}
