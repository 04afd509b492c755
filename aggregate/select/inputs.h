/* inputs.h: the run stores and plain files that the paths on a command line stand for. */
#ifndef QSWEEP_AGGREGATE_SELECT_INPUTS_H
#define QSWEEP_AGGREGATE_SELECT_INPUTS_H

#include "aggregate/select/options.h"

struct input_file {
    const char *path;
    int copy;         /* the descriptor of a copy of a pipe, which could not be read twice; or -1 */
    bool named;       /* on the command line, and not found in a folder */
    bool has_receipt; /* it was found in a folder, and qsweep is on record as having written it */
};

struct input_store {
    const char *path;
    const char *selector; /* what stood behind the @, or NULL */
    size_t operand;
};

struct inputs {
    struct input_file *files; /* each once, in the order given, and in natural order within a folder */
    size_t file_count;
    struct input_store *stores;
    size_t store_count;
    struct strings problems; /* what could not be listed */
};

/* A path that does not exist is a mistake. */
int inputs_find(struct arena *arena, const struct read_options *options, struct inputs *inputs,
                struct error *err);
/* The file that `path` names, perhaps as it was written in another folder; or NULL. */
const struct input_file *inputs_named(const struct inputs *inputs, const char *path);
/* The true number of a line that a reader has given for the file, perhaps from one of its pieces. */
uint64_t input_file_line(const struct input_file *file, uint64_t line);
void inputs_close(const struct inputs *inputs);

#endif
