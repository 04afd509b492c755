#include "runner/config/sweep.h"

const struct config_field resources_fields[] = {
    CONFIG_FIELD(struct resources, nodes),
    CONFIG_FIELD(struct resources, tasks),
    CONFIG_FIELD(struct resources, cpus_per_task),
    CONFIG_FIELD(struct resources, gpus),
    CONFIG_FIELD(struct resources, memory_mib),
    CONFIG_FIELD_AS(struct resources, time_s, "time"),
    CONFIG_FIELD(struct resources, reserved_cpus),
    CONFIG_FIELD(struct resources, exclusive),
    CONFIG_FIELD(struct resources, whole_nodes),
    CONFIG_FIELD(struct resources, all_memory),
    CONFIG_FIELD(struct resources, bind),
    CONFIG_FIELD(struct resources, share_gpus),
    CONFIG_FIELD(struct resources, at_once),
    CONFIG_FIELD(struct resources, node),
    CONFIG_FIELD(struct resources, card),
    CONFIG_FIELD(struct resources, reserved_gpus),
    CONFIG_FIELD(struct resources, prepare_resources),
    {0},
};

const struct config_field sweep_fields[] = {
    CONFIG_FIELD(struct sweep, name),
    CONFIG_FIELD(struct sweep, path),
    CONFIG_FIELD(struct sweep, build),
    CONFIG_FIELD(struct sweep, run),
    CONFIG_FIELD_AS(struct sweep, build_time_s, "build_time"),
    CONFIG_FIELD(struct sweep, repeats),
    CONFIG_FIELD(struct sweep, sources),
    CONFIG_FIELD(struct sweep, external),
    CONFIG_FIELD(struct sweep, keep),
    CONFIG_FIELD(struct sweep, build_names),
    CONFIG_FIELD(struct sweep, derived_names),
    CONFIG_FIELD(struct sweep, picks_gpus),
    CONFIG_FIELD(struct sweep, monitor),
    CONFIG_FIELD(struct sweep, text),
    CONFIG_FIELD(struct sweep, within),
    CONFIG_FIELD(struct sweep, sample),
    CONFIG_FIELD(struct sweep, search.metric),
    CONFIG_FIELD(struct sweep, search.seeks_highest),
    CONFIG_FIELD(struct sweep, search.budget),
    CONFIG_FIELD(struct sweep, search.seed),
    CONFIG_FIELD(struct sweep, has_where),
    CONFIG_FIELD(struct sweep, prepare.uses_sources),
    CONFIG_FIELD(struct sweep, prepare.run),
    CONFIG_FIELD(struct sweep, prepare.params),
    CONFIG_FIELD(struct sweep, prepare.uses_build),
    {0},
};

struct sweep sweep_decode(struct arena *arena, const struct config_value *value) {
    struct sweep sweep = {0};
    config_decode(arena, value, sweep_fields, &sweep);
    for (const struct reading_key *key = reading_keys; key->name; key++) {
        const struct config_field field[] = {
            {key->name, key->is_list ? CONFIG_LIST : CONFIG_TEXT, key->offset}, {0}};
        config_decode(arena, config_at(value, "reading"), field, &sweep.reading);
    }
    return sweep;
}
