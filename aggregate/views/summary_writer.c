#include "aggregate/views/summary_writer.h"

#include "aggregate/views/names.h"
#include "aggregate/views/terminal_table.h"
#include "common/base/workers.h"

#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct held_row {
    struct sort_key key;
    int sign; /* -1 for the largest first */
    size_t position;
    const struct text *cells;
};

/* A cell of a group, and where it stands in a share. */
struct written_cell {
    const char *data;
    size_t offset, length;
};

/* What a group's cell holds since the row before. */
struct shown_level {
    const struct summary *summary;
    uint32_t level;
};

struct summary_writer_state {
    struct arena *arena;
    const struct summary_writer_plan *plan;
    struct answer_target target;
    struct table_writer *table;    /* NULL where the answer is narrow */
    size_t *columns, column_count; /* the group columns that are shown */
    bool *counts_bytes;            /* for each of the plan's columns */
    struct strings names, lifted;
    long sort_column, sort_cell; /* one of the plan's columns, or one of `own` in a row; or -1 */
    /* The row at hand: */
    struct text *cells;
    struct shown_level *shown;
    char (*spaces)[NUMBER_SIZE]; /* one for each cell, and one to spare for row_style_add_number */
    bool *is_number;
    size_t filled;
    struct sort_key key;
    double last_number; /* a single value is its own min, median, mean and max */
    struct text last_text;
    struct buffer *share;         /* where a thread's rows go; NULL for the table itself */
    struct written_cell *written; /* of the share's last row */
    /* The rows wait here, if they are to be sorted or laid out: */
    struct held_row *held;
    size_t held_count;
};

static long find_column(const struct summary_writer_plan *plan, const char *name) {
    for (size_t i = 0; i < plan->column_count; i++)
        if (same(plan->columns[i].name, name)) return (long)i;
    return -1;
}

static const char *free_name(struct arena *arena, const struct summary_writer_plan *plan, const char *name) {
    if (strings_find(plan->own, name) < 0) return name;
    do name = arena_printf(arena, "group_%s", name);
    while (strings_find(plan->own, name) >= 0 || find_column(plan, name) >= 0);
    return name;
}

static bool counts_bytes(const struct summary_column *column) {
    uint64_t size = 0;
    for (size_t i = 0; i < column->levels.count; i++)
        if (*column->levels.items[i] && !text_to_count(text_of(column->levels.items[i]), &size)) return false;
    return name_counts_bytes(column->name, (double)size);
}

static const char *shown_value(const struct summary_writer_state *state, size_t column, const char *value) {
    uint64_t size;
    bool is_a_size =
        state->counts_bytes[column] && text_to_count(text_of(value), &size) && size < (uint64_t)1 << 53;
    return is_a_size ? bytes_label(state->arena, (double)size) : value;
}

static void choose_columns(struct summary_writer_state *state, bool is_for_reading) {
    const struct summary_writer_plan *plan = state->plan;
    struct arena *arena = state->arena;
    for (size_t i = 0; i < plan->column_count; i++) {
        const struct summary_column *column = &plan->columns[i];
        if ((plan->is_left_out && plan->is_left_out[i]) || column->is_implied) continue;
        state->counts_bytes[i] = answer_is_narrow(state->target) && counts_bytes(column);
        if (!is_for_reading || !plan->lifts || column->levels.count > 1) {
            state->columns[state->column_count++] = i;
            strings_add(arena, &state->names, free_name(arena, plan, column->name));
        } else if (column->levels.count && *column->levels.items[0]) {
            const char *value = shown_value(state, i, column->levels.items[0]);
            strings_add(arena, &state->lifted, arena_printf(arena, "%s=%s", column->name, value));
        }
    }
    strings_add_all(arena, &state->names, plan->own);
}

static int choose_sort(struct summary_writer_state *state, struct error *err) {
    const char *name = answer_sort_column(state->target);
    state->sort_column = state->sort_cell = -1;
    if (!name || state->plan->gives_sort_keys) return 0;
    long shown = strings_find(state->names, name);
    if (shown >= (long)state->column_count)
        state->sort_cell = shown;
    else
        state->sort_column = shown >= 0 ? (long)state->columns[shown] : find_column(state->plan, name);
    if (state->sort_cell >= 0 || state->sort_column >= 0) return 0;
    return error_mistake(err, "--sort: there is no column \"%s\"; there are %s", name,
                         list_some(state->arena, state->names));
}

