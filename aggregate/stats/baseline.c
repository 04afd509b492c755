#include "aggregate/stats/baseline.h"

#include "aggregate/stats/levels.h"
#include "common/table/number.h"

#include <math.h>
#include <strings.h>

/* The share of a column's values that do not occur with the reference level, or with every level. */
static double unshared_part(struct arena *arena, const struct summary *summary, size_t column, long reference,
                            size_t other) {
    size_t width = summary->column_count, levels = summary->columns[other].levels.count, shared = 0;
    size_t *level_counts = ARENA_NEW(arena, size_t, width), *partners = ARENA_NEW(arena, size_t, levels);
    level_counts[column] = summary->columns[column].levels.count, level_counts[other] = levels;
    struct ranking ranking = {summary->levels, summary->group_count, width, level_counts};
    const uint32_t *order = ranking_sort(arena, ranking);
    for (size_t i = 0; i < summary->group_count; i++) {
        const uint32_t *own = summary->levels + order[i] * width;
        if ((i && ranking_ties(ranking, order[i - 1], order[i])) ||
            (reference >= 0 && own[column] != reference))
            continue;
        shared += ++partners[own[other]] == (reference < 0 ? level_counts[column] : 1);
    }
    return 1 - (double)shared / (double)levels;
}

/* Two sweeps never stand for each other, nor do two counts of nodes or GPUs on different sites. */
static bool may_be_left_out(const struct summary *summary, size_t column, size_t other, unsigned may_follow) {
    const struct summary_column *own = &summary->columns[other];
    if (other == column || !(may_follow >> own->role & 1) || same(own->name, "sweep")) return false;
    return summary->columns[column].role != ROLE_TAG ||
           (!same(own->name, "nodes") && !same(own->name, "gpus"));
}

struct families families_find(struct arena *arena, const struct summary *summary, size_t column,
                              long reference, unsigned may_follow) {
    size_t width = summary->column_count, *level_counts = ARENA_NEW(arena, size_t, width);
    struct families families = {.of_group = ARENA_NEW(arena, uint32_t, summary->group_count),
                                .is_left_out = ARENA_NEW(arena, bool, width)};
    double *unshared = ARENA_NEW(arena, double, width);
    for (size_t i = 0; i < width; i++) {
        struct arena scratch = {0};
        if ((level_counts[i] = summary->columns[i].levels.count) > 1 &&
            may_be_left_out(summary, column, i, may_follow))
            unshared[i] = unshared_part(&scratch, summary, column, reference, i);
        arena_free(&scratch);
    }
    struct ranking ranking = {summary->levels, summary->group_count, width, level_counts};
    for (;;) {
        size_t next = 0;
        for (size_t i = 1; i < width; i++)
            if (unshared[i] >= unshared[next]) next = i;
        if (unshared[next] == 0) break;
        unshared[next] = 0, level_counts[next] = 0;
        families.is_left_out[next] = ranking_number(ranking, families.of_group) == summary->group_count;
        if (!families.is_left_out[next]) level_counts[next] = summary->columns[next].levels.count;
    }
    level_counts[column] = 0, families.is_left_out[column] = true;
    families.count = ranking_number(ranking, families.of_group);
    return families;
}

unsigned roles_that_follow(enum role role) {
    if (role == ROLE_TAG) return 1U << ROLE_TAG | 1U << ROLE_RESOURCE;
    return role == ROLE_PARAMETER || role == ROLE_RESOURCE ? 1U << ROLE_PARAMETER | 1U << ROLE_RESOURCE : 0;
}

struct strings families_followers(struct arena *arena, const struct summary *summary,
                                  const struct families *families, size_t column) {
    struct strings names = {0};
    for (size_t i = 0; i < summary->column_count; i++)
        if (families->is_left_out[i] && i != column) strings_add(arena, &names, summary->columns[i].name);
    return names;
}

/* Speedup is defined on times, so one that its name or unit shows to be a time needs no direction. */
static bool is_a_time(const struct summary_metric *metric) {
    static const char *words[] = {"time",    "runtime", "walltime", "elapsed", "duration", "latency",
                                  "seconds", "s",       "ms",       "us",      "ns"};
    struct strings known = {words, COUNT_OF(words)};
    if (*metric->unit) return strings_find(known, metric->unit) >= 0;
    if (strchr(metric->name, '/') || strcasestr(metric->name, "per")) return false;
    for (const char *at = metric->name; *at; at += strspn(at, "_ .()[]")) {
        size_t length = strcspn(at, "_ .()[]");
        /* A lone s may be the end of gb_s. */
        for (size_t i = 0; i < known.count; i++)
            if (length > 1 && strlen(words[i]) == length && !strncasecmp(at, words[i], length)) return true;
        at += length;
    }
    return false;
}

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

struct scaling *scaling_against(struct arena *arena, struct dataset *data, const struct summary *summary,
                                const struct condition *baseline, struct error *err) {
    struct scaling *scalings = ARENA_NEW(arena, struct scaling, summary->row_count);
    if (!summary->row_count) return scalings;
    size_t column = (size_t)summary_find_column(summary, baseline->column), lacking = 0;
    long level = find_level(&summary->columns[column], baseline, err);
    if (level < 0) return NULL;
    unsigned may_follow = roles_that_follow(summary->columns[column].role);
    struct families families = families_find(arena, summary, column, level, may_follow);
    const struct summary_row **bases =
        ARENA_NEW(arena, const struct summary_row *, families.count * summary->metric_count);
    const struct summary_row *end = summary->rows + summary->row_count;
    for (const struct summary_row *row = summary->rows; row < end; row++)
        if (summary->levels[row->group * summary->column_count + column] == level)
            bases[families.of_group[row->group] * summary->metric_count + row->metric] = row;
    for (const struct summary_row *row = summary->rows; row < end; row++) {
        const struct summary_metric *metric = &summary->metrics[row->metric];
        if (!row->direction && !is_a_time(metric))
            return error_mistake(
                       err, "--baseline: say which way %s is better, with --metric %s=higher or %s=lower",
                       metric->name, metric->name, metric->name),
                   NULL;
        const struct summary_row *base =
            bases[families.of_group[row->group] * summary->metric_count + row->metric];
        double own = row->statistics.median, other = base ? base->statistics.median : NAN;
        /* A rate already counts the work. */
        double work = base ? work_ratio(summary, row->group, base->group) : 1;
        double speedup = finite_or_nan(row->direction == DIRECTION_HIGHER ? own / other : work * other / own);
        double growth = size_of(summary_value(summary, row->group, column)) /
                        size_of(summary->columns[column].levels.items[level]);
        scalings[row - summary->rows] =
            (struct scaling){speedup, finite_or_nan(speedup / finite_or_nan(growth))};
        lacking += !base;
    }
    struct strings followers = families_followers(arena, summary, &families, column);
    if (followers.count)
        dataset_remark(data, "rows are matched to their baseline whatever their %s, which change with %s",
                       strings_join(arena, followers, ", "), baseline->column);
    if (lacking)
        dataset_remark(data, "%zu row%s no baseline with %s=%s", lacking, lacking == 1 ? " has" : "s have",
                       baseline->column, baseline->values.items[0]);
    return scalings;
}
