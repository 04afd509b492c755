/* dataset.h: the inputs of a command, found and selected, as a numbered list of parts. A part is one table:
 * a point's output or a plain file. summary.h and combine.h read the rows.
 *
 *     struct dataset *data = dataset_open(arena, &options, err);
 *     ... summary_make(arena, data, &request, &summary, err), any number of times ...
 *     int status = dataset_report(data);
 *     dataset_close(data);
 */
#ifndef QSWEEP_AGGREGATE_SELECT_DATASET_H
#define QSWEEP_AGGREGATE_SELECT_DATASET_H

#include "aggregate/select/tags.h"

/* Points are judged as their rows are read, so all of this is final only after a summary or a combination. */
struct dataset {
    struct arena *arena;
    struct read_options options;
    struct inputs inputs;
    struct filter filter;
    /* Each series has its `done` points, whose entries have the node facts, and its `missing` ones, less
     * those that --where rules out. state_of tells which of those failed, and why. */
    struct selection selection;
    struct tags tags;
    size_t point_count, part_count; /* the points come first, series by series */
    struct strings results;         /* the columns after the tags, by their names in the combined table */
    struct strings problems;        /* each makes the exit status 1 */
    struct strings remarks;
    struct strings combined_parameters; /* and resources, of a plain file that is a combined table */
    struct arena points_arena, kept_files;
    bool judged;
};

/* Reads no rows yet. */
struct dataset *dataset_open(struct arena *arena, const struct read_options *options, struct error *err);
/* The same, where a path with no @ stands for every label, revision and setup. */
struct dataset *dataset_open_every_run(struct arena *arena, const struct read_options *options,
                                       struct error *err);
/* Just some points of one ledger. The ledger has a series. */
struct dataset *dataset_of_ledger(struct arena *arena, const struct ledger *ledger, enum points_taken taken,
                                  struct error *err);
/* Frees the copies of small files that make reading the rows fast. Rows can still be read. */
void dataset_free_kept_files(struct dataset *data);
void dataset_close(struct dataset *data);

/* Each adds a line for dataset_report, unless it has that line. */
void dataset_problem(struct dataset *data, const char *format, ...) PRINTF_LIKE(2);
void dataset_remark(struct dataset *data, const char *format, ...) PRINTF_LIKE(2);
/* Prints the remarks, the problems and the counts of missing points on stderr. Returns the exit status. */
int dataset_report(struct dataset *data);

/* What a column of the combined table is. A name that is no tag and no key is taken for a result. */
enum role dataset_role(const struct dataset *data, const char *name);
/* A result's name in the combined table. `siblings` are the other names of its own table. */
const char *dataset_result_name(struct arena *arena, const struct dataset *data, const char *name,
                                struct strings siblings);
/* A mistake, with the nearest name, unless the rows that were read have such a column. `option` may be NULL.
 */
int dataset_check_column(const struct dataset *data, const char *option, const char *name, struct error *err);

/* Where a row or a fault is. `line` counts within the part's own text, and is 0 if there is none. */
struct place {
    size_t part;
    uint64_t line;
};
static inline bool place_before(struct place a, struct place b) {
    return a.part != b.part ? a.part < b.part : a.line < b.line;
}
static inline int place_compare(struct place a, struct place b) {
    return place_before(b, a) - place_before(a, b);
}
const char *dataset_place_name(struct arena *arena, const struct dataset *data, struct place place);
/* The series of a part that is a point, and its position among that one's `done`. */
const struct chosen_series *dataset_locate(const struct dataset *data, size_t part, size_t *position);
/* Reads the ledgers again and judges each point, once one that exited 0 has proved to give no rows. */
int dataset_judge(struct dataset *data, struct error *err);

#endif