int summary_writer_open(struct arena *arena, struct answer_target target,
                        const struct summary_writer_plan *plan, struct summary_writer *writer,
                        struct error *err) {
    size_t most = plan->column_count + plan->own.count;
    struct summary_writer_state *state = ARENA_NEW(arena, struct summary_writer_state, 1);
    *state = (struct summary_writer_state){.arena = arena,
                                           .plan = plan,
                                           .target = target,
                                           .columns = ARENA_NEW(arena, size_t, plan->column_count),
                                           .counts_bytes = ARENA_NEW(arena, bool, plan->column_count),
                                           .cells = ARENA_NEW(arena, struct text, most),
                                           .shown = ARENA_NEW(arena, struct shown_level, plan->column_count),
                                           .spaces = arena_alloc(arena, (most + 1) * NUMBER_SIZE),
                                           .is_number = ARENA_NEW(arena, bool, most),
                                           .key = sort_key_of("")};
    *writer =
        (struct summary_writer){.is_for_reading = table_target_is_for_reading(target.table), .state = state};
    choose_columns(state, writer->is_for_reading);
    if (choose_sort(state, err) < 0) return -1;
    if (answer_is_narrow(target)) return 0;
    state->table = table_writer_open(arena, target.table, state->names, err);
    if (!state->table) return -1;
    if (state->lifted.count) table_writer_constants(state->table, state->lifted);
    return 0;
}

void summary_writer_add_group(struct summary_writer *writer, const struct summary *summary, size_t group) {
    struct summary_writer_state *state = writer->state;
    if (state->sort_column >= 0)
        state->key = sort_key_of(summary_value(summary, group, (size_t)state->sort_column));
    for (size_t i = 0; i < state->column_count; i++) {
        size_t column = state->columns[i];
        struct shown_level *shown = &state->shown[i];
        uint32_t level = summary->levels[group * summary->column_count + column];
        if (shown->summary == summary && shown->level == level) continue; /* as most are */
        *shown = (struct shown_level){summary, level};
        state->cells[i] = text_of(shown_value(state, column, summary_value(summary, group, column)));
    }
    state->filled = state->column_count;
}

void summary_writer_add_text(struct summary_writer *writer, const char *text) {
    struct summary_writer_state *state = writer->state;
    if ((long)state->filled == state->sort_cell) state->key = sort_key_of(arena_strdup(state->arena, text));
    state->is_number[state->filled] = false;
    state->cells[state->filled++] = text_of(text);
}

void summary_writer_sort_by(struct summary_writer *writer, double value) {
    writer->state->key =
        (struct sort_key){.kind = isnan(value) ? SORTS_AS_EMPTY : SORTS_AS_NUMBER, .size = value, .text = ""};
}

struct text summary_writer_rounded(double value, char space[NUMBER_SIZE]) {
    if (!isnormal(value)) return number_format(value, space);
    double size = fabs(value);
    if (size < 1e-5 || size >= 1e15) {
        snprintf(space, NUMBER_SIZE, "%.4g", value);
        return text_of(space);
    }
    int decimals = 0;
    while (size * powers_of_ten[decimals] < 1000) decimals++;
    return number_format(round(value * powers_of_ten[decimals]) / powers_of_ten[decimals], space);
}

void summary_writer_add_number(struct summary_writer *writer, double value) {
    struct summary_writer_state *state = writer->state;
    char *space = state->spaces[state->filled];
    if ((long)state->filled == state->sort_cell) summary_writer_sort_by(writer, value);
    state->is_number[state->filled] = true;
    if (isnan(value)) {
        state->cells[state->filled++] = (struct text){space, 0};
        return;
    }
    struct text text = state->last_text;
    if (!text.data || value != state->last_number || value == 0) {
        text = writer->is_for_reading ? summary_writer_rounded(value, space) : number_format(value, space);
        state->last_text = text;
        state->last_number = value;
    }
    state->cells[state->filled++] = text;
}

static void hold_row(struct summary_writer_state *state) {
    struct text *cells = ARENA_NEW(state->arena, struct text, state->filled);
    for (size_t i = 0; i < state->filled; i++)
        cells[i] = (struct text){text_string(state->arena, state->cells[i]), state->cells[i].length};
    struct held_row row = {.key = state->key,
                           .sign = state->target.sort != answer_sort_column(state->target) ? -1 : 1,
                           .position = state->held_count,
                           .cells = cells};
    *ARENA_PUSH(state->arena, state->held, state->held_count) = row;
}

/* Most of a group's cells are as in the row above, and each run of those is copied as it was written there.
 */
