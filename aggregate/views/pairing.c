#include "aggregate/views/pairing.h"

#include "aggregate/scan/walk.h"
#include "aggregate/views/guess.h"
#include "common/table/units.h"

#include <math.h>

/* These differ between the sides by design, but within one side they must not be mixed. */
static const char *version_names[] = {"label", "revision", "setup"};

struct matcher {
    struct arena *arena;
    const struct comparison_request *request;
    struct pairing *pairing;
    struct strings matched;
    /* The rows of both sides, the old ones first, by the matched columns that vary, and then the metric: */
    struct ranking ranking;
};

static bool has_column(const struct dataset *data, const char *name) {
    return tags_find(&data->tags, name) >= 0 || strings_find(data->results, name) >= 0;
}

static void match_on(struct matcher *matcher, const char *name) {
    const struct comparison_request *request = matcher->request;
    if (strings_find(matcher->matched, name) >= 0 || strings_find(request->ignored, name) >= 0 ||
        (!request->by.count &&
         strings_find((struct strings){version_names, COUNT_OF(version_names)}, name) >= 0))
        return;
    if (strings_find(metric_names(matcher->arena, request->metrics), name) >= 0) return;
    strings_add(matcher->arena, &matcher->matched, name);
}

/* The median over unlike rows would hide that one of them got worse. */
static void match_on_guess(struct matcher *matcher, struct dataset *data) {
    struct strings settled = {0};
    strings_add_all(matcher->arena, &settled, matcher->matched);
    strings_add_all(matcher->arena, &settled, matcher->request->ignored);
    strings_add(matcher->arena, &settled, "result_source");
    struct strings guessed = guess_matched(data, matcher->request->metrics, settled);
    for (size_t i = 0; i < guessed.count; i++) match_on(matcher, guessed.items[i]);
}

static int choose_columns(struct matcher *matcher, struct error *err) {
    const struct comparison_request *request = matcher->request;
    for (size_t i = 0; i < request->by.count; i++) match_on(matcher, request->by.items[i]);
    struct strings units = {0};
    for (size_t side = 0; side < SIDES; side++) {
        struct dataset *data = matcher->pairing->data[side];
        if (data->inputs.file_count && walk_survey(data, 0, false, err) < 0) return -1;
        summary_add_unit_columns(data, metric_names(matcher->arena, request->metrics), &units);
        if (request->by.count) continue;
        struct strings groups = summary_default_groups(data);
        for (size_t i = 0; i < groups.count; i++) match_on(matcher, groups.items[i]);
        if (!data->inputs.store_count && !columns_are_combined(data->results) && !request->metrics.count &&
            data->results.count)
            return error_mistake(
                err,
                "plain files do not say what to compare; add --metric NAME=higher or --metric NAME=lower");
        match_on_guess(matcher, data);
    }
    for (size_t i = 0; i < units.count; i++)
        strings_add_once(matcher->arena, &matcher->matched, units.items[i]);
    return 0;
}

static int summarise(struct matcher *matcher, size_t side, struct error *err) {
    struct dataset *data = matcher->pairing->data[side];
    const struct comparison_request *own = matcher->request;
    struct summary_request request = {.metrics = own->metrics, .is_exact = true, .keeps_samples = true};
    /* Nights differ by more than the repeats of one night show. So where one side has several, both count in
     * nights. */
    for (size_t i = 0; i < SIDES; i++)
        request.pools_labels |= matcher->pairing->data[i]->selection.pooled_labels > 0;
    strings_add_all(matcher->arena, &request.by, matcher->matched);
    for (size_t i = 0; !data->selection.pooled_labels && i < COUNT_OF(version_names); i++)
        if (has_column(data, version_names[i]) && strings_find(own->ignored, version_names[i]) < 0)
            strings_add(matcher->arena, &request.by, version_names[i]);
    return summary_make(matcher->arena, data, &request, &matcher->pairing->summaries[side], err);
}

static int check_columns(const struct matcher *matcher, const char *option, struct strings names,
                         struct error *err) {
    for (size_t i = 0; i < names.count; i++) {
        if (has_column(matcher->pairing->data[OLD], names.items[i]) || same(names.items[i], "setup"))
            continue;
        if (dataset_check_column(matcher->pairing->data[NEW], option, names.items[i], err) < 0) return -1;
    }
    return 0;
}

