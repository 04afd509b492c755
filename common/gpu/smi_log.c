/* nvidia-smi -q: "KEY : VALUE" lines under headings. It numbers no card, but keeps their order. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

static bool read_card_heading(struct gpu_reader *reader, struct text line) {
    long address = text_skip(&line, "GPU ") ? scan_pci_address(text_trim(line)) : GPU_UNTOLD;
    if (address == GPU_UNTOLD) return false;
    const struct gpu_report *report = gpu_report_current(reader, GPU_LOG);
    const struct gpu_card *previous = gpu_card_current(reader, GPU_LOG);
    if (!report || (previous && report->cards.items[0].pci_address == address))
        report = gpu_report_start(reader, GPU_LOG, GPU_BY_POSITION);
    gpu_card_start(reader, GPU_LOG, (long)report->cards.count)->pci_address = address;
    reader->log_in_slice = false;
    reader->section = text_of("");
    return true;
}

static void read_memory(const struct gpu_reader *reader, struct text key, struct text value, long *used_mib,
                        long *total_mib) {
    if (!scan_has(reader->section, "FB Memory Usage") || !scan_has(value, "B")) return;
    if (text_is(key, "Total")) *total_mib = scan_mib(value);
    if (text_is(key, "Used")) *used_mib = scan_mib(value);
}

static void read_card_entry(struct gpu_reader *reader, struct gpu_card *card, struct text key,
                            struct text value) {
    if (text_is(key, "Product Name")) {
        card->name = scan_value(reader->arena, value);
    } else if (text_is(key, "GPU UUID")) {
        card->uuid = scan_value(reader->arena, value);
        reader->log_in_slice = false; /* the slices stand above it */
    } else if (text_is(reader->section, "MIG Mode") && text_is(key, "Current")) {
        card->mig = text_is(value, "Enabled");
    } else if (text_is(reader->section, "MIG Device") && text_is(key, "Index")) {
        reader->log_in_slice = scan_index(value) != GPU_UNTOLD;
        if (reader->log_in_slice) gpu_slice_at(reader->arena, card, scan_index(value));
    } else if (reader->log_in_slice) {
        struct gpu_slice *slice = &card->slices[card->slice_count - 1];
        if (text_is(key, "GPU Instance ID")) slice->gpu_instance = scan_index(value);
        if (text_is(key, "Compute Instance ID")) slice->compute_instance = scan_index(value);
        read_memory(reader, key, value, &slice->used_mib, &slice->memory_mib);
    } else {
        read_memory(reader, key, value, &card->used_mib, &card->memory_mib);
    }
}

bool gpu_read_log(struct gpu_reader *reader, struct text line) {
    if (line.data[0] == '=' && scan_has(line, "NVSMI LOG")) {
        gpu_report_start(reader, GPU_LOG, GPU_BY_POSITION);
        return true;
    }
    if (read_card_heading(reader, line)) return true;
    struct gpu_report *report = gpu_report_current(reader, GPU_LOG);
    if (!report) return false;
    struct gpu_card *card = gpu_card_current(reader, GPU_LOG);
    struct text value = line, key = text_trim(text_cut(&value, ':'));
    if (key.length == line.length)
        reader->section = line;
    else if (card)
        read_card_entry(reader, card, key, text_trim(value));
    else if (text_is(key, "Driver Version") || text_is(key, "KMD Version"))
        report->driver = scan_value(reader->arena, scan_word(&value));
    else if (text_is(key, "Attached GPUs"))
        report->announced = scan_number(&value);
    return false; /* nothing marks the end of this format, so the line may start another */
}
