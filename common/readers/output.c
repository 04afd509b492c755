#include "common/readers/output.h"

#include "common/readers/pattern.h"

#include <inttypes.h>

enum { LONGEST_QUOTED_LINE = 120 };

struct output_reader {
    const struct reading *reading;
    struct patterns expect, reject, extract;
    struct table_reader *table;
    struct table_reader extracted; /* stands for `table` where the sweep reads no table */
    struct window window;
    struct buffer reason, *values;
    struct text *cells;
    const char *source_name;
    uint64_t offset, rows;
    int failure; /* the errno of a read that failed */
};

static bool extracts(const struct reading *reading) {
    return reading->extract_names.count > 0;
}

static bool reads_table(const struct reading *reading) {
    return *reading->results && !extracts(reading);
}

static int compile_extract(struct arena *arena, struct output_reader *reader, struct error *err) {
    const struct reading *reading = reader->reading;
    size_t names = reading->extract_names.count;
    if (*reading->row_pattern)
        return patterns_add(arena, &reader->extract, "extract.pattern", reading->row_pattern, names, err);
    if (reading->extract_patterns.count != names)
        return error_mistake(err, "extract: each name needs a pattern");
    for (size_t i = 0; i < names; i++) {
        const char *key = arena_printf(arena, "extract.%s", reading->extract_names.items[i]);
        if (patterns_add(arena, &reader->extract, key, reading->extract_patterns.items[i], 1, err) < 0)
            return -1;
    }
    return 0;
}

static int compile_tests(struct arena *arena, struct patterns *patterns, const char *key,
                         struct strings sources, struct error *err) {
    for (size_t i = 0; i < sources.count; i++)
        if (patterns_add(arena, patterns, key, sources.items[i], 0, err) < 0) return -1;
    return 0;
}

struct output_reader *output_reader_open(struct arena *arena, const struct reading *reading,
                                         struct error *err) {
    struct output_reader *reader = ARENA_NEW(arena, struct output_reader, 1);
    size_t names = reading->extract_names.count;
    *reader = (struct output_reader){.reading = reading,
                                     .extracted = {.columns = reading->extract_names,
                                                   .header_serial = 1,
                                                   .comma_lines = ARENA_NEW(arena, uint64_t, names)},
                                     .window = {.arena = arena},
                                     .reason = {.arena = arena},
                                     .values = ARENA_NEW(arena, struct buffer, names),
                                     .cells = ARENA_NEW(arena, struct text, names)};
    for (size_t i = 0; i < names; i++) reader->values[i].arena = arena;
    if (compile_extract(arena, reader, err) < 0 ||
        compile_tests(arena, &reader->expect, "expect", reading->expect, err) < 0 ||
        compile_tests(arena, &reader->reject, "reject", reading->reject, err) < 0) {
        output_reader_close(reader);
        return NULL;
    }
    if (reads_table(reading))
        reader->table = table_reader_new(
            arena, (struct table_reader_options){.among_logs = same(reading->results, "stdout"),
                                                 .expected = reading->metrics});
    return reader;
}

void output_reader_close(struct output_reader *reader) {
    if (!reader) return;
    patterns_free(&reader->expect);
    patterns_free(&reader->reject);
    patterns_free(&reader->extract);
    if (reader->table) table_reader_free(reader->table);
}

#define REASON(reader, ...)                                                                                  \
    ((reader)->reason.length = 0, buffer_printf(&(reader)->reason, __VA_ARGS__), (reader)->reason.data)

static bool find_line(struct output_reader *reader, struct pattern *pattern, struct source source,
                      struct line *line) {
    struct window *window = &reader->window;
    window_open(window, source);
    for (line->next = 0; window_line(window, line->next, line);)
        if (pattern_matches(pattern, line->text)) return true;
    if (window->failure) reader->failure = window->failure;
    return false;
}

static bool find_anywhere(struct output_reader *reader, struct pattern *pattern,
                          const struct point_output *output, struct line *line) {
    return find_line(reader, pattern, output_source(output, &output->out), line) ||
           find_line(reader, pattern, output_source(output, &output->err), line) ||
           (output->file_count && find_line(reader, pattern, output_source(output, output->files), line));
}

static struct text quoted(struct text line) {
    line = text_trim(line);
    return (struct text){line.data, line.length < LONGEST_QUOTED_LINE ? line.length : LONGEST_QUOTED_LINE};
}

static const char *check_lines(struct output_reader *reader, const struct point_output *output) {
    struct line line;
    for (size_t i = 0; i < reader->reject.count; i++) {
        if (!find_anywhere(reader, reader->reject.items[i], output, &line)) continue;
        struct text shown = quoted(line.text);
        return REASON(reader, "reject \"%s\" matches the line: %.*s", reader->reading->reject.items[i],
                      TEXT_ARGS(shown));
    }
    for (size_t i = 0; i < reader->expect.count; i++)
        if (!find_anywhere(reader, reader->expect.items[i], output, &line))
            return REASON(reader, "expect \"%s\" matches no line of the output",
                          reader->reading->expect.items[i]);
    return NULL;
}

