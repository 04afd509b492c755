/* Reads a source as a table in text or as JSON. Where it has both, the table is the result and the JSON is
 * a log, unless `rows` says otherwise. */
#include "common/readers/reader_parts.h"

#include "common/readers/text/text_reader.h"

struct either_reader {
    struct table_reader base;
    struct arena *arena;
    struct table_reader *text, *json, *chosen;
    uint64_t chosen_serial;
};

static bool open_json(struct either_reader *reader, const struct source *source) {
    const struct patterns *skip = &((struct text_reader *)reader->text)->skip;
    if (!reader->json) reader->json = json_reader_new(reader->arena, reader->base.setup, skip);
    return reader->json->kind->open(reader->json, source);
}

static struct table_reader *choose(struct either_reader *reader, const struct source *source) {
    const struct reading *reading = reader->base.setup->reading;
    struct table_reader *text = reader->text;
    if (is_set(reading->layout_rows)) return open_json(reader, source) ? reader->json : NULL;
    if (text->kind->open(text, source)) return text;
    enum json_sighting json = ((struct text_reader *)text)->json;
    if (json == JSON_UNSEEN) return NULL;
    bool is_json = open_json(reader, source);
    if (json == JSON_FIRST && !source->piece && (!is_json || json_reader_other_lines(reader->json))) {
        struct text_reader *own = (struct text_reader *)text;
        own->looks_past_json = true;
        bool has_table = text->kind->open(text, source);
        own->looks_past_json = false;
        if (has_table || own->json == JSON_UNSEEN) return has_table ? text : NULL;
        is_json = is_json || open_json(reader, source); /* for its fault */
    }
    return is_json ? reader->json : NULL;
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct either_reader *reader = (struct either_reader *)base;
    base->ready.count = 0;
    struct table_reader *chosen = choose(reader, source);
    if (!chosen) return false;
    base->header_serial += chosen != reader->chosen || chosen->header_serial != reader->chosen_serial;
    reader->chosen = chosen;
    reader->chosen_serial = chosen->header_serial;
    base->columns = chosen->columns;
    base->units = chosen->units;
    base->has_decimal_commas = chosen->has_decimal_commas;
    return true;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct table_reader *chosen = ((struct either_reader *)base)->chosen;
    enum table_step step = table_reader_next(chosen, row);
    base->line = chosen->line;
    base->ready = chosen->ready;
    chosen->ready.count = 0;
    return step;
}

static bool accepts_at_sight(const struct table_reader *base, struct text whole) {
    return text_reader_accepts_at_sight(((const struct either_reader *)base)->text, whole);
}

static void close_reader(struct table_reader *base) {
    table_reader_close(((struct either_reader *)base)->text);
    table_reader_close(((struct either_reader *)base)->json);
}

struct table_reader *either_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err) {
    static const struct reader_kind kind = {
        .open = open_source, .next = next_row, .close = close_reader, .accepts_at_sight = accepts_at_sight};
    struct either_reader *reader = ARENA_NEW(arena, struct either_reader, 1);
    *reader = (struct either_reader){
        .base = reader_base(&kind, setup), .arena = arena, .text = text_reader_new(arena, setup, err)};
    return reader->text ? &reader->base : NULL;
}
