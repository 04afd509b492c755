#include "aggregate/stats/row_statistics.h"

#include "common/base/text_id.h"
#include "common/base/workers.h"
#include "common/stats/median.h"

#include <pthread.h>
#include <stdatomic.h>

struct filler {
    const struct dataset *data;
    const struct summary_request *request;
    const struct row_source *sources;
    struct summary *summary;
    bool has_marks;
    struct sample *samples; /* one for each row, if they are kept */
    size_t rows_at_a_time;
    atomic_size_t next_row;
    struct arena *arena;
    pthread_mutex_t arena_lock;
};

/* One thread's memory. */
struct workspace {
    struct buffer runs, values, observations, scratch;
};

bool plan_pools_jobs(const struct plan *plan) {
    return plan->flags.has_queue && !plan->flags.per_store;
}

bool dataset_pools_jobs(const struct dataset *data) {
    for (size_t i = 0; i < data->selection.count; i++) {
        const struct ledger *ledger = data->selection.series[i].ledger;
        const struct series *series = ledger ? ledger->series : NULL;
        for (size_t j = 0; series && j < series->plan_count; j++)
            if (plan_pools_jobs(series->plans[j])) return true;
    }
    return false;
}

bool row_statistics_need_marks(const struct dataset *data, const struct summary_request *request) {
    return request->visit || request->pools_labels || dataset_pools_jobs(data);
}

struct origin {
    const struct entry *entry; /* NULL for a plain file */
    uint64_t job;              /* as in an observation */
};

static struct origin origin_of(const struct filler *filler, size_t part) {
    if (part >= filler->data->point_count) return (struct origin){0};
    size_t position;
    const struct chosen_series *series = dataset_locate(filler->data, part, &position);
    struct origin origin = {.entry = series->done[position].entry};
    if (filler->request->pools_labels)
        origin.job = text_id(text_of(series->key->label)) | 1;
    else if (plan_pools_jobs(origin.entry->job->plan))
        origin.job = (uintptr_t)origin.entry->job;
    return origin;
}

/* Takes the marks out of `all`, and lists an observation for each value. */
static struct observation *observe(const struct filler *filler, struct workspace *space,
                                   const struct summary_row *row, struct value_run *all) {
    const struct summary_request *request = filler->request;
    struct observation *observations =
        (void *)buffer_reserve(&space->observations, all->count * sizeof *observations);
    struct origin origin = {0};
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        double value = all->values[i];
        if (isnan(value)) {
            origin = origin_of(filler, part_of_mark(value));
            continue;
        }
        if (request->visit) request->visit(request->context, filler->summary, row, origin.entry, value);
        observations[count] = (struct observation){.value = value, .job = origin.job};
        all->values[count++] = value;
    }
    all->count = count;
    return observations;
}

static const struct observation *keep(struct filler *filler, const struct observation *pooled, size_t count) {
    pthread_mutex_lock(&filler->arena_lock);
    struct observation *kept = ARENA_NEW(filler->arena, struct observation, count);
    pthread_mutex_unlock(&filler->arena_lock);
    return memcpy(kept, pooled, count * sizeof *kept);
}

/* A sample needs its values sorted, and then the median costs nothing. */
static struct statistics measure(const struct filler *filler, struct value_run run) {
    return filler->samples ? statistics_by_sorting(run.values, run.count)
                           : statistics_of(run.values, run.count);
}

static void keep_sample(struct filler *filler, struct summary_row *row, struct value_run all,
                        const struct observation *pooled, size_t pooled_count) {
    if (!filler->samples || !all.count) return;
    struct sample *sample = &filler->samples[row - filler->summary->rows];
    *sample = sample_of(all.values, all.count, pooled, pooled_count);
    if (pooled && sample->jobs) sample->jobs = keep(filler, pooled, pooled_count);
    row->sample = sample;
}

