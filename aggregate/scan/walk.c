#include "aggregate/scan/walk.h"

#include "aggregate/scan/where_check.h"
#include "common/readers/compute.h"
#include "common/readers/piece.h"

#include <fcntl.h>
#include <unistd.h>

enum { BATCHES_PER_WORKER = 8, LARGEST_BATCH = 128, MOST_FILES_CUT = 32 };

struct visit {
    size_t part;
    uint32_t piece;
    bool is_last_piece;
};

static uint32_t count_pieces(const struct input_file *file) {
    uint32_t pieces = 0;
    int descriptor = file->copy >= 0 ? -1 : open(file->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return 0;
    file_cutting(descriptor, &pieces);
    close(descriptor);
    return pieces;
}

/* Many files keep the threads busy by themselves. A sample needs only the first piece. */
static void cut_files(struct walk *walk) {
    const struct dataset *data = walk->data;
    const struct reading *reading = &data->options.reading;
    if (walk->is_final || data->options.reads_whole_files || data->point_count ||
        data->part_count > MOST_FILES_CUT || reading->context_names.count || is_set(reading->layout_start) ||
        is_set(reading->layout_stop) || is_set(reading->layout_rows))
        return;
    size_t count = 0;
    bool is_any_cut = false;
    for (size_t part = 0; part < data->part_count; part++) {
        uint32_t pieces = count_pieces(&data->inputs.files[part]);
        is_any_cut |= pieces;
        for (uint32_t piece = pieces > 0; piece <= (walk->samples ? pieces > 0 : pieces); piece++)
            *ARENA_PUSH(data->arena, walk->visits, count) = (struct visit){part, piece, piece == pieces};
    }
    if (!is_any_cut) walk->visits = NULL;
    if (is_any_cut && !walk->samples) walk->visit_count = count;
}

static void visit_batch(struct walk *walk, size_t worker, size_t batch) {
    struct cursor *cursor = walk->cursors[worker];
    size_t first = batch * walk->batch_size, parts = walk->data->part_count;
    for (size_t i = first; i < first + walk->batch_size && i < walk->visit_count && !walk->stopped; i++) {
        size_t position = walk->samples ? i * parts / walk->visit_count : i;
        struct visit visit = walk->visits ? walk->visits[position] : (struct visit){.part = position};
        cursor->piece = visit.piece;
        cursor->is_last_piece = visit.is_last_piece;
        if (cursor_enter(cursor, visit.part) && !walk->visit(walk, worker, batch, cursor))
            walk->stopped = true;
        cursor_leave(cursor);
        if (cursor->needs_whole || (cursor->refused && !walk->data->judged)) walk->stopped = true;
    }
}

static void work(void *context, size_t worker) {
    struct walk *walk = context;
    walk->cursors[worker] = cursor_new(&walk->arenas[worker], walk->data);
    walk->cursors[worker]->keeps_totals = walk->keeps_totals;
    walk->cursors[worker]->reads_all = true;
    for (size_t batch; (batch = walk->next_batch++) < walk->batch_count;) {
        visit_batch(walk, worker, batch);
        if (walk->end_batch) walk->end_batch(walk, worker, batch);
    }
}

void walk_alone(struct walk *walk) {
    work(walk, 0);
}

static void oversee(void *context, size_t started) {
    struct walk *walk = context;
    walk->oversee(walk, started);
}

void walk_run(struct walk *walk) {
    struct dataset *data = walk->data;
    walk->visit_count = walk->samples && walk->samples < data->part_count ? walk->samples : data->part_count;
    cut_files(walk);
    size_t workers = walk->samples ? 1 : workers_count(data->options.threads, walk->visit_count);
    size_t size = walk->visit_count / (workers * BATCHES_PER_WORKER);
    walk->batch_size = size < 1 || walk->visits ? 1 : size > LARGEST_BATCH ? LARGEST_BATCH : size;
    walk->batch_count = (walk->visit_count + walk->batch_size - 1) / walk->batch_size;
    walk->arenas = ARENA_NEW(data->arena, struct arena, workers);
    walk->cursors = ARENA_NEW(data->arena, struct cursor *, workers);
    if (walk->oversee && data->options.threads == 1)
        walk->oversee(walk, 0);
    else
        workers_run(workers, work, walk->oversee ? oversee : NULL, walk);

    walk->findings = (struct findings){.arena = data->arena};
    for (size_t i = 0; i < workers && walk->cursors[i]; i++) {
        walk->must_judge |= walk->cursors[i]->needs_whole || (walk->cursors[i]->refused && !data->judged);
        data->options.reads_whole_files |= walk->cursors[i]->needs_whole;
        findings_merge(&walk->findings, &walk->cursors[i]->findings);
        cursor_free(walk->cursors[i]);
        arena_free(&walk->arenas[i]);
    }
    data->results = findings_column_names(&walk->findings);
}

static bool survey_part(struct walk *walk, size_t worker, size_t batch, struct cursor *cursor) {
    (void)worker, (void)batch;
    const bool *judging = walk->context;
    for (struct table_row row; *judging && cursor->series && cursor_next(cursor, &row);) continue;
    return true;
}

int walk_survey(struct dataset *data, size_t samples, bool judging, struct error *err) {
    for (;;) {
        judging &= !data->judged;
        struct walk walk = {.data = data,
                            .context = &judging,
                            .visit = survey_part,
                            .samples = samples,
                            .is_final = !samples};
        walk_run(&walk);
        if (!walk.must_judge) break;
        if (dataset_judge(data, err) < 0) return -1;
    }
    data->judged |= judging && !samples;
    return 0;
}

static int check_inputs(const struct dataset *data, const struct reading *reading, struct error *err) {
    for (size_t i = 0; i < reading->unit_names.count; i++)
        if (dataset_check_column(data, NULL, reading->unit_names.items[i], err) < 0)
            return error_prefix(err, "units");
    struct strings inputs = compute_inputs(data->arena, reading);
    for (size_t i = 0; i < inputs.count; i++)
        if (dataset_check_column(data, NULL, inputs.items[i], err) < 0) return error_prefix(err, "compute");
    return 0;
}

int walk_check_filter(const struct dataset *data, struct error *err) {
    for (size_t i = 0; i < data->filter.count; i++)
        if (dataset_check_column(data, "where", data->filter.conditions[i].column, err) < 0) return -1;
    if (where_refuse_joined(data, err) < 0) return -1;
    return check_inputs(data, &data->options.reading, err);
}

int walk_conclude(struct walk *walk, struct error *err) {
    struct dataset *data = walk->data;
    findings_report(&walk->findings, data);
    where_suggest_nodes(data);
    for (const struct chosen_series *series = data->selection.series;
         series < data->selection.series + data->selection.count; series++) {
        struct error problem = {0};
        if (series->done_count && check_inputs(data, series->reading, &problem) < 0)
            dataset_problem(data, "%s: %s", series_name(data->arena, series), problem.message);
        error_clear(&problem);
    }
    return walk_check_filter(walk->data, err);
}
