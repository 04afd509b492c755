#include "common/readers/text/table.h"

#include "common/table/number.h"

void text_table_init(struct arena *arena, struct text_table *table) {
    struct buffer buffer = {.arena = arena};
    struct spans spans = {.arena = arena};
    *table = (struct text_table){.header_text = buffer,
                                 .upper_text = buffer,
                                 .units_text = buffer,
                                 .model_label = buffer,
                                 .columns = {spans, spans},
                                 .header_words = {.spans = spans},
                                 .rule_words = {.spans = spans},
                                 .names = {buffer, buffer},
                                 .uppers = {buffer, buffer},
                                 .units = {buffer, buffer}};
}

static bool is_ignorable(char c) {
    return c == ' ' || c == '\t' || c == '"' || c == '#';
}

static struct text without_last_separators(struct text text) {
    while (text.length && strchr(",;| \t", text.data[text.length - 1])) text.length--;
    return text;
}

bool same_words(struct text a, struct text b) {
    text_skip(&a, "\xef\xbb\xbf"); /* where files were joined */
    a = without_last_separators(a);
    b = without_last_separators(b);
    for (size_t i = 0, j = 0; b.length; i++, j++) {
        while (i < a.length && is_ignorable(a.data[i])) i++;
        while (j < b.length && is_ignorable(b.data[j])) j++;
        if (i == a.length || j == b.length) return i == a.length && j == b.length;
        if (a.data[i] != b.data[j]) break;
    }
    return false;
}

struct clean_line line_at(struct cutter *cutter, struct line_place place) {
    struct clean_line line = {.offset = place.offset, .number = place.number};
    cutter_reload(cutter, &line);
    return line;
}

struct clean_line line_above(struct cutter *cutter, struct line_place place) {
    struct clean_line line = {.text = text_of(""), .labelled = text_of("")};
    while (line.number + 1 < place.number && cutter_advance(cutter, &line)) continue;
    return line;
}

static void keep_text(struct buffer *kept, struct text text) {
    kept->length = 0;
    buffer_append(kept, text.data, text.length);
}

static void keep_cells(struct built_row *kept, const struct table_row *row, size_t lead, size_t width) {
    built_row_clear(kept);
    for (size_t i = lead; i < width; i++)
        built_row_add(kept, i < row->count ? row_cell(row, i) : text_of(""));
}

static struct text past_comment(struct text line) {
    size_t length = comment_length(line);
    return (struct text){line.data + length, line.length - length};
}

static bool fits_delimited(const struct text_table *table, const struct profile *line) {
    if (line->width > table->width || line->count < table->width || line->lead < table->lead) return false;
    bool is_closed = table->layout.separator == '|' && table->header.count > table->width;
    if (is_closed && line->count == table->width && line->width < line->count) return false;
    /* Separators at the end are harmless, unless a stray one may have pushed the cells along. */
    return line->count == table->width || line->count == table->model.count ||
           line->count == table->header.count ||
           (table->model.width == table->width && !(line->word_bits & table->model.number_bits));
}

static size_t depth_after(size_t depth, char c) {
    if (c == '(' || c == '<' || c == '[') return depth + 1;
    return depth - (depth && (c == ')' || c == '>' || c == ']'));
}

/* Programs print names such as f<int, 4>(a, b) with no quotes. */
static bool cut_outside_brackets(struct cutter *cutter, struct text line, char separator, struct cut *cut) {
    struct text *cells = cutter->splitter.space->cells;
    size_t count = 0, depth = 0, start = 0;
    uint32_t commas = 0;
    for (size_t i = 0; i < line.length; i++) {
        depth = depth_after(depth, line.data[i]);
        commas += line.data[i] == ',' && (depth || separator != ',');
    }
    if (depth || !commas || memchr(line.data, '"', line.length)) return false;
    for (size_t i = 0; i <= line.length; i++) {
        if (i < line.length && ((depth = depth_after(depth, line.data[i])) || line.data[i] != separator))
            continue;
        cells[count++] = text_trim((struct text){line.data + start, i - start});
        start = i + 1;
    }
    cut->row.cells = cells;
    cut->row.count = count;
    cut->row.commas = commas;
    cut->row.needs_care = true;
    cut->profile = profile_of(&cut->row, line, separator);
    cut->profile.spaced = false;
    return true;
}

