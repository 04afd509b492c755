/* nvidia-smi --query-gpu=FIELDS --format=csv, run once or in a loop. No value holds a separator. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

#include <strings.h>

static const char *const field_names[GPU_CSV_FIELDS] = {
    [GPU_CSV_INDEX] = "index",
    [GPU_CSV_NAME] = "name",
    [GPU_CSV_TIMESTAMP] = "timestamp",
    [GPU_CSV_UUID] = "uuid",
    [GPU_CSV_PCI] = "pci.bus_id",
    [GPU_CSV_DRIVER] = "driver_version",
    [GPU_CSV_CAPABILITY] = "compute_cap",
    [GPU_CSV_MEMORY] = "memory.total",
    [GPU_CSV_USED] = "memory.used",
    [GPU_CSV_MIG] = "mig.mode.current",
};

static struct text next_cell(struct text *rest, char separator) {
    struct text cell = text_trim(text_cut(rest, separator));
    bool quoted = cell.length >= 2 && cell.data[0] == '"' && cell.data[cell.length - 1] == '"';
    return quoted ? text_trim((struct text){cell.data + 1, cell.length - 2}) : cell;
}

static bool has(const struct gpu_csv_header *header, enum gpu_csv_field field) {
    return header->column_of[field] != GPU_UNTOLD;
}

static bool tells_cards_apart(const struct gpu_csv_header *header) {
    return has(header, GPU_CSV_INDEX) || has(header, GPU_CSV_UUID) || has(header, GPU_CSV_PCI);
}

static char separator_of(struct text line) {
    for (const char *candidate = ",;\t"; *candidate; candidate++)
        if (memchr(line.data, *candidate, line.length)) return *candidate;
    return ',';
}

/* An empty last cell counts. */
static long width_of(struct text line, char separator) {
    long width = 1;
    for (size_t i = 0; i < line.length; i++) width += line.data[i] == separator;
    return width;
}

static bool read_header(struct text line, struct gpu_csv_header *header) {
    *header = (struct gpu_csv_header){.separator = separator_of(line), .generic = true};
    for (size_t field = 0; field < GPU_CSV_FIELDS; field++) header->column_of[field] = GPU_UNTOLD;
    header->width = width_of(line, header->separator);
    for (long column = 0; line.length; column++) {
        struct text cell = next_cell(&line, header->separator), name = text_trim(text_cut(&cell, '['));
        for (size_t field = 0; field < GPU_CSV_FIELDS; field++) {
            const char *known = field_names[field];
            if (name.length != strlen(known) || strncasecmp(name.data, known, name.length) != 0) continue;
            header->column_of[field] = column;
            if (field > GPU_CSV_UUID) header->generic = false;
        }
    }
    return has(header, GPU_CSV_NAME) || tells_cards_apart(header);
}

static bool looks_like_a_card(const struct text *cells) {
    static const char *const brands[] = {"NVIDIA ", "Tesla ", "GeForce ", "Quadro ", "GRID ", "TITAN "};
    struct text name = cells[GPU_CSV_NAME], uuid = cells[GPU_CSV_UUID];
    for (size_t i = 0; i < COUNT_OF(brands); i++)
        if (text_skip(&name, brands[i])) return true;
    return text_skip(&uuid, "GPU-");
}

static bool fits(enum gpu_csv_field field, struct text cell) {
    switch (field) {
    case GPU_CSV_INDEX: return scan_index(cell) != GPU_UNTOLD;
    case GPU_CSV_UUID: return text_skip(&cell, "GPU-");
    case GPU_CSV_PCI: return scan_pci_address(cell) != GPU_UNTOLD;
    case GPU_CSV_DRIVER:
    case GPU_CSV_CAPABILITY: return scan_number(&cell) != GPU_UNTOLD;
    case GPU_CSV_MEMORY:
    case GPU_CSV_USED: return scan_mib(cell) != GPU_UNTOLD;
    default: return cell.length > 0;
    }
}

