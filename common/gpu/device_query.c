/* deviceQuery of the CUDA samples. Its "Driver Version" is that of the CUDA API, so it gives no driver. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

/* "0: "Orin"" */
static bool read_card(struct gpu_reader *reader, struct text line) {
    long index = scan_index(text_cut(&line, ':'));
    line = text_trim(line);
    if (index == GPU_UNTOLD || !text_skip(&line, "\"") || !scan_has(line, "\"")) return false;
    gpu_card_start(reader, GPU_DEVICE_QUERY, index)->name = scan_value(reader->arena, text_cut(&line, '"'));
    return true;
}

static long next_peer_index(struct text *rest) {
    return scan_past(rest, "(GPU") ? scan_index(text_cut(rest, ')')) : GPU_UNTOLD;
}

/* "NAME (GPU0) -> NAME (GPU1) : Yes" */
static void read_peer(struct gpu_reader *reader, const struct gpu_report *report, struct text line) {
    struct gpu_card *card = gpu_cards_find(&report->cards, next_peer_index(&line));
    long other = next_peer_index(&line);
    if (!card || other == GPU_UNTOLD || other == card->index || !scan_past(&line, ":")) return;
    struct text answer = scan_word(&line);
    if (text_is(answer, "Yes")) gpu_peer_at(reader->arena, card, other)->access = GPU_ACCESS_YES;
    if (text_is(answer, "No")) gpu_peer_at(reader->arena, card, other)->access = GPU_ACCESS_NO;
}

static long next_pci_number(struct text *rest) {
    struct text part = text_cut(rest, '/');
    return scan_number(&part);
}

static bool read_property(struct gpu_reader *reader, struct gpu_card *card, struct text line) {
    if (text_skip(&line, "CUDA Capability Major/Minor version number:")) {
        card->compute_capability = scan_value(reader->arena, line);
    } else if (text_skip(&line, "Total amount of global memory:")) {
        if (scan_has(line, "MBytes")) card->memory_mib = scan_mib(line);
    } else if (text_skip(&line, "Device PCI Domain ID / Bus ID / location ID:")) {
        long domain = next_pci_number(&line), bus = next_pci_number(&line);
        card->pci_address = pci_address_of(domain, bus, next_pci_number(&line));
    } else {
        return false;
    }
    return true;
}

bool gpu_read_device_query(struct gpu_reader *reader, struct text line) {
    struct text rest = line;
    if (text_skip(&rest, "Detected ") && scan_has(rest, "CUDA Capable device")) {
        gpu_report_start(reader, GPU_DEVICE_QUERY, GPU_BY_CUDA)->announced = scan_number(&rest);
        return true;
    }
    rest = line;
    if (text_skip(&rest, "Device ") && read_card(reader, rest)) return true;
    struct gpu_card *card = gpu_card_current(reader, GPU_DEVICE_QUERY);
    if (!card) return false;
    if (!scan_past(&line, "Peer access from")) return read_property(reader, card, line);
    read_peer(reader, gpu_report_current(reader, GPU_DEVICE_QUERY), line);
    return true;
}
