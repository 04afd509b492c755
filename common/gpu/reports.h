/* reports.h: private to this folder. A listing is read into reports, one for each run of a tool, which are
 * then merged. */
#ifndef QSWEEP_GPU_REPORTS_H
#define QSWEEP_GPU_REPORTS_H

#include "common/gpu/cards.h"

/* What the `index` of a report's cards is worth, best first. */
enum gpu_numbering { GPU_BY_INDEX, GPU_BY_POSITION, GPU_BY_CUDA, GPU_UNNUMBERED };

struct gpu_report {
    enum gpu_format format;
    enum gpu_numbering numbering;
    const char *driver;
    long announced; /* the number of cards that it says there are */
    struct gpu_cards cards;
};

enum gpu_csv_field {
    GPU_CSV_INDEX,
    GPU_CSV_NAME,
    GPU_CSV_TIMESTAMP,
    GPU_CSV_UUID,
    GPU_CSV_PCI,
    GPU_CSV_DRIVER,
    GPU_CSV_CAPABILITY,
    GPU_CSV_MEMORY,
    GPU_CSV_USED,
    GPU_CSV_MIG,
    GPU_CSV_FIELDS
};

struct gpu_csv_header {
    long column_of[GPU_CSV_FIELDS], width; /* the width is 0 outside a CSV */
    char separator;
    bool generic; /* any program might have written it */
};

/* What rocminfo tells of an agent before it says whether that is a card. */
struct gpu_agent {
    long number;
    struct text name, marketing_name, uuid;
    bool is_card;
};

struct gpu_reader {
    struct arena *arena;
    size_t line;
    struct gpu_report *reports;
    size_t report_count;
    const char *doubt;
    long on_node;

    /* What a format remembers from one line to the next. */
    struct gpu_csv_header csv;
    struct text section;
    bool log_in_slice;
    long matrix_width;
    struct gpu_agent agent;
    bool rocm_table_has_names;
    struct {
        long index;
        size_t line;
    } amd_heading;
};

/* Each is given a trimmed line that is not empty, and says whether the line was its own. */
bool gpu_read_table(struct gpu_reader *reader, struct text line);
bool gpu_read_list(struct gpu_reader *reader, struct text line);
bool gpu_read_log(struct gpu_reader *reader, struct text line);
bool gpu_read_csv(struct gpu_reader *reader, struct text line);
bool gpu_read_matrix(struct gpu_reader *reader, struct text line);
bool gpu_read_device_query(struct gpu_reader *reader, struct text line);
bool gpu_read_rocminfo(struct gpu_reader *reader, struct text line);
bool gpu_read_rocm_smi(struct gpu_reader *reader, struct text line);
bool gpu_read_amd_smi(struct gpu_reader *reader, struct text line);
bool gpu_read_xpu_smi(struct gpu_reader *reader, struct text line);

static inline bool gpu_format_is_amd(enum gpu_format format) {
    return format >= GPU_ROCMINFO && format <= GPU_AMD_SMI;
}

/* What shows that these are two cards, such as "name", or NULL. */
const char *gpu_card_difference(const struct gpu_card *a, const struct gpu_card *b);
/* Adds what `seen` tells and `card` lacks, but for the peers. */
void gpu_card_fill(struct arena *arena, struct gpu_card *card, const struct gpu_card *seen);
int gpu_merge(const struct gpu_reader *reader, struct gpu_cards *cards, struct error *err);

struct gpu_report *gpu_report_start(struct gpu_reader *reader, enum gpu_format format,
                                    enum gpu_numbering numbering);
/* The latest report if it has this format, or else NULL. */
struct gpu_report *gpu_report_current(const struct gpu_reader *reader, enum gpu_format format);
/* The latest card if it is in such a report, or else NULL. */
struct gpu_card *gpu_card_current(const struct gpu_reader *reader, enum gpu_format format);
/* Adds a card to the latest report, or to a new one if that has another format or has reached `index`. */
struct gpu_card *gpu_card_start(struct gpu_reader *reader, enum gpu_format format, long index);
struct gpu_card *gpu_card_add(struct gpu_reader *reader, struct gpu_report *report, long index);

/* These find the card's slice or peer of that index, and add it if there is none. */
struct gpu_slice *gpu_slice_at(struct arena *arena, struct gpu_card *card, long index);
struct gpu_peer *gpu_peer_at(struct arena *arena, struct gpu_card *card, long index);

#endif
