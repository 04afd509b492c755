#include "common/gpu/listing.h"

#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

static const struct gpu_identity unknown = {.name = "unknown", .uuid = "", .memory_mib = "", .driver = ""};

/* What CUDA calls a device: a whole card, or a slice of one. */
struct device {
    const struct gpu_card *card;
    const struct gpu_slice *slice;
};

/* The devices that a job may have used. It did use them all, unless `some_of` is set. */
struct choice {
    struct arena *arena;
    struct device *devices;
    size_t count;
    bool some_of;
};

static void choose(struct choice *choice, const struct gpu_card *card, const struct gpu_slice *slice) {
    *ARENA_PUSH(choice->arena, choice->devices, choice->count) =
        (struct device){.card = card, .slice = slice};
}

/* Under MIG nothing runs on the card itself. */
static void choose_card(struct choice *choice, const struct gpu_card *card) {
    if (!card->slice_count) choose(choice, card, NULL);
    for (size_t i = 0; i < card->slice_count; i++) choose(choice, card, &card->slices[i]);
}

static void choose_all(struct choice *choice, const struct gpu_cards *cards) {
    for (size_t i = 0; i < cards->count; i++) choose_card(choice, &cards->items[i]);
}

static const char *name_of(struct arena *arena, struct device device) {
    if (!device.card->mig || !*device.card->name) return device.card->name;
    const char *profile = device.slice ? device.slice->profile : "";
    return arena_printf(arena, "%s MIG%s%s", device.card->name, *profile ? " " : "", profile);
}

static const char *uuid_of(struct arena *arena, struct device device) {
    (void)arena;
    return device.slice ? device.slice->uuid : device.card->mig ? "" : device.card->uuid;
}

static const char *memory_of(struct arena *arena, struct device device) {
    long mib = device.slice       ? device.slice->memory_mib
               : device.card->mig ? GPU_UNTOLD
                                  : device.card->memory_mib;
    struct buffer digits = {.arena = arena};
    if (mib != GPU_UNTOLD) buffer_add_count(&digits, (uint64_t)mib);
    return buffer_string(&digits);
}

static const char *driver_of(struct arena *arena, struct device device) {
    (void)arena;
    return device.card->driver;
}

/* "" unless the value is known for exactly the devices that were used. */
static const char *join(struct arena *arena, const struct choice *choice,
                        const char *(*value_of)(struct arena *, struct device)) {
    struct strings values = {0};
    for (size_t i = 0; i < choice->count; i++) {
        const char *value = value_of(choice->arena, choice->devices[i]);
        if (!*value) return "";
        strings_add_once(choice->arena, &values, value);
    }
    if (choice->some_of && values.count > 1) return "";
    return arena_strdup(arena, strings_join(choice->arena, values, "+"));
}

static struct gpu_identity describe(struct arena *arena, const struct choice *choice) {
    const char *name = join(arena, choice, name_of);
    return (struct gpu_identity){.name = *name ? name : unknown.name,
                                 .uuid = join(arena, choice, uuid_of),
                                 .memory_mib = join(arena, choice, memory_of),
                                 .driver = join(arena, choice, driver_of)};
}

static bool abbreviates(struct text prefix, const char *uuid) {
    return prefix.length > strlen("GPU-") && strlen(uuid) >= prefix.length &&
           memcmp(uuid, prefix.data, prefix.length) == 0;
}

/* MIG-UUID, or MIG-GPU-UUID/GI/CI, which newer drivers accept but no longer print. */
static bool names_slice(struct text entry, const struct gpu_card *card, const struct gpu_slice *slice) {
    if (!scan_has(entry, "/")) return abbreviates(entry, slice->uuid);
    if (!text_skip(&entry, "MIG-") || !abbreviates(text_cut(&entry, '/'), card->uuid)) return false;
    long gpu_instance = scan_index(text_cut(&entry, '/'));
    return gpu_instance != GPU_UNTOLD && gpu_instance == slice->gpu_instance &&
           scan_index(entry) == slice->compute_instance;
}

/* Intel's "1.0" is a tile of card 1. */
static long number_of(struct text entry) {
    return scan_index(text_cut(&entry, '.'));
}

/* False unless the entry of the maker's variable names exactly one card or slice. */
static bool choose_entry(struct choice *choice, const struct gpu_cards *cards, struct text entry) {
    size_t before = choice->count, matches = 0;
    long index = number_of(entry);
    for (size_t i = 0; i < cards->count; i++) {
        const struct gpu_card *card = &cards->items[i];
        if (index == GPU_UNTOLD ? abbreviates(entry, card->uuid) : index == card->index) {
            choose_card(choice, card);
            matches++;
        }
        for (size_t j = 0; j < card->slice_count; j++) {
            if (!names_slice(entry, card, &card->slices[j])) continue;
            choose(choice, card, &card->slices[j]);
            matches++;
        }
    }
    if (choice->count - before > 1) choice->some_of = true;
    return matches == 1;
}

