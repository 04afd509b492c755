#include "aggregate/report/timeline.h"

#include "aggregate/report/dates.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_DATES = 3, FEWEST_NIGHTS = 6, MOST_VARIANTS = 8 };

struct run {
    uint32_t level, number;
    double day;
};

static int compare_runs(const void *a, const void *b) {
    const struct run *left = a;
    const struct run *right = b;
    if (left->day != right->day) return left->day < right->day ? -1 : 1;
    if (left->number != right->number) return left->number < right->number ? -1 : 1;
    return (left->level > right->level) - (left->level < right->level);
}

static long varying_column(const struct summary *summary, enum field field) {
    long column = summary_find_column(summary, field_names[field]);
    if (column < 0 || summary->columns[column].role != ROLE_TAG) return -1;
    return summary->columns[column].levels.count > 1 ? column : -1;
}

long timeline_column(const struct summary *summary) {
    long column = varying_column(summary, FIELD_LABEL);
    return column >= 0 ? column : varying_column(summary, FIELD_REVISION);
}

/* A label that is a date says which day it stands for, even if it was run later. */
static bool read_dates(struct strings labels, struct run *runs) {
    for (size_t i = 0; i < labels.count; i++)
        if (!date_read(labels.items[i], &runs[i].day)) return false;
    return true;
}

/* A label counts from the first time that any site ran it. False if that is not known for all. */
static bool find_submissions(const struct summary *summary, size_t column,
                             const struct submission *submissions, struct run *runs) {
    size_t count = summary->columns[column].levels.count;
    bool is_known = submissions;
    for (size_t group = 0; is_known && group < summary->group_count; group++)
        is_known = submissions[group].time_s != 0;
    for (size_t i = 0; i < count; i++) runs[i].day = is_known ? INFINITY : 0;
    for (size_t group = 0; is_known && group < summary->group_count; group++) {
        uint32_t level = summary->levels[group * summary->column_count + column];
        struct run own = {.level = level,
                          .number = submissions[group].run,
                          .day = (double)submissions[group].time_s / DAY_S};
        if (compare_runs(&own, &runs[level]) < 0) runs[level] = own;
    }
    return is_known;
}

struct timeline timeline_make(struct arena *arena, const struct summary *summary,
                              const struct submission *submissions) {
    struct timeline timeline = {.column = timeline_column(summary)};
    if (timeline.column < 0) return timeline;
    struct strings labels = summary->columns[timeline.column].levels;
    struct run *runs = ARENA_NEW(arena, struct run, labels.count);
    for (size_t i = 0; i < labels.count; i++) runs[i].level = (uint32_t)i;
    bool are_dates = read_dates(labels, runs);
    bool are_timed = are_dates || find_submissions(summary, (size_t)timeline.column, submissions, runs);
    qsort(runs, labels.count, sizeof *runs, compare_runs);
    timeline.has_dates = runs[labels.count - 1].day - runs[0].day >= 2;
    size_t fewest = are_dates ? FEWEST_DATES : timeline.has_dates ? FEWEST_NIGHTS : MOST_VARIANTS + 1;
    timeline.is_history = are_timed && labels.count >= fewest;
    timeline.ranks = ARENA_NEW(arena, uint32_t, labels.count);
    timeline.places = ARENA_NEW(arena, double, labels.count);
    for (size_t i = 0; i < labels.count; i++) {
        timeline.ranks[runs[i].level] = (uint32_t)i;
        timeline.places[runs[i].level] = timeline.has_dates ? runs[i].day : (double)i;
    }
    return timeline;
}
