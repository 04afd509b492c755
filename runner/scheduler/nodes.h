/* nodes.h: the nodes of a site's partition, and lists of their names. */
#ifndef QSWEEP_SCHEDULER_NODES_H
#define QSWEEP_SCHEDULER_NODES_H

#include "runner/config/site.h"
#include "runner/host/host.h"

struct node {
    const char *name; /* for resources.node */
    uint64_t gpus;
    const char *problem; /* why it takes no job, in the scheduler's words; "" if it is usable */
};

struct node_list {
    struct node *items;
    size_t count;
};

/* Without a queue, it is the host itself. A partition without nodes is an error. */
int scheduler_nodes(struct arena *arena, struct host *host, const struct site *site, struct node_list *nodes,
                    struct error *err);
/* The names in a list such as "n[1-4,07],r[1-2]c[1-8],gpu1", each once. A faulty list is a mistake. */
int node_names_expand(struct arena *arena, const char *list, struct strings *names, struct error *err);

#endif
