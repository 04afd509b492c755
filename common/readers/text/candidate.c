#include "common/readers/text/candidate.h"

#include "common/readers/advice.h"
#include "common/table/number.h"

enum { MOST_TITLES = 16 };

static const char *copy_of(struct arena *arena, const char *string) {
    return string ? arena_strdup(arena, string) : NULL;
}

/* A copy with room to grow, which outlives the candidate that it comes from. */
static struct strings copies_of(struct arena *arena, struct strings list) {
    struct strings copies = {0};
    for (size_t i = 0; i < list.count; i++) strings_add(arena, &copies, arena_strdup(arena, list.items[i]));
    return copies;
}

static void copy_reading(struct arena *arena, struct reading *reading) {
    reading->layout_start = copy_of(arena, reading->layout_start);
    reading->layout_stop = copy_of(arena, reading->layout_stop);
    reading->layout_separator = copy_of(arena, reading->layout_separator);
    reading->layout_skip = copies_of(arena, reading->layout_skip);
    reading->layout_columns = copies_of(arena, reading->layout_columns);
    reading->context_names = copies_of(arena, reading->context_names);
    reading->context_patterns = copies_of(arena, reading->context_patterns);
}

static void apply(struct arena *arena, struct reading *reading, const struct setting *setting,
                  struct strings columns) {
    const char *value = arena_strdup(arena, setting->value);
    if (setting->key == SET_START) reading->layout_start = value;
    if (setting->key == SET_STOP) reading->layout_stop = value;
    if (setting->key == SET_SEPARATOR) reading->layout_separator = value;
    if (setting->key == SET_SKIP) strings_add(arena, &reading->layout_skip, value);
    if (setting->key == SET_COLUMNS) reading->layout_columns = strings_split(arena, value, ',');
    if (setting->key != SET_CONTEXT) return;
    struct strings taken = copies_of(arena, columns);
    strings_add_all(arena, &taken, reading->context_names);
    strings_add(arena, &reading->context_names, name_for_context(arena, value, taken));
    strings_add(arena, &reading->context_patterns, value);
}

static struct text text_at(struct candidate *candidate, struct line_place place) {
    return line_at(&candidate->reader->cutter, place).text;
}

static void add_title(struct candidate *candidate, struct line_place place) {
    if (candidate->outcome.titles.count == MOST_TITLES) return;
    const char *title = text_string(&candidate->arena, text_trim(text_at(candidate, place)));
    strings_add_once(&candidate->arena, &candidate->outcome.titles, title);
}

static void note_doubt(struct candidate *candidate) {
    struct doubt doubt = candidate->reader->doubt;
    struct outcome *outcome = &candidate->outcome;
    bool may_be_own_header = doubt.kind == WHICH_TABLE && !candidate->reader->table.layout.header.number;
    if (is_about_a_line(doubt) || doubt.kind == WHERE_END || may_be_own_header) {
        if (!outcome->line_doubts++) outcome->line_doubt = doubt;
        outcome->may_have_more_rows |= doubt.fits || !is_about_a_line(doubt);
        return;
    }
    /* No row is counted below a second table, so other remedies cannot be weighed until that is settled. */
    if (!outcome->doubts++ || (doubt.kind == WHICH_TABLE && outcome->doubt.kind != WHICH_TABLE))
        outcome->doubt = doubt;
    if (doubt.kind != WHICH_BLOCK) return;
    if (!candidate->outcome.titles.count) add_title(candidate, doubt.other);
    add_title(candidate, doubt.line);
}

/* A context that also matches the header, or two lines of a title, gives several blocks one value. */
static bool has_vague_context(const struct text_reader *reader) {
    struct clean_line header = {.text = buffer_text(&reader->table.header_text)};
    header.labelled = header.text;
    return reader->titles.has_lost_context || patterns_match_line(&reader->contexts, &header);
}

