/* Tells, for each line of a source, what the inner reader took it for. */
#include "common/readers/lines.h"
#include "common/readers/reader_parts.h"

struct explanation {
    struct table_reader base;
    struct table_reader *inner;
    struct lines lines;
    struct source source;
    /* For the lines of which the inner reader says nothing: */
    const char *taken_for, *why;
};

static void tell_until(struct explanation *explanation, uint64_t line, const char *taken_for,
                       const char *why) {
    const struct explainer *explainer = &explanation->base.setup->explainer;
    struct lines *lines = &explanation->lines;
    while (lines->line.number < line && lines_next(lines)) {
        bool is_meant = lines->line.number == line, is_blank = !text_trim(lines->line.text).length;
        explainer->tell(explainer->context, &explanation->source, lines->line.number,
                        is_meant   ? taken_for
                        : is_blank ? "blank"
                                   : explanation->taken_for,
                        is_meant   ? why
                        : is_blank ? ""
                                   : explanation->why,
                        lines->line.labelled);
    }
}

void reader_explain(struct table_reader *reader, uint64_t line, const char *taken_for, const char *why) {
    if (reader->setup->explanation) tell_until(reader->setup->explanation, line, taken_for, why);
}

static void tell_fault(struct explanation *explanation) {
    const struct reader_notes *notes = &explanation->base.setup->notes;
    /* A fault may name a line that only a later one has put in doubt. */
    if (notes->fault_line <= explanation->lines.line.number) {
        const struct explainer *explainer = &explanation->base.setup->explainer;
        explainer->tell(explainer->context, &explanation->source, notes->fault_line, "fault",
                        notes->fault.data, text_of(""));
        return;
    }
    tell_until(explanation, notes->fault_line, "fault", notes->fault.data);
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct explanation *explanation = (struct explanation *)base;
    bool extracts = base->setup->reading->extract_names.count;
    explanation->source = *source;
    explanation->taken_for = extracts ? "skipped" : "continued";
    explanation->why = extracts ? "no pattern matches it" : "it belongs to the record above";
    lines_open(&explanation->lines, *source);
    if (explanation->inner->kind->open(explanation->inner, source)) {
        reader_mirror(base, explanation->inner);
        return true;
    }
    explanation->taken_for = "left out";
    explanation->why = "no table was chosen";
    tell_fault(explanation);
    tell_until(explanation, UINT64_MAX, "", "");
    return false;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct explanation *explanation = (struct explanation *)base;
    enum table_step step = table_reader_next(explanation->inner, row);
    base->line = explanation->inner->line;
    if (step == TABLE_FAULT)
        tell_fault(explanation);
    else if (step == TABLE_END)
        tell_until(explanation, UINT64_MAX, "", "");
    else if (row->total_label)
        tell_until(explanation, base->line, "total",
                   "it sums up the rows above, and no statistic counts it with them");
    else
        tell_until(explanation, base->line, "row",
                   base->setup->reading->extract_names.count ? "it matches extract"
                                                             : "it has the table's shape");
    return step;
}

static void close_reader(struct table_reader *base) {
    table_reader_close(((struct explanation *)base)->inner);
}

struct table_reader *explain_reader_new(struct arena *arena, struct table_reader *inner) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    struct explanation *explanation = ARENA_NEW(arena, struct explanation, 1);
    *explanation = (struct explanation){
        .base = reader_base(&kind, inner->setup), .inner = inner, .lines = lines_make(arena)};
    inner->setup->explanation = explanation;
    return &explanation->base;
}
