/* point_source.h: gives a campaign's next points from its results so far. A source keeps nothing that the
 * store does not have, so any command, at any time, arrives at the same points. */
#ifndef QSWEEP_POINTS_POINT_SOURCE_H
#define QSWEEP_POINTS_POINT_SOURCE_H

#include "runner/points/campaign.h"

enum advance { ADVANCE_FAILED = -1, ADVANCE_SAME_POINTS, ADVANCE_OTHER_POINTS };

/* So many of a search's best combinations give it their neighbours as candidates, and are shown at its end.
 */
enum { SEARCH_LEADERS = 10 };

struct point_source {
    const struct point_source_kind *kind;
    struct arena *arena; /* lasts as long as the campaign */
    struct campaign *campaign;
    measurement_reader *read_measurements;
    void *state;
    bool is_finished;       /* no more points will follow */
    const char *purpose;    /* of its latest round, in words; or NULL */
    const char *conclusion; /* what it found, once it has finished; or NULL */
    const bool
        *is_leading;      /* once a search has finished: for each combination, whether it is among the best */
    uint64_t most_points; /* that it can come to; set by `start` */
};

struct point_source_kind {
    const char *name;
    /* Lists the first points. */
    int (*start)(struct point_source *source, struct error *err);
    /* Entry N of the ledger is row N of the campaign. NULL where the first points are all. */
    enum advance (*advance)(struct point_source *source, const struct ledger *ledger, struct error *err);
};

extern const struct point_source_kind adaptive_source, search_source;

/* Chooses the kind that the sweep asks for, and starts it. */
int point_source_open(struct arena *arena, struct campaign *campaign, measurement_reader *read_measurements,
                      struct point_source *source, struct error *err);
/* After ADVANCE_OTHER_POINTS, read the ledger for the campaign's new list, and call it again. */
enum advance point_source_advance(struct point_source *source, const struct ledger *ledger,
                                  struct error *err);
/* For a source that starts from the grid: sets `numbers` to the sweep's sample, or to NULL if it has none. */
int point_source_sample(const struct point_source *source, const struct numbers **numbers, struct error *err);

#endif
