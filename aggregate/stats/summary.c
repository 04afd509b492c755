#include "aggregate/stats/summary.h"

#include "aggregate/scan/walk.h"
#include "aggregate/stats/merge.h"

long summary_find_column(const struct summary *summary, const char *name) {
    for (size_t i = 0; i < summary->column_count; i++)
        if (same(summary->columns[i].name, name)) return (long)i;
    return -1;
}

const char *metric_parse(struct arena *arena, const char *typed, enum direction *direction) {
    const char *equals = strrchr(typed, '=');
    *direction = !equals                   ? DIRECTION_UNKNOWN
                 : same(equals, "=higher") ? DIRECTION_HIGHER
                 : same(equals, "=lower")  ? DIRECTION_LOWER
                                           : DIRECTION_UNKNOWN;
    return *direction ? arena_copy(arena, typed, (size_t)(equals - typed)) : typed;
}

struct strings metric_names(struct arena *arena, struct strings typed) {
    struct strings names = {0};
    enum direction direction;
    for (size_t i = 0; i < typed.count; i++)
        strings_add_once(arena, &names, metric_parse(arena, typed.items[i], &direction));
    return names;
}

/* What the first plain file that has a row looks like. */
struct glimpse {
    struct strings names, text_names;
};

static struct glimpse glimpse_files(const struct dataset *data) {
    enum { MOST_TRIED = 16 };
    struct glimpse glimpse = {0};
    struct arena scratch = {0};
    struct cursor *cursor = cursor_new(&scratch, data);
    for (size_t i = 0; i < data->inputs.file_count && i < MOST_TRIED && !glimpse.names.count; i++) {
        struct table_row row;
        bool has_row = cursor_enter(cursor, data->point_count + i) && cursor_next(cursor, &row);
        for (size_t j = 0; has_row && j < row.count; j++) {
            const char *name = arena_strdup(data->arena, cursor->results.items[j]);
            struct number number;
            strings_add(data->arena, &glimpse.names, name);
            if (!number_read(row_cell(&row, j), &number) && !cell_is_missing(row_cell(&row, j)))
                strings_add(data->arena, &glimpse.text_names, name);
        }
        cursor_leave(cursor);
    }
    cursor_free(cursor);
    arena_free(&scratch);
    return glimpse;
}

/* A table that qsweep combined keeps the parts that its columns played, but for the keys. */
static void add_combined_groups(struct dataset *data, struct strings names, struct strings *by) {
    struct strings fields = {(const char **)field_names, FIELD_COUNT};
    for (size_t i = 0, count = combined_tag_count(names); i < count && i < names.count; i++) {
        long field = strings_find(fields, names.items[i]);
        if (field > FIELD_REVISION && field != FIELD_GPU && field != FIELD_SETUP &&
            (field < FIELD_NODES || field > FIELD_GPUS))
            continue;
        strings_add_once(data->arena, by, names.items[i]);
        if (field < 0 || field >= FIELD_NODES)
            strings_add_once(data->arena, &data->combined_parameters, names.items[i]);
    }
}

static struct strings default_groups(struct dataset *data, struct glimpse *glimpse) {
    struct strings by = {0};
    for (size_t i = 0; i < data->tags.shown; i++)
        if (data->tags.columns[i].groups) strings_add(data->arena, &by, data->tags.columns[i].name);
    for (size_t i = 0; i < data->selection.count; i++) {
        struct strings keys = data->selection.series[i].reading->keys;
        for (size_t j = 0; j < keys.count; j++)
            strings_add_once(data->arena, &by, dataset_result_name(data->arena, data, keys.items[j], keys));
    }
    *glimpse = glimpse_files(data);
    add_combined_groups(data, glimpse->names, &by);
    return by;
}

struct strings summary_default_groups(struct dataset *data) {
    struct glimpse glimpse;
    return default_groups(data, &glimpse);
}

static void remark_on_pooling(struct dataset *data, struct strings by, const struct glimpse *glimpse,
                              bool pooled_rows) {
    enum { MOST_LISTED = 6 };
    struct strings pooled = {0};
    size_t tag_count = combined_tag_count(glimpse->names);
    for (size_t i = 0; i < glimpse->text_names.count && pooled.count < MOST_LISTED; i++) {
        const char *name = glimpse->text_names.items[i];
        if (strings_find(by, name) < 0 && (size_t)strings_find(glimpse->names, name) >= tag_count)
            strings_add(data->arena, &pooled, name);
    }
    if (pooled.count)
        dataset_remark(data, "rows are taken together whatever their %s; --by keeps them apart",
                       strings_join(data->arena, pooled, ", "));
    if (pooled_rows)
        dataset_remark(
            data,
            "several rows of one point are taken together; `keys` in the sweep, or --by, keeps them apart");
}

static void remark_on_revisions(struct dataset *data, struct strings by) {
    const struct chosen_series *all = data->selection.series;
    for (size_t i = 1; i < data->selection.count && strings_find(by, "revision") < 0; i++)
        if (same(all[i - 1].store->sweep, all[i].store->sweep) &&
            !same(all[i - 1].key->revision, all[i].key->revision) &&
            (strings_find(by, "label") < 0 || same(all[i - 1].key->label, all[i].key->label)))
            dataset_remark(data, "several revisions of %s are taken together; --by revision keeps them apart",
                           all[i].store->sweep);
}

/* With --metric, tables of other kinds are to be expected; a sweep's own metrics belong in each of its
 * points. */
