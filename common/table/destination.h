/* destination.h: stdout, or a file that appears under its name only when it is whole. */
#ifndef QSWEEP_TABLE_DESTINATION_H
#define QSWEEP_TABLE_DESTINATION_H

#include "common/base/text.h"

struct destination {
    const char *name;         /* for messages */
    const char *path, *draft; /* both NULL for stdout, a pipe or a device, which are written directly */
    int descriptor;
    int failure; /* the errno of the first write that failed */
    struct buffer held;
    uint64_t written, reserved; /* in bytes */
};

/* NULL and "-" mean stdout. Only one may be open at a time. */
int destination_open(struct arena *arena, const char *path, struct destination *destination,
                     struct error *err);
/* For an output that is also an input. A mistake unless it is empty, or is as its receipt says. */
int destination_check_input(struct arena *arena, const char *path, struct error *err);
/* Notes in a hidden file beside `path` that qsweep wrote it, so that `aggregate *.csv -o all.csv` can be
 * given again. What a file holds cannot tell that. */
void destination_write_receipt(struct arena *arena, const char *path);
/* True if the file is still as qsweep wrote it, among the inputs of a command. */
bool destination_has_receipt(struct arena *arena, const char *path);
/* True if what is written there can be taken back, by destination_discard. */
bool destination_is_drafted(const char *path);
/* A failure is reported on closing. */
void destination_write(struct destination *destination, struct text bytes);
int destination_close(struct destination *destination, struct error *err);
void destination_discard(struct destination *destination);

#endif