static const char *word_fault(struct output_reader *reader) {
    const struct table_reader *table = reader->table;
    if (!table->line)
        return REASON(reader, "no row in %s: %s; it needs a header and rows, or else extract",
                      reader->source_name, table->fault);
    return REASON(reader, "line %" PRIu64 " of %s: %s", table->line, reader->source_name, table->fault);
}

const char *output_start(struct output_reader *reader, const struct point_output *output) {
    reader->failure = 0;
    const char *results = reader->reading->results, *reason = check_lines(reader, output);
    if (reader->failure) return strerror(reader->failure);
    if (reason) return reason;
    bool from_file = *results && !same(results, "stdout");
    if (from_file && !output->file_count)
        return REASON(reader, "the results file %s was not written", results);
    if (from_file && !same(output->files->name, results))
        return REASON(reader, "the results file %s was not kept; %s was", results, output->files->name);
    struct source source =
        from_file ? output_source(output, output->files) : output_source(output, &output->out);
    reader->source_name = from_file ? results : "stdout";
    reader->offset = reader->rows = reader->extracted.line = 0;
    if (reader->table) return table_reader_start(reader->table, source) ? NULL : word_fault(reader);
    window_open(&reader->window, source);
    return NULL;
}

int output_read_failure(const struct output_reader *reader) {
    return reader->failure ? reader->failure
           : reader->table ? reader->table->failure
                           : reader->window.failure;
}

const struct table_reader *output_table(const struct output_reader *reader) {
    return reader->table ? reader->table : &reader->extracted;
}

static void keep_value(struct output_reader *reader, size_t column, struct text value) {
    struct buffer *kept = &reader->values[column];
    value = text_trim(value);
    kept->length = 0;
    buffer_append(kept, value.data, value.length);
    buffer_reserve(kept, WINDOW_SLACK);
    reader->cells[column] = (struct text){kept->data, kept->length};
}

static bool next_line(struct output_reader *reader, struct text *text) {
    struct line line;
    if (!window_line(&reader->window, reader->offset, &line)) return false;
    reader->offset = line.next, *text = line.text;
    reader->extracted.line++;
    return true;
}

static const char *word_cut_number(struct output_reader *reader, const char *key, struct text line) {
    struct text shown = quoted(line);
    return REASON(
        reader,
        "extract.%s does not take the whole of a number in: %.*s; write a group that does, such as ([^ ]+), "
        "or put what stands beside the number into the pattern",
        key, TEXT_ARGS(shown));
}

static bool extract_row(struct output_reader *reader, const char **reason) {
    struct pattern *pattern = reader->extract.items[0];
    for (struct text line; next_line(reader, &line);) {
        bool matches = pattern_matches(pattern, line);
        if (matches ? pattern_cuts_number(pattern, line) : pattern_misses_exponent(pattern, line))
            return *reason = word_cut_number(reader, "pattern", line), false;
        if (!matches) continue;
        for (size_t i = 0; i < reader->extracted.columns.count; i++)
            keep_value(reader, i, pattern_group(pattern, line, i));
        return true;
    }
    if (!reader->rows)
        *reason = REASON(reader, "extract.pattern \"%s\" matches no line of %s", reader->reading->row_pattern,
                         reader->source_name);
    return false;
}

static bool extract_last_matches(struct output_reader *reader, const char **reason) {
    size_t count = reader->extract.count;
    for (size_t i = 0; i < count; i++) reader->cells[i].data = NULL;
    for (struct text line; count && !*reason && next_line(reader, &line);) {
        for (size_t i = 0; i < count; i++) {
            struct pattern *pattern = reader->extract.items[i];
            bool matches = pattern_matches(pattern, line);
            if (matches ? pattern_cuts_number(pattern, line) : pattern_misses_exponent(pattern, line))
                *reason = word_cut_number(reader, reader->extracted.columns.items[i], line);
            if (matches) keep_value(reader, i, pattern_group(pattern, line, 0));
        }
    }
    reader->extracted.line = 0;
    for (size_t i = 0; i < count && !*reason; i++)
        if (!reader->cells[i].data)
            *reason =
                REASON(reader, "extract.%s \"%s\" matches no line of %s", reader->extracted.columns.items[i],
                       reader->reading->extract_patterns.items[i], reader->source_name);
    return !*reason;
}

bool output_next(struct output_reader *reader, struct table_row *row, const char **reason) {
    *reason = NULL;
    if (reader->table) {
        enum table_step step = table_reader_next(reader->table, row);
        if (step == TABLE_ROW) return ++reader->rows;
        if (step == TABLE_FAULT)
            *reason = word_fault(reader);
        else if (!reader->rows)
            *reason = REASON(reader, "no row in %s: the table has only a header", reader->source_name);
        return false;
    }
    bool found = *reader->reading->row_pattern ? extract_row(reader, reason)
                                               : !reader->rows && extract_last_matches(reader, reason);
    *row = (struct table_row){
        .cells = reader->cells, .count = reader->extracted.columns.count, .needs_care = true};
    if (reader->window.failure) return *reason = strerror(reader->window.failure), false;
    return found && ++reader->rows;
}

const char *output_judge(struct output_reader *reader, const struct point_output *output) {
    const char *reason = output_start(reader, output);
    for (struct table_row row; !reason && output_next(reader, &row, &reason);) continue;
    return reason;
}
