#include "common/gpu/reports.h"

struct gpu_report *gpu_report_start(struct gpu_reader *reader, enum gpu_format format,
                                    enum gpu_numbering numbering) {
    struct gpu_report *report = ARENA_PUSH(reader->arena, reader->reports, reader->report_count);
    *report =
        (struct gpu_report){.format = format, .numbering = numbering, .driver = "", .announced = GPU_UNTOLD};
    return report;
}

struct gpu_report *gpu_report_current(const struct gpu_reader *reader, enum gpu_format format) {
    struct gpu_report *report = reader->report_count ? &reader->reports[reader->report_count - 1] : NULL;
    return report && report->format == format ? report : NULL;
}

struct gpu_card *gpu_card_current(const struct gpu_reader *reader, enum gpu_format format) {
    const struct gpu_report *report = gpu_report_current(reader, format);
    return report && report->cards.count ? &report->cards.items[report->cards.count - 1] : NULL;
}

/* Of AMD's tools, only rocminfo numbers the cards as programs do. */
static enum gpu_numbering numbering_of(enum gpu_format format) {
    if (format == GPU_DEVICE_QUERY) return GPU_BY_CUDA;
    return gpu_format_is_amd(format) && format != GPU_ROCMINFO ? GPU_BY_POSITION : GPU_BY_INDEX;
}

struct gpu_card *gpu_card_start(struct gpu_reader *reader, enum gpu_format format, long index) {
    struct gpu_report *report = gpu_report_current(reader, format);
    const struct gpu_card *previous = gpu_card_current(reader, format);
    if (!report || (previous && previous->index >= index))
        report = gpu_report_start(reader, format, numbering_of(format));
    return gpu_card_add(reader, report, index);
}

struct gpu_card *gpu_card_add(struct gpu_reader *reader, struct gpu_report *report, long index) {
    struct gpu_card *card = ARENA_PUSH(reader->arena, report->cards.items, report->cards.count);
    card->index = index;
    card->name = card->uuid = card->compute_capability = "";
    card->driver = report->driver;
    card->pci_address = card->memory_mib = card->used_mib = GPU_UNTOLD;
    card->line = reader->line;
    card->format = report->format;
    return card;
}

struct gpu_slice *gpu_slice_at(struct arena *arena, struct gpu_card *card, long index) {
    for (size_t i = 0; i < card->slice_count; i++)
        if (card->slices[i].index == index) return &card->slices[i];
    struct gpu_slice *slice = ARENA_PUSH(arena, card->slices, card->slice_count);
    *slice = (struct gpu_slice){.index = index,
                                .gpu_instance = GPU_UNTOLD,
                                .compute_instance = GPU_UNTOLD,
                                .profile = "",
                                .uuid = "",
                                .memory_mib = GPU_UNTOLD,
                                .used_mib = GPU_UNTOLD};
    card->mig = true;
    return slice;
}

struct gpu_peer *gpu_peer_at(struct arena *arena, struct gpu_card *card, long index) {
    size_t place = card->peer_count;
    while (place && card->peers[place - 1].index > index) place--;
    if (place && card->peers[place - 1].index == index) return &card->peers[place - 1];
    size_t later = card->peer_count - place;
    (void)ARENA_PUSH(arena, card->peers, card->peer_count);
    memmove(&card->peers[place + 1], &card->peers[place], later * sizeof *card->peers);
    card->peers[place] = (struct gpu_peer){.index = index, .access = GPU_ACCESS_UNTOLD, .link = ""};
    return &card->peers[place];
}

struct gpu_card *gpu_cards_find(const struct gpu_cards *cards, long index) {
    for (size_t i = 0; index != GPU_UNTOLD && i < cards->count; i++)
        if (cards->items[i].index == index) return &cards->items[i];
    return NULL;
}
