/* amd-smi list and amd-smi static: "KEY: VALUE" lines under "GPU: 0", in sections. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

static void read_entry(struct gpu_reader *reader, struct gpu_card *card, struct text key, struct text value) {
    if (text_is(key, "MARKET_NAME")) {
        if (!text_skip(&value, "0x")) card->name = scan_value(reader->arena, value);
    } else if (text_is(key, "PRODUCT_NAME") && !*card->name) {
        card->name = scan_value(reader->arena, value);
    } else if (text_is(key, "BDF")) {
        card->pci_address = scan_pci_address(value);
    } else if (text_is(key, "TARGET_GRAPHICS_VERSION")) {
        card->compute_capability = scan_value(reader->arena, value);
    } else if (text_is(reader->section, "DRIVER") && text_is(key, "VERSION")) {
        card->driver = scan_value(reader->arena, value);
    } else if (text_is(reader->section, "VRAM") && text_is(key, "SIZE") && scan_has(value, "B")) {
        card->memory_mib = scan_mib(value);
    }
}

bool gpu_read_amd_smi(struct gpu_reader *reader, struct text line) {
    struct text value = line;
    struct text key = text_cut(&value, ':');
    if (key.length == line.length) return false;
    value = text_trim(value);
    /* Any program may print "GPU: 0", so that counts only if one of amd-smi's keys comes next. */
    if (reader->amd_heading.line + 1 == reader->line && reader->amd_heading.line &&
        (text_is(key, "ASIC") || text_is(key, "BUS") || text_is(key, "BDF")))
        gpu_card_start(reader, GPU_AMD_SMI, reader->amd_heading.index);
    if (text_is(key, "GPU") && scan_index(value) != GPU_UNTOLD) {
        reader->amd_heading.index = scan_index(value);
        reader->amd_heading.line = reader->line;
        return true;
    }
    struct gpu_card *card = gpu_card_current(reader, GPU_AMD_SMI);
    if (card && value.length)
        read_entry(reader, card, key, value);
    else if (card)
        reader->section = key;
    return false; /* the line may start another format */
}
