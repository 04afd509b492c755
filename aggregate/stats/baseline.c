#include "aggregate/stats/baseline.h"

#include "aggregate/stats/direction.h"
#include "aggregate/stats/families.h"
#include "common/table/number.h"

#include <math.h>

static long find_level(const struct summary_column *column, const struct condition *wanted,
                       struct error *err) {
    long found = -1;
    for (size_t i = 0; i < column->levels.count; i++) {
        if (!condition_holds(wanted, text_of(column->levels.items[i]))) continue;
        if (found >= 0) return error_mistake(err, "--baseline takes one value of %s", column->name);
        found = (long)i;
    }
    return found >= 0
               ? found
               : error_mistake(err, "--baseline: no row has %s=%s", column->name, wanted->values.items[0]);
}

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
    if (column < 0 && row->entry) {
        struct text fields = point_fields(row->entry->row, POINT_NODES + (field - FIELD_NODES));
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

/* The growth in GPUs, or else in cores. Where both rows asked for the same, as with a parameter that sets
 * the threads on a whole node, the baseline's column tells. */
static double ideal_speedup(const struct summary *summary, const struct summary_row *row,
                            const struct summary_row *base, size_t column) {
    double level = size_of(summary_value(summary, row->group, column));
    double base_level = size_of(summary_value(summary, base->group, column));
    if (isnan(level) || isnan(base_level)) return NAN;
    struct usage own = usage_of(summary, row), other = usage_of(summary, base);
    if (own.gpus != other.gpus) return own.gpus > 0 ? finite_or_nan(own.gpus / other.gpus) : NAN;
    if (own.tasks != other.tasks || own.cpus_per_task != other.cpus_per_task)
        return finite_or_nan(own.tasks * own.cpus_per_task / (other.tasks * other.cpus_per_task));
    return finite_or_nan(level / base_level);
}

struct scaler {
    struct arena *arena;
    const struct summary *summary;
    size_t column;
    uint32_t level;
    struct scaling *scalings;
    struct difference *differences;
    uint32_t *difference_rows;
    size_t difference_count, lacking;
};

static void scale_row(struct scaler *scaler, uint32_t position, const struct summary_row *base) {
    const struct summary *summary = scaler->summary;
    const struct summary_row *row = &summary->rows[position];
    struct scaling *scaling = &scaler->scalings[position];
    struct difference difference = rows_difference(summary, base, row);
    /* A rate already counts the work. */
    if (!difference.higher_is_better) difference.old_factor = work_ratio(summary, row->group, base->group);
    double own = row->statistics.median, other = base->statistics.median * difference.old_factor;
    scaling->speedup = finite_or_nan(difference.higher_is_better ? own / other : other / own);
    scaling->ideal = ideal_speedup(summary, row, base, scaler->column);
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
        if (summary->levels[row->group * summary->column_count + scaler->column] == scaler->level) base = row;
    }
    if (!base) scaler->lacking += set.count;
    for (size_t i = 0; base && i < set.count; i++) scale_row(scaler, set.rows[i], base);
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
                   const struct condition *baseline) {
    if (families->followers.count)
        dataset_remark(data, "rows are matched to their baseline whatever their %s, which change with %s",
                       strings_join(scaler->arena, families->followers, ", "), baseline->column);
    if (scaler->lacking)
        dataset_remark(
            data,
            "%zu row%s no baseline with %s=%s and the same other values; --by names the columns that "
            "must agree",
            scaler->lacking, scaler->lacking == 1 ? " has" : "s have", baseline->column,
            baseline->values.items[0]);
}

struct scaling *scaling_against(struct arena *arena, struct dataset *data, const struct summary *summary,
                                const struct condition *baseline, struct error *err) {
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
    scaler.column = (size_t)summary_find_column(summary, baseline->column);
    long level = find_level(&summary->columns[scaler.column], baseline, err);
    if (level < 0 || directions_check(summary, "--baseline", err) < 0) return NULL;
    scaler.level = (uint32_t)level;

    struct families families = families_find(arena, summary,
                                             (struct family_request){.varying = STRINGS(baseline->column),
                                                                     .with_followers = true,
                                                                     .reference = &scaler.level});
    struct row_sets sets = families_rows(arena, summary, &families);
    for (size_t i = 0; i < sets.count; i++) scale_set(&scaler, sets.items[i]);
    differences_judge(scaler.differences, scaler.difference_count, summary->threshold);
    for (size_t i = 0; i < scaler.difference_count; i++)
        take_verdict(&scaler.scalings[scaler.difference_rows[i]], &scaler.differences[i]);
    remark(data, &scaler, &families, baseline);
    return scaler.scalings;
}
