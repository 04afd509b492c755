#include "aggregate/stats/summary.h"

#include "aggregate/scan/walk.h"
#include "aggregate/stats/merge.h"
#include "aggregate/stats/row_statistics.h"
#include "aggregate/stats/unit_columns.h"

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

/* What the first part that has a row looks like. */
struct glimpse {
    struct strings names, text_names;
};

static struct glimpse glimpse_parts(const struct dataset *data, size_t first, size_t end) {
    enum { MOST_TRIED = 16 };
    struct glimpse glimpse = {0};
    struct arena scratch = {0};
    struct cursor *cursor = cursor_new(&scratch, data);
    for (size_t part = first; part < end && part < first + MOST_TRIED && !glimpse.names.count; part++) {
        struct table_row row;
        bool has_row = cursor_enter(cursor, part) && cursor_next(cursor, &row);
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

static void add_unit_columns(struct arena *arena, struct strings results, struct strings metrics,
                             struct strings *by) {
    for (size_t i = 0; i < results.count; i++)
        if (is_a_unit_column(results.items[i], results) && strings_find(metrics, results.items[i]) < 0)
            strings_add_once(arena, by, results.items[i]);
}

void summary_add_unit_columns(struct dataset *data, struct strings metrics, struct strings *by) {
    add_unit_columns(data->arena, glimpse_parts(data, 0, data->point_count).names, metrics, by);
    add_unit_columns(data->arena, glimpse_parts(data, data->point_count, data->part_count).names, metrics,
                     by);
    add_unit_columns(data->arena, data->results, metrics, by);
}

/* A table that qsweep combined keeps the parts that its columns played, but for the keys. */
static void add_combined_groups(struct dataset *data, struct strings names, struct strings *by) {
    for (size_t i = 0, count = combined_tag_count(names); i < count && i < names.count; i++) {
        enum field field = field_named(names.items[i]);
        if (field < FIELD_COUNT && !known_columns[field].groups && field != FIELD_SETUP) continue;
        strings_add_once(data->arena, by, names.items[i]);
        if (field == FIELD_COUNT || known_columns[field].role == ROLE_RESOURCE)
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
    struct strings context = data->options.reading.context_names;
    for (size_t i = 0; i < context.count; i++) strings_add_once(data->arena, &by, context.items[i]);
    *glimpse = glimpse_parts(data, data->point_count, data->part_count);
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
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        groups_release(&tallies[i].groups);
        arena_free(&tallies[i].arena);
    }
}

/* Such a metric counts once for each file, so no file may be read in pieces. */
static bool asks_for_a_tag(const struct dataset *data, struct strings metrics) {
    for (size_t i = 0; i < metrics.count; i++)
        if (tags_find(&data->tags, metrics.items[i]) >= 0) return true;
    return false;
}

/* Reads again if a point proves to give no rows, or a table to have a unit column that the first ones lack.
 */
static int gather(struct dataset *data, struct tally *tallies, struct tally start, struct error *err) {
    for (;;) {
        for (size_t i = 0; i < MOST_WORKERS; i++) tallies[i] = start;
        struct walk walk = {
            .data = data, .context = tallies, .visit = visit, .is_final = asks_for_a_tag(data, start.asked)};
        walk_run(&walk);
        add_unit_columns(data->arena, data->results, start.asked, &start.groups.by);
        if (!walk.must_judge && start.groups.by.count == tallies->groups.by.count)
            return walk_conclude(&walk, err);
        free_tallies(tallies);
        if (walk.must_judge && dataset_judge(data, err) < 0) return -1;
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
    bool reads_output = *series->reading->results || series->reading->extract_names.count;
    const char *cause =
        reads_output ? "" : "; the sweep has no results or extract, so nothing is read from the output";
    for (size_t i = 0; series->done_count && i < names.count; i++) {
        struct error err = {0};
        if (dataset_check_column(data, NULL, names.items[i], &err) < 0)
            dataset_problem(data, "%s: %s: %s%s", series->store->sweep, key, err.message, cause);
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
    enum field field = field_named(metric);
    return field < FIELD_COUNT ? known_columns[field].direction : DIRECTION_UNKNOWN;
}

static void set_directions(struct arena *arena, struct strings typed, const struct summary *summary,
                           struct row_source *sources) {
    enum direction *asked = ARENA_NEW(arena, enum direction, summary->metric_count), direction;
    for (size_t i = 0; i < typed.count; i++) {
        const char *name = metric_parse(arena, typed.items[i], &direction);
        for (size_t j = 0; j < summary->metric_count; j++)
            if (direction && same(summary->metrics[j].name, name)) asked[j] = direction;
    }
    /* Neighbouring rows mostly share their series, so each metric remembers the last answer. */
    const struct row_source **last = ARENA_NEW(arena, const struct row_source *, summary->metric_count);
    for (size_t i = 0; i < summary->row_count; i++) {
        struct row_source *row = &sources[i];
        const struct row_source *before = last[row->metric];
        const struct chosen_series *series = summary->series[row->group];
        if (asked[row->metric])
            row->direction = asked[row->metric];
        else if (before && summary->series[before->group] == series)
            row->direction = before->direction;
        else
            row->direction = direction_of(series, summary->metrics[row->metric].name);
        last[row->metric] = row;
    }
}

static bool groups_by_default(const struct summary_request *request) {
    return !request->by.count && !request->is_exact;
}

static struct strings choose_groups(struct dataset *data, const struct summary_request *request,
                                    struct strings metrics, struct glimpse *glimpse) {
    struct strings by = {0}, defaults = groups_by_default(request) ? default_groups(data, glimpse) : by;
    for (size_t i = 0; i < defaults.count; i++)
        if (strings_find(request->not_by, defaults.items[i]) < 0)
            strings_add(data->arena, &by, defaults.items[i]);
    for (size_t i = 0; i < request->by.count; i++) strings_add_once(data->arena, &by, request->by.items[i]);
    for (size_t i = 0; i < request->also_by.count; i++)
        strings_add_once(data->arena, &by, request->also_by.items[i]);
    summary_add_unit_columns(data, metrics, &by);
    return by;
}

static struct strings monitored_tags(const struct dataset *data, struct strings by) {
    struct strings names = {0};
    for (enum field field = 0; data->tags.is_monitored && field < FIELD_COUNT; field++) {
        if (known_columns[field].shown != SHOWN_MONITORED) continue;
        const char *name = data->tags.columns[data->tags.places[field]].name;
        if (strings_find(by, name) < 0) strings_add(data->arena, &names, name);
    }
    return names;
}

static void remark_on_tallies(struct dataset *data, const struct summary_request *request,
                              const struct tally *tallies, const struct glimpse *glimpse) {
    struct strings by = tallies->groups.by, asked = tallies->asked;
    bool pooled_rows = false;
    for (size_t i = 0; i < MOST_WORKERS; i++) pooled_rows |= tallies[i].pooled_rows;
    if (!request->is_exact) name_unmeasured(data, tallies);
    if (groups_by_default(request)) remark_on_pooling(data, by, glimpse, pooled_rows);
    if (request->by.count && !request->is_exact) remark_on_revisions(data, by);
    for (size_t i = 0; i < asked.count; i++) {
        const char *result = arena_printf(data->arena, "result_%s", asked.items[i]);
        if (tags_find(&data->tags, asked.items[i]) >= 0 && strings_find(data->results, result) >= 0)
            dataset_remark(data, "%s is a parameter or a tag; the result of that name is %s", asked.items[i],
                           result);
    }
    for (size_t i = 0; i < data->selection.count; i++) {
        const struct chosen_series *series = &data->selection.series[i];
        if (groups_by_default(request)) check_declared(data, "keys", series->reading->keys, series);
        if (!asked.count) check_declared(data, "metrics", series->reading->metrics, series);
    }
}

int summary_make(struct arena *arena, struct dataset *data, const struct summary_request *request,
                 struct summary *summary, struct error *err) {
    struct glimpse glimpse = {0};
    struct strings asked = metric_names(arena, request->metrics);
    struct strings by = choose_groups(data, request, asked, &glimpse);
    struct tally *tallies = ARENA_NEW(arena, struct tally, MOST_WORKERS);
    struct tally start = {.groups.by = by,
                          .asked = asked,
                          .monitored = monitored_tags(data, by),
                          .also_measures = request->also_measures,
                          .marks_parts = row_statistics_need_marks(data, request)};
    int rc = gather(data, tallies, start, err);
    if (!request->is_followed) dataset_free_kept_files(data);
    if (rc == 0 && ((!request->is_exact && check_columns(data, "by", request->by, err) < 0) ||
                    check_columns(data, NULL, request->also_by, err) < 0 ||
                    check_columns(data, "metric", asked, err) < 0))
        rc = -1;
    if (rc == 0) {
        struct row_source *sources = merge_tallies(arena, data, request, tallies, summary);
        set_directions(arena, request->metrics, summary, sources);
        row_statistics_fill(arena, data, request, sources, summary);
        remark_on_tallies(data, request, tallies, &glimpse);
    }
    free_tallies(tallies);
    return rc;
}
