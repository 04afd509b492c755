/* earlier_output.h: knows a table that qsweep wrote among its inputs, where a redirection left no receipt.
 * Reading it would bring each row a second time. */
#ifndef QSWEEP_AGGREGATE_SCAN_EARLIER_OUTPUT_H
#define QSWEEP_AGGREGATE_SCAN_EARLIER_OUTPUT_H

#include "aggregate/select/inputs.h"
#include "common/readers/reader.h"

enum origin {
    OF_THE_USER,
    MADE_FROM_INPUTS, /* its first row names another input as its source, and it has that one's columns */
    LIKE_AN_ANSWER,   /* only its columns say so, which is no reason to drop it in silence */
};

enum origin table_origin(const struct inputs *inputs, const struct input_file *file, struct strings columns,
                         struct source source);

#endif
