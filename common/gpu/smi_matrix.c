/* The matrices of nvidia-smi topo: -m shows links, and -p2p shows access. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

/* From "GPU3". The header is underlined by escape codes, even in a file. */
static long label_index(struct text word) {
    return scan_past(&word, "GPU") ? scan_index(text_cut(&word, '\033')) : GPU_UNTOLD;
}

static void read_cell(struct arena *arena, struct gpu_peer *peer, struct text cell) {
    static const char *const refusals[] = {"NS", "CNS", "GNS", "TNS", "DR"};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (text_is(cell, refusals[i])) peer->access = GPU_ACCESS_NO;
    if (text_is(cell, "OK")) peer->access = GPU_ACCESS_YES;
    if (peer->access == GPU_ACCESS_UNTOLD && !text_is(cell, "U")) peer->link = scan_value(arena, cell);
}

static bool read_row(struct gpu_reader *reader, long index, struct text cells) {
    struct text rest = cells;
    for (long column = 0; column < index; column++) scan_word(&rest);
    if (index >= reader->matrix_width || !text_is(scan_word(&rest), "X")) return false;
    struct gpu_card *card = gpu_card_start(reader, GPU_MATRIX, index);
    for (long column = 0; column < reader->matrix_width && cells.length; column++) {
        struct text cell = scan_word(&cells);
        if (column != index) read_cell(reader->arena, gpu_peer_at(reader->arena, card, column), cell);
    }
    return true;
}

bool gpu_read_matrix(struct gpu_reader *reader, struct text line) {
    long index = label_index(scan_word(&line));
    if (index == GPU_UNTOLD) return false;
    if (read_row(reader, index, line)) return true;
    if (index != 0) return false;
    reader->matrix_width = 1;
    while (label_index(scan_word(&line)) == reader->matrix_width) reader->matrix_width++;
    return true;
}
