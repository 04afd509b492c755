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
    {0},
};

bool reading_is_whole(const struct reading *reading) {
    return reading->metrics.count == reading->metric_directions.count &&
           (*reading->row_pattern || reading->extract_names.count == reading->extract_patterns.count);
}
