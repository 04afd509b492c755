#include "common/readers/output.h"

#include "common/readers/compute.h"
#include "common/readers/pattern.h"
#include "common/readers/reader_parts.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_REASON = 1500 };

struct output_reader {
    struct reader_setup setup;
    struct patterns expect, reject;
    struct patterns extract; /* to tell where a value went that stdout lacks */
    struct table_reader *whole;
    struct table_reader *table; /* the same, or the one that its compute wraps */
    struct lines lines;
    struct buffer sources;
    char reason[LONGEST_REASON];
    uint64_t rows;
};

/* Keys that would have no effect. */
static int check_keys(const struct reading *reading, struct error *err) {
    bool has_table = *reading->results && !reading->extract_names.count;
    bool has_layout = is_set(reading->layout_start) || is_set(reading->layout_stop) ||
                      is_set(reading->layout_separator) || is_set(reading->layout_rows) ||
                      reading->layout_skip.count || reading->layout_columns.count;
    if (has_layout && !has_table)
        return error_mistake(err, "layout describes a table, so it needs results, and no extract");
    if (reading->reduce_names.count && !has_table && !reading->extract_names.count)
        return error_mistake(err, "reduce needs results or extract");
    for (size_t i = 0; i < reading->reduce_names.count; i++)
        if (strings_find(reading->compute_names, reading->reduce_names.items[i]) >= 0)
            return error_mistake(
                err, "reduce.%s: compute comes after reduce, so reduce the columns that the formula uses",
                reading->reduce_names.items[i]);
    return 0;
}

static struct output_reader *open_with(struct arena *arena, const struct reading *reading,
                                       struct explainer explainer, struct error *err) {
    struct output_reader *reader = ARENA_NEW(arena, struct output_reader, 1);
    *reader = (struct output_reader){.setup = {.reading = reading,
                                               .is_point = true,
                                               .among_logs = same(reading->results, "stdout"),
                                               .explainer = explainer},
                                     .lines = lines_make(arena),
                                     .sources = {.arena = arena}};
    if (check_keys(reading, err) < 0) return NULL;
    reader->table = reader->whole = table_reader_new(arena, &reader->setup, err);
    if (reader->whole && reading->compute_names.count)
        reader->whole = compute_reader_new(arena, reader->whole, err);
    struct strings extracted = *reading->results ? (struct strings){0} : reading->extract_patterns;
    if (reader->whole && patterns_add_tests(arena, &reader->extract, "extract", extracted, err) == 0 &&
        patterns_add_tests(arena, &reader->expect, "expect", reading->expect, err) == 0 &&
        patterns_add_tests(arena, &reader->reject, "reject", reading->reject, err) == 0)
        return reader;
    output_reader_close(reader);
    return NULL;
}

struct output_reader *output_reader_open(struct arena *arena, const struct reading *reading,
                                         struct error *err) {
    return open_with(arena, reading, (struct explainer){0}, err);
}

struct output_reader *output_reader_open_explained(struct arena *arena, const struct reading *reading,
                                                   struct explainer explainer, struct error *err) {
    return open_with(arena, reading, explainer, err);
}

void output_reader_close(struct output_reader *reader) {
    if (!reader) return;
    patterns_free(&reader->expect);
    patterns_free(&reader->reject);
    patterns_free(&reader->extract);
    table_reader_close(reader->whole);
}

void output_set_tasks(struct output_reader *reader, uint64_t tasks) {
    reader->setup.tasks = tasks;
}

void output_set_tags(struct output_reader *reader, struct strings names, const struct text *values) {
    reader->setup.tags = (struct reader_tags){names, values};
    reader->table = reader->whole;
}

PRINTF_LIKE(2) static const char *word_reason(struct output_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->reason, sizeof reader->reason, format, arguments);
    va_end(arguments);
    return reader->reason;
}

static bool find_line(struct output_reader *reader, struct pattern *pattern, struct source source) {
    struct text matched;
    for (lines_open(&reader->lines, source); lines_next(&reader->lines);)
        if (pattern_matches_line(pattern, &reader->lines.line, &matched)) return true;
    if (reader->lines.window.failure) reader->setup.notes.failure = reader->lines.window.failure;
    return false;
}

static bool find_anywhere(struct output_reader *reader, struct pattern *pattern,
                          const struct point_output *output) {
    if (find_line(reader, pattern, output_source(output, &output->out)) ||
        find_line(reader, pattern, output_source(output, &output->err)))
        return true;
    for (size_t i = 0; i < output->file_count; i++)
        if (find_line(reader, pattern, output_source(output, &output->files[i]))) return true;
    return false;
}

static const char *check_lines(struct output_reader *reader, const struct point_output *output) {
    const struct reading *reading = reader->setup.reading;
    for (size_t i = 0; i < reader->reject.count; i++) {
        if (!find_anywhere(reader, reader->reject.items[i], output)) continue;
        struct text shown = quoted_line(reader->lines.line.labelled);
        return word_reason(reader, "reject \"%s\" matches the line: %.*s", reading->reject.items[i],
                           TEXT_ARGS(shown));
    }
    for (size_t i = 0; i < reader->expect.count; i++)
        if (!find_anywhere(reader, reader->expect.items[i], output))
            return word_reason(reader, "expect \"%s\" matches no line of the output",
                               reading->expect.items[i]);
    return NULL;
}

