#include "aggregate/views/summary_table.h"

#include "aggregate/stats/baseline.h"
#include "aggregate/stats/families.h"
#include "aggregate/views/guess.h"
#include "aggregate/views/summary_writer.h"

#include <math.h>

enum { MEDIAN = 2, SPEEDUP = STATISTICS, FIGURES = 8 };
static const char *figure_names[FIGURES] = {STATISTIC_NAMES, "speedup", "efficiency"};

struct printer {
    struct dataset *data;
    struct summary summary;
    const struct scaling *scalings; /* NULL without a baseline */
    struct summary_writer_plan plan;
    struct summary_writer sheet;
    const char **metric_names;
};

static double figure_of(const struct printer *printer, size_t row, size_t figure) {
    if (figure >= STATISTICS)
        return figure == SPEEDUP ? printer->scalings[row].speedup : printer->scalings[row].efficiency;
    return statistic_at(&printer->summary.rows[row].statistics, figure);
}

static int open_sheet(struct printer *printer, struct table_target target, struct error *err) {
    struct arena *arena = printer->data->arena;
    const struct summary *summary = &printer->summary;
    printer->plan.columns = summary->columns, printer->plan.column_count = summary->column_count;
    if (summary_writer_open(arena, target, &printer->plan, &printer->sheet, err) < 0) return -1;
    printer->metric_names = ARENA_NEW(arena, const char *, summary->metric_count);
    for (size_t i = 0; i < summary->metric_count; i++)
        printer->metric_names[i] = summary_writer_metric_name(arena, &printer->sheet, &summary->metrics[i]);
    return 0;
}

static int print_rows(struct printer *printer, struct table_target target, struct error *err) {
    struct summary_writer *sheet = &printer->sheet;
    size_t figures = printer->scalings ? FIGURES : STATISTICS;
    strings_add(printer->data->arena, &printer->plan.own, "metric");
    for (size_t i = 0; i < figures; i++)
        strings_add(printer->data->arena, &printer->plan.own, figure_names[i]);
    if (open_sheet(printer, target, err) < 0) return -1;
    for (size_t row = 0; row < printer->summary.row_count; row++) {
        summary_writer_add_group(sheet, &printer->summary, printer->summary.rows[row].group);
        summary_writer_add_text(sheet, printer->metric_names[printer->summary.rows[row].metric]);
        for (size_t i = 0; i < figures; i++) summary_writer_add_number(sheet, figure_of(printer, row, i));
        summary_writer_end_row(sheet);
    }
    return table_writer_close(sheet->writer, err);
}

static int print_metrics_across(struct printer *printer, size_t figure, struct table_target target,
                                struct error *err) {
    const struct summary *summary = &printer->summary;
    for (size_t i = 0; i < summary->metric_count; i++)
        strings_add(printer->data->arena, &printer->plan.own, summary->metrics[i].name);
    if (open_sheet(printer, target, err) < 0) return -1;
    for (size_t row = 0; row < summary->row_count;) {
        size_t group = summary->rows[row].group;
        summary_writer_add_group(&printer->sheet, summary, group);
        for (size_t metric = 0; metric < summary->metric_count; metric++) {
            bool is_there = row < summary->row_count && summary->rows[row].group == group &&
                            summary->rows[row].metric == metric;
            summary_writer_add_number(&printer->sheet, is_there ? figure_of(printer, row++, figure) : NAN);
        }
        summary_writer_end_row(&printer->sheet);
    }
    return table_writer_close(printer->sheet.writer, err);
}

static void name_pivot_columns(struct printer *printer, const struct summary_column *column) {
    struct arena *arena = printer->data->arena;
    strings_add(arena, &printer->plan.own, "metric");
    for (size_t i = 0; i < column->levels.count; i++) {
        const char *name = column->levels.items[i];
        bool is_taken = !*name || same(name, "metric");
        for (; is_taken; is_taken = strings_find(column->levels, name) >= 0)
            name = arena_printf(arena, "%s=%s", column->name, name);
        strings_add(arena, &printer->plan.own, name);
    }
}

static void print_pivot_rows(struct printer *printer, size_t column, const struct families *families,
                             size_t figure) {
    const struct summary *summary = &printer->summary;
    struct arena *arena = printer->data->arena;
    /* Each line of the table has a chain of its rows, numbered from 1. */
    size_t lines = summary->group_count * summary->metric_count,
           across = summary->columns[column].levels.count;
    size_t *firsts = ARENA_NEW(arena, size_t, lines), *nexts = ARENA_NEW(arena, size_t, summary->row_count);
    double *figures = ARENA_NEW(arena, double, across);
    for (size_t row = 0; row < summary->row_count; row++) {
        size_t *first = &firsts[families->of_group[summary->rows[row].group] * summary->metric_count +
                                summary->rows[row].metric];
        nexts[row] = *first, *first = row + 1;
    }
    for (size_t line = 0; line < lines; line++) {
        if (!firsts[line]) continue;
        for (size_t i = 0; i < across; i++) figures[i] = NAN;
        for (size_t row = firsts[line]; row--; row = nexts[row])
            figures[summary->levels[summary->rows[row].group * summary->column_count + column]] =
                figure_of(printer, row, figure);
        summary_writer_add_group(&printer->sheet, summary, summary->rows[firsts[line] - 1].group);
        summary_writer_add_text(&printer->sheet, printer->metric_names[line % summary->metric_count]);
        for (size_t i = 0; i < across; i++) summary_writer_add_number(&printer->sheet, figures[i]);
        summary_writer_end_row(&printer->sheet);
    }
}

