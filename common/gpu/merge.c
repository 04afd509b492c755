/* Makes one set of cards from all the reports. Those that give nvidia-smi's index go first; the cards of the
 * others are then recognised by UUID or PCI address, since CUDA has an order of its own. */
#include "common/gpu/reports.h"

#include <stdlib.h>

struct merge {
    struct arena *arena;
    struct gpu_cards *cards;
};

/* The card that a report's card turned out to be. Its peers mean nothing if that was only a lookalike. */
struct match {
    size_t place;
    bool certain;
};

static struct gpu_card *find_by_identity(const struct gpu_cards *cards, const struct gpu_card *seen) {
    for (size_t i = 0; i < cards->count; i++) {
        struct gpu_card *card = &cards->items[i];
        if (seen->pci_address != GPU_UNTOLD && card->pci_address != GPU_UNTOLD) {
            if (seen->pci_address == card->pci_address) return card;
        } else if (*seen->uuid && same(seen->uuid, card->uuid)) {
            return card;
        }
    }
    return NULL;
}

/* If the report has all the cards, their order tells which is which: nvidia-smi's is that of the PCI bus. */
static struct gpu_card *find_by_order(const struct gpu_cards *cards, const struct gpu_report *report,
                                      const struct gpu_card *seen) {
    if (report->cards.count != cards->count || report->numbering == GPU_UNNUMBERED) return NULL;
    long rank = seen->index;
    if (report->numbering == GPU_BY_CUDA && seen->pci_address != GPU_UNTOLD) {
        rank = 0;
        for (size_t i = 0; i < report->cards.count; i++)
            rank += report->cards.items[i].pci_address < seen->pci_address;
    }
    struct gpu_card *card = gpu_cards_find(cards, rank);
    return card && !gpu_card_difference(card, seen) ? card : NULL;
}

/* Settles for any card that fits, and that the report's earlier cards have left. */
static bool has_lookalike(const struct gpu_cards *cards, const struct gpu_card *seen, bool *taken,
                          struct match *match) {
    for (size_t i = 0; i < cards->count; i++) {
        if (taken[i] || gpu_card_difference(&cards->items[i], seen)) continue;
        *match = (struct match){.place = i, .certain = false};
        taken[i] = true;
        return true;
    }
    return false;
}

/* The capability follows from the model, so it holds for a lookalike too. */
static void fill_lookalike(struct gpu_card *card, const struct gpu_card *seen) {
    if (*card->name && same(card->name, seen->name) && !*card->compute_capability)
        card->compute_capability = seen->compute_capability;
}

static void merge_peers(struct merge *merge, const struct gpu_report *report, const struct match *matches) {
    for (size_t i = 0; i < report->cards.count; i++) {
        const struct gpu_card *seen = &report->cards.items[i];
        for (size_t j = 0; matches[i].certain && j < seen->peer_count; j++) {
            const struct gpu_peer *told = &seen->peers[j];
            const struct gpu_card *other = gpu_cards_find(&report->cards, told->index);
            const struct match *match = other ? &matches[other - report->cards.items] : NULL;
            long index = match && match->certain ? merge->cards->items[match->place].index : GPU_UNTOLD;
            if (index == GPU_UNTOLD) continue;
            struct gpu_peer *peer = gpu_peer_at(merge->arena, &merge->cards->items[matches[i].place], index);
            if (!*peer->link) peer->link = told->link;
            /* One -p2p matrix may refuse what another grants by a different path. CUDA has the last word. */
            if (told->access > peer->access || report->numbering == GPU_BY_CUDA) peer->access = told->access;
        }
    }
}

static int too_many(const struct gpu_card *card, struct error *err) {
    return error_set(err, "line %zu: more than %d GPUs", card->line, GPU_MOST_CARDS);
}

static struct gpu_card *add_card(struct merge *merge, const struct gpu_card *seen, bool numbered) {
    struct gpu_card *card = ARENA_PUSH(merge->arena, merge->cards->items, merge->cards->count);
    *card = *seen;
    card->peers = NULL;
    card->peer_count = 0;
    if (!numbered) card->index = GPU_UNTOLD;
    return card;
}

static bool is_partial(const struct gpu_report *report) {
    return report->announced > (long)report->cards.count;
}

/* Whether the report's own numbers may stand for cards that no other report has shown. */
static bool gives_numbers(const struct gpu_report *report, const struct gpu_cards *known) {
    if (report->numbering == GPU_BY_INDEX) return true;
    if (known->count || report->numbering == GPU_UNNUMBERED) return false;
    return report->numbering == GPU_BY_CUDA || !is_partial(report);
}

static int merge_report(struct merge *merge, const struct gpu_report *report, struct error *err) {
    struct match matches[GPU_MOST_CARDS];
    bool taken[GPU_MOST_CARDS] = {false}, numbered = gives_numbers(report, merge->cards);
    size_t known_count = merge->cards->count;
    if (report->cards.count > GPU_MOST_CARDS) return too_many(&report->cards.items[GPU_MOST_CARDS], err);
    for (size_t i = 0; i < report->cards.count; i++) {
        const struct gpu_card *seen = &report->cards.items[i];
        const struct gpu_cards known = {.items = merge->cards->items, .count = known_count};
        struct gpu_card *card =
            numbered ? gpu_cards_find(&known, seen->index) : find_by_identity(&known, seen);
        if (!card && !numbered) card = find_by_order(&known, report, seen);
        if (card && gpu_card_difference(card, seen))
            return error_set(err,
                             "lines %zu and %zu differ on the %s of one GPU; keep the output of one machine",
                             card->line, seen->line, gpu_card_difference(card, seen));
        if (card) {
            gpu_card_fill(merge->arena, card, seen);
        } else if (!numbered && has_lookalike(&known, seen, taken, &matches[i])) {
            fill_lookalike(&known.items[matches[i].place], seen);
            continue;
        } else {
            if (merge->cards->count == GPU_MOST_CARDS) return too_many(seen, err);
            card = add_card(merge, seen, numbered);
        }
        matches[i] = (struct match){.place = (size_t)(card - merge->cards->items), .certain = true};
        taken[matches[i].place] = true;
    }
    merge_peers(merge, report, matches);
    return 0;
}

/* Cards with no index come last. */
static int compare_cards(const void *left, const void *right) {
    const struct gpu_card *a = left, *b = right;
    if (a->index != b->index) return (unsigned long)a->index < (unsigned long)b->index ? -1 : 1;
    return a->line < b->line ? -1 : 1;
}

int gpu_merge(const struct gpu_reader *reader, struct gpu_cards *cards, struct error *err) {
    struct merge merge = {.arena = reader->arena, .cards = cards};
    long announced = 0;
    *cards = (struct gpu_cards){.doubt = reader->doubt, .on_node = reader->on_node};
    for (enum gpu_numbering numbering = GPU_BY_INDEX; numbering <= GPU_UNNUMBERED; numbering++) {
        for (size_t i = 0; i < reader->report_count; i++) {
            const struct gpu_report *report = &reader->reports[i];
            if (report->numbering == numbering && merge_report(&merge, report, err) < 0) return -1;
            if (report->announced > announced) announced = report->announced;
        }
    }
    if (announced > (long)cards->count)
        cards->doubt = arena_printf(reader->arena, "the listing announces %ld GPU%s and describes %zu",
                                    announced, plural((size_t)announced), cards->count);
    if (cards->count) qsort(cards->items, cards->count, sizeof *cards->items, compare_cards);
    return 0;
}
