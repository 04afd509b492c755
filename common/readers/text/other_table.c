#include "common/readers/text/other_table.h"

#include <inttypes.h>

/* Below another table, true for a line at which the rows of this one may go on. */
static bool may_resume(struct text_reader *reader, struct clean_line *line) {
    const struct text_table *table = &reader->table;
    struct progress *at = &reader->at;
    struct cut cut;
    enum fit fit = text_table_cut(table, &reader->cutter, line, &cut);
    bool is_exact = table->layout.separator == ALIGNED ? fit == FIT_PLACED || (fit && !table->layout.is_wide)
                                                       : fit && cut.profile.spaced == table->model.spaced;
    bool is_like_row = is_exact && cut.profile.number_bits == table->model.number_bits &&
                       !cut.profile.sentence && !comment_length(line->text) &&
                       (table->model.starts_with_digit || table->model.numbers > 1 || fit == FIT_PLACED);
    if (at->other.count != table->model.count) return is_like_row;
    /* Its own rows are alike, so it takes a break in them. */
    bool is_indented = line->text.length > 2 && memcmp(line->text.data, "  ", 2) == 0;
    at->other_has_ended |= at->other_rows && (at->around.after_blank || !fit);
    at->around.after_blank = false;
    if (cut.profile.numbers && !at->other_rows++) {
        at->other_is_indented = is_indented;
        at->other_has_ended = !is_like_row;
    }
    return is_like_row &&
           (at->other_has_ended || (is_indented && !at->other_is_indented && !table->layout.is_wide));
}

enum table_step other_table_pass_line(struct text_reader *reader, struct clean_line *line) {
    if (reader->at.region == IN_OTHER_TABLE && may_resume(reader, line)) {
        struct line_place header = reader->at.other.header;
        reader->at.region = IN_REFUSED;
        return text_reader_doubt(
            reader, (struct doubt){.kind = WHERE_END, .line = line_place_of(line), .other = header},
            "this line may be a row, but it stands below the header of another table, in line %" PRIu64,
            header.number);
    }
    if (reader->at.region == IN_REFUSED)
        reader_explain(&reader->base, line->number, "left out", "it stands below a line that is in doubt");
    else
        text_reader_skip_line(reader, line,
                              reader->at.region == PAST_STOP ? "it stands below stop"
                                                             : "it stands below another table's header");
    titles_add_line(&reader->titles, line);
    return TABLE_END;
}

enum table_step other_table_enter(struct text_reader *reader, const struct layout *other,
                                  struct clean_line *line) {
    struct clean_line header = line_at(&reader->cutter, other->header);
    const struct finder_hints *hints = &reader->hints;
    bool is_ruled_out = (hints->start || hints->expected.count) && !finder_hints_allow(hints, &header);
    bool could_be_rows = other->count == reader->table.model.count && !other->after_blank && !hints->start;
    reader->at.other = *other;
    reader->at.other_rows = 0;
    reader->at.other_has_ended = false;
    bool has_rows = reader->table.model.count || reader->at.around.rows;
    reader->at.region = is_ruled_out && !could_be_rows && has_rows ? IN_OTHER_TABLE : IN_REFUSED;
    if (reader->at.region == IN_OTHER_TABLE) {
        cutter_reload(&reader->cutter, line);
        return other_table_pass_line(reader, line);
    }
    return text_reader_doubt(reader, (struct doubt){.kind = WHICH_TABLE, .line = other->header},
                             "a second table, with other columns or units, starts here");
}

bool other_table_feed(struct text_reader *reader, struct clean_line *line, struct layout *other) {
    if (!reader->at.finder_is_fed) finder_start(reader->finder, (struct finder_hints){.among_logs = true});
    reader->at.finder_is_fed = true;
    return finder_feed(reader->finder, line, other);
}

bool other_table_starts(struct text_reader *reader, struct clean_line *line, bool fits,
                        struct layout *other) {
    if (!other_table_feed(reader, line, other) && !(fits && finder_has_just_met(reader->finder, line, other)))
        return false;
    if (!fits) return true;
    const struct layout *own = &reader->table.layout;
    bool is_remark = other->is_comment && !own->is_comment && !other->is_wide;
    bool is_one_column = other->count == 1;
    struct text header = line_at(&reader->cutter, other->header).text;
    if (is_one_column) return own->count == 1 && !memchr(header.data, ' ', header.length);
    struct text first_name = text_cut(&(struct text){header.data, header.length}, other->separator);
    if (other->separator != ALIGNED && memchr(first_name.data, ':', first_name.length)) return false;
    first_name = text_trim(first_name);
    bool has_phrase = memchr(first_name.data, ' ', first_name.length);
    bool is_prose = other->separator == ALIGNED
                        ? own->is_wide && !other->is_wide &&
                              !(other->after_blank && line->number <= other->header.number + 2)
                        : memmem(header.data, header.length, ", ", 2) &&
                              (!reader->table.header.spaced || (has_phrase && !other->after_blank));
    return other->separator == own->separator && !is_remark && !is_prose && reader->at.around.rows;
}
