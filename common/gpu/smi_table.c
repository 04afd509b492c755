/* The table of plain nvidia-smi. Rows are told by their content, since pasted tables lose their spacing. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

#include <ctype.h>

static bool read_version(struct gpu_reader *reader, struct text cell) {
    if (!scan_past(&cell, "Driver Version:") && !scan_past(&cell, "KMD Version:")) return false;
    gpu_report_start(reader, GPU_TABLE, GPU_BY_INDEX)->driver = scan_value(reader->arena, scan_word(&cell));
    return true;
}

/* "0  Tesla T4   Off", then "00000000:3B:00.0 Off". The word after the name is the persistence mode. */
static bool read_card(struct gpu_reader *reader, struct text first, struct text second) {
    long index = scan_index(scan_word(&first)), address = scan_pci_address(scan_word(&second));
    if (index == GPU_UNTOLD || address == GPU_UNTOLD) return false;
    while (first.length && !isspace((unsigned char)first.data[first.length - 1])) first.length--;
    struct gpu_card *card = gpu_card_start(reader, GPU_TABLE, index);
    card->name = scan_value(reader->arena, first);
    card->pci_address = address;
    return true;
}

static void read_memory(struct text cell, long *used_mib, long *total_mib) {
    *used_mib = scan_mib(text_cut(&cell, '/'));
    *total_mib = scan_has(cell, "B") ? scan_mib(cell) : GPU_UNTOLD; /* no unit: the line was cut */
}

/* The card, its GPU instance, compute instance and MIG device; then the slice's memory. */
static bool read_slice(struct gpu_reader *reader, struct text first, struct text second) {
    long numbers[4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if ((numbers[i] = scan_index(scan_word(&first))) == GPU_UNTOLD) return false;
    const struct gpu_report *report = gpu_report_current(reader, GPU_TABLE);
    struct gpu_card *card = report && !first.length ? gpu_cards_find(&report->cards, numbers[0]) : NULL;
    if (!card) return false;
    struct gpu_slice *slice = gpu_slice_at(reader->arena, card, numbers[3]);
    slice->gpu_instance = numbers[1];
    slice->compute_instance = numbers[2];
    read_memory(second, &slice->used_mib, &slice->memory_mib);
    return true;
}

bool gpu_read_table(struct gpu_reader *reader, struct text line) {
    if (!text_skip(&line, "|")) return false;
    struct text first = text_trim(text_cut(&line, '|')), second = text_trim(text_cut(&line, '|'));
    struct text third = text_trim(text_cut(&line, '|'));
    if (read_version(reader, first) || read_card(reader, first, second) || read_slice(reader, first, second))
        return true;
    struct gpu_card *card = gpu_card_current(reader, GPU_TABLE);
    if (!card) return true;
    /* The row of fan and power has the memory. MIG's BAR1 rows look the same, but for their empty start. */
    if (scan_has(first, "/") && card->memory_mib == GPU_UNTOLD)
        read_memory(second, &card->used_mib, &card->memory_mib);
    if (!first.length && text_is(third, "Enabled")) card->mig = true;
    return true;
}
