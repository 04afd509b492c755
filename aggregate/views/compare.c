#include "aggregate/views/compare.h"

#include "aggregate/scan/walk.h"
#include "aggregate/stats/levels.h"
#include "aggregate/views/guess.h"
#include "aggregate/views/summary_writer.h"

#include <math.h>

enum { OLD, NEW, SIDES };
enum verdict_of_pair { SAME, BETTER, WORSE, MISSING, ADDED, VERDICTS };
static const char *const verdict_names[VERDICTS] = {"same", "better", "worse", "missing", "new"};

/* These differ between the sides by design, but within one side they must not be mixed. */
static const char *version_names[] = {"label", "revision", "setup"};

struct comparison {
    struct arena *arena;
    const struct comparison_request *request;
    struct dataset *data[SIDES];
    struct summary summaries[SIDES];
    struct strings matched; /* the first columns of both summaries */
    /* The rows of both sides, the old ones first, by the matched columns and then the metric: */
    struct ranking ranking;
    struct summary_column *columns;
    size_t verdicts[VERDICTS];
};

static bool has_column(const struct dataset *data, const char *name) {
    return tags_find(&data->tags, name) >= 0 || strings_find(data->results, name) >= 0;
}

static void match_on(struct comparison *comparison, const char *name) {
    const struct comparison_request *request = comparison->request;
    if (strings_find(comparison->matched, name) >= 0 || strings_find(request->ignored, name) >= 0 ||
        (!request->by.count &&
         strings_find((struct strings){version_names, COUNT_OF(version_names)}, name) >= 0))
        return;
    if (strings_find(metric_names(comparison->arena, request->metrics), name) >= 0) return;
    strings_add(comparison->arena, &comparison->matched, name);
}

/* The median over unlike rows would hide that one of them got worse. */
static void match_on_guess(struct comparison *comparison, struct dataset *data) {
    struct strings settled = {0};
    strings_add_all(comparison->arena, &settled, comparison->matched);
    strings_add_all(comparison->arena, &settled, comparison->request->ignored);
    strings_add(comparison->arena, &settled, "result_source");
    struct strings guessed = guess_matched(data, comparison->request->metrics, settled);
    for (size_t i = 0; i < guessed.count; i++) match_on(comparison, guessed.items[i]);
}

static int choose_columns(struct comparison *comparison, struct error *err) {
    const struct comparison_request *request = comparison->request;
    for (size_t i = 0; i < request->by.count; i++) match_on(comparison, request->by.items[i]);
    for (size_t side = 0; side < SIDES; side++) {
        struct dataset *data = comparison->data[side];
        if (data->inputs.file_count && walk_survey(data, 0, false, err) < 0) return -1;
        if (request->by.count) continue;
        struct strings groups = summary_default_groups(data);
        for (size_t i = 0; i < groups.count; i++) match_on(comparison, groups.items[i]);
        if (!data->inputs.store_count && !columns_are_combined(data->results) && !request->metrics.count &&
            data->results.count)
            return error_mistake(
                err,
                "plain files do not say what to compare; add --metric NAME=higher or --metric NAME=lower");
        match_on_guess(comparison, data);
    }
    return 0;
}

static int summarise(struct comparison *comparison, size_t side, struct error *err) {
    struct dataset *data = comparison->data[side];
    const struct comparison_request *own = comparison->request;
    struct summary_request request = {.metrics = own->metrics, .is_exact = true};
    strings_add_all(comparison->arena, &request.by, comparison->matched);
    for (size_t i = 0; i < COUNT_OF(version_names); i++)
        if (has_column(data, version_names[i]) && strings_find(own->ignored, version_names[i]) < 0)
            strings_add(comparison->arena, &request.by, version_names[i]);
    return summary_make(comparison->arena, data, &request, &comparison->summaries[side], err);
}

static int check_columns(const struct comparison *comparison, const char *option, struct strings names,
                         struct error *err) {
    for (size_t i = 0; i < names.count; i++) {
        if (has_column(comparison->data[OLD], names.items[i]) || same(names.items[i], "setup")) continue;
        if (dataset_check_column(comparison->data[NEW], option, names.items[i], err) < 0) return -1;
    }
    return 0;
}

static const struct summary_row *row_at(const struct comparison *comparison, size_t position,
                                        const struct summary **summary) {
    size_t old_count = comparison->summaries[OLD].row_count;
    *summary = &comparison->summaries[position >= old_count];
    return &(*summary)->rows[position < old_count ? position : position - old_count];
}