/* Below a header with no label, "3: " or "[3] " starts a cell, unless a number follows where one is expected.
 */
static enum fit cut_delimited(const struct text_table *table, struct cutter *cutter, struct clean_line *line,
                              struct cut *cut) {
    char separator = table->layout.separator;
    cutter_cut(cutter, line, line->text, separator, cut);
    bool is_tag = memchr(line->labelled.data, '<', line->labelled.length - line->text.length);
    bool is_label = table->has_labels || is_tag || profile_starts_with_number(&cut->profile);
    if (line_has_label(line) && !is_label) cutter_cut(cutter, line, line->labelled, separator, cut);
    if (cut->split != SPLIT_ROW) return FIT_NONE;
    if (fits_delimited(table, &cut->profile)) return FIT_COUNTED;
    struct profile plain = cut->profile;
    if (plain.width > table->width && cut_outside_brackets(cutter, line->text, separator, cut) &&
        fits_delimited(table, &cut->profile) && !(cut->profile.word_bits & table->model.number_bits))
        return FIT_COUNTED;
    return FIT_NONE;
}

static enum fit cut_aligned(const struct text_table *table, struct cutter *cutter, struct clean_line *line,
                            struct cut *cut) {
    struct words *words = &cutter->words;
    words_split(words, line->text, 0);
    enum fit fit = aligned_cut(&table->columns, words, &cutter->spans);
    if (fit != FIT_PLACED && line_has_label(line) && !table->has_labels) {
        bool fits_without = fit == FIT_COUNTED;
        words_split(words, line->labelled, 0);
        fit = aligned_cut(&table->columns, words, &cutter->spans);
        /* A real label pushes the cells out of line. */
        if (fits_without && fit != FIT_PLACED) {
            words_split(words, line->text, 0);
            fit = aligned_cut(&table->columns, words, &cutter->spans);
        }
    }
    cut->next = line->next;
    cut->split = line->too_long                                  ? SPLIT_TOO_LONG
                 : memchr(line->text.data, 0, line->text.length) ? SPLIT_NUL
                                                                 : SPLIT_ROW;
    cut->row = spans_as_row(fit ? &cutter->spans : &words->spans, cutter->splitter.space->cells);
    cut->row.unended = !line->ended;
    cut->has_wide_gap = words->has_wide_gap;
    cut->profile = profile_of(&cut->row, line->text, ALIGNED);
    cut->profile.sentence |= words->has_colon || words->has_equals;
    bool needs_places = !fit || cut->profile.word_bits & table->model.number_bits;
    uint64_t in_line = needs_places ? aligned_numbers_in_line(&table->columns, words) : 0;
    cut->in_line = (size_t)__builtin_popcountll(in_line);
    /* Their places show that these are numbers, even with a unit that is not known. */
    if (cut->in_line > 1 && (fit == FIT_PLACED || fit == FIT_GAPPED))
        profile_count_as_numbers(&cut->profile, in_line);
    return cut->split == SPLIT_ROW ? fit : FIT_NONE;
}

enum fit text_table_cut(const struct text_table *table, struct cutter *cutter, struct clean_line *line,
                        struct cut *cut) {
    return (table->layout.separator == ALIGNED ? cut_aligned : cut_delimited)(table, cutter, line, cut);
}

