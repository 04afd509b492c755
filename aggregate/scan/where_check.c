#include "aggregate/scan/where_check.h"

#include "aggregate/scan/walk.h"

static struct strings column_names(const struct dataset *data) {
    struct strings names = {0};
    for (size_t i = 0; i < data->tags.count; i++)
        strings_add(data->arena, &names, data->tags.columns[i].name);
    strings_add_all(data->arena, &names, data->results);
    return names;
}

static bool read_part(struct walk *walk, size_t worker, size_t batch, struct cursor *cursor) {
    (void)walk;
    (void)worker;
    (void)batch;
    for (struct table_row row; cursor_next(cursor, &row);) continue;
    return true;
}

/* Alone, so that no other condition hides a row from it. */
static void try_on_every_row(const struct dataset *data, struct condition *condition) {
    struct dataset copy = *data;
    copy.filter = (struct filter){.conditions = condition, .count = 1};
    copy.judged = true;
    copy.options.reads_whole_files = true;
    walk_run(&(struct walk){.data = &copy, .visit = read_part});
}

int where_refuse_joined(const struct dataset *data, struct error *err) {
    struct strings columns = column_names(data);
    for (size_t i = 0; i < data->filter.count; i++) {
        struct condition *condition = &data->filter.conditions[i];
        if (!condition_joined(data->arena, condition, columns)) continue;
        try_on_every_row(data, condition);
        if (condition_refuse_joined(data->arena, condition, columns, err) < 0) return -1;
    }
    return 0;
}

void where_suggest_nodes(struct dataset *data) {
    struct strings columns = column_names(data);
    for (size_t i = 0; i < data->filter.count; i++) {
        const char *words = condition_suggest_node(data->arena, &data->filter.conditions[i], columns);
        if (words) dataset_remark(data, "%s", words);
    }
}
