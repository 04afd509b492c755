#include "aggregate/views/compare.h"

#include "aggregate/stats/row_statistics.h"
#include "aggregate/views/names.h"
#include "aggregate/views/pairing.h"
#include "aggregate/views/unsure.h"

#include <math.h>

struct comparison {
    struct arena *arena;
    const struct comparison_request *request;
    struct pairing pairing;
    struct difference *differences; /* one for each pair that has values on both sides, in their order */
    size_t difference_count, missing;
    bool is_narrow;
};

static const struct sample *sample_on(const struct pair *pair, enum side side) {
    return pair->rows[side] ? pair->rows[side]->sample : NULL;
}

static bool counts_labels(const struct pairing *pairing) {
    return pairing->data[OLD]->selection.pooled_labels || pairing->data[NEW]->selection.pooled_labels;
}

static bool ran_locally(const struct pairing *pairing, const struct pair *pair, enum side side) {
    const struct entry *entry = summary_entry(&pairing->summaries[side], pair->rows[side]);
    return entry && !plan_pools_jobs(entry->job->plan) && !counts_labels(pairing);
}

static void judge_pairs(struct comparison *comparison) {
    const struct pairing *pairing = &comparison->pairing;
    comparison->differences = ARENA_NEW(comparison->arena, struct difference, pairing->pair_count);
    for (size_t i = 0; i < pairing->pair_count; i++) {
        const struct pair *pair = &pairing->pairs[i];
        if (!sample_on(pair, OLD) || !sample_on(pair, NEW)) continue;
        double old_gap = pairing->summaries[OLD].metrics[pair->rows[OLD]->metric].smallest_gap;
        double new_gap = pairing->summaries[NEW].metrics[pair->rows[NEW]->metric].smallest_gap;
        comparison->differences[comparison->difference_count++] = (struct difference){
            .old = sample_on(pair, OLD),
            .new = sample_on(pair, NEW),
            .old_factor = pair->old_factor,
            .may_drift = ran_locally(pairing, pair, OLD) && ran_locally(pairing, pair, NEW),
            .tick = fmin(old_gap * pair->old_factor, new_gap),
            .higher_is_better = pair_direction(pair) == DIRECTION_HIGHER};
    }
    differences_judge(comparison->differences, comparison->difference_count, comparison->request->threshold);
}

static bool is_missed(const struct comparison *comparison, const struct pair *pair) {
    /* Where only the newer sweep names its metrics, the other columns of the older one are not missed. */
    if (!pair->rows[NEW] && !pair_direction(pair) && !comparison->request->metrics.count) return false;
    /* A row that was taken out of the sweep is missed once, and not for as many nights as are looked back. */
    return pair->rows[OLD]->statistics.count >= comparison->pairing.data[OLD]->selection.pooled_labels;
}

static void add_row(const struct comparison *comparison, struct summary_writer *writer,
                    const struct pair *pair, const struct difference *difference, const char *verdict) {
    enum side side = pair->rows[NEW] ? NEW : OLD;
    const struct summary *summary = &comparison->pairing.summaries[side];
    const struct sample *old = sample_on(pair, OLD), *new = sample_on(pair, NEW);
    summary_writer_add_group(writer, summary, pair->rows[side]->group);
    summary_writer_add_text(writer, summary_writer_metric_name(comparison->arena, writer,
                                                               &summary->metrics[pair->rows[side]->metric]));
    summary_writer_add_number(writer, old ? old->median * pair->old_factor : NAN);
    summary_writer_add_number(writer, new ? new->median : NAN);
    summary_writer_add_number(writer, difference->ratio);
    summary_writer_add_text(writer, verdict);
    summary_writer_add_number(writer, (double)difference->old_count);
    summary_writer_add_number(writer, (double)difference->new_count);
    summary_writer_add_number(writer, difference->low);
    summary_writer_add_number(writer, difference->high);
    double needed = difference->repeats_needed && !counts_labels(&comparison->pairing)
                        ? (double)difference->repeats_needed
                        : NAN;
    summary_writer_add_number(writer, needed);
    if (comparison->is_narrow) {
        summary_writer_add_text(writer, interval_label(comparison->arena, difference->low, difference->high));
        summary_writer_add_number(writer, needed);
    }
    summary_writer_end_row(writer);
}

static void add_rows(struct comparison *comparison, struct summary_writer *writer) {
    const struct difference *next = comparison->differences;
    for (size_t i = 0; i < comparison->pairing.pair_count; i++) {
        const struct pair *pair = &comparison->pairing.pairs[i];
        const struct sample *old = sample_on(pair, OLD), *new = sample_on(pair, NEW);
        struct difference none = {.ratio = NAN,
                                  .low = NAN,
                                  .high = NAN,
                                  .old_count = old ? old->independent.count : 0,
                                  .new_count = new ? new->independent.count : 0};
        if (old && new) {
            add_row(comparison, writer, pair, next, change_names[next->verdict]);
            next++;
        } else if (new) {
            add_row(comparison, writer, pair, &none, "new");
        } else if (old && is_missed(comparison, pair)) {
            add_row(comparison, writer, pair, &none, "missing");
            comparison->missing++;
        }
    }
}

