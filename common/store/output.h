/* output.h: judges a finished point's output by its sweep's reading. */
#ifndef QSWEEP_OUTPUT_H
#define QSWEEP_OUTPUT_H

#include "common/store/reading.h"

struct point_output {
    struct text out, err, file;
    const char *file_name; /* NULL where no results file was kept */
};

/* A compiled reading, for one thread. */
struct output_reader;

/* A pattern that does not compile, or has the wrong number of groups, is a mistake that names its key. */
struct output_reader *output_reader_open(struct arena *arena, const struct reading *reading,
                                         struct error *err);
/* NULL if the output is accepted. Otherwise why not, valid until the reader's next call. */
const char *output_judge(struct output_reader *reader, const struct point_output *output);
void output_reader_close(struct output_reader *reader);

#endif
