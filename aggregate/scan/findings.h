/* findings.h: what each thread learns while it reads, put together so that no order of work shows. */
#ifndef QSWEEP_AGGREGATE_SCAN_FINDINGS_H
#define QSWEEP_AGGREGATE_SCAN_FINDINGS_H

#include "aggregate/select/dataset.h"
#include "common/base/text_id.h"
#include "common/readers/reader.h"

/* The first unit of a column, and the first that differs from it. Starts zeroed. */
struct unit_record {
    const char *units[2];
    struct place places[2];
};
void unit_record_add(struct arena *arena, struct unit_record *record, struct text unit, struct place place);
void unit_record_merge(struct arena *arena, struct unit_record *record, const struct unit_record *other);
/* Says where the two units stand, or returns NULL if there is only one. */
const char *unit_record_conflict(const struct dataset *data, const struct unit_record *record,
                                 const char *column);

struct found_column {
    const char *name;
    struct place first;             /* with its position in place of a line */
    struct unit_record units;       /* of units rows */
    struct unit_record input_units; /* of the numbers that formulas have used */
};

struct finding {
    struct place place;
    const char *words;
    bool is_problem;
};

/* Starts as {arena}. Parts are added in rising order. */
struct findings {
    struct arena *arena;
    struct id_map column_ids;
    struct found_column *columns;
    size_t column_count;
    struct finding *list;
    size_t listed, unlisted_problems, listed_of_part;
    struct {
        uint64_t count;
        struct place first;
    } remarks[REMARK_COUNT];
    uint64_t rows;
};

void findings_add_columns(struct findings *findings, size_t part, struct strings names,
                          const struct text *units);
void findings_add_input_unit(struct findings *findings, size_t part, const char *column, struct text unit);
void findings_add(struct findings *findings, struct place place, bool is_problem, const char *words);
void findings_add_remark(struct findings *findings, enum table_remark kind, struct place first,
                         uint64_t count);
/* Copies what it needs of `other`. */
void findings_merge(struct findings *findings, const struct findings *other);
/* The result columns, in order of first appearance. */
struct strings findings_column_names(struct findings *findings);
/* Adds the problems and remarks to the dataset's. */
void findings_report(struct findings *findings, struct dataset *data);

#endif
