/* reader.h: the rows of one source after another. Tables in text, JSON and patterns are peers, and context,
 * files, reduce and compute wrap any of them. docs/reading.md has the rules. */
#ifndef QSWEEP_READERS_READER_H
#define QSWEEP_READERS_READER_H

#include "common/readers/reading.h"
#include "common/readers/window.h"
#include "common/table/row.h"

/* Things that are no fault, but that a user may want to hear of. */
enum table_remark {
    REMARK_SKIPPED,
    REMARK_BETWEEN_ROWS,
    REMARK_SHORT_ROWS,
    REMARK_UNENDED,
    REMARK_TOTAL,
    REMARK_MAYBE_TOTAL,
    REMARK_LAST_MATCH,
    REMARK_COUNT
};

struct remark {
    uint64_t count, first_line;
};

/* What the readers of one stack have to say about the source at hand. */
struct reader_notes {
    struct buffer fault;
    uint64_t fault_line;      /* from 1; 0 for a fault of the whole source */
    const char *fault_source; /* the name of the source, if it has one */
    bool needs_setting;       /* the source may well be whole, and a reading key would settle it */
    int failure;              /* the errno, where the fault is that the source could not be read */
    bool needs_whole;         /* a piece has more than rows; see piece.h */
    struct remark remarks[REMARK_COUNT];
    /* A formula that fails leaves an empty cell, and the row stays. */
    struct buffer formula_fault;
    struct remark formula_faults;
};

/* Hears what each line of a source was taken for, in order. */
struct explainer {
    void (*tell)(void *context, const struct source *source, uint64_t line, const char *taken_for,
                 const char *why, struct text text);
    void *context;
};

/* Values that a formula may use beside a row's cells. They may change from source to source. */
struct reader_tags {
    struct strings names;
    const struct text *values;
};

/* Shared by the readers of one stack. Its owner may change `tasks` and `tags` between sources. */
struct reader_setup {
    const struct reading *reading;
    bool is_point;   /* settings are named as sweep keys, and not as options */
    bool among_logs; /* the source is a program's stdout */
    uint64_t tasks;
    struct reader_tags tags;
    struct explainer explainer;
    struct reader_notes notes;
    struct explanation *explanation;
};

enum table_step {
    TABLE_END,
    TABLE_ROW,
    TABLE_FAULT, /* something was left out, and the notes say what; reading may go on */
};

struct table_reader;

struct reader_kind {
    bool (*open)(struct table_reader *reader, const struct source *source);
    enum table_step (*next)(struct table_reader *reader, struct table_row *row);
    void (*close)(struct table_reader *reader);
    /* Optional. True if this source is sure to give a row and no fault, as can be told without reading it. */
    bool (*accepts_at_sight)(const struct table_reader *reader, struct text whole);
};

/* Rows on neighbouring lines that a reader has cut and checked ahead, so that taking one costs no call. */
struct ready_rows {
    const uint16_t *starts; /* of the next row's cells */
    size_t stride;          /* from there to those of the row below */
    const char *data;
    size_t width, count;
};

/* For one thread. Its users read these fields and write none. */
struct table_reader {
    const struct reader_kind *kind;
    struct reader_setup *setup;
    struct strings columns;   /* no name is empty or stands twice */
    const struct text *units; /* one for each column, or NULL */
    uint64_t header_serial;   /* stays the same from source to source only if `columns` and `units` do */
    uint64_t line;            /* of the last row, from 1; 0 if it has none */
    bool has_decimal_commas;  /* as written, beside numbers such as 1.024, which are thus in doubt */
    struct ready_rows ready;
    struct arena header_arena;
};

/* The stack that the setup's reading asks for, short of compute. A bad pattern is a mistake that names its
 * key. The setup must outlive it. */
struct table_reader *table_reader_new(struct arena *arena, struct reader_setup *setup, struct error *err);
/* Finds the columns. False, with a fault in the notes, if the source gives none. */
bool table_reader_open(struct table_reader *reader, struct source source);
/* The quick case of table_reader_next. Such a row has no total's label, and no comma inside a cell. */
static inline bool table_reader_take_ready(struct table_reader *reader, struct table_row *row) {
    struct ready_rows *ready = &reader->ready;
    if (!ready->count) return false;
    const uint16_t *starts = ready->starts;
    ready->starts += ready->stride;
    ready->count--;
    reader->line++;
    *row = (struct table_row){.data = ready->data,
                              .starts = starts,
                              .count = ready->width,
                              .length = (uint32_t)(*ready->starts - *starts),
                              .lines = 1};
    return true;
}
/* A row has one cell for each column. */
static inline enum table_step table_reader_next(struct table_reader *reader, struct table_row *row) {
    return table_reader_take_ready(reader, row) ? TABLE_ROW : reader->kind->next(reader, row);
}
/* Frees a reader and those that it wraps. Accepts NULL. */
void table_reader_close(struct table_reader *reader);

#endif
