#include "aggregate/select/dataset.h"

#include "aggregate/select/missing.h"
#include "aggregate/select/tagger.h"
#include "common/base/files.h"
#include "common/store/describe.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void add_line(struct arena *arena, struct strings *lines, const char *format, va_list arguments) {
    char *line;
    if (vasprintf(&line, format, arguments) < 0) out_of_memory();
    /* A message may quote a file, and must not steer the terminal. */
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f) *at = ' ';
    if (strings_find(*lines, line) < 0) strings_add(arena, lines, arena_strdup(arena, line));
    free(line);
}

void dataset_problem(struct dataset *data, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(data->arena, &data->problems, format, arguments);
    va_end(arguments);
}

void dataset_remark(struct dataset *data, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(data->arena, &data->remarks, format, arguments);
    va_end(arguments);
}

/* A point with no record may yet turn out to have any host, GPU or result. */
static bool may_be_wanted(const struct dataset *data, const struct text *values) {
    const struct tags *tags = &data->tags;
    for (size_t i = 0; i < data->filter.count; i++) {
        const struct condition *condition = &data->filter.conditions[i];
        long place = tags_find(tags, condition->column);
        if (place < 0 || (tags->columns[place].role == ROLE_TAG && !values[place].length)) continue;
        if (!condition_holds(condition, values[place])) return false;
    }
    return true;
}

static void narrow_missing(struct dataset *data, struct chosen_series *series) {
    struct tagger tagger = tagger_make(&data->points_arena, &data->tags);
    size_t kept = 0;
    for (size_t i = 0; i < series->missing_count; i++) {
        tagger_take_point(&tagger, series, series->missing[i].entry);
        if (may_be_wanted(data, tagger.values)) series->missing[kept++] = series->missing[i];
    }
    series->missing_count = kept;
}

static int number_parts(struct dataset *data, struct error *err) {
    if (tags_make(data->arena, &data->options, &data->inputs, &data->selection, &data->tags, err) < 0)
        return -1;
    for (size_t i = 0; i < data->tags.count; i++)
        data->tags.columns[i].name = arena_strdup(data->arena, data->tags.columns[i].name);
    data->point_count = 0;
    for (size_t i = 0; i < data->selection.count; i++) {
        data->selection.series[i].first_part = data->point_count;
        data->point_count += data->selection.series[i].done_count;
        if (data->filter.count) narrow_missing(data, &data->selection.series[i]);
    }
    data->part_count = data->point_count + data->inputs.file_count;
    return 0;
}

static int load_points(struct dataset *data, struct error *err) {
    arena_free(&data->points_arena);
    arena_free(&data->kept_files);
    for (size_t i = 0; i < data->selection.count; i++) {
        struct chosen_series *series = &data->selection.series[i];
        if (series_load(&data->points_arena, &data->kept_files, series, !data->judged, err) == 0) continue;
        dataset_problem(data, "%s: %s", series_name(data->arena, series), err->message);
        error_clear(err);
        series->done_count = series->missing_count = 0;
    }
    return number_parts(data, err);
}

int dataset_judge(struct dataset *data, struct error *err) {
    data->judged = true;
    return load_points(data, err);
}

static void take_lines(struct dataset *data, struct strings lines,
                       void (*add)(struct dataset *, const char *, ...)) {
    for (size_t i = 0; i < lines.count; i++) add(data, "%s", lines.items[i]);
}

/* A point that --where rules out is never read, so only its judged record may be what rules it out. */
static bool filters_on_records(const struct filter *filter) {
    for (size_t i = 0; i < filter->count; i++) {
        struct text column = text_of(filter->conditions[i].column);
        while (text_skip(&column, "record_")) continue;
        if (column_needs_record(field_named(column.data))) return true;
    }
    return false;
}

static struct dataset *open_runs(struct arena *arena, const struct read_options *options, enum runs_read runs,
                                 struct error *err) {
    struct dataset *data = ARENA_NEW(arena, struct dataset, 1);
    *data = (struct dataset){.arena = arena, .options = *options};
    if (filter_parse(arena, options->where, &data->filter, err) < 0) return NULL;
    data->judged = filters_on_records(&data->filter);
    if (inputs_find(arena, options, &data->inputs, err) < 0 ||
        selection_make(arena, &data->inputs, &data->filter, runs, &data->selection, err) < 0 ||
        load_points(data, err) < 0) {
        dataset_close(data);
        return NULL;
    }
    take_lines(data, data->inputs.problems, dataset_problem);
    take_lines(data, data->selection.problems, dataset_problem);
    take_lines(data, data->selection.remarks, dataset_remark);
    return data;
}

