#include "aggregate/views/summary_rows.h"

#include "aggregate/views/names.h"

#include <math.h>

struct printer {
    struct arena *arena;
    const struct figures *figures;
    const struct summary *summary;
    struct summary_writer_plan plan;
    struct summary_writer writer;
    const enum standing *standings; /* or NULL */
    const char **metric_names;
    bool shows[FIGURE_COUNT];
    /* What --sort names, if it is no column of the groups: */
    size_t sort_figure;
    long sort_metric; /* or -1 */
};

/* The rows of one group. */
struct span {
    size_t first, end;
};

static struct span span_from(const struct summary *summary, size_t first) {
    struct span span = {.first = first, .end = first};
    while (span.end < summary->row_count && summary->rows[span.end].group == summary->rows[first].group)
        span.end++;
    return span;
}

static void choose_sort(struct printer *printer, const char *name) {
    printer->sort_metric = -1;
    if (!name || summary_find_column(printer->summary, name) >= 0) return;
    printer->sort_figure = figure_named(name, printer->figures->scalings);
    for (size_t i = 0; printer->sort_figure == FIGURE_COUNT && i < printer->summary->metric_count; i++)
        if (same(printer->summary->metrics[i].name, name)) printer->sort_metric = (long)i;
    printer->plan.gives_sort_keys = printer->sort_figure < FIGURE_COUNT || printer->sort_metric >= 0;
}

/* A metric's name sorts whole groups, by that metric's median. */
static double sort_key_for(const struct printer *printer, size_t row) {
    const struct summary *summary = printer->summary;
    if (printer->sort_metric < 0) return figure_of(printer->figures, row, printer->sort_figure);
    while (row && summary->rows[row - 1].group == summary->rows[row].group) row--;
    for (size_t end = span_from(summary, row).end; row < end; row++)
        if (summary->rows[row].metric == printer->sort_metric) return summary->rows[row].statistics.median;
    return NAN;
}

static void end_row(const struct printer *printer, struct summary_writer *writer, size_t row) {
    if (printer->plan.gives_sort_keys) summary_writer_sort_by(writer, sort_key_for(printer, row));
    summary_writer_end_row(writer);
}

/* A table for reading has no use for an interval that no row has. */
static bool is_worth_showing(const struct printer *printer, size_t figure, bool is_for_reading) {
    if (figure_needs_baseline(figure) && !printer->figures->scalings) return false;
    if (!is_for_reading || (figure < FIGURE_MEDIAN_LOW && !figure_needs_baseline(figure))) return true;
    for (size_t row = 0; row < printer->summary->row_count; row++)
        if (!isnan(figure_of(printer->figures, row, figure))) return true;
    return false;
}

static void add_long_row(const void *context, struct summary_writer *writer, size_t row) {
    const struct printer *printer = context;
    const struct summary *summary = printer->summary;
    if (printer->standings && printer->standings[row] == STANDING_BEHIND) return;
    summary_writer_add_group(writer, summary, summary->rows[row].group);
    summary_writer_add_text(writer, printer->metric_names[summary->rows[row].metric]);
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        if (printer->shows[figure])
            summary_writer_add_number(writer, figure_of(printer->figures, row, figure));
    if (printer->standings)
        summary_writer_add_text(writer, printer->standings[row] == STANDING_BEST ? "best" : "tied");
    else if (printer->figures->scalings)
        summary_writer_add_text(writer, figures_verdict(printer->figures, row));
    end_row(printer, writer, row);
}

static int print_long(struct printer *printer, struct answer_target target, struct error *err) {
    const struct summary *summary = printer->summary;
    struct summary_writer *writer = &printer->writer;
    strings_add(printer->arena, &printer->plan.own, "metric");
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++) {
        printer->shows[figure] = is_worth_showing(printer, figure, table_target_is_for_reading(target.table));
        if (printer->shows[figure]) strings_add(printer->arena, &printer->plan.own, figure_names[figure]);
    }
    if (printer->standings || printer->figures->scalings)
        strings_add(printer->arena, &printer->plan.own, "verdict");
    printer->plan.own_keys = 1;
    strings_add_all(printer->arena, &printer->plan.details, STRINGS("min", "mean", "stddev", "max"));
    if (summary_writer_open(printer->arena, target, &printer->plan, writer, err) < 0) return -1;

    printer->metric_names = ARENA_NEW(printer->arena, const char *, summary->metric_count);
    for (size_t i = 0; i < summary->metric_count; i++)
        printer->metric_names[i] = summary_writer_metric_name(printer->arena, writer, &summary->metrics[i]);
    summary_writer_add_rows(writer, summary->row_count, target.threads, add_long_row, printer);
    return summary_writer_close(writer, err);
}