static const struct summary_row *row_at(const struct matcher *matcher, size_t position,
                                        const struct summary **summary) {
    size_t old_count = matcher->pairing->summaries[OLD].row_count;
    *summary = &matcher->pairing->summaries[position >= old_count];
    return &(*summary)->rows[position < old_count ? position : position - old_count];
}

/* Rows in ns and rows in us stand for each other. */
static const char *matched_value(struct arena *arena, const struct summary *summary,
                                 const struct summary_row *row, size_t column) {
    const char *value = summary_value(summary, row->group, column);
    return summary->columns[column].is_unit ? unit_family(arena, value) : value;
}

static struct summary_column join_columns(const struct pairing *pairing, size_t column,
                                          struct strings levels) {
    struct summary_column joined = pairing->summaries[NEW].columns[column];
    /* The rows are shown in the units of NEW. */
    if (!joined.is_unit || joined.levels.count != levels.count) joined.levels = levels;
    joined.is_implied = false;
    return joined;
}

/* Such a column, as most tags are, has no say in the order of the rows. */
static bool has_one_value(const struct pairing *pairing, size_t column) {
    const struct summary *old = &pairing->summaries[OLD], *new = &pairing->summaries[NEW];
    return old->row_count && new->row_count && old->columns[column].levels.count == 1 &&
           new->columns[column].levels.count == 1 &&
           same(old->columns[column].levels.items[0], new->columns[column].levels.items[0]);
}

/* Fills every `width`th of `positions`, and returns the sorted levels. The metric follows the columns. */
static struct strings rank_column(const struct matcher *matcher, size_t column, uint32_t *positions) {
    struct arena scratch = {0};
    struct levels levels = {.ids = {.arena = &scratch}};
    size_t count = matcher->ranking.count, width = matcher->ranking.width;
    for (size_t i = 0; i < count; i++) {
        const struct summary *summary;
        const struct summary_row *row = row_at(matcher, i, &summary);
        const char *value = column < matcher->matched.count ? matched_value(&scratch, summary, row, column)
                                                            : summary->metrics[row->metric].name;
        positions[i * width] = levels_add(matcher->arena, &levels, text_of(value));
    }
    const uint32_t *ranks = levels_sort(&scratch, &levels);
    for (size_t i = 0; i < count; i++) positions[i * width] = ranks[positions[i * width]];
    arena_free(&scratch);
    return levels.values;
}

static void rank_rows(struct matcher *matcher, struct arena *scratch) {
    struct pairing *pairing = matcher->pairing;
    size_t matched = matcher->matched.count, width = 1, place = 0;
    size_t count = pairing->summaries[OLD].row_count + pairing->summaries[NEW].row_count;
    for (size_t column = 0; column < matched; column++) width += !has_one_value(pairing, column);
    uint32_t *positions = ARENA_NEW(scratch, uint32_t, count * width);
    size_t *level_counts = ARENA_NEW(scratch, size_t, width);
    matcher->ranking = (struct ranking){
        .positions = positions, .count = count, .width = width, .level_counts = level_counts};
    pairing->columns = ARENA_NEW(matcher->arena, struct summary_column, matched);
    pairing->column_count = matched;
    for (size_t column = 0; column < matched; column++) {
        struct strings levels = pairing->summaries[NEW].columns[column].levels;
        if (!has_one_value(pairing, column)) {
            levels = rank_column(matcher, column, positions + place);
            level_counts[place++] = levels.count;
        }
        pairing->columns[column] = join_columns(pairing, column, levels);
    }
    level_counts[place] = rank_column(matcher, matched, positions + place).count;
}