bool text_table_ends_line(const struct text_table *table, struct cutter *cutter, struct text line) {
    const struct spans *model = &table->columns.model;
    if (table->layout.separator != ALIGNED || !model->count) return false;
    size_t width = model->items[model->count - 1].right;
    if (line.length <= width || !is_digit(line.data[line.length - 1])) return false;
    struct words *words = &cutter->words;
    words_split(words, (struct text){line.data + line.length - width, width}, 0);
    return words->has_wide_gap && words->numbers > 1 &&
           aligned_numbers_in_line(&table->columns, words) == table->model.number_bits &&
           aligned_cut(&table->columns, words, &cutter->spans) == FIT_PLACED;
}

static void take_aligned(struct text_table *table, struct cutter *cutter, size_t given_count) {
    const struct layout *layout = &table->layout;
    struct text header = buffer_text(&table->header_text);
    words_split(&table->header_words, header, comment_length(header));
    if (layout->rule.number) words_split(&table->rule_words, line_at(cutter, layout->rule).text, 0);
    struct clean_line model = line_at(cutter, layout->model);
    words_split(&cutter->words, layout->keeps_label ? model.labelled : model.text, 0);
    if (layout->header.number)
        aligned_find_columns(&table->columns, &table->header_words,
                             layout->rule.number ? &table->rule_words : NULL, &cutter->words, &cutter->spans);
    else
        aligned_columns_of_row(&table->columns, &cutter->words, given_count);
    /* Cells that only their count pairs with the header show no places. */
    if (!layout->is_wide && !(cutter->words.has_wide_gap && aligned_model_is_under_names(&table->columns)))
        table->columns.model.count = 0;
    struct table_row names = spans_as_row(&table->columns.names, cutter->splitter.space->cells);
    table->header = profile_of(&names, header, ALIGNED);
    table->width = names.count;
    keep_cells(&table->names, &names, 0, table->width);
}

static void take_delimited(struct text_table *table, struct cutter *cutter, size_t given_count) {
    const struct layout *layout = &table->layout;
    const struct profile *header = &table->header, *model = &table->model;
    struct cut cut;
    if (layout->model.number) {
        struct clean_line line = line_at(cutter, layout->model);
        cutter_cut(cutter, &line, line.text, layout->separator, &cut);
        table->model = cut.profile;
    }
    if (!layout->header.number) {
        table->header = *model;
        table->lead = model->width > given_count ? model->lead : 0;
        bool is_as_given =
            table->lead + given_count >= model->width && table->lead + given_count <= model->count;
        table->width = is_as_given ? table->lead + given_count : model->width;
        return;
    }
    struct clean_line line = line_at(cutter, layout->header);
    cutter_cut(cutter, &line, past_comment(line.text), layout->separator, &cut);
    table->header = cut.profile;
    table->first_line = (struct line_place){cut.next, line.number + cut.row.lines};
    table->lead = model->count && model->lead < header->lead ? model->lead : header->lead;
    table->width = model->width > header->width ? model->width : header->width;
    bool has_row_names = model->width > header->count;
    built_row_clear(&table->names);
    if (has_row_names) built_row_add(&table->names, text_of(""));
    for (size_t i = table->lead; i + has_row_names < table->width; i++)
        built_row_add(&table->names, i < cut.row.count ? row_cell(&cut.row, i) : text_of(""));
}

/* Cuts a line of units or of upper names. False if it does not fit. */
static bool take_beside_header(struct text_table *table, struct cutter *cutter, struct line_place place,
                               struct buffer *text, struct built_row *cells) {
    text->length = 0;
    if (!place.number) return false;
    keep_text(text, line_at(cutter, place).text);
    struct cut cut;
    if (table->layout.separator == ALIGNED) {
        words_split(&cutter->words, buffer_text(text), comment_length(buffer_text(text)));
        if (aligned_cut(&table->columns, &cutter->words, &cutter->spans) == FIT_NONE) return false;
        cut.row = spans_as_row(&cutter->spans, cutter->splitter.space->cells);
    } else {
        cutter_cut_copy(cutter, past_comment(buffer_text(text)), table->layout.separator, &cut);
    }
    for (size_t i = 0; table->layout.separator == ALIGNED && i < cut.row.count; i++) {
        struct text *unit = &cutter->splitter.space->cells[i];
        if (unit->length > 2 && strchr("([", unit->data[0]))
            *unit = (struct text){unit->data + 1, unit->length - 2};
    }
    keep_cells(cells, &cut.row, table->lead, table->width);
    return true;
}