static void name_unmeasured(struct dataset *data, const struct tally *tallies) {
    size_t count = 0, first = SIZE_MAX;
    for (const struct tally *tally = tallies; tally < tallies + MOST_WORKERS; tally++) {
        count += tally->unmeasured;
        if (tally->unmeasured && tally->first_unmeasured < first) first = tally->first_unmeasured;
    }
    if (count)
        (tallies->asked.count ? dataset_remark : dataset_problem)(
            data, "left out %zu table%s with no column that %s names (first, %s)", count, plural(count),
            tallies->asked.count ? "--metric" : "the sweep's metrics",
            dataset_place_name(data->arena, data, (struct place){first, 0}));
}

static bool visit(struct walk *walk, size_t worker, size_t batch, struct cursor *cursor) {
    (void)batch;
    tally_part(&((struct tally *)walk->context)[worker], cursor);
    return true;
}

static void free_tallies(struct tally *tallies) {
    for (size_t i = 0; i < MOST_WORKERS; i++)
        groups_release(&tallies[i].groups), arena_free(&tallies[i].arena);
}

static int gather(struct dataset *data, struct tally *tallies, struct tally start, struct error *err) {
    for (;;) {
        for (size_t i = 0; i < MOST_WORKERS; i++) tallies[i] = start;
        struct walk walk = {.data = data, .context = tallies, .visit = visit};
        walk_run(&walk);
        if (!walk.must_judge) return walk_conclude(&walk, err);
        free_tallies(tallies);
        if (dataset_judge(data, err) < 0) return -1;
    }
}

static int check_columns(struct dataset *data, const char *option, struct strings names, struct error *err) {
    for (size_t i = 0; i < names.count; i++)
        if (dataset_check_column(data, option, names.items[i], err) < 0) return -1;
    return 0;
}

/* A sweep's own mistakes do not keep the rest from being shown. */
static void check_declared(struct dataset *data, const char *key, struct strings names,
                           const struct chosen_series *series) {
    for (size_t i = 0; series->done_count && i < names.count; i++) {
        struct error err = {0};
        if (dataset_check_column(data, NULL, names.items[i], &err) < 0)
            dataset_problem(data, "%s: %s: %s", series->store->sweep, key, err.message);
        error_clear(&err);
    }
}

static enum direction direction_of(const struct chosen_series *series, const char *metric) {
    struct text name = text_of(metric);
    for (bool more = series; more; more = text_skip(&name, "result_")) {
        long found = strings_find(series->reading->metrics, name.data);
        if (found >= 0 && (size_t)found < series->reading->metric_directions.count)
            return same(series->reading->metric_directions.items[found], "higher") ? DIRECTION_HIGHER
                                                                                   : DIRECTION_LOWER;
    }
    return same(metric, field_names[FIELD_ELAPSED]) ? DIRECTION_LOWER : DIRECTION_UNKNOWN;
}

static void set_directions(struct arena *arena, struct strings typed, struct summary *summary) {
    enum direction *asked = ARENA_NEW(arena, enum direction, summary->metric_count), direction;
    for (size_t i = 0; i < typed.count; i++) {
        const char *name = metric_parse(arena, typed.items[i], &direction);
        for (size_t j = 0; j < summary->metric_count; j++)
            if (direction && same(summary->metrics[j].name, name)) asked[j] = direction;
    }
    for (struct summary_row *row = summary->rows; row < summary->rows + summary->row_count; row++) {
        const struct summary_metric *metric = &summary->metrics[row->metric];
        row->direction =
            asked[row->metric] ? asked[row->metric] : direction_of(summary->series[row->group], metric->name);
    }
}

int summary_make(struct arena *arena, struct dataset *data, const struct summary_request *request,
                 struct summary *summary, struct error *err) {
    struct glimpse glimpse = {0};
    bool by_default = !request->by.count && !request->is_exact;
    struct strings by = by_default ? default_groups(data, &glimpse) : (struct strings){0};
    for (size_t i = 0; i < request->by.count; i++) strings_add_once(data->arena, &by, request->by.items[i]);
    for (size_t i = 0; i < request->also_by.count; i++)
        strings_add_once(data->arena, &by, request->also_by.items[i]);
    struct strings asked = metric_names(arena, request->metrics);

    struct tally *tallies = ARENA_NEW(arena, struct tally, MOST_WORKERS);
    struct tally start = {.groups.by = by, .asked = asked, .also_measures = request->also_measures};
    int rc = gather(data, tallies, start, err);
    if (rc == 0 && ((!request->is_exact && check_columns(data, "by", request->by, err) < 0) ||
                    check_columns(data, NULL, request->also_by, err) < 0 ||
                    check_columns(data, "metric", asked, err) < 0))
        rc = -1;
    if (rc == 0) merge_tallies(arena, data, tallies, summary);
    if (rc == 0 && !request->is_exact) name_unmeasured(data, tallies);
    bool pooled_rows = false;
    for (size_t i = 0; i < MOST_WORKERS; i++) pooled_rows |= tallies[i].pooled_rows;
    free_tallies(tallies);
    if (rc < 0) return -1;
    set_directions(arena, request->metrics, summary);
    if (by_default) remark_on_pooling(data, by, &glimpse, pooled_rows);
    if (request->by.count && !request->is_exact) remark_on_revisions(data, by);
    for (size_t i = 0; i < asked.count; i++) {
        const char *result = arena_printf(arena, "result_%s", asked.items[i]);
        if (tags_find(&data->tags, asked.items[i]) >= 0 && strings_find(data->results, result) >= 0)
            dataset_remark(data, "%s is a parameter or a tag; the result of that name is %s", asked.items[i],
                           result);
    }
    for (const struct chosen_series *series = data->selection.series;
         series != data->selection.series + data->selection.count; series++) {
        if (by_default) check_declared(data, "keys", series->reading->keys, series);
        if (!asked.count) check_declared(data, "metrics", series->reading->metrics, series);
    }
    return 0;
}
