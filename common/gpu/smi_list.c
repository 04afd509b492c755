/* nvidia-smi -L. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

/* "0: NVIDIA H200" */
static bool read_card(struct gpu_reader *reader, struct text head, struct text uuid) {
    long index = scan_index(text_cut(&head, ':'));
    if (index == GPU_UNTOLD) return false;
    struct gpu_card *card = gpu_card_start(reader, GPU_LIST, index);
    card->name = scan_value(reader->arena, head);
    card->uuid = scan_value(reader->arena, uuid);
    return true;
}

/* "1g.18gb  Device 3:", at times with no profile. Before driver 470 the UUID is MIG-GPU-UUID/GI/CI. */
static bool read_slice(struct gpu_reader *reader, struct text head, struct text uuid) {
    struct gpu_card *card = gpu_card_current(reader, GPU_LIST);
    struct text rest = head, profile = scan_word(&head);
    if (!card || !scan_past(&rest, "Device")) return false;
    long index = scan_index(text_cut(&rest, ':'));
    if (index == GPU_UNTOLD) return false;
    struct gpu_slice *slice = gpu_slice_at(reader->arena, card, index);
    if (!text_is(profile, "Device")) slice->profile = scan_value(reader->arena, profile);
    slice->uuid = scan_value(reader->arena, uuid);
    text_cut(&uuid, '/');
    slice->gpu_instance = scan_index(text_cut(&uuid, '/'));
    slice->compute_instance = scan_index(uuid);
    return true;
}

bool gpu_read_list(struct gpu_reader *reader, struct text line) {
    static const char marker[] = "(UUID:";
    struct text kind = scan_word(&line), rest = line;
    bool is_card = text_is(kind, "GPU");
    if ((!is_card && !text_is(kind, "MIG")) || !scan_past(&rest, marker)) return false;
    struct text head = {line.data, line.length - rest.length - strlen(marker)};
    struct text uuid = scan_has(rest, ")") ? text_cut(&rest, ')') : text_of("");
    return is_card ? read_card(reader, head, uuid) : read_slice(reader, head, uuid);
}