static bool read_row(const struct gpu_csv_header *header, struct text line, struct text *cells) {
    for (size_t field = 0; field < GPU_CSV_FIELDS; field++) cells[field] = text_of("");
    if (width_of(line, header->separator) != header->width) return false;
    for (long column = 0; line.length; column++) {
        struct text cell = next_cell(&line, header->separator);
        for (size_t field = 0; field < GPU_CSV_FIELDS; field++)
            if (header->column_of[field] == column) cells[field] = cell;
    }
    for (enum gpu_csv_field field = 0; field < GPU_CSV_FIELDS; field++) {
        bool excused = !has(header, field) || (field != GPU_CSV_INDEX && scan_is_no_value(cells[field]));
        if (!excused && !fits(field, cells[field])) return false;
    }
    return !header->generic || looks_like_a_card(cells);
}

static enum gpu_numbering numbering_of(const struct gpu_csv_header *header) {
    if (has(header, GPU_CSV_INDEX)) return GPU_BY_INDEX;
    return tells_cards_apart(header) || !has(header, GPU_CSV_TIMESTAMP) ? GPU_BY_POSITION : GPU_UNNUMBERED;
}

/* In a loop's output with no index, a round is over when its first card comes again. */
static bool starts_a_round(const struct gpu_report *report, const struct text *cells) {
    if (report->numbering == GPU_BY_INDEX || !report->cards.count) return false;
    const struct gpu_card *first = report->cards.items;
    return report->numbering == GPU_UNNUMBERED ||
           (*first->uuid && text_is(cells[GPU_CSV_UUID], first->uuid)) ||
           (first->pci_address != GPU_UNTOLD && first->pci_address == scan_pci_address(cells[GPU_CSV_PCI]));
}

static void add_card(struct gpu_reader *reader, const struct text *cells) {
    const struct gpu_report *report = gpu_report_current(reader, GPU_CSV);
    if (!report || starts_a_round(report, cells))
        report = gpu_report_start(reader, GPU_CSV, numbering_of(&reader->csv));
    if (report->numbering == GPU_UNNUMBERED)
        reader->doubt = "the rows have no index, uuid or pci.bus_id, so cards of one model count as one";
    long index =
        has(&reader->csv, GPU_CSV_INDEX) ? scan_index(cells[GPU_CSV_INDEX]) : (long)report->cards.count;
    struct gpu_card *card = gpu_card_start(reader, GPU_CSV, index);
    card->name = scan_value(reader->arena, cells[GPU_CSV_NAME]);
    card->uuid = scan_value(reader->arena, cells[GPU_CSV_UUID]);
    card->driver = scan_value(reader->arena, cells[GPU_CSV_DRIVER]);
    card->compute_capability = scan_value(reader->arena, cells[GPU_CSV_CAPABILITY]);
    card->pci_address = scan_pci_address(cells[GPU_CSV_PCI]);
    card->memory_mib = scan_mib(cells[GPU_CSV_MEMORY]);
    card->used_mib = scan_mib(cells[GPU_CSV_USED]);
    card->mig = text_is(cells[GPU_CSV_MIG], "Enabled");
}

static bool is_empty_row(struct text line, char separator) {
    while (line.length)
        if (next_cell(&line, separator).length) return false;
    return true;
}

bool gpu_read_csv(struct gpu_reader *reader, struct text line) {
    struct text cells[GPU_CSV_FIELDS];
    if (reader->csv.width && read_row(&reader->csv, line, cells)) {
        add_card(reader, cells);
        return true;
    }
    if (reader->csv.width && is_empty_row(line, reader->csv.separator)) return true;
    if (!read_header(line, &reader->csv)) {
        reader->csv.width = 0; /* so that what a program prints next is never taken for cards */
        return false;
    }
    if (gpu_report_current(reader, GPU_CSV)) gpu_report_start(reader, GPU_CSV, numbering_of(&reader->csv));
    return true;
}