struct dataset *dataset_open(struct arena *arena, const struct read_options *options, struct error *err) {
    return open_runs(arena, options, CURRENT_RUNS, err);
}

struct dataset *dataset_open_every_run(struct arena *arena, const struct read_options *options,
                                       struct error *err) {
    return open_runs(arena, options, EVERY_RUN, err);
}

struct dataset *dataset_of_ledger(struct arena *arena, const struct ledger *ledger, enum points_taken taken,
                                  struct error *err) {
    struct dataset *data = ARENA_NEW(arena, struct dataset, 1);
    *data = (struct dataset){.arena = arena, .judged = true};
    ARENA_PUSH(arena, data->inputs.stores, data->inputs.store_count)->path = ledger->store->path;
    *ARENA_PUSH(arena, data->selection.series, data->selection.count) =
        series_of_ledger(arena, ledger, taken);
    return number_parts(data, err) < 0 ? NULL : data;
}

void dataset_free_kept_files(struct dataset *data) {
    for (size_t i = 0; data->kept_files.blocks && i < data->selection.count; i++)
        if (data->selection.series[i].ledger) ledger_forget_kept_files(data->selection.series[i].ledger);
    arena_free(&data->kept_files);
}

void dataset_close(struct dataset *data) {
    if (!data) return;
    inputs_close(&data->inputs);
    arena_free(&data->points_arena);
    arena_free(&data->kept_files);
}

static void remark_on_left_out(struct dataset *data, const struct chosen_series *series) {
    const char *name = series_name(data->arena, series);
    if (series->outdated_count)
        dataset_remark(data, "%s: left out %zu point%s from before derive was changed; PATH@all selects them",
                       name, series->outdated_count, plural(series->outdated_count));
    if (series->ruled_out_count)
        dataset_remark(data,
                       "%s: %zu point%s that the search tried failed; qsweep status --points lists them",
                       name, series->ruled_out_count, plural(series->ruled_out_count));
    if (!series->ledger) return;
    const char *where =
        series->all_asked_for ? "this table has the old rows too" : "PATH@all has the old rows";
    size_t replaced = series->ledger->replaced_count, forgotten = series->ledger->forgotten_count;
    if (replaced)
        dataset_remark(data, "%s: %zu point%s replaced by a new measurement; %s", name, replaced,
                       replaced == 1 ? " was" : "s were", where);
    if (forgotten)
        dataset_remark(data, "%s: %zu point%s forgotten; %s", name, forgotten,
                       forgotten == 1 ? " was" : "s were", where);
}

/* Two modules of the lists that differ only in their version, as "a/1 and a/2"; or NULL. */
static const char *two_versions(struct arena *arena, const char *modules, const char *others) {
    struct strings left = strings_split(arena, modules, ':'), right = strings_split(arena, others, ':');
    for (size_t i = 0; i < left.count; i++)
        for (size_t j = 0;
             j < right.count && strchr(left.items[i], '/') && strings_find(right, left.items[i]) < 0; j++)
            if (same(path_folder(arena, left.items[i]), path_folder(arena, right.items[j])))
                return arena_printf(arena, "%s and %s", left.items[i], right.items[j]);
    return NULL;
}

/* A setup has the modules as the site names them, and what a name loads may change. */
static void check_module_versions(struct dataset *data, const struct chosen_series *series) {
    struct strings seen = {0};
    for (size_t i = 0; i < series->done_count; i++) {
        if (i && series->done[i].entry->facts == series->done[i - 1].entry->facts) continue;
        const char *modules = facts_string(series->done[i].entry->facts, "modules"), *both;
        if (strings_find(seen, modules) >= 0) continue;
        for (size_t j = 0; j < seen.count; j++)
            if ((both = two_versions(data->arena, seen.items[j], modules)))
                dataset_problem(data,
                                "%s: points ran with both %s; name the version in the site's modules, or "
                                "show them with --with modules",
                                series_name(data->arena, series), both);
        strings_add(data->arena, &seen, modules);
    }
}

