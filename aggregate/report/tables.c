#include "aggregate/report/tables.h"

#include "aggregate/report/html_table.h"
#include "aggregate/select/tagger.h"
#include "aggregate/stats/levels.h"
#include "aggregate/views/summary_writer.h"
#include "common/store/describe.h"
#include "common/store/state.h"

#include <stdlib.h>

/* The rows in their own order, but for a history, where the newest label comes first. */
static const uint32_t *order_rows(struct arena *arena, const struct section *section) {
    const struct summary *summary = &section->summary;
    const struct timeline *timeline = &section->timeline;
    size_t label_count = timeline->is_history ? summary->columns[timeline->column].levels.count : 1;
    uint32_t *ages = ARENA_NEW(arena, uint32_t, summary->row_count);
    for (size_t i = 0; timeline->is_history && i < summary->row_count; i++)
        ages[i] = (uint32_t)label_count - 1 -
                  timeline->ranks[section_level(section, summary->rows[i].group, (size_t)timeline->column)];
    return ranking_sort(
        arena, (struct ranking){
                   .positions = ages, .count = summary->row_count, .width = 1, .level_counts = &label_count});
}

void table_of_summary(struct buffer *out, const struct report_data *report, const struct section *section,
                      size_t room) {
    const struct summary *summary = &section->summary;
    size_t first = 0;
    while (first < summary->metric_count && !section->has_values[first]) first++;
    if (first == summary->metric_count) return;
    struct arena scratch = {0};
    struct strings names = {0};
    struct strings own = STRINGS("metric", STATISTIC_NAMES);
    bool *is_shown = ARENA_NEW(&scratch, bool, summary->metric_count);
    for (size_t i = 0; i < summary->metric_count; i++) is_shown[i] = report_data_shows(report, section, i);
    for (size_t i = 0; i < summary->column_count; i++)
        if (section_varies(section, i)) strings_add(&scratch, &names, summary->columns[i].name);
    strings_add_all(&scratch, &names, own);
    buffer_add(out, "<h3>Summary</h3>\n");
    struct html_table table = html_table_open(out, "summary", names, own.count - 1, room);
    const uint32_t *order = order_rows(&scratch, section);
    for (size_t position = 0; position < summary->row_count; position++) {
        const struct summary_row *row = &summary->rows[order[position]];
        if (!is_shown[row->metric] || !row->statistics.count || !html_table_add_row(&table)) continue;
        for (size_t i = 0; i < summary->column_count; i++)
            if (section_varies(section, i))
                html_table_add_text(&table, section_value(&scratch, section, row->group, i));
        html_table_add_text(
            &table, summary_writer_metric_name(&scratch, &(struct summary_writer){.is_for_reading = true},
                                               &summary->metrics[row->metric]));
        for (size_t i = 0; i < own.count - 1; i++)
            html_table_add_number(&table, statistic_at(&row->statistics, i));
    }
    html_table_close(&table, "qsweep summary");
    arena_free(&scratch);
}

size_t missing_count(const struct dataset *data) {
    size_t count = 0;
    for (size_t i = 0; i < data->selection.count; i++) count += data->selection.series[i].missing_count;
    return count;
}

static void add_missing(struct arena *arena, struct html_table *table, const struct chosen_series *series,
                        bool failed) {
    for (const struct point *point = series->missing; point != series->missing + series->missing_count;
         point++) {
        if ((state_of(NULL, point->ledger, point->entry).state == STATE_FAILED) != failed ||
            !html_table_add_row(table))
            continue;
        html_table_add_text(table, series_name(arena, series));
        html_table_add_text(table, describe_point(arena, point->entry));
        /* No scheduler is asked here, so queued, running and lost look alike. */
        html_table_add_text(table, failed ? "failed" : "no result yet");
        html_table_add_text(table, failed ? state_of(arena, point->ledger, point->entry).reason : "");
    }
}

void table_of_missing(struct buffer *out, const struct dataset *data, size_t room) {
    struct arena scratch = {0};
    struct html_table table =
        html_table_open(out, "missing", STRINGS("run", "point", "state", "reason"), 0, room);
    for (int failed = 1; failed >= 0; failed--)
        for (size_t i = 0; i < data->selection.count; i++)
            if (data->selection.series[i].missing_count)
                add_missing(&scratch, &table, &data->selection.series[i], failed);
    html_table_close(&table, "qsweep status --points");
    arena_free(&scratch);
}