static void rank_rows(struct comparison *comparison) {
    struct arena *arena = comparison->arena;
    size_t matched = comparison->matched.count, width = matched + 1;
    size_t count = comparison->summaries[OLD].row_count + comparison->summaries[NEW].row_count;
    uint32_t *positions = ARENA_NEW(arena, uint32_t, count * width);
    size_t *level_counts = ARENA_NEW(arena, size_t, width);
    comparison->columns = ARENA_NEW(arena, struct summary_column, matched);
    for (size_t column = 0; column < width; column++) {
        struct arena scratch = {0};
        struct levels levels = {.ids = {.arena = &scratch}};
        for (size_t i = 0; i < count; i++) {
            const struct summary *summary;
            const struct summary_row *row = row_at(comparison, i, &summary);
            const char *value = column < matched ? summary_value(summary, row->group, column)
                                                 : summary->metrics[row->metric].name;
            positions[i * width + column] = levels_add(arena, &levels, text_of(value));
        }
        const uint32_t *ranks = levels_sort(&scratch, &levels);
        for (size_t i = column; i < count * width; i += width) positions[i] = ranks[positions[i]];
        level_counts[column] = levels.values.count;
        if (column < matched)
            comparison->columns[column] =
                (struct summary_column){.name = comparison->matched.items[column], .levels = levels.values};
        arena_free(&scratch);
    }
    comparison->ranking = (struct ranking){positions, count, width, level_counts};
}

struct pair {
    const struct summary_row *rows[SIDES];
};

static int refuse_mixture(const struct comparison *comparison, size_t side, const struct summary_row *a,
                          const struct summary_row *b, struct error *err) {
    const struct summary *summary = &comparison->summaries[side];
    size_t column = comparison->matched.count;
    while (same(summary_value(summary, a->group, column), summary_value(summary, b->group, column))) column++;
    const char *path = comparison->data[side]->options.paths.items[0], *name = summary->columns[column].name;
    return error_mistake(
        err,
        "%s has the same points under more than one %s, such as \"%s\" and \"%s\"; choose one with PATH@%s, "
        "or take them together with --ignore %s",
        path, name, summary_value(summary, a->group, column), summary_value(summary, b->group, column),
        same(name, "label")   ? "LABEL (PATH@ for none)"
        : same(name, "setup") ? "SETUP"
                              : "REVISION",
        name);
}

static enum direction direction_of(const struct pair *pair) {
    enum direction newer = pair->rows[NEW] ? pair->rows[NEW]->direction : DIRECTION_UNKNOWN;
    return newer || !pair->rows[OLD] ? newer : pair->rows[OLD]->direction;
}

static int check_pair(const struct comparison *comparison, const struct pair *pair, struct error *err) {
    if (!pair->rows[OLD] || !pair->rows[NEW]) return 0;
    const struct summary_metric *old = &comparison->summaries[OLD].metrics[pair->rows[OLD]->metric];
    const struct summary_metric *new = &comparison->summaries[NEW].metrics[pair->rows[NEW]->metric];
    if (!direction_of(pair))
        return error_mistake(
            err, "say which way %s is better: with --metric %s=higher or %s=lower, or in the sweep's metrics",
            new->name, new->name, new->name);
    if (same(old->unit, new->unit)) return 0;
    return error_set(err, "the units of %s differ: \"%s\" in %s and \"%s\" in %s", new->name, old->unit,
                     comparison->data[OLD]->options.paths.items[0], new->unit,
                     comparison->data[NEW]->options.paths.items[0]);
}

static int pair_rows(struct comparison *comparison, struct pair *pairs, size_t *count, struct error *err) {
    const uint32_t *order = ranking_sort(comparison->arena, comparison->ranking);
    for (size_t i = 0; i < comparison->ranking.count; i++) {
        *count += i == 0 || !ranking_ties(comparison->ranking, order[i - 1], order[i]);
        const struct summary *summary;
        const struct summary_row *row = row_at(comparison, order[i], &summary);
        struct pair *pair = &pairs[*count - 1];
        size_t side = (size_t)(summary - comparison->summaries);
        if (pair->rows[side]) return refuse_mixture(comparison, side, pair->rows[side], row, err);
        pair->rows[side] = row;
        if (check_pair(comparison, pair, err) < 0) return -1;
    }
    return 0;
}

static enum verdict_of_pair judge(double old, double new, enum direction direction, double threshold) {
    if (isnan(old) || isnan(new)) return isnan(old) ? ADDED : MISSING;
    /* A change of exactly the threshold must not fail for the rounding of its decimals. */
    double gain = direction == DIRECTION_HIGHER ? new - old : old - new,
           limit = fabs(old) * threshold *(1 + 1e-9);
    return gain < -limit ? WORSE : gain > limit ? BETTER : SAME;
}

static void print_pair(struct comparison *comparison, struct summary_writer *sheet, const struct pair *pair) {
    double old = pair->rows[OLD] ? pair->rows[OLD]->statistics.median : NAN,
           new = pair->rows[NEW] ? pair->rows[NEW]->statistics.median : NAN;
    if (isnan(old) && isnan(new)) return;
    /* Where only the newer sweep names its metrics, the other columns of the older one are not missed. */
    if (!pair->rows[NEW] && !direction_of(pair) && !comparison->request->metrics.count) return;
    enum verdict_of_pair verdict = judge(old, new, direction_of(pair), comparison->request->threshold);
    size_t side = pair->rows[NEW] ? NEW : OLD;
    const struct summary *summary = &comparison->summaries[side];
    comparison->verdicts[verdict]++;
    summary_writer_add_group(sheet, summary, pair->rows[side]->group);
    summary_writer_add_text(sheet, summary->metrics[pair->rows[side]->metric].name);
    summary_writer_add_number(sheet, old);
    summary_writer_add_number(sheet, new);
    summary_writer_add_number(sheet, old == new ? 1 : isfinite(new / old) ? new / old : NAN);
    summary_writer_add_text(sheet, verdict_names[verdict]);
    summary_writer_end_row(sheet);
}

