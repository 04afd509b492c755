#include "common/readers/text/cutter.h"

void cutter_init(struct arena *arena, struct cutter *cutter) {
    *cutter = (struct cutter){.arena = arena,
                              .scratch = {.arena = arena},
                              .words = {.spans = {.arena = arena}},
                              .spans = {.arena = arena}};
    splitter_init(arena, &cutter->splitter);
}

void cutter_free(struct cutter *cutter) {
    splitter_free(&cutter->splitter);
    if (cutter->of_copies) splitter_free(cutter->of_copies);
}

bool cutter_advance_to_content(struct cutter *cutter, struct clean_line *line) {
    while (cutter_advance(cutter, line))
        if (!line_is_empty(line->text) && !line_is_ruled(line->text)) return true;
    return false;
}

void cutter_reload(struct cutter *cutter, struct clean_line *line) {
    struct clean_line again = line_before(line->offset, line->number);
    if (cutter_advance(cutter, &again))
        *line = again;
    else
        line->text = line->labelled = text_of("");
}

static void add_profile(struct cut *cut, struct text line, char separator) {
    if (cut->split != SPLIT_ROW) cut->row = (struct table_row){.lines = 1};
    cut->profile = profile_of(&cut->row, line, separator);
}

void cutter_cut_copy(struct cutter *cutter, struct text line, char separator, struct cut *cut) {
    if (!cutter->of_copies) {
        cutter->of_copies = ARENA_NEW(cutter->arena, struct splitter, 1);
        splitter_init(cutter->arena, cutter->of_copies);
    }
    window_open(&cutter->of_copies->window, source_of(line));
    cut->split = split_record(cutter->of_copies, 0, separator, &cut->row);
    cut->row.unended = false;
    add_profile(cut, line, separator);
}

void cutter_cut(struct cutter *cutter, struct clean_line *line, struct text part, char separator,
                struct cut *cut) {
    cut->next = line->next;
    if (line->was_coloured) {
        cutter_cut_copy(cutter, part, separator, cut);
        cut->row.unended = !line->ended;
        if (cut->split != SPLIT_OPEN_QUOTE) return;
    }
    size_t skipped = line->labelled.length - part.length;
    uint64_t offset = line->offset + skipped;
    cut->split = split_record(&cutter->splitter, offset, separator, &cut->row);
    if (cut->split == SPLIT_ROW) cut->next = offset + cut->row.length;
    /* Only a record that is not one whole line can have moved the window. */
    if (cut->split != SPLIT_ROW || cut->row.lines > 1 || cut->row.cells) {
        cutter_reload(cutter, line);
        if (skipped <= line->labelled.length)
            part = (struct text){line->labelled.data + skipped, line->labelled.length - skipped};
    }
    add_profile(cut, part, separator);
}