static const char *word_fault(struct output_reader *reader) {
    const struct reader_notes *notes = &reader->setup.notes;
    if (notes->failure) return strerror(notes->failure);
    if (!notes->fault_line)
        return word_reason(reader, "no row in %s: %s", notes->fault_source, notes->fault.data);
    return word_reason(reader, "line %" PRIu64 " of %s: %s", notes->fault_line, notes->fault_source,
                       notes->fault.data);
}

static int compare_sources(const void *a, const void *b) {
    return strverscmp(((const struct source *)a)->name, ((const struct source *)b)->name);
}

/* The files that `results` names, in natural order; or NULL. */
static const struct source *list_files(struct output_reader *reader, const struct point_output *output) {
    const char *results = reader->setup.reading->results;
    reader->sources.length = 0;
    for (const struct output_part *file = output->files; file && file < output->files + output->file_count;
         file++) {
        if (!same(file->name, results) && fnmatch(results, file->name, FNM_PATHNAME) != 0) continue;
        struct source source = output_source(output, file);
        source.name = file->name;
        buffer_append(&reader->sources, (const char *)&source, sizeof source);
    }
    struct source *sources = (struct source *)reader->sources.data;
    size_t count = reader->sources.length / sizeof *sources;
    if (!count) return NULL;
    qsort(sources, count, sizeof *sources, compare_sources);
    for (size_t i = 0; i + 1 < count; i++) sources[i].next = &sources[i + 1];
    return sources;
}

static bool extracts_from_stderr(struct output_reader *reader, const struct point_output *output) {
    bool is_found = false;
    for (size_t i = 0; i < reader->extract.count && !is_found; i++)
        is_found = !find_line(reader, reader->extract.items[i], output_source(output, &output->out)) &&
                   find_line(reader, reader->extract.items[i], output_source(output, &output->err));
    return is_found;
}

static const char *check_output(struct output_reader *reader, const struct point_output *output) {
    struct reader_notes *notes = &reader->setup.notes;
    notes->failure = 0;
    notes->needs_setting = false;
    const char *reason = check_lines(reader, output);
    return notes->failure ? strerror(notes->failure) : reason;
}

static const char *open_results(struct output_reader *reader, const struct point_output *output) {
    const struct reader_notes *notes = &reader->setup.notes;
    const char *results = reader->setup.reading->results;
    struct source source = output_source(output, &output->out);
    source.name = "stdout";
    if (*results && !reader->setup.among_logs) {
        const struct source *first = list_files(reader, output);
        if (!output->file_count) return word_reason(reader, "the results file %s was not written", results);
        if (!first)
            return word_reason(reader, "the results file %s was not kept; %s was", results,
                               output->files->name);
        source = *first;
    }
    reader->rows = 0;
    if (table_reader_open(reader->table, source)) return NULL;
    const char *reason = word_fault(reader);
    if (!notes->needs_setting && !notes->failure && extracts_from_stderr(reader, output))
        strncat(reader->reason, "; it matches stderr, so add 2>&1 to run",
                sizeof reader->reason - strlen(reader->reason) - 1);
    return reason;
}

const char *output_start(struct output_reader *reader, const struct point_output *output) {
    const char *reason = check_output(reader, output);
    return reason ? reason : open_results(reader, output);
}

int output_read_failure(const struct output_reader *reader) {
    return reader->setup.notes.failure;
}

bool output_needs_setting(const struct output_reader *reader) {
    return reader->setup.notes.needs_setting;
}

struct table_reader *output_table(const struct output_reader *reader) {
    return reader->table;
}

bool output_next(struct output_reader *reader, struct table_row *row, const char **reason) {
    enum table_step step = table_reader_next(reader->table, row);
    if (step == TABLE_END && !reader->rows)
        step = reader_fault(reader->table, 0, "the table has only a header");
    *reason = step == TABLE_FAULT ? word_fault(reader) : NULL;
    reader->rows++;
    return step == TABLE_ROW;
}

static bool is_accepted_at_sight(const struct output_reader *reader, const struct point_output *output) {
    const struct table_reader *table = reader->table;
    if (!table->kind->accepts_at_sight) return false;
    const struct output_part *part = &output->out;
    if (!reader->setup.among_logs) {
        if (output->file_count != 1 || !same(output->files->name, reader->setup.reading->results))
            return false;
        part = output->files;
    }
    return part->text.data && table->kind->accepts_at_sight(table, part->text);
}

const char *output_judge(struct output_reader *reader, const struct point_output *output) {
    const char *reason = check_output(reader, output);
    if (reason || is_accepted_at_sight(reader, output)) return reason;
    reason = open_results(reader, output);
    for (struct table_row row; !reason && output_next(reader, &row, &reason);) continue;
    return reason;
}