static int refuse_mixture(const struct matcher *matcher, size_t side, const struct summary_row *a,
                          const struct summary_row *b, struct error *err) {
    const struct summary *summary = &matcher->pairing->summaries[side];
    size_t column = matcher->matched.count;
    while (same(summary_value(summary, a->group, column), summary_value(summary, b->group, column))) column++;
    const char *path = matcher->pairing->data[side]->options.paths.items[0],
               *name = summary->columns[column].name;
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

enum direction pair_direction(const struct pair *pair) {
    enum direction newer = pair->rows[NEW] ? pair->rows[NEW]->direction : DIRECTION_UNKNOWN;
    return newer || !pair->rows[OLD] ? newer : pair->rows[OLD]->direction;
}

static int check_pair(const struct pairing *pairing, struct pair *pair, struct error *err) {
    if (!pair->rows[OLD] || !pair->rows[NEW]) return 0;
    const char *name = pairing->summaries[NEW].metrics[pair->rows[NEW]->metric].name;
    if (!pair_direction(pair))
        return error_mistake(
            err, "say which way %s is better: with --metric %s=higher or %s=lower, or in the sweep's metrics",
            name, name, name);
    const char *old = summary_unit(&pairing->summaries[OLD], pair->rows[OLD]);
    const char *new = summary_unit(&pairing->summaries[NEW], pair->rows[NEW]);
    pair->old_factor = unit_ratio(old, new);
    if (!isnan(pair->old_factor)) return 0;
    return error_set(err, "the units of %s differ: \"%s\" in %s and \"%s\" in %s", name, old,
                     pairing->data[OLD]->options.paths.items[0], new,
                     pairing->data[NEW]->options.paths.items[0]);
}

static int pair_rows(struct matcher *matcher, struct arena *scratch, struct error *err) {
    struct pairing *pairing = matcher->pairing;
    const uint32_t *order = ranking_sort(scratch, matcher->ranking);
    pairing->pairs = ARENA_NEW(matcher->arena, struct pair, matcher->ranking.count);
    for (size_t i = 0; i < matcher->ranking.count; i++) {
        if (i == 0 || !ranking_ties(matcher->ranking, order[i - 1], order[i]))
            pairing->pairs[pairing->pair_count++].old_factor = 1;
        const struct summary *summary;
        const struct summary_row *row = row_at(matcher, order[i], &summary);
        if (summary->metrics[row->metric].is_monitored) continue;
        struct pair *pair = &pairing->pairs[pairing->pair_count - 1];
        size_t side = (size_t)(summary - pairing->summaries);
        if (pair->rows[side]) return refuse_mixture(matcher, side, pair->rows[side], row, err);
        pair->rows[side] = row;
        if (check_pair(pairing, pair, err) < 0) return -1;
    }
    return 0;
}

int pairing_make(struct pairing *pairing, const struct comparison_request *request, struct error *err) {
    struct matcher matcher = {.arena = pairing->data[NEW]->arena, .request = request, .pairing = pairing};
    if (choose_columns(&matcher, err) < 0 || summarise(&matcher, OLD, err) < 0 ||
        summarise(&matcher, NEW, err) < 0 || check_columns(&matcher, "by", request->by, err) < 0 ||
        check_columns(&matcher, "ignore", request->ignored, err) < 0)
        return -1;
    struct arena scratch = {0};
    rank_rows(&matcher, &scratch);
    int rc = pair_rows(&matcher, &scratch, err);
    arena_free(&scratch);
    return rc;
}

/* Levels sort by size, so 1 and 1.0 are neighbours. */
static bool explain_spelling(const struct pairing *pairing, const struct summary_column *column) {
    double size, next;
    for (size_t i = 1; i < column->levels.count; i++) {
        const char *const *pair = column->levels.items + i - 1;
        if (!level_size(pair[0], &size) || !level_size(pair[1], &next) || size != next) continue;
        dataset_problem(pairing->data[NEW], "nothing matches; %s is written both as %s and as %s",
                        column->name, pair[0], pair[1]);
        return true;
    }
    return false;
}

void pairing_explain_no_match(const struct pairing *pairing) {
    struct strings differing = {0};
    for (size_t i = 0; i < pairing->column_count; i++) {
        size_t old = pairing->summaries[OLD].columns[i].levels.count,
               new = pairing->summaries[NEW].columns[i].levels.count;
        if (!old || !new || pairing->columns[i].levels.count != old + new) continue;
        if (explain_spelling(pairing, &pairing->columns[i])) return;
        strings_add(pairing->data[NEW]->arena, &differing, pairing->columns[i].name);
    }
    if (differing.count)
        dataset_problem(pairing->data[NEW], "nothing matches; to compare all the same, add --ignore %s",
                        strings_join(pairing->data[NEW]->arena, differing, ","));
    else
        dataset_problem(pairing->data[NEW],
                        "nothing matches; --ignore and --by choose the columns that must agree");
}
