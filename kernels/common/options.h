/* options.h: a benchmark's command line. One row feeds the parser, its messages and --help. */
#ifndef KERNELS_OPTIONS_H
#define KERNELS_OPTIONS_H

#include <stddef.h>

/* Takes one of `choices` (a list ending in NULL) and stores its index in `choice`; or else takes a whole
 * number from `min` to `max`, such as 4096, 32kB or 2GiB, and stores it in `number`. The variable holds the
 * default. */
struct option_row {
    const char *name, *help;
    const char *const *choices;
    int *choice;
    size_t *number;
    size_t min, max;
};

struct usage {
    const char *purpose, *example;
    const struct option_row *rows;
    size_t count;
};

/* Refuses a mistake; prints the help and exits for --help. */
void options_parse(const struct usage *usage, int argc, char **argv);

#endif