static int print_pivot(struct printer *printer, const char *name, size_t figure, struct table_target target,
                       struct error *err) {
    const struct summary *summary = &printer->summary;
    struct arena *arena = printer->data->arena;
    long found = summary_find_column(summary, name);
    if (found < 0) return print_metrics_across(printer, figure, target, err);
    size_t column = (size_t)found;
    if (summary->columns[column].levels.count > MOST_COLUMNS)
        return error_mistake(err, "--pivot %s would make %zu columns, and the most is %d", name,
                             summary->columns[column].levels.count, MOST_COLUMNS);
    /* Columns that the user has chosen all stay. */
    struct families families = families_find(
        arena, summary,
        (struct family_request){.varying = STRINGS(name), .with_followers = printer->plan.lifts});
    struct strings followers = families.followers;
    if (followers.count)
        dataset_remark(printer->data, "left out %s, which change with %s",
                       strings_join(arena, followers, ", "), name);
    printer->plan.is_left_out = families.is_left_out;
    name_pivot_columns(printer, &summary->columns[column]);
    if (open_sheet(printer, target, err) < 0) return -1;
    print_pivot_rows(printer, column, &families, figure);
    return table_writer_close(printer->sheet.writer, err);
}

static long choose_figure(struct arena *arena, struct summary_view view, struct error *err) {
    if (!view.statistic) return view.baseline ? SPEEDUP : MEDIAN;
    if (!view.pivot) return error_mistake(err, "--statistic chooses what a --pivot shows");
    struct strings known = {figure_names, view.baseline ? FIGURES : STATISTICS};
    long figure = strings_find(known, view.statistic);
    return figure >= 0 ? figure
                       : error_mistake(err, "--statistic %s: expected one of %s", view.statistic,
                                       strings_join(arena, known, ", "));
}

/* Medians over unlike rows cannot be held against each other. */
static void add_guessed_groups(struct dataset *data, struct summary_request *request) {
    struct strings by = summary_default_groups(data);
    strings_add_all(data->arena, &by, request->also_by);
    struct strings guessed = guess_matched(data, request->metrics, by);
    strings_add_all(data->arena, &request->also_by, guessed);
}

int summary_print(struct dataset *data, struct summary_request request, struct summary_view view,
                  struct table_target target, struct error *err) {
    struct arena *arena = data->arena;
    struct printer printer = {.data = data, .plan.lifts = !request.by.count};
    struct condition baseline;
    long figure = choose_figure(arena, view, err);
    if (figure < 0 ||
        (view.baseline && condition_parse(arena, "baseline", view.baseline, &baseline, err) < 0))
        return -1;
    /* Only beside stores can a later command tell a pivot from measurements, by its first column. */
    if (view.pivot && data->inputs.holds_output &&
        (!data->inputs.store_count || request.by.count || same(view.pivot, "sweep")))
        return error_mistake(
            err,
            "-o %s: in a folder that is read, a pivot would later pass for measurements; write it elsewhere",
            target.path);
    if (view.baseline) strings_add(arena, &request.also_by, baseline.column);
    if (view.baseline && data->options.work) strings_add(arena, &request.also_by, data->options.work);
    for (size_t i = 0; view.baseline && i < data->selection.count; i++) {
        const char *work = data->selection.series[i].reading->work;
        if (*work) strings_add(arena, &request.also_by, work);
    }
    if (view.pivot && !same(view.pivot, "metric")) strings_add(arena, &request.also_by, view.pivot);
    if ((view.baseline || view.pivot) && !request.by.count) add_guessed_groups(data, &request);
    if (summary_make(arena, data, &request, &printer.summary, err) < 0) return -1;
    if (!printer.summary.row_count && printer.summary.group_count && !data->problems.count)
        dataset_problem(data, "no column of these rows holds numbers to sum up");
    /* An earlier table is worth more than one for which nothing could be read. */
    if (!printer.summary.row_count && data->problems.count) return 0;
    if (view.baseline && !(printer.scalings = scaling_against(arena, data, &printer.summary, &baseline, err)))
        return -1;
    return view.pivot ? print_pivot(&printer, view.pivot, (size_t)figure, target, err)
                      : print_rows(&printer, target, err);
}

int summary_of_ledger(struct arena *arena, const struct ledger *ledger, struct table_target target,
                      struct error *err) {
    if (!ledger->series) return 0;
    struct printer printer = {.data = dataset_of_ledger(arena, ledger, POINTS_WANTED_AND_DONE, err),
                              .plan.lifts = true};
    if (!printer.data) return -1;
    int rc = summary_make(arena, printer.data, &(struct summary_request){0}, &printer.summary, err);
    if (rc == 0 && printer.summary.row_count) rc = print_rows(&printer, target, err);
    if (rc == 0) rc = dataset_report(printer.data);
    dataset_close(printer.data);
    return rc;
}
