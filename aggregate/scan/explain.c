#include "aggregate/scan/explain.h"

#include "aggregate/scan/cursor.h"
#include "common/store/describe.h"
#include "common/table/number.h"

struct listing {
    struct table_writer *writer;
    struct arena of_part;
    const char *part_name;
    struct buffer source;
};

static void write_line(void *context, const struct source *source, uint64_t line, const char *taken_for,
                       const char *why, struct text text) {
    struct listing *listing = context;
    char digits[NUMBER_SIZE];
    listing->source.length = 0;
    buffer_printf(&listing->source, "%s%s%s", listing->part_name, source->name ? " " : "",
                  source->name ? source->name : "");
    struct text cells[] = {buffer_text(&listing->source),
                           line ? number_format_fixed(line, 0, digits) : text_of(""), text_of(taken_for),
                           text, text_of(why)};
    table_writer_row(listing->writer, cells);
}

static void read_rows(struct cursor *cursor, bool has_entered) {
    for (struct table_row row; has_entered && cursor_next(cursor, &row);) continue;
    cursor_leave(cursor);
}

static void explain_series(struct listing *listing, struct cursor *cursor,
                           const struct chosen_series *series) {
    for (size_t i = 0; i < series->done_count + series->missing_count; i++) {
        bool is_done = i < series->done_count;
        const struct entry *entry =
            is_done ? series->done[i].entry : series->missing[i - series->done_count].entry;
        if (!is_done && !(entry->attempt && (entry->unreadable || entry->needs_setting))) continue;
        arena_free(&listing->of_part);
        listing->part_name = arena_printf(&listing->of_part, "%s %s", series_name(&listing->of_part, series),
                                          describe_point(&listing->of_part, entry));
        if (is_done) {
            read_rows(cursor, cursor_enter(cursor, series->first_part + i));
            continue;
        }
        /* dataset_report names these points, which have no number among the parts. */
        struct findings kept = cursor->findings;
        cursor->findings = (struct findings){.arena = &listing->of_part};
        read_rows(cursor, cursor_enter_failed(cursor, series, entry));
        cursor->findings = kept;
    }
}

int explain(struct dataset *data, struct table_target target, struct error *err) {
    if (!data->judged && dataset_judge(data, err) < 0) return -1;
    struct listing listing = {
        .writer =
            table_writer_open(data->arena, target, STRINGS("input", "line", "taken_for", "text", "why"), err),
        .source = {.arena = data->arena}};
    if (!listing.writer) return -1;
    struct cursor *cursor = cursor_new(data->arena, data);
    cursor->explainer = (struct explainer){write_line, &listing};
    cursor->keeps_totals = cursor->reads_all = true;
    for (size_t i = 0; i < data->selection.count; i++)
        explain_series(&listing, cursor, &data->selection.series[i]);
    for (size_t i = 0; i < data->inputs.file_count; i++) {
        listing.part_name = data->inputs.files[i].path;
        read_rows(cursor, cursor_enter(cursor, data->point_count + i));
    }
    memset(cursor->findings.remarks, 0, sizeof cursor->findings.remarks);
    findings_report(&cursor->findings, data);
    cursor_free(cursor);
    arena_free(&listing.of_part);
    return table_writer_close(listing.writer, err);
}
