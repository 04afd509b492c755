#include "common/readers/text/matrix.h"

#include "common/table/number.h"

bool matrix_has_names(const struct text_table *table, const struct cut *cut) {
    const struct profile *line = &cut->profile;
    if (line->numbers + line->has_columns_inside < 2 || line->fraction_bits || line->absent ||
        line->words > 1 || line->sentence || table->lead >= 64 || line->number_bits >> table->lead & 1)
        return false;
    struct text name = row_cell(&cut->row, line->lead);
    if (cell_names_a_statistic(name) || cell_names_a_footer(name)) return false;
    for (size_t i = line->lead + 1; i < line->width; i++)
        if (text_equal(row_cell(&cut->row, i), row_cell(&cut->row, i - 1))) return false;
    return true;
}

static bool has_number_below_name(const struct profile *names, const struct profile *row) {
    return !profile_starts_with_number(names) && profile_starts_with_number(row) && row->lead == names->lead;
}

bool matrix_has_row(const struct profile *names, const struct profile *row) {
    return has_number_below_name(names, row) || !(names->number_bits & ~row->fraction_bits);
}

/* Moves on to the next line with content. False if it does not fit the table. */
static bool cut_next(const struct text_table *table, struct cutter *cutter, struct clean_line *line,
                     struct cut *cut) {
    return cutter_advance_to_content(cutter, line) && text_table_cut(table, cutter, line, cut);
}

struct line_place matrix_below_title(const struct text_table *table, struct cutter *cutter) {
    const struct line_place none = {0};
    bool is_aligned = table->layout.separator == ALIGNED;
    bool may_be_title = is_aligned ? !table->header_words.has_wide_gap : profile_filled(&table->header) < 2;
    if (!table->layout.header.number || !may_be_title || table->width < 2) return none;
    struct clean_line line = line_before(table->first_line.offset, table->first_line.number);
    struct cut names, row;
    if (!cut_next(table, cutter, &line, &names) || (is_aligned && !names.has_wide_gap)) return none;
    struct line_place place = line_place_of(&line);
    bool has_names = matrix_has_names(table, &names);
    if (!cut_next(table, cutter, &line, &row)) return none;
    /* One name between separators makes a poor header, so a matrix of one column counts too. */
    bool is_matrix = has_names ? matrix_has_row(&names.profile, &row.profile)
                               : !is_aligned && has_number_below_name(&names.profile, &row.profile);
    return is_matrix ? place : none;
}