static void add_row_to_share(struct summary_writer_state *state) {
    const struct row_style *style = table_writer_style(state->table);
    struct buffer *share = state->share;
    struct written_cell *above = state->written;
    size_t count = state->column_count;
    bool has_row_above = share->length;
    for (size_t column = 0; column < count;) {
        size_t from = above[column].offset, length = 0;
        for (; has_row_above && column < count && above[column].data == state->cells[column].data; column++) {
            above[column].offset = share->length + length;
            length += above[column].length;
        }
        char *to = buffer_reserve(share, length);
        if (length) memcpy(to, share->data + from, length);
        share->length += length;
        if (column == count) break;
        size_t offset = share->length;
        row_style_add_cell(style, column, state->cells[column], share);
        above[column] = (struct written_cell){
            .data = state->cells[column].data, .offset = offset, .length = share->length - offset};
        column++;
    }
    for (size_t column = count; column < style->count; column++)
        (state->is_number[column] ? row_style_add_number : row_style_add_cell)(style, column,
                                                                               state->cells[column], share);
    buffer_append(share, style->row_end.data, style->row_end.length);
}

void summary_writer_end_row(struct summary_writer *writer) {
    struct summary_writer_state *state = writer->state;
    if (state->share)
        add_row_to_share(state);
    else if (state->table && !state->target.sort)
        table_writer_row(state->table, state->cells);
    else
        hold_row(state);
    state->filled = 0;
    state->last_text.data = NULL;
}

enum { SHARE_LENGTH = 1024, SHARES = 32 };

/* Some thousands of rows, which threads write into memory, a share at a time. */
struct round {
    const struct summary_writer *writer;
    row_adder *add;
    const void *context;
    size_t first, count;
    atomic_size_t next_share;
    struct arena arenas[SHARES];
    struct buffer shares[SHARES];
    const struct round *before; /* whose rows go to the table meanwhile */
};

static void fill_shares(void *context, size_t worker) {
    (void)worker;
    struct round *round = context;
    struct arena scratch = {0};
    struct summary_writer_state state = *round->writer->state;
    struct summary_writer writer = {.is_for_reading = round->writer->is_for_reading, .state = &state};
    state.cells = ARENA_NEW(&scratch, struct text, state.names.count);
    state.shown = ARENA_NEW(&scratch, struct shown_level, state.column_count);
    state.written = ARENA_NEW(&scratch, struct written_cell, state.column_count);
    state.spaces = arena_alloc(&scratch, (state.names.count + 1) * NUMBER_SIZE);
    state.is_number = ARENA_NEW(&scratch, bool, state.names.count);
    for (size_t share; (share = round->next_share++) < SHARES;) {
        /* A copy, since the neighbours in the array are other threads'. */
        struct buffer rows = {.arena = &round->arenas[share],
                              .data = round->shares[share].data,
                              .capacity = round->shares[share].capacity};
        size_t first = round->first + share * SHARE_LENGTH;
        state.share = &rows;
        for (size_t i = first; i < first + SHARE_LENGTH && i < round->count; i++)
            round->add(round->context, &writer, i);
        round->shares[share] = rows;
    }
    arena_free(&scratch);
}

static void write_round(const struct round *round) {
    for (size_t i = 0; i < SHARES; i++)
        if (round->shares[i].length)
            table_writer_rows(round->writer->state->table, buffer_text(&round->shares[i]));
}

static void write_then_fill(void *context, size_t started) {
    struct round *round = context;
    write_round(round->before);
    fill_shares(round, started);
}

void summary_writer_add_rows(struct summary_writer *writer, size_t count, size_t threads, row_adder *add,
                             const void *context) {
    struct summary_writer_state *state = writer->state;
    if (!state->table || state->target.sort || count <= SHARE_LENGTH) {
        for (size_t i = 0; i < count; i++) add(context, writer, i);
        return;
    }
    struct round rounds[2] = {{.writer = writer, .add = add, .context = context, .count = count},
                              {.writer = writer, .add = add, .context = context, .count = count}};
    struct round *round = &rounds[0], *before = &rounds[1];
    for (size_t first = 0; first < count; first += (size_t)SHARES * SHARE_LENGTH) {
        round->first = first;
        round->next_share = 0;
        round->before = before;
        workers_run(workers_count(threads, SHARES) - 1, fill_shares, write_then_fill, round);
        struct round *filled = round;
        round = before;
        before = filled;
    }
    write_round(before);
    for (size_t i = 0; i < SHARES; i++) {
        arena_free(&round->arenas[i]);
        arena_free(&before->arenas[i]);
    }
}

/* Empty cells come last, and equal rows keep their order, whichever way the rest is sorted. */
static int compare_rows(const void *a, const void *b) {
    const struct held_row *left = a, *right = b;
    int order = (left->key.kind == SORTS_AS_EMPTY) - (right->key.kind == SORTS_AS_EMPTY);
    if (!order) order = left->sign * sort_key_compare(&left->key, &right->key);
    return order ? order : (left->position > right->position) - (left->position < right->position);
}

