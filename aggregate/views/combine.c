#include "aggregate/views/combine.h"

#include "aggregate/scan/ordered_output.h"
#include "aggregate/scan/walk.h"

#include "common/table/destination.h"

enum { SAMPLES = 24, CELL_STEP = 16, TAGS_STEP = 32, LINE_STEP = 96, CELLS_OF_A_LINE = 6 };
#define NO_CELL SIZE_MAX

/* Cells that are neighbours both in the part and in the output, and the commas that go before them. */
struct run {
    size_t first, end, commas;
};

struct scribe {
    struct block *block;
    uint64_t shape;
    size_t *cells; /* for each result column of the output, its place in the part's rows */
    struct run *runs;
    size_t run_count, closing_commas;
    struct buffer tags;
};

struct combination {
    struct strings results;
    struct id_map result_ids;
    size_t tag_count;
    const struct row_style *style;
    struct ordered_output ordered;
    struct scribe *scribes[MOST_WORKERS];
    struct arena arenas[MOST_WORKERS];
};

/* False if the part has a column that the output lacks. */
static bool plan_rows(const struct combination *combination, struct scribe *scribe, struct strings names) {
    size_t count = combination->results.count, commas = 0;
    for (size_t i = 0; i < count; i++) scribe->cells[i] = NO_CELL;
    for (size_t i = 0; i < names.count; i++) {
        uint32_t column = id_map_find(&combination->result_ids, text_id(text_of(names.items[i])));
        if (column == NO_POSITION) return false;
        scribe->cells[column] = i;
    }
    struct run *run = scribe->runs;
    for (size_t i = 0; i < count; i++) {
        size_t cell = scribe->cells[i];
        if (cell == NO_CELL)
            commas++;
        else if (run > scribe->runs && commas == 0 && run[-1].end == cell)
            run[-1].end++;
        else {
            *run++ = (struct run){cell, cell + 1, commas + 1};
            commas = 0;
        }
    }
    scribe->run_count = (size_t)(run - scribe->runs);
    scribe->closing_commas = commas;
    return true;
}

_Static_assert((int)LINE_STEP <= (int)WINDOW_SLACK, "a line is read a step past its end");

/* May read and write a step past the end, which rows and blocks have room for. A step that is longer than
 * most texts spares the processor a guess at the number of steps. */
static inline char *copy_in_steps(char *to, const char *from, size_t length, size_t step) {
    size_t done = 0;
    do memcpy(to + done, from + done, step);
    while ((done += step) < length);
    return to + length;
}

static inline char *add_commas(char *to, size_t count) {
    *to = ',';
    if (count > 1) memset(to, ',', count);
    return to + count;
}

static inline char *copy_run(char *to, const struct table_row *row, const struct run *run) {
    if (row->cells) {
        for (size_t i = run->first; i < run->end; i++) {
            to = copy_in_steps(to, row->cells[i].data, row->cells[i].length, CELL_STEP);
            *to++ = ',';
        }
        return to - 1;
    }
    size_t start = row->starts[run->first], length = row->starts[run->end] - start - 1;
    char *end = run->end - run->first < CELLS_OF_A_LINE
                    ? copy_in_steps(to, row->data + start, length, CELL_STEP)
                    : copy_in_steps(to, row->data + start, length, LINE_STEP);
    if (run->end - run->first > 1 && row->data[row->starts[run->first + 1] - 1] != ',')
        for (size_t i = run->first + 1; i < run->end; i++) to[row->starts[i] - start - 1] = ',';
    return end;
}

static inline void add_row(const struct combination *combination, const struct scribe *scribe,
                           const struct table_row *row) {
    const struct row_style *style = combination->style;
    struct buffer *out = &scribe->block->rows;
    size_t room = scribe->tags.length + row->length + combination->results.count + 2 * LINE_STEP;
    char *to = out->capacity - out->length > room ? out->data + out->length : buffer_reserve(out, room);
    to = copy_in_steps(to, scribe->tags.data, scribe->tags.length, TAGS_STEP);
    if (row_style_copies(style, row)) {
        for (const struct run *run = scribe->runs; run < scribe->runs + scribe->run_count; run++)
            to = copy_run(add_commas(to, run->commas), row, run);
        to = add_commas(to, scribe->closing_commas);
        if (style->row_end.length == 2) *to++ = '\r';
        *to++ = '\n';
        out->length = (size_t)(to - out->data);
        return;
    }
    out->length += scribe->tags.length;
    for (size_t i = 0; i < combination->results.count; i++)
        row_style_add_cell(style, combination->tag_count + i,
                           scribe->cells[i] == NO_CELL ? text_of("") : row_cell(row, scribe->cells[i]), out);
    buffer_append(out, style->row_end.data, style->row_end.length);
}