/* Levels sort by size, so 1 and 1.0 are neighbours. */
static bool explain_spelling(const struct comparison *comparison, const struct summary_column *column) {
    double size, next;
    for (size_t i = 1; i < column->levels.count; i++) {
        const char *const *pair = column->levels.items + i - 1;
        if (!level_size(pair[0], &size) || !level_size(pair[1], &next) || size != next) continue;
        dataset_problem(comparison->data[NEW], "nothing matches; %s is written both as %s and as %s",
                        column->name, pair[0], pair[1]);
        return true;
    }
    return false;
}

static void explain_no_match(const struct comparison *comparison) {
    struct strings differing = {0};
    for (size_t i = 0; i < comparison->matched.count; i++) {
        size_t old = comparison->summaries[OLD].columns[i].levels.count,
               new = comparison->summaries[NEW].columns[i].levels.count;
        if (!old || !new || comparison->columns[i].levels.count != old + new) continue;
        if (explain_spelling(comparison, &comparison->columns[i])) return;
        strings_add(comparison->arena, &differing, comparison->matched.items[i]);
    }
    if (differing.count)
        dataset_problem(comparison->data[NEW], "nothing matches; to compare all the same, add --ignore %s",
                        strings_join(comparison->arena, differing, ","));
    else
        dataset_problem(comparison->data[NEW],
                        "nothing matches; --ignore and --by choose the columns that must agree");
}

static const char *patterns_of(struct arena *arena, const struct reading *reading) {
    return arena_printf(arena, "%s\n%s", reading->row_pattern,
                        strings_join(arena, reading->extract_patterns, "\n"));
}

/* Each revision keeps its own reading, since its output may need it. */
static void remark_on_readings(const struct comparison *comparison) {
    const struct selection *old = &comparison->data[OLD]->selection, *new = &comparison->data[NEW]->selection;
    for (size_t i = 0; i < old->count; i++)
        for (size_t j = 0; j < new->count; j++)
            if (same(old->series[i].store->sweep, new->series[j].store->sweep) &&
                !same(patterns_of(comparison->arena, old->series[i].reading),
                      patterns_of(comparison->arena, new->series[j].reading)))
                dataset_remark(comparison->data[NEW],
                               "the two sides of %s were read with different extract patterns",
                               old->series[i].store->sweep);
}

static void conclude(const struct comparison *comparison) {
    remark_on_readings(comparison);
    const size_t *verdicts = comparison->verdicts;
    size_t matches = verdicts[SAME] + verdicts[BETTER] + verdicts[WORSE];
    if (verdicts[WORSE])
        dataset_problem(comparison->data[NEW], "%zu of %zu median%s worse by more than %g%%", verdicts[WORSE],
                        matches,
                        matches == 1           ? " is"
                        : verdicts[WORSE] == 1 ? "s is"
                                               : "s are",
                        100 * comparison->request->threshold);
    if (!matches)
        explain_no_match(comparison);
    else if (verdicts[MISSING])
        dataset_problem(comparison->data[NEW], "%zu row%s missing from %s", verdicts[MISSING],
                        verdicts[MISSING] == 1 ? " is" : "s are",
                        comparison->data[NEW]->options.paths.items[0]);
}

int compare(struct dataset *old, struct dataset *new, const struct comparison_request *request,
            struct table_target target, struct error *err) {
    static const char *own_names[] = {COMPARISON_COLUMNS};
    struct arena *arena = new->arena;
    struct comparison comparison = {.arena = arena, .request = request, .data = {old, new}};
    if (choose_columns(&comparison, err) < 0 || summarise(&comparison, OLD, err) < 0 ||
        summarise(&comparison, NEW, err) < 0 || check_columns(&comparison, "by", request->by, err) < 0 ||
        check_columns(&comparison, "ignore", request->ignored, err) < 0)
        return -1;
    rank_rows(&comparison);
    struct pair *pairs = ARENA_NEW(arena, struct pair, comparison.ranking.count);
    size_t count = 0;
    struct summary_writer_plan plan = {.columns = comparison.columns,
                                       .column_count = comparison.matched.count,
                                       .lifts = !request->by.count,
                                       .own = {own_names, COUNT_OF(own_names)}};
    struct summary_writer sheet;
    if (pair_rows(&comparison, pairs, &count, err) < 0 ||
        summary_writer_open(arena, target, &plan, &sheet, err) < 0)
        return -1;
    for (size_t i = 0; i < count; i++) print_pair(&comparison, &sheet, &pairs[i]);
    conclude(&comparison);
    return table_writer_close(sheet.writer, err);
}
