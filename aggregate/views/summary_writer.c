#include "aggregate/views/summary_writer.h"

#include <math.h>
#include <stdio.h>

static bool is_a_column(const struct summary_writer_plan *plan, const char *name) {
    for (size_t i = 0; i < plan->column_count; i++)
        if (same(plan->columns[i].name, name)) return true;
    return false;
}

static const char *free_name(struct arena *arena, const struct summary_writer_plan *plan, const char *name) {
    if (strings_find(plan->own, name) < 0) return name;
    do name = arena_printf(arena, "group_%s", name);
    while (strings_find(plan->own, name) >= 0 || is_a_column(plan, name));
    return name;
}

int summary_writer_open(struct arena *arena, struct table_target target,
                        const struct summary_writer_plan *plan, struct summary_writer *sheet,
                        struct error *err) {
    size_t most = plan->column_count + plan->own.count;
    *sheet = (struct summary_writer){.is_for_reading = same(table_target_format(target), "table"),
                                     .columns = ARENA_NEW(arena, size_t, plan->column_count),
                                     .cells = ARENA_NEW(arena, struct text, most),
                                     .spaces = arena_alloc(arena, most * NUMBER_SIZE)};
    struct strings names = {0}, lifted = {0};
    for (size_t i = 0; i < plan->column_count; i++) {
        const struct summary_column *column = &plan->columns[i];
        if (plan->is_left_out && plan->is_left_out[i]) continue;
        if (!sheet->is_for_reading || !plan->lifts || column->levels.count != 1) {
            sheet->columns[sheet->column_count++] = i;
            strings_add(arena, &names, free_name(arena, plan, column->name));
        } else if (*column->levels.items[0]) {
            strings_add(arena, &lifted, arena_printf(arena, "%s=%s", column->name, column->levels.items[0]));
        }
    }
    strings_add_all(arena, &names, plan->own);
    if (!(sheet->writer = table_writer_open(arena, target, names, err))) return -1;
    if (lifted.count) table_writer_title(sheet->writer, strings_join(arena, lifted, "  "));
    return 0;
}

void summary_writer_add_group(struct summary_writer *sheet, const struct summary *summary, size_t group) {
    for (size_t i = 0; i < sheet->column_count; i++)
        summary_writer_add_text(sheet, summary_value(summary, group, sheet->columns[i]));
}

struct text summary_writer_rounded(double value, char space[NUMBER_SIZE]) {
    if (!isnormal(value)) return number_format(value, space);
    double size = fabs(value);
    if (size < 1e-5 || size >= 1e15) return snprintf(space, NUMBER_SIZE, "%.4g", value), text_of(space);
    int decimals = 0;
    while (size * powers_of_ten[decimals] < 1000) decimals++;
    return number_format(round(value * powers_of_ten[decimals]) / powers_of_ten[decimals], space);
}

void summary_writer_add_number(struct summary_writer *sheet, double value) {
    char *space = sheet->spaces[sheet->filled];
    sheet->cells[sheet->filled++] =
        sheet->is_for_reading ? summary_writer_rounded(value, space) : number_format(value, space);
}

void summary_writer_end_row(struct summary_writer *sheet) {
    table_writer_row(sheet->writer, sheet->cells);
    sheet->filled = 0;
}

const char *summary_writer_metric_name(struct arena *arena, const struct summary_writer *sheet,
                                       const struct summary_metric *metric) {
    if (!sheet->is_for_reading || !*metric->unit || strchr(metric->name, '[') || strchr(metric->name, '('))
        return metric->name;
    return arena_printf(arena, "%s (%s)", metric->name, metric->unit);
}
