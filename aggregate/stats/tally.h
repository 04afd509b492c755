/* tally.h: what one thread gathers for a summary: its groups, and a parser for each metric it has met. */
#ifndef QSWEEP_AGGREGATE_STATS_TALLY_H
#define QSWEEP_AGGREGATE_STATS_TALLY_H

#include "aggregate/stats/metric_parser.h"
#include "common/base/workers.h"

/* The metrics of one kind of table, as numbers of the thread's parsers. */
struct metric_set {
    uint32_t *parsers;
    size_t count;
};

/* Starts zeroed, but for `groups.by` and the next four. Release `groups` and free `arena` when done. */
struct tally {
    struct arena arena;
    struct groups groups;
    struct strings asked;     /* the metrics of --metric; none for each part's own */
    struct strings monitored; /* tags that are metrics of every point, unless some were asked for */
    bool (*also_measures)(const char *column);
    bool marks_parts; /* see values.h */

    struct metric_set *sets;
    size_t set_count;
    struct metric_parser *parsers;
    size_t metric_parser_count;
    bool pooled_rows;                    /* a point gave one group several rows */
    size_t unmeasured, first_unmeasured; /* parts with rows, and with none of the metrics that were named */

    struct id_map metric_parser_ids, set_ids;
    struct tally_metric *metrics; /* of the part at hand */
    size_t metric_count, metric_room;
    uint32_t set;
    bool has_own_metric; /* and not only those of the monitor */
    uint64_t shape;
    struct thread_gap gap;
};

/* Reads the rows of the cursor's part. */
void tally_part(struct tally *tally, struct cursor *cursor);
/* The number of the parser with this name; a new one has `first`. */
size_t tally_parser(struct tally *tally, const char *name, struct place first);

#endif
