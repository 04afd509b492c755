#include "common/readers/compute.h"

#include "common/readers/convert.h"
#include "common/readers/formula.h"
#include "common/readers/reader_parts.h"
#include "common/table/number.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

enum { LONGEST_TEXT = 4096, MOST_FORMULAS = 200, STACK_ROOM = 400 };

struct input {
    enum { FROM_NOWHERE, FROM_CELL, FROM_TAG } origin;
    size_t position;
    struct buffer unit; /* of its first number in the source */
    bool has_number;
    long unit_column; /* or -1 */
};

struct computation {
    struct formula formula;
    struct input *inputs;
    size_t column; /* among the computed ones */
    int function;  /* its place on Lua's stack */
    char digits[NUMBER_SIZE + WINDOW_SLACK];
    struct buffer text;
    struct buffer unit; /* names those of its inputs, so that results from other units are not mixed */
    bool has_unit;
};

struct compute_reader {
    struct table_reader base;
    struct table_reader *inner;
    lua_State *L;
    struct computation *computations; /* each after those that it uses */
    size_t count;
    uint64_t inner_serial;
    struct buffer cells, units;
};

static void add_fault(struct compute_reader *reader, const struct computation *computation, const char *words,
                      const char *input, struct text cell) {
    struct reader_notes *notes = &reader->base.setup->notes;
    if (notes->formula_faults.count++) return;
    notes->formula_faults.first_line = reader->base.line;
    notes->formula_fault.length = 0;
    const char *local = strstr(words, " (local");
    buffer_printf(&notes->formula_fault, "compute.%s: %.*s", computation->formula.name,
                  (int)(local ? (size_t)(local - words) : strlen(words)), words);
    cell = quoted_line(cell);
    if (input) buffer_printf(&notes->formula_fault, ", where %s is \"%.*s\"", input, TEXT_ARGS(cell));
}

static struct text cell_of(const struct compute_reader *reader, const struct input *input) {
    if (input->origin == FROM_CELL) return ((const struct text *)reader->cells.data)[input->position];
    return input->origin == FROM_TAG ? reader->base.setup->tags.values[input->position] : text_of("");
}

/* Returns what is wrong with the cell, "" if it is missing, or NULL once it is pushed. */
static const char *push_input(lua_State *L, struct input *input, struct text cell, struct text unit) {
    struct number number;
    if (input->origin == FROM_CELL && input->has_number && text_equal(unit, buffer_text(&input->unit)) &&
        number_read_in_row(cell, &number.value, &number.mark)) {
        lua_pushnumber(L, number.value);
        return NULL;
    }
    if (!number_read(cell, &number) || (number.unit.length && !unit_is_known(number.unit))) {
        if (cell_is_missing(cell) || cell_is_failure(cell)) return "";
        if (cell.length > LONGEST_TEXT) return "a text is too long";
        if (text_is(cell, "true") || text_is(cell, "false"))
            lua_pushboolean(L, cell.data[0] == 't');
        else
            lua_pushlstring(L, cell.data, cell.length);
        return NULL;
    }
    if (number.mark == MARK_COMMA_OR_THOUSANDS)
        return "a comma may be decimal or for thousands (set layout.decimal or --decimal)";
    bool is_own = number.unit.length;
    if (is_own) unit = number.unit;
    if (!input->has_number) buffer_append(&input->unit, unit.data, unit.length);
    input->has_number = true;
    /* A unit column may speak of another quantity in each row. */
    struct text first = buffer_text(&input->unit);
    if (is_own ? !text_equal(unit, first) : units_differ_in_scale(unit, first))
        return "the unit changes (choose one with units or --unit)";
    lua_pushnumber(L, number.value);
    return NULL;
}

static void word_lua_error(struct compute_reader *reader, const struct computation *computation) {
    const char *words = lua_tostring(reader->L, -1), *place = words ? strstr(words, ":1: ") : NULL;
    words = place ? place + strlen(":1: ") : words ? words : "it fails";
    for (size_t i = 0; i < computation->formula.inputs.count; i++) {
        struct text cell = cell_of(reader, &computation->inputs[i]);
        struct number number;
        if (number_read(cell, &number) && (!number.unit.length || unit_is_known(number.unit))) continue;
        add_fault(reader, computation, words, computation->formula.inputs.items[i], cell);
        return;
    }
    add_fault(reader, computation, words, NULL, text_of(""));
}

