/* options.h: what every command that reads results is asked: which inputs, which tags, which rows. */
#ifndef QSWEEP_AGGREGATE_SELECT_OPTIONS_H
#define QSWEEP_AGGREGATE_SELECT_OPTIONS_H

#include "common/readers/reading.h"

/* Lists hold each use of an option as it was typed. Zeroed means the defaults. */
struct read_options {
    struct strings paths;            /* each may end in @REVISION, @LABEL or @all */
    struct strings where;            /* COLUMN=V1,V2 */
    struct strings with;             /* names, one an item */
    struct strings grouped, ignored; /* the columns that options group by, and those that they do not */
    bool has_by;                     /* so the keys of sweeps do not group */
    struct strings tags;             /* NAME=VALUE */

    struct reading reading;     /* of plain files */
    const char *reading_option; /* one of the options that have set it, or NULL */
    const char *path_tags, *gpu_info;
    const char *work;   /* in place of the sweeps' own `work`, or NULL */
    const char *output; /* the file that will be written, which is never read */
    bool partial;
    bool reads_whole_files; /* set once reading in pieces has failed */
    size_t threads;
};

#endif