/* Repeats in one job cannot show how nodes differ, so the interval is that of the jobs' medians. */
static void fill_marked_row(struct filler *filler, struct workspace *space, struct summary_row *row,
                            struct value_run all) {
    struct observation *pooled = observe(filler, space, row, &all);
    struct value_run medians = {.values =
                                    (void *)buffer_reserve(&space->scratch, all.count * sizeof(double))};
    medians.count = observations_pool(pooled, all.count, medians.values);
    for (size_t i = 0; i < medians.count; i++) medians.values[i] = pooled[i].value;
    if (filler->request->pools_labels) {
        row->statistics = measure(filler, medians);
        keep_sample(filler, row, medians, NULL, 0);
        return;
    }
    struct statistics *statistics = &row->statistics;
    *statistics = measure(filler, all);
    if (medians.count < all.count) {
        struct median_interval interval = median_interval_of(medians.values, medians.count);
        statistics->median_low = interval.low > statistics->median ? statistics->median : interval.low;
        statistics->median_high = interval.high < statistics->median ? statistics->median : interval.high;
    }
    keep_sample(filler, row, all, pooled, medians.count);
}

static void fill_row(struct filler *filler, struct workspace *space, size_t position) {
    struct summary_row *row = &filler->summary->rows[position];
    const struct row_source *source = &filler->sources[position];
    *row = (struct summary_row){.group = source->group,
                                .metric = source->metric,
                                .direction = source->direction,
                                .first_point = source->first_point};
    /* The lists lie all over memory, so those of later rows are fetched meanwhile. */
    if (position + 8 < filler->summary->row_count) {
        values_prefetch_start(filler->sources[position + 8].values);
        values_prefetch_rest(filler->sources[position + 4].values);
    }
    space->runs.length = 0;
    values_list_runs(source->values, &space->runs);
    const struct value_run *runs = (void *)space->runs.data;
    size_t run_count = space->runs.length / sizeof *runs;
    if (filler->has_marks) {
        fill_marked_row(filler, space, row, runs_join(runs, run_count, &space->values));
        return;
    }
    if (!filler->samples) {
        row->statistics = statistics_of_runs(runs, run_count, &space->values);
        return;
    }
    struct value_run all = runs_join(runs, run_count, &space->values);
    row->statistics = measure(filler, all);
    keep_sample(filler, row, all, NULL, 0);
}

static void fill_rows(void *context, size_t worker) {
    (void)worker;
    struct filler *filler = context;
    struct arena arena = {0};
    struct workspace space = {
        .runs.arena = &arena, .values.arena = &arena, .observations.arena = &arena, .scratch.arena = &arena};
    size_t count = filler->summary->row_count;
    for (size_t first; (first = atomic_fetch_add(&filler->next_row, filler->rows_at_a_time)) < count;)
        for (size_t i = first; i < first + filler->rows_at_a_time && i < count; i++)
            fill_row(filler, &space, i);
    arena_free(&arena);
}

void row_statistics_fill(struct arena *arena, const struct dataset *data,
                         const struct summary_request *request, const struct row_source *sources,
                         struct summary *summary) {
    struct filler filler = {.data = data,
                            .request = request,
                            .sources = sources,
                            .summary = summary,
                            .has_marks = row_statistics_need_marks(data, request),
                            .rows_at_a_time = summary->row_count / 256 + 1,
                            .arena = arena,
                            .arena_lock = PTHREAD_MUTEX_INITIALIZER};
    summary->rows = ARENA_NEW(arena, struct summary_row, summary->row_count);
    if (request->keeps_samples) filler.samples = ARENA_NEW(arena, struct sample, summary->row_count);
    size_t threads = request->visit ? 1 : data->options.threads;
    workers_run(workers_count(threads, summary->row_count), fill_rows, NULL, &filler);

    for (size_t i = 0; i < summary->metric_count; i++) summary->metrics[i].smallest_gap = INFINITY;
    for (size_t i = 0; filler.samples && i < summary->row_count; i++) {
        const struct summary_row *row = &summary->rows[i];
        double *gap = &summary->metrics[row->metric].smallest_gap;
        if (row->sample) *gap = fmin(*gap, row->sample->smallest_gap);
    }
}
