#include "aggregate/views/measurements.h"

#include "aggregate/stats/summary.h"
#include "common/base/hash.h"

struct visit {
    measurement_visitor *visitor;
    void *context;
    const struct summary_row *row; /* the last one, whose keys have this id: */
    uint64_t keys_id;
};

static void take_value(void *context, const struct summary *summary, const struct summary_row *row,
                       const struct entry *entry, double value) {
    struct visit *visit = context;
    const struct summary_metric *metric = &summary->metrics[row->metric];
    if (metric->is_monitored) return;
    if (row != visit->row) {
        struct hash hash = hash_start();
        for (size_t i = 0; i < summary->column_count; i++)
            hash_string(&hash, summary_value(summary, row->group, i));
        visit->row = row;
        visit->keys_id = hash_end(hash);
    }
    visit->visitor(visit->context, &(struct measurement){.entry = entry,
                                                         .keys_id = visit->keys_id,
                                                         .metric = metric->name,
                                                         .direction = row->direction,
                                                         .value = value});
}

int measurements_visit(const struct ledger *ledger, measurement_visitor *visitor, void *context,
                       struct error *err) {
    if (!ledger->series) return 0;
    struct arena scratch = {0};
    struct dataset *data = dataset_of_ledger(&scratch, ledger, POINTS_DONE, err);
    struct visit visit = {.visitor = visitor, .context = context};
    struct summary_request request = {
        .is_exact = true, .shares_units = true, .visit = take_value, .context = &visit};
    struct summary summary;
    struct strings keys = ledger->reading->keys;
    for (size_t i = 0; data && i < keys.count; i++)
        strings_add(&scratch, &request.by, dataset_result_name(&scratch, data, keys.items[i], keys));
    int rc = data ? summary_make(&scratch, data, &request, &summary, err) : -1;
    dataset_close(data);
    arena_free(&scratch);
    return rc;
}
