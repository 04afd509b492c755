/* The rows of JSON documents and of JSON Lines. Any row may bring a new column, so a source is read twice. */
#include "common/base/text_id.h"
#include "common/readers/advice.h"
#include "common/readers/json/document.h"
#include "common/readers/json/skeleton.h"
#include "common/readers/pattern.h"
#include "common/readers/piece.h"
#include "common/readers/profile.h"
#include "common/readers/reader_parts.h"

enum { SKELETONS = 8, SURVEYED_FOR_A_PIECE = 64 * 1024 };

struct json_reader {
    struct table_reader base;
    const struct patterns *skip;
    struct lines lines;
    struct document document;
    json_object *rows; /* of the document: an array, or one row */
    size_t next_row, row_count;
    bool is_surveying;
    uint64_t end; /* of this pass */
    uint64_t other_lines, documents;
    bool has_many_documents;
    struct skeleton skeletons[SKELETONS];
    size_t skeleton_count, last_skeleton;
    /* The columns of the source at hand: */
    struct arena of_source;
    struct id_map ids;
    struct text *names;
    size_t count;
    struct text *cells; /* MOST_COLUMNS of them */
    struct buffer path, row_columns;
    const char *shared_name; /* of a column for which the row at hand has two values */
    struct built_row built;
};

static const char NO_VALUE[WINDOW_SLACK];

static void take_value(struct json_reader *reader, json_object *value) {
    struct text name = reader->path.length ? buffer_text(&reader->path) : text_of("value");
    uint32_t column = reader->is_surveying ? id_map_add(&reader->ids, text_id(name))
                                           : id_map_find(&reader->ids, text_id(name));
    if (column < reader->count && column < MOST_COLUMNS && reader->cells[column].data != NO_VALUE)
        reader->shared_name = reader->names[column].data;
    if (column == reader->count)
        *ARENA_PUSH(&reader->of_source, reader->names, reader->count) =
            text_of(text_string(&reader->of_source, name));
    reader->base.setup->notes.needs_whole |= column == NO_POSITION;
    if (column >= MOST_COLUMNS) column = MOST_COLUMNS;
    reader->cells[column] = json_cell(value);
    buffer_append(&reader->row_columns, (const char *)&column, sizeof column);
}

static void flatten(struct json_reader *reader, json_object *value) {
    struct buffer *path = &reader->path;
    size_t length = path->length;
    if (reader->count > MOST_COLUMNS) return;
    if (json_object_is_type(value, json_type_object)) {
        struct json_object_iter member;
        json_object_object_foreachC(value, member) {
            if (length) buffer_add(path, ".");
            buffer_add(path, member.key);
            flatten(reader, member.val);
            path->length = length;
        }
    } else if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            buffer_add(path, length ? "." : "column_");
            buffer_add_count(path, length ? i : i + 1);
            flatten(reader, json_object_array_get_idx(value, i));
            path->length = length;
        }
    } else {
        take_value(reader, value);
    }
}

static void clear_cells(struct json_reader *reader) {
    for (size_t i = 0; i < reader->count && i < MOST_COLUMNS; i++)
        reader->cells[i] = (struct text){NO_VALUE, 0};
}

static enum table_step give_parsed_row(struct json_reader *reader, struct table_row *row) {
    json_object *value = reader->rows;
    if (json_object_is_type(value, json_type_array))
        value = json_object_array_get_idx(value, reader->next_row);
    reader->next_row++;
    reader->path.length = reader->row_columns.length = 0;
    clear_cells(reader);
    reader->shared_name = NULL;
    flatten(reader, value);
    if (reader->shared_name)
        return reader_fault(&reader->base, reader->base.line, "two keys of the JSON give the column \"%s\"",
                            reader->shared_name);
    if (reader->is_surveying) return TABLE_ROW;
    built_row_clear(&reader->built);
    for (size_t i = 0; i < reader->count; i++) built_row_add(&reader->built, reader->cells[i]);
    *row = built_row_finish(&reader->built);
    return TABLE_ROW;
}

/* True unless another document follows. */
static bool is_only_document(struct json_reader *reader) {
    if (!reader->is_surveying || reader->documents > 1) return !reader->has_many_documents;
    struct lines *lines = &reader->lines;
    while (!reader->has_many_documents && lines_next(lines))
        reader->has_many_documents = line_starts_json(lines->line.text);
    lines->line = reader->document.last;
    return !reader->has_many_documents;
}

