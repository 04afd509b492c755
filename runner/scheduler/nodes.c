#include "runner/scheduler/nodes.h"

#include "runner/config/call.h"
#include "runner/scheduler/operations.h"

int scheduler_nodes(struct arena *arena, struct host *host, const struct site *site, struct node_list *nodes,
                    struct error *err) {
    static const struct config_field fields[] = {
        CONFIG_FIELD(struct node, name),
        CONFIG_FIELD(struct node, gpus),
        CONFIG_FIELD(struct node, problem),
        {0},
    };
    const struct scheduler_call call = {
        .address = site_address(site), .function = "list_nodes", .arguments = STRINGS(site->partition)};
    struct answer answer;
    if (scheduler_call(arena, host, &call, &answer, err) < 0) return -1;
    if (answer.status == SCHEDULER_LACKS_FUNCTION)
        return error_mistake(err, "qsweep cannot list the nodes of %s", site->scheduler);
    if (answer.status != 0)
        return error_set(err, "cannot list the nodes: %s", reply_words(arena, answer.status, answer.output));
    const struct lua_argument arguments[] = {
        {.name = "scheduler", .text = site->scheduler},
        {.name = "site", .text = site->for_scheduler},
        {.name = "output", .text = answer.output.data},
        {0},
    };
    const struct config_value *listed = call_lua(arena, "scheduler.calls.read_nodes", arguments, NULL, err);
    if (!listed) return -1;
    if (!listed->count)
        return error_set(err, "%s lists no node%s%s", site->scheduler,
                         *site->partition ? " in partition " : "", site->partition);
    *nodes =
        (struct node_list){.items = ARENA_NEW(arena, struct node, listed->count), .count = listed->count};
    for (size_t i = 0; i < listed->count; i++)
        config_decode(arena, &listed->items[i], fields, &nodes->items[i]);
    return 0;
}

int node_names_expand(struct arena *arena, const char *list, struct strings *names, struct error *err) {
    const struct lua_argument arguments[] = {{.name = "list", .text = list}, {0}};
    const struct config_value *expanded =
        call_lua(arena, "scheduler.node_names.of_option", arguments, NULL, err);
    if (!expanded) return -1;
    *names = config_texts(arena, expanded, "");
    return 0;
}
