/* Two descriptions of a card: whether they can be the same one, and what each adds. */
#include "common/gpu/reports.h"

bool gpu_name_is_cut(const char *name) {
    size_t length = strlen(name);
    return length >= 3 && same(name + length - 3, "...");
}

/* To CUDA a slice is a device, named as its card and then "MIG 1g.18gb". */
static bool is_slice_name(const char *name) {
    return strstr(name, " MIG ") != NULL;
}

static size_t model_length(const char *name) {
    const char *slice = strstr(name, " MIG ");
    return slice ? (size_t)(slice - name) : strlen(name) - (gpu_name_is_cut(name) ? 3 : 0);
}

static bool names_agree(const char *a, const char *b) {
    if (!*a || !*b || same(a, b)) return true;
    if (is_slice_name(a) && is_slice_name(b)) return false;
    size_t a_length = model_length(a), b_length = model_length(b);
    if (a_length != b_length && !gpu_name_is_cut(a_length < b_length ? a : b)) return false;
    return memcmp(a, b, a_length < b_length ? a_length : b_length) == 0;
}

static bool strings_agree(const char *a, const char *b) {
    return !*a || !*b || same(a, b);
}

static bool numbers_agree(long a, long b) {
    return a == GPU_UNTOLD || b == GPU_UNTOLD || a == b;
}

static bool slices_agree(const struct gpu_card *a, const struct gpu_card *b) {
    for (size_t i = 0; i < a->slice_count; i++) {
        for (size_t j = 0; j < b->slice_count; j++) {
            const struct gpu_slice *one = &a->slices[i], *other = &b->slices[j];
            if (one->index != other->index) continue;
            if (!strings_agree(one->profile, other->profile) ||
                !numbers_agree(one->memory_mib, other->memory_mib) ||
                !numbers_agree(one->gpu_instance, other->gpu_instance))
                return false;
        }
    }
    return true;
}

const char *gpu_card_difference(const struct gpu_card *a, const struct gpu_card *b) {
    /* Each of AMD's tools has its own words for a model and for the driver. */
    bool same_words =
        a->format == b->format || !gpu_format_is_amd(a->format) || !gpu_format_is_amd(b->format);
    if (same_words && !names_agree(a->name, b->name)) return "name";
    if (!strings_agree(a->uuid, b->uuid)) return "UUID";
    if (same_words && !strings_agree(a->driver, b->driver)) return "driver";
    if (!numbers_agree(a->pci_address, b->pci_address)) return "PCI address";
    return slices_agree(a, b) ? NULL : "MIG devices";
}

static void fill_string(const char **known, const char *seen) {
    if (!**known) *known = seen;
}

static void fill_number(long *known, long seen) {
    if (*known == GPU_UNTOLD) *known = seen;
}

static void fill_slice(struct gpu_slice *slice, const struct gpu_slice *seen) {
    fill_number(&slice->gpu_instance, seen->gpu_instance);
    fill_number(&slice->compute_instance, seen->compute_instance);
    fill_string(&slice->profile, seen->profile);
    fill_string(&slice->uuid, seen->uuid);
    fill_number(&slice->memory_mib, seen->memory_mib);
    fill_number(&slice->used_mib, seen->used_mib);
}

void gpu_card_fill(struct arena *arena, struct gpu_card *card, const struct gpu_card *seen) {
    fill_string(&card->compute_capability, seen->compute_capability);
    fill_string(&card->uuid, seen->uuid);
    fill_string(&card->driver, seen->driver);
    fill_number(&card->pci_address, seen->pci_address);
    if (*card->name && is_slice_name(seen->name)) {
        if (!is_slice_name(card->name)) card->mig = true;
        return; /* its name and memory are a slice's */
    }
    if (!*card->name || (gpu_name_is_cut(card->name) && model_length(seen->name) >= model_length(card->name)))
        card->name = seen->name;
    fill_number(&card->memory_mib, seen->memory_mib);
    fill_number(&card->used_mib, seen->used_mib);
    card->mig |= seen->mig;
    for (size_t i = 0; i < seen->slice_count; i++)
        fill_slice(gpu_slice_at(arena, card, seen->slices[i].index), &seen->slices[i]);
}