static enum table_step choose_rows(struct json_reader *reader) {
    const struct document *document = &reader->document;
    const struct reader_setup *setup = reader->base.setup;
    const char *path = setup->reading->layout_rows;
    bool is_line = !is_only_document(reader) && document->last.number == document->first_line;
    reader->rows = is_set(path) ? json_at_path(document->root, path) : document->root;
    json_object *first = NULL;
    size_t arrays = reader->rows && (is_set(path) || is_line)
                        ? 0
                        : json_find_arrays(document->root, &reader->path, &first);
    const char *found = buffer_string(&reader->path);
    if (!reader->rows)
        return reader_doubt(&reader->base, document->first_line, "the JSON has nothing at \"%s\"%s%s", path,
                            arrays ? "; it has arrays of objects at " : "", arrays ? found : "");
    if (arrays > 1) {
        struct advice name = {""};
        strncat(name.text, found, strcspn(found, ",") % sizeof name.text);
        return reader_doubt(&reader->base, document->first_line,
                            "the JSON has arrays of objects at %s; choose one, as in %s", found,
                            advise_layout(setup, "rows", name.text).text);
    }
    if (arrays) reader->rows = first;
    reader->row_count =
        json_object_is_type(reader->rows, json_type_array) ? json_object_array_length(reader->rows) : 1;
    reader->base.line = document->first_line;
    return TABLE_END;
}

static enum table_step refuse_document(struct json_reader *reader, struct clean_line first) {
    struct lines *lines = &reader->lines;
    uint64_t line = lines->line.number;
    bool is_line =
        first.text.length > 2 && !first.too_long && (reader->has_many_documents || line <= first.number + 1);
    /* A line that was cut must not take the next one with it. */
    if (is_line) lines->line = first;
    while (!is_line && lines_next(lines) &&
           !(lines->line.text.length && strchr("]}", lines->line.text.data[0])))
        continue;
    return reader_fault(&reader->base, is_line ? first.number : line, "the JSON is not valid: %s",
                        is_line && line > first.number ? "the line is cut short" : reader->document.fault);
}

static void learn_skeleton(struct json_reader *reader) {
    const struct document *document = &reader->document;
    struct lines *lines = &reader->lines;
    if (reader->rows != document->root || !json_object_is_type(document->root, json_type_object) ||
        document->last.number != document->first_line || !reader->has_many_documents ||
        reader->count > MOST_COLUMNS)
        return;
    lines->line = line_before(document->offset, document->first_line);
    if (!lines_next(lines) || lines->line.too_long || line_has_label(&lines->line) ||
        lines->line.was_coloured) {
        lines->line = document->last;
        return;
    }
    reader->last_skeleton = reader->skeleton_count++ % SKELETONS;
    skeleton_make(&reader->skeletons[reader->last_skeleton], lines->line.text,
                  (const uint32_t *)reader->row_columns.data, reader->row_columns.length / sizeof(uint32_t));
}

static bool match_skeleton(struct json_reader *reader, struct table_row *row) {
    struct clean_line *line = &reader->lines.line;
    struct text view = window_from(&reader->lines.window, line->next);
    size_t known = reader->skeleton_count < SKELETONS ? reader->skeleton_count : SKELETONS;
    for (size_t tried = 0, i = reader->last_skeleton; tried < known; tried++, i = (i + 1) % known) {
        const struct skeleton *skeleton = &reader->skeletons[i];
        clear_cells(reader);
        if (!skeleton_match(skeleton, view, reader->cells, row)) continue;
        reader->last_skeleton = i;
        row->count = reader->count;
        line->next += row->length;
        reader->base.line = ++line->number;
        return true;
    }
    return false;
}

/* A message with no line end takes the next row into its line. Such a row starts with the key of a column. */
static bool hides_a_row(const struct json_reader *reader, struct text line) {
    const char *open = memchr(line.data, '{', line.length);
    if (!open || line.data[line.length - 1] != '}') return false;
    struct text rest = text_trim((struct text){open + 1, line.length - (size_t)(open + 1 - line.data)});
    if (!text_skip(&rest, "\"")) return false;
    struct text key = text_cut(&rest, '"');
    for (size_t i = 0; i < reader->count; i++) {
        struct text name = reader->names[i];
        if (text_equal(name, key) || text_equal(text_cut(&name, '.'), key)) return true;
    }
    return false;
}

static enum table_step word_hidden_row(struct json_reader *reader, const struct clean_line *line) {
    struct reader_setup *setup = reader->base.setup;
    struct text shown = quoted_line(line->text);
    reader_doubt(&reader->base, line->number,
                 "\"%.*s\" may be a row, but text stands before its JSON; if it is no row, add ",
                 TEXT_ARGS(shown));
    advise_skip(&setup->notes.fault, setup, pattern_for_kind(line->text).text);
    return TABLE_FAULT;
}