static const char *spread_label(struct arena *arena, const struct statistics *statistics) {
    double percent = statistics->stddev == 0 ? 0 : 100 * statistics->stddev / fabs(statistics->median);
    if (isnan(statistics->stddev)) return "";
    if (!(percent < 1000)) return ">999%";
    return arena_printf(arena, percent < 9.95 ? "%.1f%%" : "%.0f%%", percent);
}

static void add_metric_cells(struct printer *printer, size_t row) {
    struct summary_writer *writer = &printer->writer;
    struct arena *arena = printer->arena;
    const struct statistics *statistics = &printer->summary->rows[row].statistics;
    summary_writer_add_number(writer, statistics->median);
    summary_writer_add_text(writer, spread_label(arena, statistics));
    if (!printer->figures->scalings) return;
    const struct scaling *scaling = &printer->figures->scalings[row];
    summary_writer_add_number(writer, scaling->speedup);
    summary_writer_add_text(writer, interval_label(arena, scaling->speedup_low, scaling->speedup_high));
    summary_writer_add_number(writer, scaling->efficiency);
    summary_writer_add_text(writer, figures_verdict(printer->figures, row));
}

/* The most values that any of its metrics has. */
static size_t count_of(const struct summary *summary, struct span group) {
    size_t most = 0;
    for (size_t row = group.first; row < group.end; row++)
        if (summary->rows[row].statistics.count > most) most = summary->rows[row].statistics.count;
    return most;
}

/* 0 if the groups differ. */
static size_t shared_count(const struct summary *summary) {
    size_t shared = count_of(summary, span_from(summary, 0));
    for (struct span group = span_from(summary, 0); group.first < group.end;
         group = span_from(summary, group.end))
        if (count_of(summary, group) != shared) return 0;
    return shared;
}

static void plan_wide(struct printer *printer) {
    struct arena *arena = printer->arena;
    struct summary_writer_plan *plan = &printer->plan;
    size_t count = shared_count(printer->summary);
    plan->legend = count == 1 ? "(one value each)"
                   : count ? arena_printf(arena, "(medians of %zu values, ± their standard deviation)", count)
                           : "(medians, ± the standard deviation)";
    plan->own_keys = !count;
    if (!count) strings_add(arena, &plan->own, "count");
    struct strings beside = STRINGS("±", "speedup", "90% interval", "efficiency", "verdict");
    if (!printer->figures->scalings) beside.count = 1;
    plan->run_length = 1 + beside.count;
    for (size_t i = 0; i < printer->summary->metric_count; i++) {
        struct summary_writer for_reading = {.is_for_reading = true};
        strings_add(arena, &plan->own,
                    summary_writer_metric_name(arena, &for_reading, &printer->summary->metrics[i]));
        strings_add_all(arena, &plan->own, beside);
    }
}

static int print_wide(struct printer *printer, struct answer_target target, struct error *err) {
    const struct summary *summary = printer->summary;
    struct summary_writer *writer = &printer->writer;
    plan_wide(printer);
    if (summary_writer_open(printer->arena, target, &printer->plan, writer, err) < 0) return -1;
    for (struct span group = span_from(summary, 0); group.first < group.end;
         group = span_from(summary, group.end)) {
        summary_writer_add_group(writer, summary, summary->rows[group.first].group);
        if (printer->plan.own_keys) summary_writer_add_number(writer, (double)count_of(summary, group));
        for (size_t metric = 0, row = group.first; metric < summary->metric_count; metric++) {
            if (row < group.end && summary->rows[row].metric == metric)
                add_metric_cells(printer, row++);
            else
                for (size_t i = 0; i < printer->plan.run_length; i++) summary_writer_add_text(writer, "");
        }
        end_row(printer, writer, group.first);
    }
    return summary_writer_close(writer, err);
}

/* A table with few of its cells filled reads better as a list, unless it falls into one for each sweep. */
static bool is_dense(const struct summary *summary) {
    enum { SPARSEST = 4, SMALL = 200, SMALL_OF_SWEEPS = 100000 };
    size_t cells = summary->group_count * summary->metric_count;
    size_t small = summary->row_count && summary->series[0] ? SMALL_OF_SWEEPS : SMALL;
    return summary->row_count && (cells <= small || cells <= SPARSEST * summary->row_count);
}

int summary_rows_print(struct arena *arena, const struct figures *figures, const enum standing *standings,
                       struct summary_writer_plan plan, struct answer_target target, struct error *err) {
    struct printer printer = {.arena = arena,
                              .figures = figures,
                              .summary = &figures->summary,
                              .plan = plan,
                              .standings = standings};
    choose_sort(&printer, answer_sort_column(target));
    if (answer_is_narrow(target) && !standings && is_dense(printer.summary))
        return print_wide(&printer, target, err);
    return print_long(&printer, target, err);
}
