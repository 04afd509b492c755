#include "runner/host/machine.h"

#include "common/gpu/listing.h"
#include "common/store/fields.h"

static uint64_t figure(struct arena *arena, struct text lines, const char *key) {
    uint64_t value = 0;
    text_to_count(text_of(field_lookup(arena, lines, key)), &value);
    return value;
}

static void take_gpus(struct arena *arena, struct gpu_visible visible, struct machine *machine) {
    machine->gpus = visible.count;
    if (!visible.first) return;
    struct text minor = text_of(visible.first->compute_capability);
    struct text major = text_cut(&minor, '.');
    if (minor.length)
        machine->cuda_arch = arena_printf(arena, "sm_%.*s%.*s", TEXT_ARGS(major), TEXT_ARGS(minor));
    if (visible.memory_mib > 0) machine->gpu_memory_bytes = (uint64_t)visible.memory_mib << 20;
}

int machine_probe(struct arena *arena, struct host *host, struct machine *machine, struct error *err) {
    struct text lines;
    if (host_do(arena, host, "describe_machine", (struct strings){0}, &lines, err) < 0) return -1;
    *machine = (struct machine){.cores = figure(arena, lines, "cores"),
                                .memory_bytes = figure(arena, lines, "memory_kib") << 10};
    struct gpu_cards cards;
    if (gpu_cards_parse(arena, lines, &cards, err) < 0) {
        error_clear(err); /* it has none */
        return 0;
    }
    const char *visible = figure(arena, lines, "restricted") ? field_lookup(arena, lines, "visible") : NULL;
    take_gpus(arena, gpu_count_visible(arena, &cards, visible), machine);
    return 0;
}
