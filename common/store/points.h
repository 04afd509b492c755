/* points.h: a point list, which has every point of a sweep as one command asked for it. */
#ifndef QSWEEP_STORE_POINTS_H
#define QSWEEP_STORE_POINTS_H

#include "common/base/text.h"

enum { MOST_POINTS = 2000000 };

/* A row has these fields, then a value for each of the list's names. */
enum point_field {
    POINT_ID, /* a hash of the values, the repeat and the four resources that tables show */
    POINT_REPEAT,
    POINT_NODES,
    POINT_TASKS,
    POINT_CPUS_PER_TASK,
    POINT_GPUS,
    POINT_MEMORY_MIB,
    POINT_EXCLUSIVE,
    POINT_FIRST_VALUE,
};
extern const char *const point_field_names[POINT_FIRST_VALUE];

struct point_list {
    const char *name;
    struct strings value_names;
    const char **rows; /* each starts a line of fields */
    size_t row_count;
};

/* Borrows `content`, which ends in a NUL. `name` is the list's file name. */
int point_list_parse(struct arena *arena, const char *name, struct text content, struct point_list *list,
                     struct error *err);
/* The row from `field` on, to be taken apart with field_next. */
struct text point_fields(const char *row, enum point_field field);
/* A field that is a number, such as POINT_TASKS. */
uint64_t point_count(const char *row, enum point_field field);
uint64_t point_id(const char *row);
/* True if two rows with one id also ask for the same memory and exclusiveness. */
bool point_same_allocation(const char *a, const char *b);

#endif
