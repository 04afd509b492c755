#include "aggregate/views/terminal_table.h"

#include "common/base/text_id.h"
#include "common/table/destination.h"
#include "common/table/formats.h"
#include "common/table/grid.h"

enum { GAP = 2 };

static size_t width_of(struct text text) {
    size_t width = 0;
    for (size_t i = 0; i < text.length; i++) width += (text.data[i] & 0xc0) != 0x80;
    return width;
}

static bool is_key(const struct terminal_column *column) {
    return column->kind == TERMINAL_KEY || column->kind == TERMINAL_FOLLOWER;
}

/* Each with its gap; 0 for a column that is not shown. */
static size_t *measure(struct arena *arena, const struct terminal_table *table) {
    size_t *widths = ARENA_NEW(arena, size_t, table->column_count);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct terminal_column *column = &table->columns[i];
        size_t widest = 0, of_name = width_of(text_of(column->name));
        for (size_t row = 0; row < table->row_count; row++) {
            size_t width = width_of(table->rows[row][i]);
            if (width > widest) widest = width;
        }
        bool is_empty = !widest && table->row_count && !is_key(column);
        if (!is_empty && column->kind != TERMINAL_HIDDEN)
            widths[i] = GAP + (widest > of_name ? widest : of_name);
    }
    return widths;
}

/* The width of the columns that stay side by side from `*column` on. Moves it past them. */
static size_t take_run(const struct terminal_table *table, const size_t *widths, size_t *column) {
    size_t width = widths[(*column)++];
    while (*column < table->column_count && table->columns[*column].kind >= TERMINAL_NEXT)
        width += widths[(*column)++];
    return width;
}

static size_t key_count(const struct terminal_table *table) {
    size_t count = 0;
    while (count < table->column_count && is_key(&table->columns[count])) count++;
    return count;
}

static size_t keys_width(const struct terminal_table *table, const size_t *widths) {
    size_t width = 0;
    for (size_t i = 0; i < key_count(table); i++) width += widths[i];
    return width;
}

static size_t count_distinct_keys(const struct terminal_table *table, const size_t *widths) {
    struct arena scratch = {0};
    struct id_map ids = {.arena = &scratch};
    size_t keys = key_count(table);
    for (size_t row = 0; row < table->row_count; row++) {
        struct hash hash = hash_start();
        for (size_t i = 0; i < keys; i++)
            if (widths[i]) hash_number(&hash, text_id(table->rows[row][i]));
        id_map_add(&ids, hash_end(hash));
    }
    arena_free(&scratch);
    return ids.count;
}

static void hide_followers(struct arena *arena, struct terminal_table *table, size_t *widths) {
    size_t widest = 0;
    for (size_t column = key_count(table); column < table->column_count;) {
        size_t width = take_run(table, widths, &column);
        if (width > widest) widest = width;
    }
    struct strings hidden = {0};
    for (size_t i = key_count(table); i-- > 0 && keys_width(table, widths) + widest > TERMINAL_WIDTH + GAP;) {
        if (table->columns[i].kind != TERMINAL_FOLLOWER) continue;
        size_t width = widths[i], distinct = count_distinct_keys(table, widths);
        widths[i] = 0;
        if (count_distinct_keys(table, widths) == distinct)
            strings_add(arena, &hidden, table->columns[i].name);
        else
            widths[i] = width;
    }
    if (hidden.count)
        strings_add(arena, &table->title,
                    arena_printf(arena, "(no room for %s)", strings_join(arena, hidden, ", ")));
}

static void add_title(const struct row_style *style, struct strings title, struct buffer *out) {
    size_t used = 0;
    for (size_t i = 0; i < title.count; i++) {
        size_t width = width_of(text_of(title.items[i]));
        bool fits = used + GAP + width <= TERMINAL_WIDTH;
        if (used) buffer_add(out, fits ? "  " : "\n");
        used = used && fits ? used + GAP + width : width;
        row_style_add_cell(style, 0, text_of(title.items[i]), out);
    }
    if (used) buffer_add(out, "\n");
}

/* The keys, and the columns from `first` to before `end`. */
static int add_block(struct arena *arena, const struct terminal_table *table, const size_t *widths,
                     size_t first, size_t end, struct buffer *out, struct error *err) {
    struct strings names = {0};
    size_t *shown = ARENA_NEW(arena, size_t, table->column_count);
    for (size_t i = 0; i < end; i++) {
        if (!widths[i] || (i < first && !is_key(&table->columns[i]))) continue;
        shown[names.count] = i;
        strings_add(arena, &names, table->columns[i].name);
    }
    struct row_style style;
    if (!names.count) return 0;
    if (row_style_make(arena, "table", names, &style, err) < 0) return -1;
    if (out->length) buffer_add(out, "\n");
    if (first == key_count(table)) add_title(&style, table->title, out);

    struct buffer lines = {.arena = arena};
    struct text *cells = ARENA_NEW(arena, struct text, names.count);
    buffer_append(&lines, style.header.data, style.header.length);
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t i = 0; i < names.count; i++) cells[i] = table->rows[row][shown[i]];
        row_style_add_row(&style, cells, &lines);
    }
    struct text rest = buffer_text(&lines);
    struct grid grid = grid_measure(arena, names.count, rest);
    while (rest.length) grid_add_row(&grid, &rest, out);
    return 0;
}

/* A key that has one value in a section moves to that section's title. */
static void lift_constants(struct arena *arena, struct terminal_table *table, size_t *widths) {
    struct strings title = {0};
    for (size_t i = 0; i < key_count(table); i++) {
        struct text value = table->rows[0][i];
        size_t row = 1;
        while (row < table->row_count && text_equal(table->rows[row][i], value)) row++;
        if (row < table->row_count) continue;
        widths[i] = 0;
        if (value.length)
            strings_add(arena, &title,
                        arena_printf(arena, "%s=%.*s", table->columns[i].name, TEXT_ARGS(value)));
    }
    strings_add_all(arena, &title, table->title);
    table->title = title;
}

static int add_section(struct arena *arena, struct terminal_table section, struct buffer *out,
                       struct error *err) {
    size_t *widths = measure(arena, &section);
    if (section.has_sections) lift_constants(arena, &section, widths);
    hide_followers(arena, &section, widths);
    size_t first = key_count(&section), of_keys = keys_width(&section, widths);
    do {
        size_t end = first, used = of_keys;
        for (size_t next = first; next < section.column_count; end = next) {
            size_t width = take_run(&section, widths, &next);
            if (width && used > of_keys && used + width > TERMINAL_WIDTH + GAP) break;
            used += width;
        }
        struct arena scratch = {0};
        int rc = add_block(&scratch, &section, widths, first, end, out, err);
        arena_free(&scratch);
        if (rc < 0) return -1;
        first = end;
    } while (first < section.column_count);
    return 0;
}

int terminal_table_print(struct arena *arena, const struct terminal_table *table, const char *path,
                         struct error *err) {
    struct buffer out = {.arena = arena};
    struct terminal_table section = *table;
    size_t first = 0;
    do {
        size_t end = table->has_sections ? first : table->row_count;
        while (end < table->row_count && text_equal(table->rows[end][0], table->rows[first][0])) end++;
        section.rows = table->rows + first;
        section.row_count = end - first;
        if (add_section(arena, section, &out, err) < 0) return -1;
        first = end;
    } while (first < table->row_count);

    struct destination destination;
    if (destination_open(arena, path, &destination, err) < 0) return -1;
    destination_write(&destination, buffer_text(&out));
    return destination_close(&destination, err);
}
