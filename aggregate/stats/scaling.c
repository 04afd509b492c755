#include "aggregate/stats/scaling.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/families.h"
#include "common/table/number.h"

#include <math.h>

static double finite_or_nan(double value) {
    return isfinite(value) ? value : NAN;
}

static double size_of(const char *level) {
    double size;
    return number_read_plain(text_of(level), &size) ? size : NAN;
}

/* How many times the work of `base` a group has. */
static double work_ratio(const struct summary *summary, size_t group, size_t base) {
    long column = summary_find_column(summary, summary_work(summary, group));
    if (column < 0) return 1;
    const char *own = summary_value(summary, group, (size_t)column),
               *other = summary_value(summary, base, (size_t)column);
    return own == other ? 1 : size_of(own) / size_of(other);
}

/* Of a group's column, or else of its first point; `otherwise` for a plain file that does not tell. */
static double resource_of(const struct summary *summary, const struct summary_row *row, enum field field,
                          double otherwise) {
    long column = summary_find_column(summary, field_names[field]);
    struct text value = text_of(column < 0 ? "" : summary_value(summary, row->group, (size_t)column));
    const struct entry *entry = summary_entry(summary, row);
    if (column < 0 && entry) {
        struct text fields = point_fields(entry->row, POINT_NODES + (field - FIELD_NODES));
        value = text_cut(&fields, '\t');
    }
    double number;
    return number_read_plain(value, &number) ? number : otherwise;
}

struct usage {
    double tasks, cpus_per_task, gpus; /* `gpus` of all nodes */
};

static struct usage usage_of(const struct summary *summary, const struct summary_row *row) {
    return (struct usage){.tasks = resource_of(summary, row, FIELD_TASKS, 1),
                          .cpus_per_task = resource_of(summary, row, FIELD_CPUS_PER_TASK, 1),
                          .gpus = resource_of(summary, row, FIELD_NODES, 1) *
                                  resource_of(summary, row, FIELD_GPUS, 0)};
}

static bool usages_equal(struct usage a, struct usage b) {
    return a.gpus == b.gpus && a.tasks == b.tasks && a.cpus_per_task == b.cpus_per_task;
}

/* In GPUs, or else in cores. */
static double usage_growth(struct usage own, struct usage other) {
    if (own.gpus != other.gpus) return own.gpus > 0 ? own.gpus / other.gpus : NAN;
    return own.tasks * own.cpus_per_task / (other.tasks * other.cpus_per_task);
}

/* A column of the baseline. */
struct axis {
    size_t column;
    bool keeps_resources; /* in the set at hand, changing it alone leaves the resources as they are */
};

struct scaler {
    struct arena *arena;
    const struct summary *summary;
    struct axis *axes;
    size_t axis_count;
    const bool *is_baseline; /* for each group */
    struct scaling *scalings;
    struct difference *differences;
    uint32_t *difference_rows;
    size_t difference_count, lacking;
};

static bool differs_only_in(const struct scaler *scaler, const struct summary_row *row,
                            const struct summary_row *base, const struct axis *only) {
    for (const struct axis *axis = scaler->axes; axis < scaler->axes + scaler->axis_count; axis++) {
        bool differs = summary_value(scaler->summary, row->group, axis->column) !=
                       summary_value(scaler->summary, base->group, axis->column);
        if (differs != (axis == only)) return false;
    }
    return true;
}

static bool keeps_resources(const struct scaler *scaler, struct row_set set, const struct summary_row *base,
                            const struct axis *axis) {
    const struct summary *summary = scaler->summary;
    bool is_seen = false;
    for (size_t i = 0; i < set.count; i++) {
        const struct summary_row *row = &summary->rows[set.rows[i]];
        if (!differs_only_in(scaler, row, base, axis)) continue;
        if (!usages_equal(usage_of(summary, row), usage_of(summary, base))) return false;
        is_seen = true;
    }
    return is_seen;
}

/* The growth of the resources, times that of each column that they do not show, such as a parameter that sets
 * the threads on a whole node. NaN if no column of the baseline holds numbers. */
static double ideal_speedup(const struct scaler *scaler, const struct summary_row *row,
                            const struct summary_row *base) {
    const struct summary *summary = scaler->summary;
    struct usage own = usage_of(summary, row);
    struct usage other = usage_of(summary, base);
    bool has_same_usage = usages_equal(own, other);
    bool has_numbers = false;
    double ideal = has_same_usage ? 1 : usage_growth(own, other);
    for (const struct axis *axis = scaler->axes; axis < scaler->axes + scaler->axis_count; axis++) {
        double level = size_of(summary_value(summary, row->group, axis->column));
        double base_level = size_of(summary_value(summary, base->group, axis->column));
        if (isnan(level) || isnan(base_level)) continue;
        has_numbers = true;
        if (has_same_usage || axis->keeps_resources) ideal *= level / base_level;
    }
    return has_numbers ? finite_or_nan(ideal) : NAN;
}