int dataset_report(struct dataset *data) {
    bool any_missing = false;
    for (size_t i = 0; i < data->selection.count; i++) {
        const struct chosen_series *series = &data->selection.series[i];
        any_missing |= series->missing_count > 0;
        if (series->missing_count)
            (data->options.partial ? dataset_remark : dataset_problem)(data, "%s",
                                                                       missing_describe(data->arena, series));
        if (data->tags.places[FIELD_MODULES] >= data->tags.shown) check_module_versions(data, series);
        remark_on_left_out(data, series);
    }
    for (size_t i = 0; i < data->remarks.count; i++) note("%s", data->remarks.items[i]);
    for (size_t i = 0; i < data->problems.count; i++) note("%s", data->problems.items[i]);
    if (any_missing && !data->options.partial)
        note("qsweep status --points lists them; --partial accepts a table without them");
    return data->problems.count != 0;
}

const char *dataset_result_name(struct arena *arena, const struct dataset *data, const char *name,
                                struct strings siblings) {
    if (tags_find(&data->tags, name) < 0) return name;
    do name = arena_printf(arena, "result_%s", name);
    while (tags_find(&data->tags, name) >= 0 || strings_find(siblings, name) >= 0);
    return name;
}

static long find_hidden_tag(const struct tags *tags, const char *name) {
    for (size_t i = tags->shown; i < tags->count; i++)
        if (same(tags->columns[i].name, name)) return (long)i;
    return -1;
}

enum role dataset_role(const struct dataset *data, const char *name) {
    long place = tags_find(&data->tags, name);
    if (place >= 0) return data->tags.columns[place].role;
    enum field field = field_named(name);
    if (data->combined_parameters.count && field < FIELD_COUNT && known_columns[field].source != FROM_FILE &&
        !known_columns[field].direction && known_columns[field].shown != SHOWN_MONITORED)
        return known_columns[field].role;
    if (strings_find(data->combined_parameters, name) >= 0) return ROLE_PARAMETER;
    for (size_t i = 0; i < data->selection.count; i++) {
        struct strings keys = data->selection.series[i].reading->keys;
        for (size_t j = 0; j < keys.count; j++)
            if (same(dataset_result_name(data->arena, data, keys.items[j], keys), name)) return ROLE_KEY;
    }
    return strings_find(data->results, name) < 0 && find_hidden_tag(&data->tags, name) >= 0 ? ROLE_TAG
                                                                                            : ROLE_RESULT;
}

int dataset_check_column(const struct dataset *data, const char *option, const char *name,
                         struct error *err) {
    enum { MOST_LISTED = 40 };
    if (!data->results.count || find_hidden_tag(&data->tags, name) >= 0) return 0;
    struct strings known = {0};
    for (size_t i = 0; i < data->tags.shown; i++)
        strings_add(data->arena, &known, data->tags.columns[i].name);
    strings_add_all(data->arena, &known, data->results);
    if (strings_find(known, name) >= 0) return 0;
    const char *nearest = strings_nearest(known, name);
    if (known.count > MOST_LISTED) known.items[(known.count = MOST_LISTED) - 1] = "...";
    if (nearest)
        error_mistake(err, "there is no column \"%s\"; did you mean \"%s\"?", name, nearest);
    else
        error_mistake(err, "there is no column \"%s\"; there are %s", name,
                      strings_join(data->arena, known, ", "));
    return option ? error_prefix(err, "--%s", option) : -1;
}

const struct chosen_series *dataset_locate(const struct dataset *data, size_t part, size_t *position) {
    const struct chosen_series *series = data->selection.series;
    for (size_t count = data->selection.count; count > 1; count -= count / 2)
        if (series[count / 2].first_part <= part) series += count / 2;
    *position = part - series->first_part;
    return series;
}

const char *dataset_place_name(struct arena *arena, const struct dataset *data, struct place place) {
    if (place.part >= data->point_count) {
        const struct input_file *file = &data->inputs.files[place.part - data->point_count];
        if (!place.line) return file->path;
        return arena_printf(arena, "%s: line %" PRIu64, file->path, input_file_line(file, place.line));
    }
    size_t position;
    const struct chosen_series *series = dataset_locate(data, place.part, &position);
    const struct entry *entry = series->done[position].entry;
    const char *name = arena_printf(arena, "%s: point %s", attempt_path(arena, entry->attempt),
                                    describe_point(arena, entry));
    return place.line ? arena_printf(arena, "%s: line %" PRIu64 " of its output", name, place.line) : name;
}