static struct terminal_column describe_column(const struct summary_writer_state *state, size_t position) {
    const struct summary_writer_plan *plan = state->plan;
    struct terminal_column column = {.name = state->names.items[position], .kind = TERMINAL_KEY};
    if (position < state->column_count) {
        const struct summary_column *own = &plan->columns[state->columns[position]];
        enum field field = field_named(own->name);
        bool follows = own->is_derived || own->role == ROLE_RESOURCE ||
                       (own->role == ROLE_TAG && field < FIELD_COUNT && field != FIELD_SWEEP &&
                        field != FIELD_SITE && field != FIELD_LABEL && field != FIELD_HOST);
        if (follows && plan->lifts) column.kind = TERMINAL_FOLLOWER;
    } else if (position >= state->column_count + plan->own_keys) {
        size_t place = position - state->column_count - plan->own_keys;
        bool is_first = plan->run_length ? place % plan->run_length == 0 : place == 0;
        column.kind = strings_find(plan->details, column.name) >= 0 ? TERMINAL_HIDDEN
                      : is_first                                    ? TERMINAL_FIRST
                                                                    : TERMINAL_NEXT;
    }
    return column;
}

static int print_on_terminal(const struct summary_writer_state *state, struct error *err) {
    struct arena *arena = state->arena;
    const struct text **rows = ARENA_NEW(arena, const struct text *, state->held_count);
    struct terminal_table table = {.title = state->lifted,
                                   .columns = ARENA_NEW(arena, struct terminal_column, state->names.count),
                                   .column_count = state->names.count,
                                   .rows = rows,
                                   .row_count = state->held_count};
    /* Sweeps seldom share their parameters and metrics, so one table of them would be mostly blank. */
    table.has_sections = state->plan->lifts && state->held_count && !state->target.sort &&
                         state->column_count && same(state->names.items[0], field_names[FIELD_SWEEP]);
    if (state->plan->legend) strings_add(arena, &table.title, state->plan->legend);
    for (size_t i = 0; i < table.column_count; i++) table.columns[i] = describe_column(state, i);
    for (size_t i = 0; i < table.row_count; i++) rows[i] = state->held[i].cells;
    return terminal_table_print(arena, &table, state->target.table.path, err);
}

static bool is_printed(const struct summary_writer_state *state, size_t position) {
    if (describe_column(state, position).kind == TERMINAL_HIDDEN) return false;
    for (size_t row = 0; row < state->held_count; row++)
        if (state->held[row].cells[position].length) return true;
    return position < state->column_count || !state->held_count;
}

static int print_in_one_block(const struct summary_writer_state *state, struct error *err) {
    struct arena *arena = state->arena;
    size_t *positions = ARENA_NEW(arena, size_t, state->names.count);
    struct strings names = {0};
    for (size_t i = 0; i < state->names.count; i++) {
        if (!is_printed(state, i)) continue;
        positions[names.count] = i;
        strings_add(arena, &names, state->names.items[i]);
    }
    struct table_writer *table = table_writer_open(arena, state->target.table, names, err);
    if (!table) return -1;
    struct strings notes = state->lifted;
    if (state->plan->legend) strings_add(arena, &notes, state->plan->legend);
    table_writer_constants(table, notes);
    for (size_t row = 0; row < state->held_count; row++) {
        for (size_t i = 0; i < names.count; i++) state->cells[i] = state->held[row].cells[positions[i]];
        table_writer_row(table, state->cells);
    }
    return table_writer_close(table, err);
}

int summary_writer_close(struct summary_writer *writer, struct error *err) {
    struct summary_writer_state *state = writer->state;
    if (state->target.sort && state->held_count)
        qsort(state->held, state->held_count, sizeof *state->held, compare_rows);
    if (answer_is_for_terminal(state->target)) return print_on_terminal(state, err);
    if (!state->table) return print_in_one_block(state, err);
    for (size_t i = 0; i < state->held_count; i++) table_writer_row(state->table, state->held[i].cells);
    return table_writer_close(state->table, err);
}

const char *summary_writer_metric_name(struct arena *arena, const struct summary_writer *writer,
                                       const struct summary_metric *metric) {
    if (!writer->is_for_reading || !*metric->unit || strchr(metric->name, '[') || strchr(metric->name, '(') ||
        same(metric->name, metric->unit))
        return metric->name;
    return arena_printf(arena, "%s (%s)", metric->name, metric->unit);
}
