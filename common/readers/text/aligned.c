#include "common/readers/text/aligned.h"

#include "common/readers/profile.h"
#include "common/table/number.h"

enum { TAB_WIDTH = 8 };

static struct span *spans_add(struct spans *spans, struct span span) {
    if (spans->count == spans->capacity) {
        size_t capacity = 2 * spans->capacity + 16;
        spans->items =
            arena_grow(spans->arena, spans->items, spans->capacity * sizeof span, capacity * sizeof span);
        spans->capacity = capacity;
    }
    spans->items[spans->count] = span;
    return &spans->items[spans->count++];
}

void spans_copy(struct spans *to, const struct spans *from) {
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) spans_add(to, from->items[i]);
}

struct table_row spans_as_row(const struct spans *spans, struct text *cells) {
    for (size_t i = 0; i < spans->count; i++) cells[i] = spans->items[i].text;
    return (struct table_row){.cells = cells, .count = spans->count, .lines = 1, .needs_care = true};
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

/* A word in quotes may hold blanks, and so may a padded number in brackets, as in "(  1.5)". */
static const char *end_of_word(const char *at, const char *end) {
    const char *close = *at == '"' ? memchr(at + 1, '"', (size_t)(end - at - 1)) : NULL;
    if (close && (close + 1 == end || is_blank(close[1]))) return close + 1;
    const char *start = at;
    while (at < end && !is_blank(*at)) at++;
    if (at != start + 1 || *start != '(') return at;
    const char *next = at;
    while (next < end && *next == ' ') next++;
    if (next == end || !is_digit(*next)) return at;
    next = end_of_word(next, end);
    return next[-1] == ')' ? next : at;
}

void words_split(struct words *words, struct text line, size_t ignored) {
    *words = (struct words){.spans = words->spans};
    words->spans.count = 0;
    const char *end = line.data + line.length;
    uint32_t place = 0, last_right = 0;
    for (const char *at = line.data; at < end && words->spans.count < MOST_COLUMNS - 1;) {
        if (is_blank(*at) || at < line.data + ignored) {
            place = *at++ == '\t' ? (place / TAB_WIDTH + 1) * TAB_WIDTH : place + 1;
            continue;
        }
        struct span word = {.text = {at, (size_t)(end_of_word(at, end) - at)}, .left = place};
        for (; at < word.text.data + word.text.length; at++) place += (*at & 0xc0) != 0x80;
        word.right = word.first_right = place;
        words->has_wide_gap |= last_right && word.left > last_right + 1;
        last_right = place;
        if (word.text.length == 1 && (*word.text.data == ':' || *word.text.data == '=')) {
            *(*word.text.data == ':' ? &words->has_colon : &words->has_equals) = true;
            continue;
        }
        if (word.text.length > 1 && *word.text.data == '"' && at[-1] == '"')
            word.text = (struct text){word.text.data + 1, word.text.length - 2};
        words->has_colon |= !words->numbers && at[-1] == ':';
        word.is_number = cell_is_number(word.text);
        words->numbers += word.is_number;
        spans_add(&words->spans, word);
    }
}

static bool is_one_blank_apart(const struct span *left, const struct span *right) {
    return right->left == left->right + 1 && right->text.data == left->text.data + left->text.length + 1 &&
           right->text.data[-1] == ' ';
}

static void join(struct span *left, const struct span *right) {
    left->text.length = (size_t)(right->text.data - left->text.data) + right->text.length;
    left->right = right->right;
    left->is_number |= right->is_number;
}

static bool is_unit_of(const struct span *left, const struct span *right) {
    return left->is_number && is_digit(left->text.data[left->text.length - 1]) && cell_is_unit(right->text);
}

static bool is_bracketed(const struct span *left, const struct span *right) {
    (void)left;
    return right->text.length && (right->text.data[0] == '(' || right->text.data[0] == '[');
}

/* True for the first part of "1.5 +/- 0.1". */
static bool awaits_error(const struct span *cell) {
    const char *blank = memrchr(cell->text.data, ' ', cell->text.length);
    if (!blank) return false;
    struct text last = {blank + 1, (size_t)(cell->text.data + cell->text.length - blank - 1)};
    return text_is(last, "+/-") || text_is(last, "+-") || text_is(last, "±");
}

static bool is_same_phrase(const struct span *left, const struct span *right) {
    return !(left->is_number && right->is_number) || awaits_error(left);
}

static bool is_unit_or_name(const struct span *left, const struct span *right) {
    return is_unit_of(left, right) || !(left->is_number || right->is_number);
}

static bool never(const struct span *left, const struct span *right) {
    (void)left;
    (void)right;
    return false;
}

typedef bool joins(const struct span *left, const struct span *right);

/* Appends the words, and joins those that are one blank apart and belong together. */
static void group(struct spans *cells, const struct spans *words, joins *belong_together) {
    struct span *last = NULL;
    for (const struct span *word = words->items; word < words->items + words->count; word++) {
        if (last && is_one_blank_apart(last, word) && belong_together(last, word))
            join(last, word);
        else
            last = spans_add(cells, *word);
    }
}

static bool overlaps(const struct span *a, const struct span *b) {
    return a->left < b->right && b->left < a->right;
}

static const struct span *model_at(const struct aligned_columns *columns, size_t column) {
    bool has_cell = columns->model.count && columns->model.items[column].right;
    return &(has_cell ? columns->model.items : columns->names.items)[column];
}

static bool is_under(const struct aligned_columns *columns, size_t column, const struct span *word) {
    return column < columns->names.count &&
           (overlaps(word, &columns->names.items[column]) || overlaps(word, model_at(columns, column)));
}

bool aligned_model_is_under_names(const struct aligned_columns *columns) {
    for (size_t i = 0; i < columns->model.count; i++)
        if (!overlaps(&columns->model.items[i], &columns->names.items[i])) return false;
    return true;
}

static bool is_below_number(const struct span *model, const struct span *cell) {
    return model->is_number && cell->is_number &&
           (cell->left == model->left || cell->first_right == model->first_right);
}

uint64_t aligned_numbers_in_line(const struct aligned_columns *columns, const struct words *line) {
    const struct span *word = line->spans.items, *end = word + line->spans.count;
    uint64_t bits = 0;
    for (size_t column = 0; column < columns->names.count && column < 64; column++) {
        const struct span *model = model_at(columns, column);
        while (word < end && word->right <= model->left) word++;
        if (word < end && is_below_number(model, word)) bits |= (uint64_t)1 << column;
    }
    return bits;
}

static bool is_in_line(const struct aligned_columns *columns, size_t column, const struct span *cell) {
    const struct span *name = &columns->names.items[column], *model = model_at(columns, column);
    return cell->left == name->left || cell->right == name->right || cell->left == model->left ||
           cell->right == model->right || is_below_number(model, cell) || !name->text.length;
}

/* Takes the words of one cell: those under the column, and those that only continue them. */
static bool take_cell(const struct aligned_columns *columns, size_t column, const struct span **word,
                      const struct span *end, struct span *cell) {
    const struct span *at = *word;
    *cell = *at++;
    for (; at < end && is_one_blank_apart(cell, at) && !is_under(columns, column + 1, at); at++) {
        if (at->is_number && !awaits_error(cell) && (cell->is_number || !is_under(columns, column, cell)))
            return false;
        join(cell, at);
    }
    *word = at;
    return is_under(columns, column, cell) && !is_under(columns, column + 1, cell) &&
           is_in_line(columns, column, cell);
}

static enum fit cut_by_place(const struct aligned_columns *columns, const struct spans *words,
                             struct spans *cells) {
    const struct span *word = words->items, *end = word + words->count;
    enum fit fit = FIT_PLACED;
    cells->count = 0;
    for (size_t column = 0; column < columns->names.count; column++) {
        struct span *cell = spans_add(cells, (struct span){.text = words->items->text});
        cell->text.length = 0;
        bool is_past = word == end || (word->left >= columns->names.items[column].right &&
                                       word->left >= model_at(columns, column)->right);
        if (is_past)
            fit = FIT_GAPPED;
        else if (!take_cell(columns, column, &word, end, cell))
            return FIT_NONE;
    }
    return word == end ? fit : FIT_NONE;
}

static bool cut_by_count(size_t count, const struct spans *words, joins *belong_together,
                         struct spans *cells) {
    cells->count = 0;
    group(cells, words, belong_together);
    return cells->count == count;
}

static bool stands_under_neighbour(const struct span *name, const struct span *cell) {
    if (cell->is_number && (cell->right == name[-1].right || cell->right == name[1].right)) return true;
    return !overlaps(cell, name) && (overlaps(cell, name - 1) || overlaps(cell, name + 1));
}

/* True if the cells are as many as the names only by chance: the last ones are flush right, and others
 * stand under another name than their own. */
static bool is_miscounted(const struct spans *names, const struct spans *cells) {
    size_t last = names->count - 1;
    bool has_stray = last > 1 && cells->items->is_number && overlaps(cells->items, &names->items[1]) &&
                     memchr(cells->items->text.data, ' ', cells->items->text.length);
    for (size_t i = 1; i < last; i++) has_stray |= stands_under_neighbour(&names->items[i], &cells->items[i]);
    return has_stray && cells->items[last].right == names->items[last].right;
}

/* True if the cells start one column off: below a mark such as the % of a comment, which is no name, or
 * behind a row's name that has no column name. */
static bool is_shifted(const struct spans *names, const struct spans *cells) {
    const struct span *name = names->items, *cell = cells->items;
    if (names->count < 3 || !name->text.length) return false;
    if (cell[0].right == name[1].right && cell[1].right == name[2].right) return true;
    return !cell->is_number && cell->right <= name->left && cell[1].right == name->right;
}

static enum fit fit_by_count(const struct aligned_columns *columns, const struct words *line,
                             const struct spans *cells, enum fit fit) {
    if (!line->has_wide_gap) return fit;
    return is_miscounted(&columns->names, cells) || is_shifted(&columns->names, cells) ? FIT_NONE : fit;
}

enum fit aligned_cut(const struct aligned_columns *columns, const struct words *line, struct spans *cells) {
    const struct spans *words = &line->spans;
    size_t count = columns->names.count;
    if (!words->count) return FIT_NONE;
    enum fit by_place = cut_by_place(columns, words, cells);
    if (by_place == FIT_PLACED || (by_place == FIT_GAPPED && line->has_wide_gap)) return by_place;
    if (cut_by_count(count, words, is_unit_of, cells)) return fit_by_count(columns, line, cells, FIT_COUNTED);
    if (by_place == FIT_GAPPED && 2 * line->numbers >= words->count)
        return cut_by_place(columns, words, cells);
    if (line->has_wide_gap && cut_by_count(count, words, is_same_phrase, cells))
        return fit_by_count(columns, line, cells, FIT_COUNTED);
    return cut_by_count(count, words, never, cells) ? fit_by_count(columns, line, cells, FIT_WORDS)
                                                    : FIT_NONE;
}

void aligned_columns_of_row(struct aligned_columns *columns, const struct words *row, size_t wanted) {
    joins *usual = row->has_wide_gap ? is_unit_or_name : is_unit_of;
    joins *const ways[] = {usual, is_unit_of, never, is_same_phrase, usual};
    columns->model.count = 0;
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (cut_by_count(wanted, &row->spans, ways[i], &columns->names)) return;
}

/* Each stretch of the rule gets the words above it. */
static bool name_by_rule(struct spans *names, const struct spans *header, const struct spans *rule) {
    const struct span *word = header->items, *end = word + header->count;
    names->count = 0;
    for (const struct span *stretch = rule->items; stretch < rule->items + rule->count; stretch++) {
        if (word == end || !overlaps(word, stretch)) return false;
        struct span *name = spans_add(names, *word++);
        while (word < end && overlaps(word, stretch)) join(name, word++);
        name->left = stretch->left;
        name->right = stretch->right;
    }
    return word == end;
}

/* A word with no cell below it, one blank from the next name, is a part of that name: Avg Latency. */
static void join_names_above_nothing(struct spans *names, const struct spans *cells) {
    size_t kept = 0;
    bool has_cell = false;
    for (size_t i = 0; i < names->count; i++) {
        bool is_filled = cells->items[i].text.length;
        if (kept && !(has_cell && is_filled) &&
            is_one_blank_apart(&names->items[kept - 1], &names->items[i]) &&
            (is_filled || !has_cell || i + 1 == names->count ||
             !is_one_blank_apart(&names->items[i], &names->items[i + 1]))) {
            join(&names->items[kept - 1], &names->items[i]);
            has_cell |= is_filled;
        } else {
            names->items[kept++] = names->items[i];
            has_cell = is_filled;
        }
    }
    names->count = kept;
}

static void name_by_words(struct aligned_columns *columns, const struct words *header, joins *belong_together,
                          bool with_row_names) {
    const struct span *first = header->spans.items;
    columns->names.count = 0;
    if (with_row_names)
        spans_add(&columns->names, (struct span){.text = {first->text.data, 0}, .right = first->left > 0});
    group(&columns->names, &header->spans, belong_together);
}

/* R, pandas and GROMACS give the column of row names no name. */
static enum fit name_with_row_names(struct aligned_columns *columns, const struct words *header,
                                    const struct words *row, struct spans *cells) {
    const struct span *first = header->spans.items;
    bool is_quoted = first->right - first->left == first->text.length + 2;
    name_by_words(columns, header, is_bracketed, true);
    enum fit fit = aligned_cut(columns, row, cells);
    if (fit == FIT_PLACED || (fit == FIT_COUNTED && is_quoted)) return fit;
    if (!first->left) return FIT_NONE;
    /* Its names may have several words, and a row's name may be flush right. */
    name_by_words(columns, header, is_same_phrase, true);
    columns->names.items->right = first->left - 1;
    return columns->names.count > 2 && aligned_cut(columns, row, cells) == FIT_PLACED ? FIT_PLACED : FIT_NONE;
}

static enum fit choose_names(struct aligned_columns *columns, const struct words *header,
                             const struct words *row, struct spans *cells) {
    static joins *const ways[] = {is_bracketed, is_same_phrase, never};
    enum fit best = FIT_NONE;
    size_t chosen = 0;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        name_by_words(columns, header, ways[i], false);
        enum fit fit = columns->names.count > 1 ? aligned_cut(columns, row, cells) : FIT_NONE;
        /* Only its place can show that a word in brackets is a name of its own, and no unit. */
        if (fit <= best || (ways[i] == never && fit != FIT_PLACED && fit != FIT_GAPPED)) continue;
        best = fit;
        chosen = i;
    }
    if (best == FIT_NONE) return name_with_row_names(columns, header, row, cells);
    name_by_words(columns, header, ways[chosen], false);
    if (aligned_cut(columns, row, cells) != FIT_GAPPED) return best;
    join_names_above_nothing(&columns->names, cells);
    return columns->names.count > 1 ? aligned_cut(columns, row, cells) : FIT_NONE;
}

enum fit aligned_find_columns(struct aligned_columns *columns, const struct words *header,
                              const struct words *rule, const struct words *row, struct spans *cells) {
    columns->model.count = 0;
    if (!header->spans.count) return FIT_NONE;
    enum fit fit = FIT_NONE;
    if (rule && rule->spans.count > 1 && name_by_rule(&columns->names, &header->spans, &rule->spans))
        fit = aligned_cut(columns, row, cells);
    if (fit == FIT_NONE) fit = choose_names(columns, header, row, cells);
    if (fit != FIT_NONE) spans_copy(&columns->model, cells);
    return fit;
}