static struct text take_result(struct compute_reader *reader, struct computation *computation,
                               struct table_row *row) {
    lua_State *L = reader->L;
    int type = lua_type(L, -1);
    if (type == LUA_TNUMBER) {
        struct text digits = number_format(lua_tonumber(L, -1), computation->digits);
        return digits.length ? digits : (struct text){computation->digits, 0};
    }
    const char *text = type == LUA_TSTRING    ? lua_tostring(L, -1)
                       : type != LUA_TBOOLEAN ? ""
                       : lua_toboolean(L, -1) ? "true"
                                              : "false";
    if ((type != LUA_TSTRING && type != LUA_TBOOLEAN && type != LUA_TNIL) || strlen(text) > LONGEST_TEXT) {
        add_fault(reader, computation, "it gives no number and no short text", NULL, text_of(""));
        text = "";
    }
    computation->text.length = 0;
    buffer_add(&computation->text, text);
    buffer_reserve(&computation->text, WINDOW_SLACK);
    row->needs_care = true;
    return (struct text){computation->text.data, computation->text.length};
}

static struct text unit_of(const struct compute_reader *reader, const struct input *input) {
    if (input->unit.length || input->origin != FROM_CELL) return buffer_text(&input->unit);
    return reader->base.units[input->position];
}

static void name_unit(struct compute_reader *reader, struct computation *computation) {
    struct buffer *name = &computation->unit;
    name->length = 0;
    for (size_t i = 0; i < computation->formula.inputs.count; i++) {
        struct text unit = unit_of(reader, &computation->inputs[i]);
        text_skip(&unit, "from ");
        /* The user knows a unit that is given, and so what the formula makes of it. */
        if (unit.length && !wanted_unit(reader->base.setup->reading, computation->formula.inputs.items[i]))
            buffer_printf(name, "%s%.*s", name->length ? ", " : "from ", TEXT_ARGS(unit));
    }
    computation->has_unit = true;
    ((struct text *)reader->units.data)[reader->inner->columns.count + computation->column] =
        buffer_text(name);
}

static struct text evaluate(struct compute_reader *reader, struct computation *computation,
                            struct table_row *row) {
    lua_State *L = reader->L;
    struct text result = {computation->digits, 0};
    size_t count = computation->formula.inputs.count;
    const char *problem = NULL;
    lua_pushvalue(L, computation->function);
    for (size_t i = 0; i < count && !problem; i++) {
        struct text cell = cell_of(reader, &computation->inputs[i]);
        long own = computation->inputs[i].unit_column;
        problem = push_input(L, &computation->inputs[i], cell,
                             own < 0 ? text_of("") : ((const struct text *)reader->cells.data)[own]);
        if (problem && *problem)
            add_fault(reader, computation, problem, computation->formula.inputs.items[i], cell);
    }
    if (!problem && !computation->has_unit) name_unit(reader, computation);
    if (!problem && lua_pcall(L, (int)count, 1, 0) == LUA_OK)
        result = take_result(reader, computation, row);
    else if (!problem)
        word_lua_error(reader, computation);
    lua_settop(L, (int)reader->count);
    return result;
}

static enum table_step next_row(struct table_reader *base, struct table_row *row) {
    struct compute_reader *reader = (struct compute_reader *)base;
    enum table_step step = table_reader_next(reader->inner, row);
    if (step != TABLE_ROW) return step;
    base->line = reader->inner->line;
    struct text *cells = (struct text *)reader->cells.data;
    for (size_t i = 0; i < row->count; i++) cells[i] = row_cell(row, i);
    for (size_t i = 0; i < reader->count; i++) {
        struct text result = evaluate(reader, &reader->computations[i], row);
        cells[row->count + reader->computations[i].column] = result;
        row->length += (uint32_t)result.length + 1;
    }
    row->cells = cells;
    row->count += reader->count;
    return TABLE_ROW;
}

