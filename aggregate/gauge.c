#include "aggregate/gauge.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_QUOTED = 60 };

static void sight(struct arena *arena, struct sighting *sighting, struct place place, struct text cell) {
    if (sighting->text && !place_before(place, sighting->place)) return;
    *sighting = (struct sighting){
        place, arena_copy(arena, cell.data, cell.length < LONGEST_QUOTED ? cell.length : LONGEST_QUOTED)};
}

static bool is_doubtful(enum mark mark) {
    return mark == MARK_POINT_OR_THOUSANDS || mark == MARK_COMMA_OR_THOUSANDS;
}

static void take_mark(struct gauge *gauge, enum mark mark, struct place place, struct text cell) {
    if (is_doubtful(mark) && !(gauge->marks >> mark & 1)) {
        size_t slot = mark == MARK_COMMA_OR_THOUSANDS,
               length = cell.length < NUMBER_SIZE ? cell.length : NUMBER_SIZE - 1;
        gauge->doubtful[slot].place = place;
        *(char *)mempcpy(gauge->doubtful[slot].text, cell.data, length) = '\0';
    }
    gauge->marks |= 1U << mark;
}

void gauge_take_slowly(struct slab *slab, struct gauge *gauge, const struct cursor *cursor,
                       struct binding binding, struct text cell, struct values *values) {
    const struct table_reader *table = cursor->table;
    struct arena *arena = slab->arena;
    struct place place = {cursor->part, table->line};
    struct number number;
    bool is_number = number_read(cell, &number) && isfinite(number.value) &&
                     (gauge->is_asked_for || !number.unit.length || unit_is_known(number.unit));
    if (!is_number) {
        if (!cell_is_missing(cell) && !gauge->words++) sight(arena, &gauge->word, place, cell);
        return;
    }
    bool is_cell = binding.kind == BOUND_TO_CELL;
    if (is_cell && table->line && table->comma_lines[binding.position] == table->line)
        number.mark = MARK_COMMA;
    gauge->saw_bare_number |= !number.unit.length;
    if (!number.unit.length)
        number.unit = is_cell && table->units ? table->units[binding.position] : text_of("");
    unit_record_add(arena, &gauge->units, number.unit, place);
    take_mark(gauge, number.mark, place, cell);
    gauge->numbers++;
    double *kept = values_add(slab, values, number.value);
    gauge->unsettled.arena = arena;
    if (number.mark == MARK_COMMA_OR_THOUSANDS)
        buffer_append(&gauge->unsettled, (const char *)&kept, sizeof kept);
}

void gauge_settle(struct arena *arena, struct gauge *gauge, const struct table_reader *table) {
    bool point = gauge->marks >> MARK_POINT & 1, comma = gauge->marks >> MARK_COMMA & 1;
    if (gauge->unsettled.length && point == comma)
        sight(arena, &gauge->ambiguous, gauge->doubtful[1].place, text_of(gauge->doubtful[1].text));
    else if ((comma || (table->has_decimal_commas && !point)) && gauge->marks >> MARK_POINT_OR_THOUSANDS & 1)
        sight(arena, &gauge->ambiguous, gauge->doubtful[0].place, text_of(gauge->doubtful[0].text));
    for (size_t at = 0; comma && at < gauge->unsettled.length; at += sizeof(double *)) {
        double *value;
        memcpy(&value, gauge->unsettled.data + at, sizeof value);
        *value /= 1000;
    }
    gauge->unsettled.length = gauge->marks = 0;
    gauge->saw_bare_number = false;
}

void gauge_merge(struct arena *arena, struct gauge *gauge, const struct gauge *other) {
    if (place_before(other->first, gauge->first)) gauge->first = other->first;
    gauge->is_asked_for |= other->is_asked_for;
    gauge->numbers += other->numbers, gauge->words += other->words;
    if (other->word.text) sight(arena, &gauge->word, other->word.place, text_of(other->word.text));
    if (other->ambiguous.text)
        sight(arena, &gauge->ambiguous, other->ambiguous.place, text_of(other->ambiguous.text));
    unit_record_merge(arena, &gauge->units, &other->units);
}

bool gauge_accept(struct dataset *data, const struct gauge *gauge) {
    if (!gauge->is_asked_for && gauge->numbers <= gauge->words) {
        if (gauge->numbers)
            dataset_remark(
                data,
                "%s: column \"%s\" is taken for text, since it has \"%s\"; --metric sums up its numbers",
                dataset_place_name(data->arena, data, gauge->word.place), gauge->name, gauge->word.text);
        return false;
    }
    const char *conflict = unit_record_conflict(data, &gauge->units, gauge->name);
    if (conflict) return dataset_problem(data, "%s; the column is left out", conflict), false;
    if (gauge->ambiguous.text) {
        dataset_problem(
            data,
            "%s: \"%s\" in column \"%s\" is ambiguous, since its mark may be decimal or for thousands; "
            "the column is left out. Write the numbers without thousands separators, as LC_ALL=C does",
            dataset_place_name(data->arena, data, gauge->ambiguous.place), gauge->ambiguous.text,
            gauge->name);
        return false;
    }
    if (gauge->words)
        dataset_problem(
            data, "%s: \"%s\" in column \"%s\" is not a finite number; left out %" PRIu64 " such value%s",
            dataset_place_name(data->arena, data, gauge->word.place), gauge->word.text, gauge->name,
            gauge->words, plural(gauge->words));
    return gauge->numbers || !gauge->words;
}