/* Returns TABLE_END once the next line has been dealt with. */
static enum table_step read_line(struct json_reader *reader) {
    struct lines *lines = &reader->lines;
    struct clean_line first = lines->line;
    struct text text = text_trim(first.text);
    if (!line_starts_json(text) &&
        !(is_set(reader->base.setup->reading->layout_rows) && first.number == 1 && text_skip(&text, "[") &&
          text.length && text.data[text.length - 1] == ']')) {
        if (line_is_empty(text)) return TABLE_END;
        reader->other_lines++;
        if (reader->is_surveying) return TABLE_END;
        if (hides_a_row(reader, text) && !patterns_match_line(reader->skip, &first))
            return word_hidden_row(reader, &first);
        reader_remark(&reader->base, REMARK_SKIPPED, first.number, 1);
        reader_explain(&reader->base, first.number, "skipped", "it is no JSON");
        return TABLE_END;
    }
    reader->documents++;
    reader->next_row = reader->row_count = 0;
    bool is_parsed =
        !reader->is_surveying && reader->document.root && reader->document.offset == first.offset;
    if (is_parsed)
        lines->line = reader->document.last;
    else if (!document_parse(&reader->document, lines))
        return refuse_document(reader, first);
    reader->base.setup->notes.needs_whole |= reader->document.last.number != first.number;
    return choose_rows(reader);
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct json_reader *reader = (struct json_reader *)base;
    while (reader->next_row == reader->row_count) {
        if (reader->lines.line.next >= reader->end) return TABLE_END;
        if (match_skeleton(reader, row)) return TABLE_ROW;
        bool has_line = lines_next(&reader->lines);
        enum table_step step = has_line ? read_line(reader) : TABLE_END;
        int failure = reader->lines.window.failure;
        if (failure) lines_open(&reader->lines, source_of(text_of("")));
        if (failure) return reader_failure(base, failure);
        if (step == TABLE_FAULT || !has_line) return step;
    }
    if (give_parsed_row(reader, row) == TABLE_FAULT) return TABLE_FAULT;
    learn_skeleton(reader);
    return TABLE_ROW;
}

static void start_pass(struct json_reader *reader, struct source source, bool is_surveying) {
    if (is_surveying) window_open(&reader->lines.window, source);
    reader->lines.line = is_surveying ? (struct clean_line){0} : piece_start(&reader->lines.window);
    reader->end = is_surveying && source.piece ? SURVEYED_FOR_A_PIECE : piece_end(&source);
    reader->base.setup->notes.needs_whole |= !reader->end;
    reader->is_surveying = is_surveying;
    reader->next_row = reader->row_count = reader->documents = 0;
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct json_reader *reader = (struct json_reader *)base;
    const struct reader_notes *notes = &base->setup->notes;
    arena_free(&reader->of_source);
    reader->ids = (struct id_map){.arena = &reader->of_source};
    reader->count = reader->skeleton_count = reader->last_skeleton = reader->other_lines = 0;
    reader->has_many_documents = false;
    start_pass(reader, *source, true);
    struct table_row row;
    bool has_fault = false;
    for (enum table_step step; reader->count <= MOST_COLUMNS && (step = next_row(base, &row)) != TABLE_END;) {
        has_fault |= step == TABLE_FAULT;
        if (step == TABLE_FAULT && (notes->failure || notes->needs_setting)) return false;
    }
    if (reader->count > MOST_COLUMNS) {
        reader_doubt(base, 0, "the JSON has more than %d columns; choose a part of it, as in %s",
                     MOST_COLUMNS, advise_layout(base->setup, "rows", "results").text);
        return false;
    }
    if (!reader->count) {
        if (!has_fault)
            reader_fault(base, 0, reader->documents ? "the JSON has no row" : "there is no JSON in it");
        return false;
    }
    reader_set_columns(base, reader->names, NULL, reader->count);
    start_pass(reader, *source, false);
    return true;
}

static void close_reader(struct table_reader *base) {
    struct json_reader *reader = (struct json_reader *)base;
    document_free(&reader->document);
    arena_free(&reader->of_source);
}

uint64_t json_reader_other_lines(const struct table_reader *reader) {
    return ((const struct json_reader *)reader)->other_lines;
}

struct table_reader *json_reader_new(struct arena *arena, struct reader_setup *setup,
                                     const struct patterns *skip) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    struct json_reader *reader = ARENA_NEW(arena, struct json_reader, 1);
    struct buffer buffer = {.arena = arena};
    *reader = (struct json_reader){.base = reader_base(&kind, setup),
                                   .skip = skip,
                                   .lines = lines_make(arena),
                                   .cells = ARENA_NEW(arena, struct text, MOST_COLUMNS + 1),
                                   .path = buffer,
                                   .row_columns = buffer,
                                   .built = {buffer, buffer}};
    document_init(arena, &reader->document);
    for (size_t i = 0; i < SKELETONS; i++)
        reader->skeletons[i] = (struct skeleton){.between = buffer, .bones = buffer};
    return &reader->base;
}