static const char *patterns_of(struct arena *arena, const struct reading *reading) {
    return arena_printf(arena, "%s\n%s", reading->row_pattern,
                        strings_join(arena, reading->extract_patterns, "\n"));
}

/* Each revision keeps its own reading, since its output may need it. */
static void remark_on_readings(const struct comparison *comparison) {
    const struct selection *old = &comparison->pairing.data[OLD]->selection,
                           *new = &comparison->pairing.data[NEW]->selection;
    for (size_t i = 0; i < old->count; i++)
        for (size_t j = 0; j < new->count; j++)
            if (same(old->series[i].store->sweep, new->series[j].store->sweep) &&
                !same(patterns_of(comparison->arena, old->series[i].reading),
                      patterns_of(comparison->arena, new->series[j].reading)))
                dataset_remark(comparison->pairing.data[NEW],
                               "the two sides of %s were read with different extract patterns",
                               old->series[i].store->sweep);
}

static const char *medians_are(size_t some, size_t all) {
    return all == 1 ? "median is" : some == 1 ? "medians is" : "medians are";
}

static enum certainty conclude(const struct comparison *comparison) {
    struct dataset *new = comparison->pairing.data[NEW];
    size_t count = comparison->difference_count, worse = 0, changed = 0, unjudged = 0;
    double percent = 100 * comparison->request->threshold;
    struct unsure unsure = {0};
    for (size_t i = 0; i < count; i++) {
        const struct difference *difference = &comparison->differences[i];
        worse += difference->verdict == CHANGE_WORSE;
        changed += (difference->verdict == CHANGE_WORSE || difference->verdict == CHANGE_BETTER) &&
                   difference->low < difference->high;
        unjudged += difference->has_too_few && difference->of_medians == CHANGE_WORSE;
        unsure_add(&unsure, difference);
    }
    remark_on_readings(comparison);
    unsure.counts_labels = counts_labels(&comparison->pairing);
    unsure_remark(new, &unsure, count);
    if (changed && !unsure.counts_labels && !dataset_pools_jobs(new))
        dataset_remark(new, "repeats made in one go do not show a machine's drift; if in doubt, measure both "
                            "sides again, or compare with PATH@previous:N");
    if (unjudged)
        dataset_remark(new, "%zu of %zu %s more than %g%% worse, with too few repeats to judge", unjudged,
                       count, medians_are(unjudged, count), percent);
    if (worse)
        dataset_problem(new, "%zu of %zu %s worse by more than %g%%", worse, count, medians_are(worse, count),
                        percent);
    if (!count)
        pairing_explain_no_match(&comparison->pairing);
    else if (comparison->missing)
        dataset_problem(new, "%zu row%s missing from %s", comparison->missing,
                        comparison->missing == 1 ? " is" : "s are", new->options.paths.items[0]);
    return unjudged ? MAY_BE_WORSE : unsure.count ? SOME_UNSURE : ALL_SURE;
}

int compare(struct dataset *old, struct dataset *new, const struct comparison_request *request,
            struct answer_target target, enum certainty *certainty, struct error *err) {
    struct comparison comparison = {.arena = new->arena, .request = request, .pairing.data = {old, new}};
    /* A point that failed on an earlier night has been reported then. */
    old->options.partial |= old->selection.pooled_labels > 0;
    if (pairing_make(&comparison.pairing, request, err) < 0) return -1;
    judge_pairs(&comparison);
    struct summary_writer_plan plan = {
        .columns = comparison.pairing.columns,
        .column_count = comparison.pairing.column_count,
        .lifts = !request->by.count,
        .own_keys = 1,
        .details = STRINGS("old_count", "new_count", "ratio_low", "ratio_high", "repeats_needed")};
    strings_add_all(comparison.arena, &plan.own, STRINGS(COMPARISON_COLUMNS));
    strings_add_all(comparison.arena, &plan.own, plan.details);
    comparison.is_narrow = answer_is_narrow(target);
    if (comparison.is_narrow) strings_add_all(comparison.arena, &plan.own, STRINGS("90% interval", "needs"));
    struct summary_writer writer;
    if (summary_writer_open(comparison.arena, target, &plan, &writer, err) < 0) return -1;
    add_rows(&comparison, &writer);
    *certainty = conclude(&comparison);
    return summary_writer_close(&writer, err);
}
