#include "aggregate/views/summary_table.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/outliers.h"
#include "aggregate/views/guess.h"
#include "aggregate/views/names.h"
#include "aggregate/views/pivot.h"
#include "aggregate/views/summary_rows.h"
#include "aggregate/views/unsure.h"

static struct summary_writer_plan plan_of(const struct summary *summary, bool lifts) {
    return (struct summary_writer_plan){
        .columns = summary->columns, .column_count = summary->column_count, .lifts = lifts};
}

static int print_outliers(struct dataset *data, const struct summary *summary, const char *column,
                          struct summary_writer_plan plan, struct answer_target target, bool *is_unjudged,
                          struct error *err) {
    struct arena *arena = data->arena;
    if (directions_check(summary, "--outliers", err) < 0) return -1;
    struct outliers outliers = outliers_find(arena, data, summary, column);
    size_t place = (size_t)summary_find_column(summary, column);
    struct strings blamed = {0};
    struct summary_writer writer;
    plan.own = STRINGS(OUTLIER_COLUMNS);
    plan.own_keys = 1;
    if (summary_writer_open(arena, target, &plan, &writer, err) < 0) return -1;
    for (size_t i = 0; i < outliers.count; i++) {
        const struct outlier *outlier = &outliers.items[i];
        const struct summary_row *row = &summary->rows[outlier->row];
        strings_add_once(arena, &blamed, summary_value(summary, row->group, place));
        summary_writer_add_group(&writer, summary, row->group);
        summary_writer_add_text(&writer,
                                summary_writer_metric_name(arena, &writer, &summary->metrics[row->metric]));
        summary_writer_add_number(&writer, row->statistics.median);
        summary_writer_add_number(&writer, outlier->typical);
        summary_writer_add_number(&writer, outlier->ratio);
        summary_writer_add_number(&writer, (double)outlier->fellows);
        summary_writer_end_row(&writer);
    }
    size_t all = summary->columns[place].levels.count;
    if (blamed.count)
        dataset_problem(data, "%zu of %zu values of %s %s worse than the others: %s", blamed.count, all,
                        column, blamed.count == 1 ? "is" : "are", list_some(arena, blamed));
    else if (outliers.judged)
        dataset_remark(data, "none of the %zu values of %s stands out as worse", all, column);
    *is_unjudged = !outliers.judged;
    if (*is_unjudged) dataset_remark(data, "no value of %s was judged", column);
    if (all < 2 && field_named(column) == FIELD_HOST && tags_find(&data->tags, "on_node") >= 0)
        dataset_remark(data, "these rows have no two hosts; the scheduler's name for a node is in on_node, "
                             "so try --outliers on_node");
    return summary_writer_close(&writer, err);
}

static long choose_figure(struct arena *arena, struct summary_view view, struct error *err) {
    if (!view.statistic) return view.baseline.count ? (long)FIGURE_SPEEDUP : (long)STATISTIC_MEDIAN;
    if (!view.pivot) return error_mistake(err, "--statistic chooses what a --pivot shows");
    size_t figure = figure_named(view.statistic, view.baseline.count);
    if (figure < FIGURE_COUNT) return (long)figure;
    struct strings known = {0};
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        if (view.baseline.count || !figure_needs_baseline(i)) strings_add(arena, &known, figure_names[i]);
    return error_mistake(err, "--statistic %s: expected one of %s", view.statistic,
                         strings_join(arena, known, ", "));
}

static int read_baseline(struct dataset *data, struct strings typed, struct baseline *baseline,
                         struct summary_request *request, struct error *err) {
    struct arena *arena = data->arena;
    if (baseline_parse(data, typed, baseline, err) < 0) return -1;
    strings_add_all(arena, &request->also_by, baseline->columns);
    if (data->options.work) strings_add(arena, &request->also_by, data->options.work);
    for (size_t i = 0; i < data->selection.count; i++) {
        const char *work = data->selection.series[i].reading->work;
        if (*work) strings_add(arena, &request->also_by, work);
    }
    return 0;
}

