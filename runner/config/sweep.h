/* sweep.h: a checked sweep, and what its points ask for. lua/sweep/keys.lua explains each member. */
#ifndef QSWEEP_CONFIG_SWEEP_H
#define QSWEEP_CONFIG_SWEEP_H

#include "common/readers/reading.h"
#include "runner/config/fields.h"

/* What is not set is "", 0, false or empty. */
struct resources {
    uint64_t nodes, tasks, cpus_per_task, gpus, memory_mib, time_s;
    uint64_t reserved_cpus; /* per task, from the scheduler; more than are used where GPUs come with cores */
    bool exclusive;
    bool whole_nodes; /* exclusive for the GPUs' sake, which is no part of a point's identity */
    bool all_memory;  /* the node's, whatever that is; `memory_mib` is then 0 */
    const char *bind; /* "cores", "sockets" or "none" */
    bool share_gpus;
    uint64_t at_once;           /* how many such points one job runs side by side; 1 or more */
    const char *node;           /* under --each, the node that the point must run on */
    const char *card;           /* under --each gpu, the position of its card among that node's, from 0 */
    uint64_t reserved_gpus;     /* then all that node's cards */
    uint64_t prepare_resources; /* the position of its prepare step's, among the campaign's */
};

struct sweep {
    const char *name, *path, *text;
    const char *build, *run;
    uint64_t build_time_s;
    uint64_t repeats; /* with `within`, the most */
    double within;    /* a fraction of the median */
    uint64_t sample;
    struct {
        const char *metric;
        bool seeks_highest;
        uint64_t budget, seed;
    } search;
    bool has_where;
    struct strings sources, external, keep;
    struct strings build_names, derived_names;
    bool picks_gpus; /* `run` chooses among the cards itself */
    bool monitor;
    struct {
        const char *run;
        struct strings params;
        bool uses_build, uses_sources;
    } prepare;
    struct reading reading;
};

extern const struct config_field resources_fields[], sweep_fields[];

struct sweep sweep_decode(struct arena *arena, const struct config_value *value);

#endif
