#include "common/readers/reading.h"

#define TEXT_KEY(member)                                                                                     \
    { #member, offsetof(struct reading, member), false }
#define LIST_KEY(member)                                                                                     \
    { #member, offsetof(struct reading, member), true }

const struct reading_key reading_keys[] = {
    TEXT_KEY(results),
    TEXT_KEY(row_pattern),
    LIST_KEY(extract_names),
    LIST_KEY(extract_patterns),
    LIST_KEY(expect),
    LIST_KEY(reject),
    LIST_KEY(keys),
    LIST_KEY(metrics),
    LIST_KEY(metric_directions),
    TEXT_KEY(work),
    TEXT_KEY(layout_start),
    TEXT_KEY(layout_stop),
    TEXT_KEY(layout_separator),
    TEXT_KEY(layout_decimal),
    TEXT_KEY(layout_rows),
    LIST_KEY(layout_skip),
    LIST_KEY(layout_columns),
    LIST_KEY(context_names),
    LIST_KEY(context_patterns),
    LIST_KEY(unit_names),
    LIST_KEY(unit_values),
    LIST_KEY(reduce_names),
    LIST_KEY(reduce_ways),
    LIST_KEY(compute_names),
    LIST_KEY(compute_expressions),
    {0},
};

bool reading_is_whole(const struct reading *reading) {
    return reading->metrics.count == reading->metric_directions.count &&
           reading->context_names.count == reading->context_patterns.count &&
           reading->unit_names.count == reading->unit_values.count &&
           reading->reduce_names.count == reading->reduce_ways.count &&
           reading->compute_names.count == reading->compute_expressions.count &&
           (*reading->row_pattern || reading->extract_names.count == reading->extract_patterns.count);
}

bool reading_has_file_pattern(const struct reading *reading) {
    return is_set(reading->results) && strpbrk(reading->results, "*?[");
}
