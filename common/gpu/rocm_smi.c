/* rocm-smi: its plain table, its "GPU[0] : KEY: VALUE" lines, and the same keys as JSON. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

#include <ctype.h>
#include <strings.h>

enum { TABLE_NAME_WIDTH = 20, UNIQUE_ID_DIGITS = 16 };

/* Releases differ in the case of their keys. */
static bool is_key(struct text key, const char *name) {
    return key.length == strlen(name) && strncasecmp(key.data, name, key.length) == 0;
}

static long mib_of_bytes(struct text value) {
    uint64_t bytes;
    return text_to_count(value, &bytes) ? (long)(bytes >> 20) : GPU_UNTOLD;
}

static void read_entry(struct arena *arena, struct gpu_card *card, struct text key, struct text value) {
    if (is_key(key, "Card Series") || (is_key(key, "Device Name") && !*card->name)) {
        if (!scan_is_no_value(value) && !text_skip(&value, "0x")) card->name = scan_value(arena, value);
    } else if (is_key(key, "Unique ID") && text_skip(&value, "0x") && value.length <= UNIQUE_ID_DIGITS) {
        int zeros = UNIQUE_ID_DIGITS - (int)value.length;
        card->uuid = arena_printf(arena, "GPU-%.*s%.*s", zeros, "0000000000000000", TEXT_ARGS(value));
    } else if (is_key(key, "PCI Bus")) {
        card->pci_address = scan_pci_address(value);
    } else if (is_key(key, "GFX Version")) {
        card->compute_capability = scan_value(arena, value);
    } else if (is_key(key, "VRAM Total Memory (B)")) {
        card->memory_mib = mib_of_bytes(value);
    } else if (is_key(key, "VRAM Total Used Memory (B)")) {
        card->used_mib = mib_of_bytes(value);
    }
}

/* The driver may stand before the cards or after them. */
static void set_driver(struct gpu_reader *reader, enum gpu_format format, struct text value) {
    struct gpu_report *report = gpu_report_current(reader, format);
    if (!report) report = gpu_report_start(reader, format, GPU_BY_POSITION);
    report->driver = scan_value(reader->arena, value);
    for (size_t i = 0; i < report->cards.count; i++) report->cards.items[i].driver = report->driver;
}

/* Each section goes through all the cards again. */
static bool read_labelled_line(struct gpu_reader *reader, struct text line) {
    if (!text_skip(&line, "GPU[")) return false;
    long index = scan_index(text_cut(&line, ']'));
    if (index == GPU_UNTOLD || text_trim(text_cut(&line, ':')).length) return false;
    const struct gpu_report *report = gpu_report_current(reader, GPU_ROCM_SMI);
    struct gpu_card *card = report ? gpu_cards_find(&report->cards, index) : NULL;
    if (!card) card = gpu_card_start(reader, GPU_ROCM_SMI, index);
    struct text key = text_trim(text_cut(&line, ':'));
    read_entry(reader->arena, card, key, text_trim(line));
    return true;
}

/* Sorted keys put card10 before card2, so only a number that comes again starts another listing. */
static void start_json_card(struct gpu_reader *reader, long index) {
    struct gpu_report *report = gpu_report_current(reader, GPU_ROCM_JSON);
    if (!report || gpu_cards_find(&report->cards, index))
        report = gpu_report_start(reader, GPU_ROCM_JSON, GPU_BY_POSITION);
    gpu_card_add(reader, report, index);
}

/* The JSON is flat, and all of its values are strings. It comes on one line, or indented. */
static bool read_json(struct gpu_reader *reader, struct text line) {
    bool is_own = false;
    while (scan_past(&line, "\"")) {
        struct text key = text_cut(&line, '"');
        line = text_trim(line);
        if (!text_skip(&line, ":")) break;
        line = text_trim(line);
        struct gpu_card *card = gpu_card_current(reader, GPU_ROCM_JSON);
        if (text_skip(&line, "{")) {
            if (!text_skip(&key, "card") || scan_index(key) == GPU_UNTOLD) continue;
            start_json_card(reader, scan_index(key));
            is_own = true;
        } else if (text_skip(&line, "\"") && scan_has(line, "\"")) {
            struct text value = text_cut(&line, '"');
            if (is_key(key, "Driver version"))
                set_driver(reader, GPU_ROCM_JSON, value);
            else if (card)
                read_entry(reader->arena, card, key, value);
            is_own |= card != NULL;
        }
    }
    return is_own;
}

/* A row starts with the card's number. Some releases put its name on the next line. */
static bool read_table_line(struct gpu_reader *reader, struct text line) {
    struct text rest = line;
    long index = scan_index(scan_word(&rest));
    struct gpu_card *card = gpu_card_current(reader, GPU_ROCM_TABLE);
    if (index != GPU_UNTOLD && scan_has(rest, "%")) {
        gpu_card_start(reader, GPU_ROCM_TABLE, index);
        return true;
    }
    if (!card || card->line + 1 != reader->line || !reader->rocm_table_has_names) {
        reader->rocm_table_has_names |= scan_has(line, "Name (20 chars)");
        return false;
    }
    if (isalpha((unsigned char)line.data[0]) && !scan_is_no_value(line))
        card->name = arena_printf(reader->arena, "%.*s%s", TEXT_ARGS(line),
                                  line.length < TABLE_NAME_WIDTH ? "" : "...");
    return true;
}

bool gpu_read_rocm_smi(struct gpu_reader *reader, struct text line) {
    if (line.data[0] == '=') {
        if (scan_has(line, "Concise Info")) {
            gpu_report_start(reader, GPU_ROCM_TABLE, GPU_BY_POSITION);
            reader->rocm_table_has_names = false;
        } else if (scan_has(line, "ROCm System Management") || scan_has(line, "End of ROCm SMI")) {
            gpu_report_start(reader, GPU_ROCM_SMI, GPU_BY_POSITION);
        }
        return false;
    }
    if (line.data[0] == '{' || line.data[0] == '"') return read_json(reader, line);
    if (gpu_report_current(reader, GPU_ROCM_SMI) && text_skip(&line, "Driver version:")) {
        set_driver(reader, GPU_ROCM_SMI, line);
        return true;
    }
    return read_labelled_line(reader, line) ||
           (gpu_report_current(reader, GPU_ROCM_TABLE) && read_table_line(reader, line));
}