static void bind_inputs(struct compute_reader *reader, struct computation *computation,
                        bool has_new_columns) {
    for (size_t i = 0; i < computation->formula.inputs.count; i++) {
        struct input *input = &computation->inputs[i];
        input->has_number = false;
        input->unit.length = 0;
        if (!has_new_columns && input->origin == FROM_CELL) continue;
        long column = strings_find(reader->base.columns, computation->formula.inputs.items[i]);
        long tag = strings_find(reader->base.setup->tags.names, computation->formula.inputs.items[i]);
        input->origin = column >= 0 ? FROM_CELL : tag >= 0 ? FROM_TAG : FROM_NOWHERE;
        input->position = (size_t)(column >= 0 ? column : tag);
        struct strings own = reader->inner->columns;
        input->unit_column = column >= 0 && (size_t)column < own.count &&
                                     !wanted_unit(reader->base.setup->reading, own.items[column])
                                 ? unit_column_of(own, (size_t)column)
                                 : -1;
        if (input->unit_column >= 0 &&
            strings_find(computation->formula.inputs, own.items[input->unit_column]) >= 0)
            input->unit_column = -1;
    }
}

static bool open_source(struct table_reader *base, const struct source *source) {
    struct compute_reader *reader = (struct compute_reader *)base;
    struct table_reader *inner = reader->inner;
    struct strings names = base->setup->reading->compute_names;
    if (!inner->kind->open(inner, source)) return false;
    bool has_new_columns = inner->header_serial != reader->inner_serial;
    reader->inner_serial = inner->header_serial;
    if (has_new_columns) {
        base->columns.count = 0;
        reader_wrap_columns(base, (struct strings){0}, inner, names);
    }
    base->has_decimal_commas = inner->has_decimal_commas;
    base->line = 0;
    struct text *units = (struct text *)buffer_reserve(&reader->units, base->columns.count * sizeof *units);
    for (size_t i = 0; i < base->columns.count; i++)
        units[i] = inner->units && i < inner->columns.count ? inner->units[i] : text_of("");
    base->units = units;
    buffer_reserve(&reader->cells, base->columns.count * sizeof(struct text));
    for (size_t i = 0; i < reader->count; i++) {
        struct computation *computation = &reader->computations[i];
        bind_inputs(reader, computation, has_new_columns);
        computation->has_unit = false;
        if (strings_find(inner->columns, computation->formula.name) >= 0)
            add_fault(reader, computation, "the results have a column of that name; choose another", NULL,
                      text_of(""));
    }
    return true;
}

void compute_visit_units(const struct table_reader *base,
                         void (*visit)(void *context, size_t column, struct text unit), void *context) {
    const struct compute_reader *reader = (const struct compute_reader *)base;
    for (const struct computation *own = reader->computations; own < reader->computations + reader->count;
         own++) {
        for (const struct input *input = own->inputs; input < own->inputs + own->formula.inputs.count;
             input++) {
            if (input->origin != FROM_CELL || !input->has_number ||
                input->position >= reader->inner->columns.count)
                continue;
            struct text unit = unit_of(reader, input);
            if (unit.length) visit(context, input->position, unit);
        }
    }
}

static void close_reader(struct table_reader *base) {
    struct compute_reader *reader = (struct compute_reader *)base;
    if (reader->L) lua_close(reader->L);
    table_reader_close(reader->inner);
}

static bool is_ready(const struct compute_reader *reader, const struct formula *formula) {
    struct strings names = reader->base.setup->reading->compute_names;
    for (size_t i = 0; i < formula->inputs.count; i++) {
        bool is_made = strings_find(names, formula->inputs.items[i]) < 0;
        for (size_t j = 0; j < reader->count; j++)
            is_made |= same(reader->computations[j].formula.name, formula->inputs.items[i]);
        if (!is_made) return false;
    }
    return true;
}

