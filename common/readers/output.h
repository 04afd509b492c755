/* output.h: judges a finished point's output by its sweep's reading, and turns it into rows. */
#ifndef QSWEEP_READERS_OUTPUT_H
#define QSWEEP_READERS_OUTPUT_H

#include "common/readers/reader.h"
#include "common/readers/reading.h"

/* A stream or a file that a point wrote. */
struct output_part {
    const char *name; /* of a file */
    struct text text; /* with no data where it is too large to hold, and lies at `offset` */
    uint64_t offset;
};

struct point_output {
    struct output_part out, err;
    struct output_part *files; /* those that `results` matched when the point ran */
    size_t file_count;
    int descriptor; /* of the file that the offsets are in */
};

static inline struct source output_source(const struct point_output *output, const struct output_part *part) {
    if (part->text.data || !part->text.length) return source_of(part->text);
    return (struct source){
        .descriptor = output->descriptor, .offset = part->offset, .length = part->text.length};
}

/* A compiled reading, for one thread. */
struct output_reader;

/* A pattern that does not compile, or has the wrong number of groups, is a mistake that names its key. */
struct output_reader *output_reader_open(struct arena *arena, const struct reading *reading,
                                         struct error *err);
/* The same for one that tells what it takes each line for. */
struct output_reader *output_reader_open_explained(struct arena *arena, const struct reading *reading,
                                                   struct explainer explainer, struct error *err);
/* Of the points to come. With several, a pattern of `extract` whose matches differ needs `reduce`. */
void output_set_tasks(struct output_reader *reader, uint64_t tasks);
/* What formulas may use beside a row's cells. Only after this call are there computed columns. `values` is
 * borrowed, and may change from point to point. A formula never makes a point fail. */
void output_set_tags(struct output_reader *reader, struct strings names, const struct text *values);
/* NULL if the output is accepted. Otherwise why not, valid until the reader's next call. */
const char *output_judge(struct output_reader *reader, const struct point_output *output);
/* The errno if that reason says nothing of the point, because its output could not be read; else 0. */
int output_read_failure(const struct output_reader *reader);
/* True if the output that was refused may well be whole, so that only a reading key is missing or wrong.
 * Running the point again would not help. */
bool output_needs_setting(const struct output_reader *reader);
void output_reader_close(struct output_reader *reader);

/* The steps of output_judge, for those who want the rows. */
/* Checks all but the rows, and finds the columns. Returns a reason like output_judge. */
const char *output_start(struct output_reader *reader, const struct point_output *output);
/* The columns, units and line. With neither `results` nor `extract`, there is one row and no column. */
struct table_reader *output_table(const struct output_reader *reader);
/* False at the end, or with `*reason` set, after which the rows so far do not count either. A row with a
 * `total_label` is no measurement. */
bool output_next(struct output_reader *reader, struct table_row *row, const char **reason);

#endif
