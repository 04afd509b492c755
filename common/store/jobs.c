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

/* The place among the plan's jobs of the one whose file this is; -1 for none. Moves `name` past SCRIPT.TASK.
 * `first_jobs` has the place of each script's first job. */
static long job_named(const struct plan *plan, const size_t *first_jobs, struct text *name) {
    struct text script_name = text_cut(name, '.');
    uint64_t task;
    if (!text_cut_count(name, '.', &task)) return -1;
    const struct script *script = plan_find_script(plan, script_name);
    return script && task < script_job_count(script) ? (long)(first_jobs[script - plan->scripts] + task) : -1;
}

/* A folder lists its files in no order. Their attempts are made in that of the jobs, so that all later work
 * goes through memory in one direction. */
static void match_files(struct arena *arena, struct plan *plan, const size_t *first_jobs, struct job *jobs,
                        size_t job_count) {
    struct arena scratch = {0};
    size_t *last_files = ARENA_NEW(&scratch, size_t, job_count);
    struct found_file *files = ARENA_NEW(&scratch, struct found_file, plan->files.count + 1);
    plan->other_files = (struct strings){0};
    for (size_t i = 0; i < plan->files.count; i++) {
        struct found_file *file = &files[i + 1];
        file->name = plan->files.items[i];
        struct text rest = text_of(file->name);
        long place = job_named(plan, first_jobs, &rest);
        if (place >= 0 && text_is(rest, "log")) {
            jobs[place].log = file->name;
        } else if (place >= 0 && attempt_parse_ending(rest, &file->number, &file->writer)) {
            file->earlier = last_files[place];
            last_files[place] = i + 1;
        } else {
            strings_add(arena, &plan->other_files, file->name);
        }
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
        if (job->attempt_count || !job->log) continue;
        strings_add(arena, &plan->other_files, job->log);
        job->log = NULL;
    }
    arena_free(&scratch);
}

/* Returns how many it has. */
static size_t list_plan(struct arena *arena, struct plan *plan, const struct queue *queue, struct job *jobs) {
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