static int order_formulas(struct arena *arena, struct compute_reader *reader, struct error *err) {
    const struct reading *reading = reader->base.setup->reading;
    size_t count = reading->compute_names.count;
    if (count > MOST_FORMULAS)
        return error_mistake(err, "compute: there may be at most %d formulas", MOST_FORMULAS);
    struct formula *waiting = ARENA_NEW(arena, struct formula, count);
    for (size_t i = 0; i < count; i++)
        if (formula_translate(arena, reading->compute_names.items[i], reading->compute_expressions.items[i],
                              &waiting[i], err) < 0)
            return -1;
    while (reader->count < count) {
        size_t next = 0, first = 0;
        while (!waiting[first].name) first++;
        while (next < count && !(waiting[next].name && is_ready(reader, &waiting[next]))) next++;
        if (next == count)
            return error_mistake(err, "compute.%s uses itself, or a formula that does; give it a new name",
                                 waiting[first].name);
        struct computation *computation = &reader->computations[reader->count++];
        *computation =
            (struct computation){.formula = waiting[next],
                                 .inputs = ARENA_NEW(arena, struct input, waiting[next].inputs.count),
                                 .column = next,
                                 .function = (int)reader->count,
                                 .text = {.arena = arena},
                                 .unit = {.arena = arena}};
        for (size_t i = 0; i < computation->formula.inputs.count; i++)
            computation->inputs[i].unit.arena = arena;
        waiting[next].name = NULL;
    }
    return 0;
}

/* Leaves the functions on the stack. The state has no globals, and its math has no random numbers. */
static int load_protected(lua_State *L) {
    const struct compute_reader *reader = lua_touserdata(L, 1);
    luaL_checkstack(L, STACK_ROOM, NULL);
    luaopen_math(L);
    int math = lua_gettop(L);
    lua_pushnil(L);
    lua_setfield(L, math, "random");
    lua_pushnil(L);
    lua_setfield(L, math, "randomseed");
    for (size_t i = 0; i < reader->count; i++) {
        const struct computation *computation = &reader->computations[i];
        const char *lua = computation->formula.lua;
        if (luaL_loadbufferx(L, lua, strlen(lua), "=", "t") != LUA_OK)
            return luaL_error(L, "compute.%s: \"%s\" is not a Lua expression", computation->formula.name,
                              reader->base.setup->reading->compute_expressions.items[computation->column]);
        lua_pushvalue(L, math);
        lua_call(L, 1, 1);
    }
    return (int)reader->count;
}

/* Outside a protected call, only a lack of memory raises an error. */
static int panic(lua_State *L) {
    (void)L;
    out_of_memory();
}

static int load_formulas(struct compute_reader *reader, struct error *err) {
    lua_State *L = reader->L = luaL_newstate();
    if (!L || !lua_checkstack(L, STACK_ROOM)) out_of_memory();
    lua_atpanic(L, panic);
    lua_pushcfunction(L, load_protected);
    lua_pushlightuserdata(L, reader);
    return lua_pcall(L, 1, LUA_MULTRET, 0) == LUA_OK ? 0 : error_mistake(err, "%s", lua_tostring(L, -1));
}

struct table_reader *compute_reader_new(struct arena *arena, struct table_reader *inner, struct error *err) {
    static const struct reader_kind kind = {.open = open_source, .next = next_row, .close = close_reader};
    struct compute_reader *reader = ARENA_NEW(arena, struct compute_reader, 1);
    *reader = (struct compute_reader){
        .base = reader_base(&kind, inner->setup),
        .inner = inner,
        .computations = ARENA_NEW(arena, struct computation, inner->setup->reading->compute_names.count),
        .cells = {.arena = arena},
        .units = {.arena = arena}};
    if (order_formulas(arena, reader, err) == 0 && load_formulas(reader, err) == 0) return &reader->base;
    close_reader(&reader->base);
    return NULL;
}

struct strings compute_inputs(struct arena *arena, const struct reading *reading) {
    struct strings inputs = {0};
    for (size_t i = 0; i < reading->compute_names.count; i++) {
        struct formula formula = {0};
        struct error err = {0};
        formula_translate(arena, "", reading->compute_expressions.items[i], &formula, &err);
        error_clear(&err); /* it is told where the reader is made */
        for (size_t j = 0; j < formula.inputs.count; j++)
            if (strings_find(reading->compute_names, formula.inputs.items[j]) < 0)
                strings_add_once(arena, &inputs, formula.inputs.items[j]);
    }
    return inputs;
}
