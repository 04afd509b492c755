/* metric_parser.h: reads one metric's cells as numbers, for one thread, and keeps what speaks against them.
 */
#ifndef QSWEEP_AGGREGATE_STATS_METRIC_PARSER_H
#define QSWEEP_AGGREGATE_STATS_METRIC_PARSER_H

#include "aggregate/stats/groups.h"
#include "common/table/number.h"

/* A cell, and where it stands; `text` is NULL if there has been none. */
struct sighting {
    struct place place;
    const char *text;
};

struct metric_parser {
    const char *name;
    struct place first; /* with its position among the part's metrics in place of a line */
    bool is_asked_for;  /* by --metric or by a sweep, and not only tried because it is a column */
    uint64_t numbers, words;
    struct sighting word, ambiguous;
    struct unit_record units;

    /* Of the part at hand: */
    unsigned marks; /* a bit for each enum mark seen */
    bool saw_bare_number;
    struct {
        struct place place;
        char text[NUMBER_SIZE];
    } doubtful[2];
    struct buffer unsettled; /* pointers to the values that were written like 2,816 */
};

void metric_parser_take_slowly(struct slab *slab, struct metric_parser *parser, const struct cursor *cursor,
                               const struct binding *binding, struct text cell, struct values *values);

/* For a cell of a row. */
static inline void metric_parser_take(struct slab *slab, struct metric_parser *parser,
                                      const struct cursor *cursor, const struct binding *binding,
                                      struct text cell, struct values *values) {
    double value;
    enum mark mark;
    if (parser->saw_bare_number && number_read_in_row(cell, &value, &mark) && parser->marks >> mark & 1) {
        parser->numbers++;
        values_add(slab, values, value);
        return;
    }
    if (cell.length) metric_parser_take_slowly(slab, parser, cursor, binding, cell, values);
}

/* At the end of a part: its other numbers tell what 2,816 means, or else it is ambiguous. */
void metric_parser_settle(struct arena *arena, struct metric_parser *parser,
                          const struct table_reader *table);
/* Adds another thread's findings. */
void metric_parser_merge(struct arena *arena, struct metric_parser *parser,
                         const struct metric_parser *other);
/* Whether it is a column of numbers that can be summarised. If not, any problem is added to the dataset. */
bool metric_parser_accept(struct dataset *data, const struct metric_parser *parser);

#endif