static void scale_row(struct scaler *scaler, uint32_t position, const struct summary_row *base) {
    const struct summary *summary = scaler->summary;
    const struct summary_row *row = &summary->rows[position];
    struct scaling *scaling = &scaler->scalings[position];
    struct difference difference = rows_difference(summary, base, row);
    /* A rate already counts the work. */
    if (!difference.higher_is_better) difference.old_factor = work_ratio(summary, row->group, base->group);
    double own = row->statistics.median, other = base->statistics.median * difference.old_factor;
    scaling->speedup = finite_or_nan(difference.higher_is_better ? own / other : other / own);
    scaling->ideal = ideal_speedup(scaler, row, base);
    scaling->efficiency = finite_or_nan(scaling->speedup / scaling->ideal);
    scaling->is_baseline = row == base;
    if (scaling->is_baseline || !row->sample || !base->sample || isnan(other)) return;
    scaler->difference_rows[scaler->difference_count] = position;
    scaler->differences[scaler->difference_count++] = difference;
}

static void scale_set(struct scaler *scaler, struct row_set set) {
    const struct summary *summary = scaler->summary;
    const struct summary_row *base = NULL;
    row_set_keep_judged(summary, &set);
    for (size_t i = 0; i < set.count; i++) {
        const struct summary_row *row = &summary->rows[set.rows[i]];
        if (scaler->is_baseline[row->group]) base = row;
    }
    if (!base) {
        scaler->lacking += set.count;
        return;
    }
    for (struct axis *axis = scaler->axes; axis < scaler->axes + scaler->axis_count; axis++)
        axis->keeps_resources = keeps_resources(scaler, set, base, axis);
    for (size_t i = 0; i < set.count; i++) scale_row(scaler, set.rows[i], base);
}

static void take_verdict(struct scaling *scaling, const struct difference *difference) {
    scaling->speedup_low =
        difference->higher_is_better ? difference->low : fmin(1 / difference->high, scaling->speedup);
    scaling->speedup_high =
        difference->higher_is_better ? difference->high : fmax(1 / difference->low, scaling->speedup);
    if (isnan(difference->low)) scaling->speedup_low = scaling->speedup_high = NAN;
    scaling->efficiency_low = finite_or_nan(scaling->speedup_low / scaling->ideal);
    scaling->efficiency_high = finite_or_nan(scaling->speedup_high / scaling->ideal);
    scaling->verdict = difference->verdict;
    scaling->difference = difference;
}

static void remark(struct dataset *data, const struct scaler *scaler, const struct families *families,
                   const struct baseline *baseline) {
    if (families->followers.count)
        dataset_remark(data, "rows are matched to their baseline whatever their %s, which change with %s",
                       strings_join(scaler->arena, families->followers, ", "),
                       strings_join(scaler->arena, baseline->columns, " and "));
    if (scaler->lacking)
        dataset_remark(data,
                       "%zu row%s no baseline with %s and the same other values; --by names the columns that "
                       "must agree",
                       scaler->lacking, scaler->lacking == 1 ? " has" : "s have",
                       baseline_name(scaler->arena, baseline));
}

struct scaling *scaling_against(struct arena *arena, struct dataset *data, const struct summary *summary,
                                const struct baseline *baseline, struct error *err) {
    static const struct scaling none = {.speedup = NAN,
                                        .speedup_low = NAN,
                                        .speedup_high = NAN,
                                        .efficiency = NAN,
                                        .efficiency_low = NAN,
                                        .efficiency_high = NAN,
                                        .ideal = NAN,
                                        .verdict = CHANGE_UNSURE};
    struct scaler scaler = {.arena = arena,
                            .summary = summary,
                            .scalings = ARENA_NEW(arena, struct scaling, summary->row_count),
                            .differences = ARENA_NEW(arena, struct difference, summary->row_count),
                            .difference_rows = ARENA_NEW(arena, uint32_t, summary->row_count)};
    if (!summary->row_count) return scaler.scalings;
    for (size_t i = 0; i < summary->row_count; i++) scaler.scalings[i] = none;
    scaler.is_baseline = baseline_groups(arena, data, summary, baseline, err);
    if (!scaler.is_baseline || directions_check(summary, "--baseline", err) < 0) return NULL;
    for (size_t i = 0; i < baseline->columns.count; i++)
        ARENA_PUSH(arena, scaler.axes, scaler.axis_count)->column =
            (size_t)summary_find_column(summary, baseline->columns.items[i]);

    struct families families = families_find(arena, summary,
                                             (struct family_request){.varying = baseline->columns,
                                                                     .with_followers = true,
                                                                     .is_reference = scaler.is_baseline});
    struct row_sets sets = families_rows(arena, summary, &families);
    for (size_t i = 0; i < sets.count; i++) scale_set(&scaler, sets.items[i]);
    differences_judge(scaler.differences, scaler.difference_count, summary->threshold);
    for (size_t i = 0; i < scaler.difference_count; i++)
        take_verdict(&scaler.scalings[scaler.difference_rows[i]], &scaler.differences[i]);
    remark(data, &scaler, &families, baseline);
    return scaler.scalings;
}
