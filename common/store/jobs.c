#include "common/store/jobs.h"

#include <stdlib.h>

/* `jobs` are the script's. A name may be listed twice, after submitting by hand; the live one counts. */
static void match_queue(struct arena *arena, const struct queue *queue, struct job *jobs) {
    struct queue_listing listing = queue_find(arena, queue, jobs->plan, jobs->script);
    for (size_t i = 0; i < listing.count; i++) {
        const struct queue_entry *listed = listing.entries[i];
        for (size_t task = listed->first_task;
             task <= listed->last_task && task < script_job_count(jobs->script); task++) {
            const struct queue_entry *known = jobs[task].queued;
            if (!known || (known->phase == PHASE_ENDED &&
                           (listed->phase != PHASE_ENDED || listed->ended_s_ago < known->ended_s_ago)))
                jobs[task].queued = listed;
        }
    }
}

/* A start's own file comes after those of its other writers. */
static int compare_attempts(const void *a, const void *b) {
    const struct attempt *left = a, *right = b;
    if (left->number != right->number) return left->number < right->number ? -1 : 1;
    return (left->writer < right->writer) - (left->writer > right->writer);
}

/* A file of records. Files count from 1, and 0 is none. */
struct found_file {
    const char *name;
    uint64_t number, writer;
    size_t earlier; /* the one that was found before it, of the same job */
};

/* A folder lists its files in no order. Their attempts are made in that of the jobs, so that all later work
 * goes through memory in one direction. `first_jobs` has the place in `jobs` of each script's first. */
static void match_files(struct arena *arena, const struct plan *plan, const size_t *first_jobs,
                        struct job *jobs, size_t job_count) {
    struct arena scratch = {0};
    size_t *last_files = ARENA_NEW(&scratch, size_t, job_count);
    struct found_file *files = ARENA_NEW(&scratch, struct found_file, plan->files.count + 1);
    for (size_t i = 0; i < plan->files.count; i++) {
        struct text name;
        uint64_t task;
        struct attempt found;
        if (!attempt_parse_name(plan->files.items[i], &name, &task, &found)) continue;
        const struct script *script = plan_find_script(plan, name);
        if (!script || task >= script_job_count(script)) continue;
        size_t *last = &last_files[first_jobs[script - plan->scripts] + task];
        files[i + 1] = (struct found_file){
            .name = plan->files.items[i], .number = found.number, .writer = found.writer, .earlier = *last};
        *last = i + 1;
    }
    for (struct job *job = jobs; job < jobs + job_count; job++) {
        for (size_t i = last_files[job - jobs]; i; i = files[i].earlier)
            *ARENA_PUSH(arena, job->attempts, job->attempt_count) =
                (struct attempt){.folder = plan->path,
                                 .name = files[i].name,
                                 .number = files[i].number,
                                 .writer = files[i].writer};
        if (job->attempt_count > 1)
            qsort(job->attempts, job->attempt_count, sizeof *job->attempts, compare_attempts);
    }
    arena_free(&scratch);
}

/* Returns how many it has. */
static size_t list_plan(struct arena *arena, const struct plan *plan, const struct queue *queue,
                        struct job *jobs) {
    size_t *first_jobs = ARENA_NEW(arena, size_t, plan->script_count), count = 0;
    for (size_t i = 0; i < plan->script_count; i++) {
        first_jobs[i] = count;
        for (size_t task = 0; task < script_job_count(&plan->scripts[i]); task++)
            jobs[count++] = (struct job){plan, &plan->scripts[i], .task = task};
        if (queue) match_queue(arena, queue, &jobs[first_jobs[i]]);
    }
    match_files(arena, plan, first_jobs, jobs, count);
    return count;
}

int jobs_list(struct arena *arena, const struct series *series, const struct queue *queue, struct job *jobs,
              struct error *err) {
    for (size_t i = 0; i < series->plan_count; i++) {
        if (plan_list_files(arena, series->plans[i], err) < 0) return -1;
        jobs += list_plan(arena, series->plans[i], queue, jobs);
    }
    return 0;
}

size_t jobs_count(const struct series *series) {
    size_t count = 0;
    for (size_t i = 0; i < series->plan_count; i++)
        for (size_t j = 0; j < series->plans[i]->script_count; j++)
            count += script_job_count(&series->plans[i]->scripts[j]);
    return count;
}
