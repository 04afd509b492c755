#include "runner/host/machine.h"

#include "common/gpu/cards.h"
#include "common/store/fields.h"

static uint64_t figure(struct arena *arena, struct text lines, const char *key) {
    uint64_t value = 0;
    text_to_count(text_of(field_lookup(arena, lines, key)), &value);
    return value;
}

/* Takes an index, a card's UUID or its start, or a MIG device's UUID. */
static const struct gpu_card *find_card(const struct gpu_cards *cards, const char *name, long *memory_mib) {
    uint64_t index;
    bool is_index = text_to_count(text_of(name), &index);
    for (const struct gpu_card *card = cards->items; *name && card < cards->items + cards->count; card++) {
        *memory_mib = card->slice_count ? card->slices[0].memory_mib : card->memory_mib;
        if (is_index ? card->index == (long)index : strncmp(card->uuid, name, strlen(name)) == 0) return card;
        for (size_t i = 0; i < card->slice_count; i++)
            if (same(card->slices[i].uuid, name)) return *memory_mib = card->slices[i].memory_mib, card;
    }
    return NULL;
}

static void take_gpus(struct arena *arena, const struct gpu_cards *cards, struct strings visible,
                      struct machine *machine) {
    for (size_t i = 0; i < visible.count; i++) {
        long memory_mib = 0;
        const struct gpu_card *card = find_card(cards, visible.items[i], &memory_mib);
        if (!card) return; /* CUDA also stops at the first entry that it does not know */
        if (machine->gpus++) continue;
        struct text minor = text_of(card->compute_capability), major = text_cut(&minor, '.');
        if (minor.length)
            machine->cuda_arch = arena_printf(arena, "sm_%.*s%.*s", TEXT_ARGS(major), TEXT_ARGS(minor));
        if (memory_mib > 0) machine->gpu_memory_bytes = (uint64_t)memory_mib << 20;
        if (gpu_is_busy(card)) machine->gpu_busy_mib = (uint64_t)card->used_mib;
    }
}

int machine_probe(struct arena *arena, struct host *host, struct machine *machine, struct error *err) {
    struct text lines;
    if (host_do(arena, host, "describe_machine", (struct strings){0}, &lines, err) < 0) return -1;
    *machine = (struct machine){.cores = figure(arena, lines, "cores"),
                                .memory_bytes = figure(arena, lines, "memory_kib") << 10};
    struct gpu_cards cards;
    if (gpu_cards_parse(arena, lines, &cards, err) < 0) return error_clear(err), 0; /* it has none */
    struct strings visible = {0};
    if (figure(arena, lines, "restricted"))
        visible = strings_split(arena, field_lookup(arena, lines, "visible"), ',');
    else
        for (size_t i = 0; i < cards.count; i++)
            strings_add(arena, &visible, arena_printf(arena, "%ld", cards.items[i].index));
    take_gpus(arena, &cards, visible, machine);
    return 0;
}