static bool has_number_below_word(const struct text_table *table, const struct table_row *row) {
    for (size_t i = 0; i < row->count && table->lead + i < 64; i++)
        if (table->model.word_bits >> (table->lead + i) & 1 && cell_is_number(row_cell(row, i))) return true;
    return false;
}

static void read_rows(struct candidate *candidate) {
    struct text_reader *reader = candidate->reader;
    const struct text_table *table = &reader->table;
    struct outcome *outcome = &candidate->outcome;
    uint64_t broken = 0, last_line = 0;
    struct table_row row;
    for (enum table_step step; (step = table_reader_next(&reader->base, &row)) != TABLE_END;) {
        if (step == TABLE_ROW) {
            if (last_line == table->layout.model.number && outcome->rows == 1)
                outcome->starts_with_names = has_number_below_word(table, &row);
            last_line = reader->base.line;
            outcome->rows++;
        } else if (reader->doubt.kind) {
            note_doubt(candidate);
        } else {
            broken++;
        }
        reader->doubt.kind = NO_DOUBT;
    }
    outcome->numbers = outcome->rows * table->model.numbers;
    outcome->is_table = outcome->rows && broken + outcome->line_doubts <= outcome->rows &&
                        (table->model.numbers || table->model.labelled);
    outcome->has_vague_context = has_vague_context(reader);
    bool is_broken_up = last_line > table->layout.header.number + 2 * outcome->rows + 1 ||
                        (outcome->line_doubts && outcome->line_doubt.line.number < last_line);
    outcome->is_scattered = reader->at.has_subtitle || (table->model.numbers < 2 && is_broken_up);
}

void candidate_try_again(struct candidate *candidate, struct source source) {
    struct text_reader *reader = candidate->reader;
    candidate->outcome = (struct outcome){0};
    if (!reader) return;
    reader->doubt.kind = NO_DOUBT;
    if (table_reader_open(&reader->base, source))
        read_rows(candidate);
    else if (reader->doubt.kind)
        note_doubt(candidate);
}

struct candidate *candidate_try(const struct text_reader *parent, const struct setting *setting,
                                struct source source) {
    struct arena arena = {0};
    struct candidate *candidate = ARENA_NEW(&arena, struct candidate, 1);
    *candidate = (struct candidate){.arena = arena, .reading = *parent->base.setup->reading};
    copy_reading(&candidate->arena, &candidate->reading);
    if (setting) apply(&candidate->arena, &candidate->reading, setting, parent->base.columns);
    candidate->reader =
        text_reader_beside(&candidate->arena, parent, &candidate->reading, &candidate->setup, FOR_CANDIDATE);
    candidate_try_again(candidate, source);
    return candidate;
}

void candidate_free(struct candidate *candidate) {
    if (!candidate) return;
    if (candidate->reader) table_reader_close(&candidate->reader->base);
    struct arena arena = candidate->arena;
    arena_free(&arena);
}

static void propose(struct candidate *candidate, struct settings *settings, int key, struct advice pattern) {
    for (size_t i = 0; i < settings->count; i++)
        if ((int)settings->items[i].key == key && same(settings->items[i].value, pattern.text)) return;
    /* A reading has only one stop. */
    if (!*pattern.text || (key == SET_STOP && is_set(candidate->reading.layout_stop))) return;
    *ARENA_PUSH(&candidate->arena, settings->items, settings->count) =
        (struct setting){.key = key, .value = arena_strdup(&candidate->arena, pattern.text)};
}

