#include "runner/points/each_node.h"

#include "common/base/text_id.h"
#include "runner/scheduler/nodes.h"

#include <inttypes.h>

/* Keeps the nodes that --nodes names, in its order. */
static int narrow(struct arena *arena, const char *typed, struct node_list *nodes, struct error *err) {
    struct strings names;
    struct id_map known = {.arena = arena};
    struct node_list named = {0};
    if (node_names_expand(arena, typed, &names, err) < 0) return -1;
    for (size_t i = 0; i < nodes->count; i++) id_map_add(&known, text_id(text_of(nodes->items[i].name)));
    for (size_t i = 0; i < names.count; i++) {
        uint32_t position = id_map_find(&known, text_id(text_of(names.items[i])));
        if (position == NO_POSITION)
            return error_mistake(err, "--nodes: the partition has no node %s; its first is %s",
                                 names.items[i], nodes->items[0].name);
        *ARENA_PUSH(arena, named.items, named.count) = nodes->items[position];
    }
    *nodes = named;
    return 0;
}

static const char *problem_of(const struct node *node, bool needs_cards) {
    return !*node->problem && needs_cards && !node->gpus ? "no GPU" : node->problem;
}

static void note_left_out(struct arena *arena, struct node_list nodes, bool needs_cards) {
    struct strings problems = {0};
    for (size_t i = 0; i < nodes.count; i++)
        if (*problem_of(&nodes.items[i], needs_cards))
            strings_add_once(arena, &problems, problem_of(&nodes.items[i], needs_cards));
    for (size_t p = 0; p < problems.count; p++) {
        struct strings names = {0};
        for (size_t i = 0; i < nodes.count; i++)
            if (same(problem_of(&nodes.items[i], needs_cards), problems.items[p]))
                strings_add(arena, &names, nodes.items[i].name);
        note("%zu node%s left out (%s): %s", names.count, plural(names.count), problems.items[p],
             strings_join(arena, names, ","));
    }
}

int spread_over_nodes(struct arena *arena, const struct campaign_request *request,
                      const struct campaign *campaign, struct host *host, struct error *err) {
    bool on_cards = same(request->each, "gpu");
    struct node_list nodes;
    if (scheduler_nodes(arena, host, campaign->site, &nodes, err) < 0 ||
        (request->nodes && narrow(arena, request->nodes, &nodes, err) < 0))
        return -1;
    note_left_out(arena, nodes, on_cards);
    struct strings names = {0}, gpu_counts = {0};
    for (const struct node *node = nodes.items; node < nodes.items + nodes.count; node++) {
        if (*problem_of(node, on_cards)) continue;
        strings_add(arena, &names, node->name);
        strings_add(arena, &gpu_counts, arena_printf(arena, "%" PRIu64, node->gpus));
    }
    if (!names.count) return error_set(err, "--each %s: no node is left to run on", request->each);
    return campaign_spread(arena, names, on_cards ? &gpu_counts : NULL, err);
}