/* Where the lower names do not tell the columns apart, each gets the name that spans it in front. */
static const struct text *join_upper_names(struct arena *arena, const struct table_row *uppers,
                                           const struct table_row *names) {
    bool repeats = false;
    for (size_t i = 0; i < names->count && i < 64; i++)
        for (size_t j = 0; j < i; j++) repeats |= text_equal(names->cells[i], names->cells[j]);
    if (!repeats) return names->cells;
    struct text *joined = ARENA_NEW(arena, struct text, names->count), upper = text_of("");
    for (size_t i = 0; i < names->count; i++) {
        struct text name = names->cells[i];
        if (uppers->cells[i].length) upper = uppers->cells[i];
        bool needs_both = upper.length && !text_equal(upper, name);
        joined[i] =
            needs_both ? text_of(arena_printf(arena, "%.*s %.*s", TEXT_ARGS(upper), TEXT_ARGS(name))) : name;
    }
    return joined;
}

static bool take_given_names(struct text_table *table, struct table_reader *reader, struct strings given) {
    size_t count = table->width - table->lead;
    uint64_t line = table->layout.model.number;
    if (given.count != count) {
        reader_doubt(reader, line, "the table has %zu columns, and %s names %zu", count,
                     reader->setup->is_point ? "layout.columns" : "--columns", given.count);
        return false;
    }
    built_row_clear(&table->names);
    for (size_t i = 0; i < count; i++) built_row_add(&table->names, text_of(given.items[i]));
    return true;
}

static void take_model(struct text_table *table, struct cutter *cutter) {
    table->model_label.length = 0;
    if (!table->layout.model.number) return;
    struct clean_line line = line_at(cutter, table->layout.model);
    struct cut cut;
    text_table_cut(table, cutter, &line, &cut);
    table->model = cut.profile;
    if (cut.row.count > table->lead) keep_text(&table->model_label, row_cell(&cut.row, table->lead));
}

bool text_table_take(struct text_table *table, struct cutter *cutter, struct table_reader *reader,
                     struct strings given) {
    const struct layout *layout = &table->layout;
    struct clean_line header = line_at(cutter, layout->header.number ? layout->header : layout->model);
    table->has_labels = line_has_label(&header);
    keep_text(&table->header_text, layout->header.number ? header.text : text_of(""));
    table->first_line = layout->header.number ? (struct line_place){header.next, header.number + 1}
                                              : (struct line_place){.number = 1};
    table->model = (struct profile){0};
    table->lead = 0;
    (layout->separator == ALIGNED ? take_aligned : take_delimited)(table, cutter, given.count);
    if (table->width <= table->lead) {
        reader_fault(reader, header.number, "the header has no name");
        return false;
    }
    if (!given.count && !layout->header.number) return true;
    if (given.count && !take_given_names(table, reader, given)) return false;
    take_model(table, cutter);

    struct arena scratch = {0};
    struct table_row names = built_row_finish(&table->names);
    if (take_beside_header(table, cutter, layout->upper, &table->upper_text, &table->uppers) &&
        !given.count) {
        struct table_row uppers = built_row_finish(&table->uppers);
        names.cells = join_upper_names(&scratch, &uppers, &names);
    }
    bool has_units = take_beside_header(table, cutter, layout->units, &table->units_text, &table->units);
    reader_set_columns(reader, names.cells, has_units ? built_row_finish(&table->units).cells : NULL,
                       names.count);
    arena_free(&scratch);
    return true;
}
