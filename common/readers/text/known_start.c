/* Most sources start like the last one: with its header, and a first row that differs only in its digits
 * and in the words that start cells. The search would then find the same table. */
#include "common/readers/text/text_reader.h"

#include "common/table/number.h"

enum { LONGEST_AT_SIGHT = 4096 };

struct likeness {
    size_t length; /* of the header and the first row; 0 if they are not like the known ones */
    bool has_other_words;
};

static size_t past_digits(struct text text, size_t at) {
    while (at < text.length && is_digit(text.data[at])) at++;
    return at;
}

static struct text word_at(struct text text, size_t at) {
    size_t end = at;
    while (end < text.length && text.data[end] >= 'a' && text.data[end] <= 'z') end++;
    return (struct text){text.data + at, end - at};
}

static bool is_plain_word(struct text word) {
    return word.length > 1 && !cell_is_missing(word) && !cell_is_failure(word) && !text_is(word, "inf");
}

static struct likeness compare_with_known(const struct text_reader *reader, struct text head) {
    const struct text_table *table = &reader->table;
    const struct likeness unlike = {0};
    struct text known = buffer_text(&reader->known_start);
    size_t header = table->first_line.offset, i = header, j = header;
    if (!known.length || head.length <= header || memcmp(head.data, known.data, header) != 0) return unlike;
    bool has_other_words = false;
    while (i < head.length && j < known.length) {
        if (is_digit(known.data[j])) {
            if (!is_digit(head.data[i])) return unlike;
            i = past_digits(head, i + 1);
            j = past_digits(known, j + 1);
            continue;
        }
        bool starts_cell = j == header || known.data[j - 1] == table->layout.separator;
        struct text was = starts_cell ? word_at(known, j) : (struct text){0};
        if (!was.length) {
            if (head.data[i++] != known.data[j++]) return unlike;
            continue;
        }
        struct text now = word_at(head, i);
        if (!text_equal(was, now)) {
            if (!is_plain_word(was) || !is_plain_word(now)) return unlike;
            has_other_words = true;
        }
        i += now.length;
        j += was.length;
    }
    if (j < known.length || i < header + 2) return unlike;
    return (struct likeness){.length = i, .has_other_words = has_other_words};
}

bool known_start_take(struct text_reader *reader, struct text head) {
    struct text_table *table = &reader->table;
    struct likeness likeness = compare_with_known(reader, head);
    if (!likeness.length) {
        reader->known_start.length = 0;
        reader->known_row_is_plain = false;
        return false;
    }
    size_t header = table->first_line.offset;
    struct text row = text_trim((struct text){head.data + header, likeness.length - header});
    table->model.raw_width = raw_width_of(row, table->layout.separator);
    struct text label = text_trim(text_cut(&row, table->layout.separator));
    table->model_label.length = 0;
    buffer_append(&table->model_label, label.data, label.length);
    text_reader_rewind(reader);
    text_reader_allow_plain_rows(reader);
    if (!reader->known_row_is_plain && !likeness.has_other_words)
        reader->known_row_is_plain = text_reader_next_is_plain(reader);
    return true;
}

void known_start_remember(struct text_reader *reader) {
    const struct layout *layout = &reader->table.layout;
    if (layout->header.number != 1 || layout->model.number != 2 || layout->separator == ALIGNED ||
        layout->separator == ';' || layout->model.offset != reader->table.first_line.offset ||
        reader->heeds_numbers || reader->table.model.quoted || reader->table.lead)
        return;
    uint64_t end = line_at(&reader->cutter, layout->model).next;
    struct text head = window_from(&reader->cutter.splitter.window, 0);
    if (end && end <= head.length && head.data[end - 1] == '\n')
        buffer_append(&reader->known_start, head.data, (size_t)end);
}

/* The test for a plain row never looks at the value of a digit. */
bool text_reader_accepts_at_sight(const struct table_reader *base, struct text whole) {
    const struct text_reader *reader = (const struct text_reader *)base;
    if (!reader->known_row_is_plain || whole.length > LONGEST_AT_SIGHT) return false;
    struct likeness likeness = compare_with_known(reader, whole);
    return likeness.length && likeness.length == whole.length && !likeness.has_other_words;
}
