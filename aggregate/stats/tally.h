/* tally.h: what one thread gathers for a summary: its groups, and a parser for each metric it has met. */
#ifndef QSWEEP_AGGREGATE_STATS_TALLY_H
#define QSWEEP_AGGREGATE_STATS_TALLY_H

#include "aggregate/stats/metric_parser.h"

/* Starts zeroed, but for `groups.by` and `asked`. Release `groups` and free `arena` when done. */
struct tally {
    struct arena arena;
    struct groups groups;
    struct strings asked; /* the metrics of --metric; none for each part's own */
    bool (*also_measures)(const char *column);
    struct metric_parser *parsers;
    size_t metric_parser_count;
    bool pooled_rows;                    /* a point gave one group several rows */
    size_t unmeasured, first_unmeasured; /* parts with rows, and with none of the metrics that were named */

    struct id_map metric_parser_ids;
    struct tally_metric *metrics; /* of the part at hand */
    size_t metric_count, metric_room;
    uint64_t shape;
};

/* Reads the rows of the cursor's part. */
void tally_part(struct tally *tally, struct cursor *cursor);
/* The number of the parser with this name; a new one has `first`. */
size_t tally_parser(struct tally *tally, const char *name, struct place first);

#endif
