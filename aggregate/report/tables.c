#include "aggregate/report/tables.h"

#include "aggregate/report/markup.h"
#include "aggregate/select/tagger.h"
#include "aggregate/stats/levels.h"
#include "aggregate/views/summary_writer.h"
#include "common/store/state.h"

struct table {
    struct buffer *out;
    size_t limit, shown, left_out;
};

static struct table table_open(struct buffer *out, const char *kind, struct strings names, size_t numbers,
                               size_t room) {
    struct table table = {out, .limit = out->length + room};
    buffer_printf(out, "<div class=\"scroll\" tabindex=\"0\"><table class=\"%s\"><thead><tr>", kind);
    for (size_t i = 0; i < names.count; i++)
        markup_between(out, i + numbers < names.count ? "<th>" : "<th class=n>", names.items[i], "");
    buffer_add(out, "\n<tbody>");
    return table;
}

/* False once there is no room. */
static bool table_add_row(struct table *table) {
    bool fits = table->out->length < table->limit;
    if (fits) buffer_add(table->out, "\n<tr>");
    ++*(fits ? &table->shown : &table->left_out);
    return fits;
}

static void table_add_text(struct table *table, const char *text) {
    markup_between(table->out, "<td>", text, "");
}

static void table_add_number(struct table *table, double value) {
    char space[NUMBER_SIZE];
    buffer_printf(table->out, "<td class=n>%.*s", TEXT_ARGS(summary_writer_rounded(value, space)));
}

static void table_close(struct table *table, const char *command) {
    buffer_add(table->out, "\n</table></div>\n");
    if (table->left_out)
        buffer_printf(
            table->out,
            "<p class=\"omitted\">Left out: the last %zu of %zu rows. <code>%s</code> lists all.</p>\n",
            table->left_out, table->shown + table->left_out, command);
}

void table_of_summary(struct buffer *out, const struct report_data *study, const struct section *section,
                      size_t room) {
    const struct summary *summary = &section->summary;
    size_t first = 0;
    while (first < summary->metric_count && !section->has_values[first]) first++;
    if (first == summary->metric_count) return;
    struct arena scratch = {0};
    struct strings names = {0}, own = STRINGS("metric", STATISTIC_NAMES);
    bool *is_shown = ARENA_NEW(&scratch, bool, summary->metric_count);
    for (size_t i = 0; i < summary->metric_count; i++) is_shown[i] = report_data_shows(study, section, i);
    for (size_t i = 0; i < summary->column_count; i++)
        if (section_varies(section, i)) strings_add(&scratch, &names, summary->columns[i].name);
    strings_add_all(&scratch, &names, own);
    buffer_add(out, "<h3>Summary</h3>\n");
    struct table table = table_open(out, "summary", names, own.count - 1, room);
    for (const struct summary_row *row = summary->rows; row < summary->rows + summary->row_count; row++) {
        if (!is_shown[row->metric] || !row->statistics.count || !table_add_row(&table)) continue;
        for (size_t i = 0; i < summary->column_count; i++)
            if (section_varies(section, i))
                table_add_text(&table, section_value(&scratch, section, row->group, i));
        table_add_text(&table,
                       summary_writer_metric_name(&scratch, &(struct summary_writer){.is_for_reading = true},
                                                  &summary->metrics[row->metric]));
        for (size_t i = 0; i < own.count - 1; i++)
            table_add_number(&table, statistic_at(&row->statistics, i));
    }
    table_close(&table, "qsweep summary");
    arena_free(&scratch);
}

size_t missing_count(const struct dataset *data) {
    size_t count = 0;
    for (size_t i = 0; i < data->selection.count; i++) count += data->selection.series[i].missing_count;
    return count;
}

static void add_missing(struct arena *arena, struct table *table, const struct chosen_series *series,
                        bool failed) {
    for (const struct point *point = series->missing; point != series->missing + series->missing_count;
         point++) {
        if ((state_of(NULL, point->ledger, point->entry).state == STATE_FAILED) != failed ||
            !table_add_row(table))
            continue;
        table_add_text(table, series_name(arena, series));
        table_add_text(table, point_name(arena, point->entry));
        /* No scheduler is asked here, so queued, running and lost look alike. */
        table_add_text(table, failed ? "failed" : "no result yet");
        table_add_text(table, failed ? state_of(arena, point->ledger, point->entry).reason : "");
    }
}

void table_of_missing(struct buffer *out, const struct dataset *data, size_t room) {
    struct arena scratch = {0};
    struct table table = table_open(out, "missing", STRINGS("run", "point", "state", "reason"), 0, room);
    for (int failed = 1; failed >= 0; failed--)
        for (size_t i = 0; i < data->selection.count; i++)
            if (data->selection.series[i].missing_count)
                add_missing(&scratch, &table, &data->selection.series[i], failed);
    table_close(&table, "qsweep status --points");
    arena_free(&scratch);
}

static const enum field site_fields[] = {FIELD_REVISION, FIELD_HOST,       FIELD_CPU,
                                         FIELD_GPU,      FIELD_GPU_MEMORY, FIELD_DRIVER,
                                         FIELD_CUDA,     FIELD_COMPILER,   FIELD_MODULES};
enum { SITE_FIELDS = COUNT_OF(site_fields), MOST_VALUES = 6 };

struct site {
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

static void survey_site(struct arena *arena, const struct dataset *data, const struct chosen_series *series,
                        struct site *site) {
    struct tagger tagger = tagger_make(arena, &data->tags);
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
    return arena_printf(arena, "%s and %zu more",
                        strings_join(arena, (struct strings){seen->values.items, MOST_VALUES}, "; "),
                        seen->values.count - MOST_VALUES);
}

void table_of_sites(struct buffer *out, const struct dataset *data, size_t room) {
    struct arena scratch = {0};
    struct site *sites = ARENA_NEW(&scratch, struct site, data->selection.count);
    bool is_known[SITE_FIELDS] = {0};
    for (size_t i = 0; i < data->selection.count; i++) {
        survey_site(&scratch, data, &data->selection.series[i], &sites[i]);
        for (size_t j = 0; j < SITE_FIELDS; j++) is_known[j] |= sites[i].seen[j].values.count > 0;
    }
    struct strings names = {0};
    strings_add(&scratch, &names, "run");
    for (size_t j = 0; j < SITE_FIELDS; j++)
        if (is_known[j]) strings_add(&scratch, &names, field_names[site_fields[j]]);
    strings_add(&scratch, &names, "points done");
    struct table table = table_open(out, "sites", names, 1, room);
    for (size_t i = 0; i < data->selection.count; i++) {
        if (!table_add_row(&table)) continue;
        table_add_text(&table, series_name(&scratch, &data->selection.series[i]));
        for (size_t j = 0; j < SITE_FIELDS; j++)
            if (is_known[j]) table_add_text(&table, list_values(&scratch, &sites[i].seen[j]));
        table_add_number(&table, (double)sites[i].points);
    }
    table_close(&table, "qsweep aggregate --with all");
    arena_free(&scratch);
}
