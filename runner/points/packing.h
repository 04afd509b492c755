/* packing.h: shares points out among jobs. */
#ifndef QSWEEP_POINTS_PACKING_H
#define QSWEEP_POINTS_PACKING_H

#include "runner/points/campaign.h"

enum {
    SETUP_TIME_S = 60,        /* for modules and the node's facts */
    LARGEST_SCRIPT = 1 << 21, /* half of what a scheduler takes by default */
};

/* The points of one job. */
struct packed {
    struct pack pack;
    const struct resources *resources; /* of its first point */
    uint64_t total_s, longest_s;       /* of its points' time limits */
    size_t script_bytes;
    uint32_t kind; /* packs of one kind can share an array */
};

struct packing {
    struct packed *packs; /* in the order of their first points */
    size_t count, kind_count;
    uint64_t job_time_s, max_time_s;
};

struct packing pack_points(struct arena *arena, const struct campaign *campaign, struct pack to_do);
/* What the pack's job asks for, with its time limit. */
struct resources pack_allocation(const struct packing *packing, const struct packed *packed);

#endif