/* These options name what was varied. A metric there would make each value a group of its own. */
static int refuse_metrics(const struct dataset *data, const struct summary_request *request,
                          const char *option, struct strings names, struct error *err) {
    struct strings metrics = metric_names(data->arena, request->metrics);
    for (size_t i = 0; !request->metrics.count && i < data->selection.count; i++)
        strings_add_all(data->arena, &metrics, data->selection.series[i].reading->metrics);
    for (size_t i = 0; i < names.count; i++)
        if (strings_find(metrics, names.items[i]) >= 0 && tags_find(&data->tags, names.items[i]) < 0)
            return error_mistake(
                err,
                "--%s %s: that is a metric; name the column whose values are held against each other, "
                "and choose the metric with --metric",
                option, names.items[i]);
    return 0;
}

static void add_groups(struct dataset *data, struct summary_view view, struct summary_request *request) {
    if (view.pivot && !same(view.pivot, "metric")) strings_add(data->arena, &request->also_by, view.pivot);
    strings_add_all(data->arena, &request->also_by, view.best);
    if (view.outliers) outliers_request(data, view.outliers, request);
    request->keeps_samples |= view.baseline.count || view.best.count;
    if ((request->keeps_samples || view.pivot) && !request->by.count) guess_add_groups(data, request);
}

static void remark_on_verdicts(struct dataset *data, const struct figures *figures) {
    struct unsure unsure = {0};
    size_t total = 0;
    for (size_t i = 0; i < figures->summary.row_count; i++) {
        if (!figures->scalings[i].difference) continue;
        unsure_add(&unsure, figures->scalings[i].difference);
        total++;
    }
    unsure_remark(data, &unsure, total);
}

int summary_print(struct dataset *data, struct summary_request request, struct summary_view view,
                  struct answer_target target, bool *is_unjudged, struct error *err) {
    struct arena *arena = data->arena;
    struct baseline baseline;
    long figure = choose_figure(arena, view, err);
    if (figure < 0 ||
        (view.baseline.count && read_baseline(data, view.baseline, &baseline, &request, err) < 0))
        return -1;
    if (refuse_metrics(data, &request, "best", view.best, err) < 0 ||
        (view.outliers && refuse_metrics(data, &request, "outliers", STRINGS(view.outliers), err) < 0))
        return -1;
    target.threads = data->options.threads;
    request.shares_units = view.pivot || target.sort;
    add_groups(data, view, &request);
    struct figures figures = {0};
    struct summary *summary = &figures.summary;
    if (summary_make(arena, data, &request, summary, err) < 0) return -1;
    summary->threshold = view.threshold;
    if (!summary->row_count && summary->group_count && !data->problems.count)
        dataset_problem(data, "no column of these rows holds numbers to summarise");
    /* An earlier table is worth more than one for which nothing could be read. */
    if (!summary->row_count && data->problems.count) return 0;

    struct summary_writer_plan plan = plan_of(summary, !request.by.count);
    if (view.outliers) return print_outliers(data, summary, view.outliers, plan, target, is_unjudged, err);
    const enum standing *standings = NULL;
    if (view.best.count && !(standings = best_find(arena, data, summary, view.best, err))) return -1;
    if (view.baseline.count && !(figures.scalings = scaling_against(arena, data, summary, &baseline, err)))
        return -1;
    if (view.pivot) return pivot_print(data, &figures, view.pivot, (size_t)figure, plan, target, err);
    if (view.baseline.count) remark_on_verdicts(data, &figures);
    return summary_rows_print(arena, &figures, standings, plan, target, err);
}

int summary_of_ledger(struct arena *arena, const struct ledger *ledger, struct table_target target,
                      struct error *err) {
    if (!ledger->series) return 0;
    struct dataset *data = dataset_of_ledger(arena, ledger, POINTS_WANTED_AND_DONE, err);
    if (!data) return -1;
    struct figures figures = {0};
    int rc = summary_make(arena, data, &(struct summary_request){0}, &figures.summary, err);
    if (rc == 0 && figures.summary.row_count)
        rc = summary_rows_print(arena, &figures, NULL, plan_of(&figures.summary, true),
                                (struct answer_target){.table = target}, err);
    if (rc == 0) rc = dataset_report(data);
    dataset_close(data);
    return rc;
}