static void propose_for_titles(struct candidate *candidate, struct settings *settings, struct doubt doubt,
                               bool as_repeats) {
    struct strings all = candidate->outcome.titles;
    struct arena *arena = &candidate->arena;
    const char *own = text_string(arena, text_trim(text_at(candidate, doubt.line)));
    const char *other = text_string(arena, text_trim(text_at(candidate, doubt.other)));
    int key = as_repeats ? SET_SKIP : SET_CONTEXT;
    if (as_repeats) propose(candidate, settings, key, pattern_for_kind(text_at(candidate, doubt.line)));
    /* Results would give each block a key of its own. */
    if (!as_repeats && holds_results(text_of(own))) return;
    /* Titles that differ in two ways need a pattern for each, so the pair at hand may do better than all. */
    for (enum title_mark mark = 0; mark < TITLE_MARKS; mark++) {
        if (all.count) propose(candidate, settings, key, pattern_for_titles(all, mark));
        if (mark != BY_LIST) propose(candidate, settings, key, pattern_for_titles(STRINGS(own, other), mark));
    }
}

static void propose_columns(struct candidate *candidate, struct settings *settings, size_t count) {
    struct buffer names = {.arena = &candidate->arena};
    for (size_t i = 1; i <= count; i++) buffer_printf(&names, i > 1 ? ",c%zu" : "c%zu", i);
    *ARENA_PUSH(&candidate->arena, settings->items, settings->count) =
        (struct setting){.key = SET_COLUMNS, .value = names.data};
}

struct settings candidate_remedies(struct candidate *candidate, struct doubt doubt, bool as_repeats) {
    struct settings settings = {0};
    const struct text_table *table = &candidate->reader->table;
    struct line_place header = table->layout.header;
    switch (doubt.kind) {
    case NO_DOUBT: break;
    case WHICH_TABLE:
        propose(candidate, &settings, SET_START, pattern_for_start(text_at(candidate, header)));
        propose(candidate, &settings, SET_START, pattern_for_line(text_at(candidate, header)));
        break;
    case WHICH_NAMES:
        propose_columns(candidate, &settings, table->width - table->lead);
        /* The first row may end in empty cells. */
        if (table->model.count > table->width)
            propose_columns(candidate, &settings, table->model.count - table->lead);
        break;
    case WHETHER_ROW:
    case WHETHER_BROKEN:
        propose(candidate, &settings, SET_SKIP, pattern_for_kind(text_at(candidate, doubt.line)));
        propose(candidate, &settings, SET_SKIP, pattern_for_line(text_at(candidate, doubt.line)));
        break;
    case WHERE_END:
        propose(candidate, &settings, SET_STOP, pattern_for_kind(text_at(candidate, doubt.other)));
        break;
    case WHICH_BLOCK: propose_for_titles(candidate, &settings, doubt, as_repeats); break;
    }
    return settings;
}

static size_t add_header(struct candidate *candidate, struct line_place *headers, size_t count,
                         struct line_place header) {
    if (!header.number) return count;
    uint64_t id = text_id(text_trim(text_at(candidate, header)));
    for (size_t i = 0; i < count; i++)
        if (text_id(text_trim(text_at(candidate, headers[i]))) == id) return count;
    headers[count] = header;
    return count + 1;
}

size_t candidate_list_headers(struct candidate *candidate, struct doubt doubt,
                              struct line_place headers[MOST_HEADERS]) {
    struct text_reader *reader = candidate->reader;
    size_t count = doubt.kind == WHICH_TABLE ? add_header(candidate, headers, 0, doubt.line) : 0;
    count = add_header(candidate, headers, count, reader->table.layout.header);
    struct finder_hints hints = {.separator = reader->separator, .among_logs = true};
    finder_start(reader->finder, hints);
    long_log_rewind(&reader->log, 0);
    struct layout layout;
    for (struct clean_line line = {0};
         count + 2 <= MOST_HEADERS && text_reader_advance_search(reader, &line);) {
        if (!finder_feed(reader->finder, &line, &layout)) continue;
        count = add_header(candidate, headers, count, layout.rival);
        /* Amid the rows of a table, it is a log line. */
        if (!layout.rows_above.number || layout.after_blank)
            count = add_header(candidate, headers, count, layout.header);
        finder_start(reader->finder, hints);
        long_log_end(&reader->log);
    }
    return count;
}