struct entries {
    struct text *items;
    size_t count;
    bool has_number, has_unlisted_number;
};

/* CUDA stops at a negative number. */
static struct entries split_entries(struct arena *arena, const struct gpu_cards *cards, struct text visible) {
    struct entries entries = {0};
    while (visible.length && entries.count < GPU_MOST_CARDS) {
        struct text entry = text_trim(text_cut(&visible, ','));
        if (text_skip(&entry, "-")) break;
        *ARENA_PUSH(arena, entries.items, entries.count) = entry;
        if (scan_index(entry) == GPU_UNTOLD) continue;
        entries.has_number = true;
        if (!gpu_cards_find(cards, scan_index(entry))) entries.has_unlisted_number = true;
    }
    return entries;
}

/* A scheduler may give the node's numbers while its cgroup shows just as many cards, from 0. That the node
 * has cards of those numbers sets this apart from a slip, after which a program may run on the CPU. */
static bool is_confined(const struct gpu_cards *cards, struct entries entries) {
    long previous = GPU_UNTOLD;
    for (size_t i = 0; i < entries.count; i++) {
        long number = scan_index(entries.items[i]);
        if (number <= previous || number >= cards->on_node) return false;
        previous = number;
    }
    return entries.has_unlisted_number && entries.count == cards->count && !cards->doubt;
}

/* Past a card that has failed, CUDA's numbers need not be nvidia-smi's. Nor need HIP's be those of AMD's -smi
 * tools. */
static bool programs_may_renumber(const struct gpu_cards *cards) {
    enum gpu_format format = cards->items[0].format;
    return cards->doubt || (gpu_format_is_amd(format) && format != GPU_ROCMINFO);
}

static bool choose_visible(struct choice *choice, const struct gpu_cards *cards, struct text visible,
                           size_t count) {
    struct entries entries = split_entries(choice->arena, cards, visible);
    if (!count || count > entries.count) count = entries.count;
    bool shifted = entries.has_number && programs_may_renumber(cards);
    if (shifted || is_confined(cards, entries)) {
        choose_all(choice, cards);
        choice->some_of = shifted || count < choice->count;
        return !(shifted && entries.has_unlisted_number);
    }
    for (size_t i = 0; i < count; i++)
        if (!choose_entry(choice, cards, entries.items[i])) return false;
    return count > 0;
}

/* With no variable, CUDA takes the cards in order, but has rules of its own once there are slices. */
static void choose_first(struct choice *choice, const struct gpu_cards *cards, size_t count) {
    choose_all(choice, cards);
    if (!count || count >= choice->count) return;
    choice->some_of = programs_may_renumber(cards);
    for (size_t i = 0; i < cards->count; i++) choice->some_of |= cards->items[i].mig;
    if (!choice->some_of) choice->count = count;
}

struct gpu_identity gpu_identify(struct arena *arena, struct text listing, const char *visible,
                                 size_t count) {
    struct arena scratch = {0};
    struct error ignored = {0};
    struct gpu_cards cards;
    struct choice choice = {.arena = &scratch};
    bool told = gpu_cards_parse(&scratch, listing, &cards, &ignored) == 0;
    if (told && visible && same(visible, "any")) {
        choose_all(&choice, &cards);
        choice.some_of = true;
    } else if (told && visible) {
        told = choose_visible(&choice, &cards, text_of(visible), count);
    } else if (told) {
        choose_first(&choice, &cards, count);
    }
    struct gpu_identity identity = told ? describe(arena, &choice) : unknown;
    error_clear(&ignored);
    arena_free(&scratch);
    return identity;
}

struct gpu_visible gpu_count_visible(struct arena *arena, const struct gpu_cards *cards,
                                     const char *visible) {
    struct choice choice = {.arena = arena};
    struct entries entries = split_entries(arena, cards, text_of(visible ? visible : ""));
    size_t count = 0;
    if (!visible || is_confined(cards, entries)) {
        choose_all(&choice, cards);
        count = cards->count;
    } else {
        /* CUDA also stops at the first entry that it does not know. */
        while (count < entries.count && choose_entry(&choice, cards, entries.items[count])) count++;
    }
    if (!count) return (struct gpu_visible){0};
    struct device first = choice.devices[0];
    return (struct gpu_visible){.count = count,
                                .first = first.card,
                                .memory_mib = first.slice ? first.slice->memory_mib : first.card->memory_mib};
}

int gpu_identify_file(struct arena *arena, const char *path, struct gpu_identity *identity,
                      struct error *err) {
    struct gpu_cards cards;
    struct choice choice = {.arena = arena};
    if (gpu_cards_read(arena, path, &cards, err) < 0) return -1;
    for (size_t i = 0; i < cards.count; i++)
        if (!*cards.items[i].name)
            return error_set(err,
                             "%s: line %zu shows a GPU but not its model; save the output of nvidia-smi -L, "
                             "rocminfo or xpu-smi discovery",
                             path, cards.items[i].line);
    choose_all(&choice, &cards);
    *identity = describe(arena, &choice);
    return 0;
}
