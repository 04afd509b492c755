#include "aggregate/views/pivot.h"

#include "aggregate/stats/families.h"

#include <math.h>

static void add_metrics_across(struct summary_writer *writer, const struct figures *figures, size_t figure) {
    const struct summary *summary = &figures->summary;
    for (size_t row = 0; row < summary->row_count;) {
        size_t group = summary->rows[row].group;
        summary_writer_add_group(writer, summary, group);
        for (size_t metric = 0; metric < summary->metric_count; metric++) {
            bool is_there = row < summary->row_count && summary->rows[row].group == group &&
                            summary->rows[row].metric == metric;
            summary_writer_add_number(writer, is_there ? figure_of(figures, row++, figure) : NAN);
        }
        summary_writer_end_row(writer);
    }
}

static struct strings name_columns(struct arena *arena, const struct summary_column *column) {
    struct strings names = {0};
    strings_add(arena, &names, "metric");
    for (size_t i = 0; i < column->levels.count; i++) {
        const char *name = column->levels.items[i];
        bool is_taken = !*name || same(name, "metric");
        for (; is_taken; is_taken = strings_find(column->levels, name) >= 0)
            name = arena_printf(arena, "%s=%s", column->name, name);
        strings_add(arena, &names, name);
    }
    return names;
}

static void add_levels_across(struct arena *arena, struct summary_writer *writer,
                              const struct figures *figures, size_t column, struct row_sets sets,
                              size_t figure) {
    const struct summary *summary = &figures->summary;
    size_t across = summary->columns[column].levels.count;
    double *cells = ARENA_NEW(arena, double, across);
    for (size_t line = 0; line < sets.count; line++) {
        struct row_set set = sets.items[line];
        const struct summary_row *last = &summary->rows[set.rows[set.count - 1]];
        for (size_t i = 0; i < across; i++) cells[i] = NAN;
        for (size_t i = 0; i < set.count; i++) {
            size_t group = summary->rows[set.rows[i]].group;
            cells[summary->levels[group * summary->column_count + column]] =
                figure_of(figures, set.rows[i], figure);
        }
        summary_writer_add_group(writer, summary, last->group);
        summary_writer_add_text(writer,
                                summary_writer_metric_name(arena, writer, &summary->metrics[last->metric]));
        for (size_t i = 0; i < across; i++) summary_writer_add_number(writer, cells[i]);
        summary_writer_end_row(writer);
    }
}

int pivot_print(struct dataset *data, const struct figures *figures, const char *name, size_t figure,
                struct summary_writer_plan plan, struct answer_target target, struct error *err) {
    struct arena *arena = data->arena;
    const struct summary *summary = &figures->summary;
    struct summary_writer writer;
    long column = summary_find_column(summary, name);
    plan.run_length = 1;
    if (column < 0) {
        for (size_t i = 0; i < summary->metric_count; i++)
            strings_add(arena, &plan.own, summary->metrics[i].name);
        if (summary_writer_open(arena, target, &plan, &writer, err) < 0) return -1;
        add_metrics_across(&writer, figures, figure);
        return summary_writer_close(&writer, err);
    }
    if (summary->columns[column].levels.count > MOST_COLUMNS)
        return error_mistake(err, "--pivot %s would make %zu columns, and the most is %d", name,
                             summary->columns[column].levels.count, MOST_COLUMNS);
    /* Columns that the user has chosen all stay. */
    struct families families = families_find(
        arena, summary, (struct family_request){.varying = STRINGS(name), .with_followers = plan.lifts});
    if (families.followers.count)
        dataset_remark(data, "left out %s, which change with %s",
                       strings_join(arena, families.followers, ", "), name);
    plan.is_left_out = families.is_left_out;
    plan.own = name_columns(arena, &summary->columns[column]);
    plan.own_keys = 1;
    if (summary_writer_open(arena, target, &plan, &writer, err) < 0) return -1;
    add_levels_across(arena, &writer, figures, (size_t)column, families_rows(arena, summary, &families),
                      figure);
    return summary_writer_close(&writer, err);
}
