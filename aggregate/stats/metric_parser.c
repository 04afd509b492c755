#include "aggregate/stats/metric_parser.h"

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

static void take_mark(struct metric_parser *parser, enum mark mark, struct place place, struct text cell) {
    if (is_doubtful(mark) && !(parser->marks >> mark & 1)) {
        size_t slot = mark == MARK_COMMA_OR_THOUSANDS,
               length = cell.length < NUMBER_SIZE ? cell.length : NUMBER_SIZE - 1;
        parser->doubtful[slot].place = place;
        *(char *)mempcpy(parser->doubtful[slot].text, cell.data, length) = '\0';
    }
    parser->marks |= 1U << mark;
}

void metric_parser_take_slowly(struct slab *slab, struct metric_parser *parser, const struct cursor *cursor,
                               const struct binding *binding, struct text cell, struct values *values) {
    const struct table_reader *table = cursor->table;
    struct arena *arena = slab->arena;
    struct place place = {cursor->part, table->line};
    struct number number;
    bool is_number = number_read(cell, &number) && isfinite(number.value) &&
                     (parser->is_asked_for || !number.unit.length || unit_is_known(number.unit));
    if (!is_number) {
        if (!cell_is_missing(cell) && !parser->words++) sight(arena, &parser->word, place, cell);
        return;
    }
    bool is_cell = binding->kind == BOUND_TO_CELL;
    parser->saw_bare_number |= !number.unit.length;
    if (!number.unit.length)
        number.unit = is_cell && table->units ? table->units[binding->position] : text_of("");
    unit_record_add(arena, &parser->units, number.unit, place);
    take_mark(parser, number.mark, place, cell);
    parser->numbers++;
    double *kept = values_add(slab, values, number.value);
    parser->unsettled.arena = arena;
    if (number.mark == MARK_COMMA_OR_THOUSANDS)
        buffer_append(&parser->unsettled, (const char *)&kept, sizeof kept);
}

void metric_parser_settle(struct arena *arena, struct metric_parser *parser,
                          const struct table_reader *table) {
    bool point = parser->marks >> MARK_POINT & 1, comma = parser->marks >> MARK_COMMA & 1;
    if (parser->unsettled.length && point == comma)
        sight(arena, &parser->ambiguous, parser->doubtful[1].place, text_of(parser->doubtful[1].text));
    else if ((comma || (table->has_decimal_commas && !point)) && parser->marks >> MARK_POINT_OR_THOUSANDS & 1)
        sight(arena, &parser->ambiguous, parser->doubtful[0].place, text_of(parser->doubtful[0].text));
    for (size_t at = 0; comma && at < parser->unsettled.length; at += sizeof(double *)) {
        double *value;
        memcpy(&value, parser->unsettled.data + at, sizeof value);
        *value /= 1000;
    }
    parser->unsettled.length = parser->marks = 0;
    parser->saw_bare_number = false;
}

void metric_parser_merge(struct arena *arena, struct metric_parser *parser,
                         const struct metric_parser *other) {
    if (place_before(other->first, parser->first)) parser->first = other->first;
    parser->is_asked_for |= other->is_asked_for;
    parser->numbers += other->numbers;
    parser->words += other->words;
    if (other->word.text) sight(arena, &parser->word, other->word.place, text_of(other->word.text));
    if (other->ambiguous.text)
        sight(arena, &parser->ambiguous, other->ambiguous.place, text_of(other->ambiguous.text));
    unit_record_merge(arena, &parser->units, &other->units);
}

bool metric_parser_accept(struct dataset *data, const struct metric_parser *parser) {
    if (!parser->is_asked_for && parser->numbers <= parser->words) {
        if (parser->numbers)
            dataset_remark(
                data,
                "%s: column \"%s\" is taken for text, since it has \"%s\"; --metric summarises its numbers",
                dataset_place_name(data->arena, data, parser->word.place), parser->name, parser->word.text);
        return false;
    }
    const char *conflict = unit_record_conflict(data, &parser->units, parser->name);
    if (conflict) {
        dataset_problem(data, "%s; the column is left out", conflict);
        return false;
    }
    if (parser->ambiguous.text) {
        dataset_problem(
            data,
            "%s: \"%s\" in column \"%s\" is ambiguous, since its mark may be decimal or for thousands; "
            "the column is left out. Say which mark is decimal, with --decimal . or layout = { decimal = "
            "\".\" }",
            dataset_place_name(data->arena, data, parser->ambiguous.place), parser->ambiguous.text,
            parser->name);
        return false;
    }
    if (parser->words)
        dataset_problem(
            data, "%s: \"%s\" in column \"%s\" is not a finite number; left out %" PRIu64 " such value%s",
            dataset_place_name(data->arena, data, parser->word.place), parser->word.text, parser->name,
            parser->words, plural(parser->words));
    return parser->numbers || !parser->words;
}
