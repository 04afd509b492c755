/* xpu-smi discovery: a table whose first cell starts a card, and whose second holds "KEY: VALUE". */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

static void read_entry(struct arena *arena, struct gpu_card *card, struct text key, struct text value) {
    if (text_is(key, "Device Name")) {
        card->name = scan_value(arena, value);
    } else if (text_is(key, "UUID") || text_is(key, "SOC UUID")) {
        card->uuid = scan_value(arena, value);
    } else if (text_is(key, "PCI BDF Address")) {
        card->pci_address = scan_pci_address(value);
    } else if (text_is(key, "Driver Version")) {
        card->driver = scan_value(arena, value);
    } else if (text_is(key, "Memory Physical Size") && scan_has(value, "MiB")) {
        card->memory_mib = scan_number(&value);
    }
}

bool gpu_read_xpu_smi(struct gpu_reader *reader, struct text line) {
    if (!text_skip(&line, "|")) return false;
    struct text first = text_trim(text_cut(&line, '|'));
    bool is_whole = scan_has(line, "|");
    struct text value = text_cut(&line, '|');
    struct text key = text_trim(text_cut(&value, ':'));
    if (line.length) return false; /* nvidia-smi's table has a third cell */
    long index = scan_index(first);
    if (index != GPU_UNTOLD && (text_is(key, "Device Name") || text_is(key, "Device Type")))
        gpu_card_start(reader, GPU_XPU_SMI, index);
    else if (first.length)
        return false;
    struct gpu_card *card = gpu_card_current(reader, GPU_XPU_SMI);
    if (card && is_whole) read_entry(reader->arena, card, key, text_trim(value));
    return card != NULL;
}
