#include "common/readers/text/finder_state.h"

#include <ctype.h>

struct finder *finder_new(struct arena *arena, struct cutter *cutter) {
    struct finder *finder = ARENA_NEW(arena, struct finder, 1);
    finder->cutter = cutter;
    finder->header_words.spans.arena = finder->rule_words.spans.arena = finder->weak_label.arena = arena;
    finder->columns.names.arena = finder->columns.model.arena = arena;
    for (size_t i = 0; i < MOST_HEADINGS; i++)
        finder->headings[i].text.arena = finder->headings[i].rule_text.arena = arena;
    return finder;
}

void finder_start(struct finder *finder, struct finder_hints hints) {
    memset(&finder->hints, 0, sizeof *finder - offsetof(struct finder, hints));
    finder->hints = hints;
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool holds_name(struct text line, const char *name) {
    size_t length = strlen(name);
    const char *end = line.data + line.length;
    for (const char *at = line.data; length && (at = memmem(at, (size_t)(end - at), name, length)); at++)
        if ((at == line.data || !is_in_name(at[-1])) && (at + length == end || !is_in_name(at[length])))
            return true;
    return false;
}

bool finder_hints_allow(const struct finder_hints *hints, const struct clean_line *line) {
    if (hints->start) return patterns_match_line(hints->start, line);
    for (size_t i = 0; i < hints->expected.count; i++)
        if (holds_name(line->text, hints->expected.items[i])) return true;
    return !hints->expected.count;
}

static bool has_given_count(const struct finder *finder, const struct run *run) {
    size_t wanted = finder->hints.column_count;
    return wanted && run->profile.width - run->profile.lead <= wanted && wanted <= run->profile.count;
}

static uint64_t worth_of(const struct finder *finder, const struct run *run) {
    bool is_plain = run->layout.separator != ALIGNED && !run->profile.spaced;
    return run->rows * (1 + is_plain) + (run->rows && has_given_count(finder, run) ? UINT32_MAX : 0);
}

void finder_add_to_run(struct finder *finder, const struct clean_line *line, char separator,
                       const struct profile *row) {
    struct run *run = &finder->run;
    if (run->layout.separator != separator || run->profile.count != row->count)
        *run = (struct run){
            .layout = {.separator = separator, .model = line_place_of(line), .count = row->count},
            .profile = *row};
    run->rows++;
    run->last_content = finder->content;
    run->ends_in_blank = run->ends_in_rule = false;
    if (worth_of(finder, run) > worth_of(finder, &finder->longest_run)) finder->longest_run = *run;
}

/* Settings, such as threads,4, stand apart from the header. Other lines of that shape may be rows. */
void finder_note_rows_above(const struct finder *finder, const struct profile *row, struct layout *layout) {
    const struct run *run = &finder->run;
    bool is_setting = row->count == 2 && !run->profile.starts_with_digit && run->ends_in_blank;
    if (run->layout.separator == layout->separator && run->profile.count == row->count && !is_told(finder) &&
        run->profile.number_bits == row->number_bits && run->profile.spaced == row->spaced &&
        !run->profile.phrase && !run->profile.sentence && !is_setting &&
        run->layout.model.number < layout->header.number)
        layout->rows_above = run->layout.model;
    const struct run *longest = &finder->longest_run;
    if (layout->separator != ALIGNED && longest->layout.separator == layout->separator && longest->rows > 2 &&
        longest->profile.count > 2 && !longest->profile.spaced && !is_told(finder) &&
        longest->layout.model.number < layout->header.number)
        layout->rows_above = longest->layout.model;
}

/* True for the lines of a JSON document, whose commas and numbers make no table. */
static bool passes_json(struct finder *finder, struct text line) {
    if (finder->in_json) {
        finder->in_json = !line.length || (line.data[0] != '}' && line.data[0] != ']');
        return true;
    }
    if (finder->hints.start || !line_starts_json(line)) return false;
    line = text_trim(line);
    finder->in_json = line.length <= 2;
    return true;
}

bool finder_feed(struct finder *finder, struct clean_line *line, struct layout *layout) {
    if (line->offset < finder->record_end) return false;
    if (passes_json(finder, line->text)) {
        finder->content++;
        return false;
    }
    bool is_ruled = line_is_ruled(line->text);
    if (is_ruled || line_is_empty(line->text)) {
        struct heading *heading = finder->headings;
        if (is_ruled && finder->heading_count && heading->last_content == finder->content &&
            !heading->rule.number) {
            heading->rule = line_place_of(line);
            heading->rule_text.length = 0;
            buffer_append(&heading->rule_text, line->text.data, line->text.length);
        }
        finder->after_blank = finder->run.ends_in_blank = true;
        finder->run.ends_in_rule = is_ruled;
        return false;
    }
    if (line_is_from_profiler(line->text) && !finder->hints.start) return false;
    finder->content++;
    /* Nothing above the first line that matches start matters. */
    finder->has_started =
        finder->has_started || !finder->hints.start || finder_hints_allow(&finder->hints, line);
    enum verdict verdict = finder->has_started ? finder_feed_delimited(finder, line, layout) : NOT_DELIMITED;
    bool is_found = verdict == FIRST_ROW ||
                    (finder->has_started && finder_feed_aligned(finder, line, verdict == DELIMITED, layout));
    finder->after_blank = false;
    return is_found;
}

bool finder_needs_no_logs(const struct finder *finder) {
    bool is_all_text = finder->chains->length == finder->content && !finder->chains->lines->profile.phrase;
    return !(finder->chain_count && is_all_text) &&
           !(finder->run.last_content == finder->content && finder->hints.column_count);
}

void finder_pass(struct finder *finder, uint64_t lines) {
    finder->content += lines;
}

/* A table of text: lines of one shape, with no blank after the separator unless they are all there is. */
static const struct chain *text_table(const struct finder *finder) {
    const struct chain *best = NULL;
    for (const struct chain *chain = finder->chains; chain < finder->chains + finder->chain_count; chain++) {
        const struct profile *names = &chain->lines->profile;
        bool is_all = chain->length == finder->content && !chain->is_comment;
        bool has_rows = chain->length > 1 && chain->lines[1].content == chain->lines[0].content + 1;
        bool is_prose = names->spaced || names->sentence || chain->is_comment;
        bool is_table =
            finder->hints.start || (is_prose ? is_all && !finder->hints.among_logs && has_rows &&
                                                   !names->sentence && !names->has_figures
                                             : has_rows || (chain->lines->content == 1 && !finder->run.rows &&
                                                            finder->content < CONVINCING_LINES / 16));
        if (is_table && (!best || chain->length > best->length)) best = chain;
    }
    return best;
}

bool finder_has_seen_enough(const struct finder *finder) {
    if (finder->content % CONVINCING_LINES || finder->content == 0) return false;
    const struct chain *text = text_table(finder);
    const struct run *run = &finder->longest_run;
    if (finder->one_column.header.number == 1 && finder->lone_words + 1 >= finder->content) return true;
    return (text && text->length == finder->content && !text->lines->profile.spaced) ||
           (run->rows == finder->content && !is_told(finder));
}

bool finder_conclude(const struct finder *finder, struct layout *layout) {
    const struct run *run = &finder->longest_run;
    const struct chain *text = text_table(finder);
    bool has_run = run->rows && !is_told(finder);
    bool is_word_list =
        finder->lone_words == finder->content && finder->content > 1 && !finder->hints.among_logs && !has_run;
    struct layout of_text = {0}, of_words = {.separator = ',', .header = {.number = 1}};
    if (text) of_text = (struct layout){.separator = text->separator, .header = text->lines->place};
    bool has_names = finder->hints.column_count;
    /* The surest first. */
    const struct {
        bool applies;
        const struct layout *layout;
    } choices[] = {
        {has_run && has_given_count(finder, run) && !finder->weak.separator, &run->layout},
        {text && text->length == finder->content, &of_text},
        {finder->weak.separator, &finder->weak},
        {finder->ragged.separator && !has_names, &finder->ragged},
        {finder->one_column.separator && !(has_run && run->rows > 1), &finder->one_column},
        {text && !(has_run && run->rows > text->length) && !has_names, &of_text},
        {has_run, &run->layout},
        {is_word_list && finder->lone_name.number && !is_told(finder), &of_words},
    };
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (!choices[i].applies) continue;
        *layout = *choices[i].layout;
        return true;
    }
    return false;
}

bool finder_has_just_met(const struct finder *finder, const struct clean_line *line, struct layout *layout) {
    *layout = finder->weak.model.number == line->number ? finder->weak : finder->one_column;
    return layout->model.number == line->number;
}