static struct scribe *scribe_of(struct combination *combination, size_t worker) {
    struct arena *arena = &combination->arenas[worker];
    if (!combination->scribes[worker])
        *(combination->scribes[worker] = ARENA_NEW(arena, struct scribe, 1)) =
            (struct scribe){.cells = ARENA_NEW(arena, size_t, combination->results.count),
                            .runs = ARENA_NEW(arena, struct run, combination->results.count),
                            .tags = {.arena = arena}};
    struct scribe *scribe = combination->scribes[worker];
    if (!scribe->block) scribe->block = ordered_output_take(&combination->ordered);
    return scribe;
}

static bool write_part(struct walk *walk, size_t worker, size_t batch, struct cursor *cursor) {
    struct combination *combination = walk->context;
    struct scribe *scribe = scribe_of(combination, worker);
    if (scribe->shape != cursor->shape && !plan_rows(combination, scribe, cursor->results)) return false;
    scribe->shape = cursor->shape;
    scribe->tags.length = 0;
    for (size_t i = 0; i < combination->tag_count; i++)
        row_style_add_cell(combination->style, i, cursor->tags[i], &scribe->tags);
    buffer_reserve(&scribe->tags, TAGS_STEP);
    for (struct table_row row; cursor_next(cursor, &row);) {
        add_row(combination, scribe, &row);
        if (scribe->block->rows.length < BLOCK_SIZE) continue;
        ordered_output_give(&combination->ordered, scribe->block, batch, false);
        scribe->block = ordered_output_take(&combination->ordered);
    }
    return true;
}

static void end_batch(struct walk *walk, size_t worker, size_t batch) {
    struct combination *combination = walk->context;
    struct scribe *scribe = scribe_of(combination, worker);
    ordered_output_give(&combination->ordered, scribe->block, batch, true);
    scribe->block = NULL;
}

static void write_blocks(struct walk *walk, size_t started) {
    struct ordered_output *ordered = &((struct combination *)walk->context)->ordered;
    if (started) {
        ordered_output_write(ordered, walk->batch_count);
        return;
    }
    ordered->is_direct = true;
    walk_alone(walk);
}

static bool same_names(struct strings a, struct strings b) {
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (!same(a.items[i], b.items[i])) return false;
    return a.count == b.count;
}

static int conclude(struct walk *walk, struct error *err) {
    for (size_t i = 0; i < walk->findings.column_count; i++) {
        const struct found_column *column = &walk->findings.columns[i];
        const char *conflict = unit_record_conflict(walk->data, &column->units, column->name);
        if (conflict) dataset_problem(walk->data, "%s", conflict);
    }
    return walk_conclude(walk, err);
}

/* Writes with the columns that the dataset has so far. Returns 1, and leaves no file, if they prove wrong. */
static int write_table(struct dataset *data, struct table_target target, bool is_final, struct error *err) {
    struct combination combination = {
        .results = data->results, .result_ids = {.arena = data->arena}, .tag_count = data->tags.shown};
    struct strings names = {0};
    for (size_t i = 0; i < data->tags.shown; i++)
        strings_add(data->arena, &names, data->tags.columns[i].name);
    for (size_t i = 0; i < data->results.count; i++) {
        strings_add(data->arena, &names, data->results.items[i]);
        id_map_add(&combination.result_ids, text_id(text_of(data->results.items[i])));
    }
    struct table_writer *writer = table_writer_open(data->arena, target, names, err);
    if (!writer) return -1;
    combination.style = table_writer_style(writer);
    ordered_output_init(&combination.ordered, writer);
    struct walk walk = {.data = data,
                        .context = &combination,
                        .visit = write_part,
                        .end_batch = end_batch,
                        .oversee = write_blocks,
                        .keeps_totals = true,
                        .is_final = is_final};
    walk_run(&walk);
    ordered_output_free(&combination.ordered);
    for (size_t i = 0; i < MOST_WORKERS; i++) arena_free(&combination.arenas[i]);

    int rc = walk.stopped || !same_names(combination.results, data->results);
    if (rc == 0) rc = conclude(&walk, err);
    if (walk.must_judge && dataset_judge(data, err) < 0) rc = -1;
    /* An earlier table is worth more than one for which nothing could be read. */
    if (rc == 0 &&
        (data->results.count || walk.findings.rows || !data->problems.count || data->selection.count))
        return table_writer_close(writer, err);
    table_writer_discard(writer);
    return rc;
}

int combine(struct dataset *data, struct table_target target, struct error *err) {
    /* A file can be begun again, so a few headers are taken to stand for all, and each input is opened
     * once. A stream cannot, and every header is read before its first row. */
    int rc = 1;
    if (destination_is_drafted(target.path))
        rc = walk_survey(data, SAMPLES, false, err) < 0 ? -1 : write_table(data, target, false, err);
    if (rc == 1)
        rc = walk_survey(data, 0, true, err) < 0 || walk_check_filter(data, err) < 0
                 ? -1
                 : write_table(data, target, true, err);
    return rc == 1 ? error_set(err, "the inputs changed their columns while they were being read") : rc;
}