static const enum field site_fields[] = {FIELD_REVISION, FIELD_HOST,       FIELD_CPU,
                                         FIELD_GPU,      FIELD_GPU_MEMORY, FIELD_DRIVER,
                                         FIELD_CUDA,     FIELD_COMPILER,   FIELD_MODULES};
enum { SITE_FIELDS = COUNT_OF(site_fields), MOST_VALUES = 6, MOST_IN_OWN_ORDER = 12 };

struct site {
    const struct chosen_series *series;
    size_t points;
    struct levels seen[SITE_FIELDS];
};

static bool is_allowed(const struct dataset *data, const struct tagger *tagger) {
    for (size_t i = 0; i < data->filter.count; i++) {
        long place = tags_find(&data->tags, data->filter.conditions[i].column);
        if (place >= 0 && !condition_holds(&data->filter.conditions[i], tagger->values[place])) return false;
    }
    return true;
}

static void gather_site(struct arena *arena, const struct dataset *data, const struct chosen_series *series,
                        struct site *site) {
    struct tagger tagger = tagger_make(arena, &data->tags);
    site->series = series;
    for (size_t i = 0; i < SITE_FIELDS; i++) site->seen[i].ids.arena = arena;
    for (size_t point = 0; point < series->done_count; point++) {
        tagger_take_point(&tagger, series, series->done[point].entry);
        if (!is_allowed(data, &tagger)) continue;
        site->points++;
        for (size_t i = 0; i < SITE_FIELDS; i++) {
            struct text value = tagger.values[data->tags.places[site_fields[i]]];
            if (value.length) levels_add(arena, &site->seen[i], value);
        }
    }
}

static const char *list_values(struct arena *arena, struct levels *seen) {
    if (!seen->values.count) return "";
    levels_sort(arena, seen);
    if (seen->values.count <= MOST_VALUES) return strings_join(arena, seen->values, "; ");
    return arena_printf(
        arena, "%s and %zu more",
        strings_join(arena, (struct strings){.items = seen->values.items, .count = MOST_VALUES}, "; "),
        seen->values.count - MOST_VALUES);
}

static const char *created_of(const struct site *site) {
    return site->series->done_count ? site->series->done[0].entry->job->plan->created : "";
}

static int compare_newest_first(const void *a, const void *b) {
    const struct site *left = a;
    const struct site *right = b;
    int order = strcmp(created_of(right), created_of(left));
    return order ? order : (left->series > right->series) - (left->series < right->series);
}

void table_of_sites(struct buffer *out, const struct dataset *data, size_t room) {
    struct arena scratch = {0};
    struct site *sites = ARENA_NEW(&scratch, struct site, data->selection.count);
    bool is_known[SITE_FIELDS] = {0};
    for (size_t i = 0; i < data->selection.count; i++) {
        gather_site(&scratch, data, &data->selection.series[i], &sites[i]);
        for (size_t j = 0; j < SITE_FIELDS; j++) is_known[j] |= sites[i].seen[j].values.count > 0;
    }
    if (data->selection.count > MOST_IN_OWN_ORDER)
        qsort(sites, data->selection.count, sizeof *sites, compare_newest_first);
    struct strings names = {0};
    strings_add(&scratch, &names, "run");
    for (size_t j = 0; j < SITE_FIELDS; j++)
        if (is_known[j]) strings_add(&scratch, &names, field_names[site_fields[j]]);
    strings_add(&scratch, &names, "points done");
    struct html_table table = html_table_open(out, "sites", names, 1, room);
    for (size_t i = 0; i < data->selection.count; i++) {
        if (!html_table_add_row(&table)) continue;
        html_table_add_text(&table, series_name(&scratch, sites[i].series));
        for (size_t j = 0; j < SITE_FIELDS; j++)
            if (is_known[j]) html_table_add_text(&table, list_values(&scratch, &sites[i].seen[j]));
        html_table_add_number(&table, (double)sites[i].points);
    }
    html_table_close(&table, "qsweep aggregate --with all");
    arena_free(&scratch);
}
