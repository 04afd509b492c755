/* Repeats each combination, half as many times again in each round, until its medians are known closely
 * enough. */
#include "common/base/hash.h"
#include "common/stats/median.h"
#include "common/store/state.h"
#include "runner/points/numbering.h"
#include "runner/points/point_source.h"

#include <inttypes.h>
#include <stdlib.h>

struct sample {
    uint32_t combination, row;
    uint64_t quantity; /* stands for the metric and the row's keys */
    double value;
};

struct samples {
    struct arena *arena;
    const struct campaign *campaign;
    const struct ledger *ledger;
    struct sample *items;
    size_t count;
};

static int start(struct point_source *source, struct error *err) {
    struct campaign *campaign = source->campaign;
    const struct numbers *sample;
    if (point_source_sample(source, &sample, err) < 0 ||
        campaign_expand(source->arena, source->arena, campaign, sample, err) < 0)
        return -1;
    size_t count = campaign->expansion.combinations.count;
    uint32_t *repeats = source->state = ARENA_NEW(source->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) repeats[i] = FEWEST_FOR_INTERVAL;
    if (number_points(source->arena, campaign, repeats, err) < 0) return -1;
    source->most_points = campaign->combination_count * campaign->sweep->repeats;
    return 0;
}

static void add_sample(void *context, const struct measurement *measurement) {
    struct samples *samples = context;
    size_t row = (size_t)(measurement->entry - samples->ledger->entries);
    if (row >= samples->campaign->points.row_count) return;
    /* A column that the sweep does not call a metric may be a count or a checksum. */
    struct strings metrics = samples->campaign->sweep->reading.metrics;
    if (metrics.count && strings_find(metrics, measurement->metric) < 0) return;
    struct hash hash = hash_start();
    hash_number(&hash, measurement->keys_id);
    hash_string(&hash, measurement->metric);
    *ARENA_PUSH(samples->arena, samples->items, samples->count) =
        (struct sample){.combination = samples->campaign->rows[row].combination,
                        .row = (uint32_t)row,
                        .quantity = hash_end(hash),
                        .value = measurement->value};
}

static int compare_samples(const void *a, const void *b) {
    const struct sample *left = a, *right = b;
    if (left->combination != right->combination) return left->combination < right->combination ? -1 : 1;
    if (left->quantity != right->quantity) return left->quantity < right->quantity ? -1 : 1;
    return (left->row > right->row) - (left->row < right->row);
}

/* The samples are of one quantity. Those of one point are not independent, so they count as their median. */
static bool is_known(const struct sample *samples, size_t count, double within, double *room) {
    size_t points = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && samples[end].row == samples[first].row; end++)
            room[points + end - first] = samples[end].value;
        room[points] = median_of(room + points, end - first);
        points++;
    }
    return median_is_within(median_interval_of(room, points), within);
}

/* Sets is_unsure[N] where a median of combination N is not known yet. */
static int find_unsure(struct arena *arena, const struct point_source *source, const struct ledger *ledger,
                       bool *is_unsure, struct error *err) {
    struct samples samples = {.arena = arena, .campaign = source->campaign, .ledger = ledger};
    if (source->read_measurements(ledger, add_sample, &samples, err) < 0) return -1;
    if (samples.count) qsort(samples.items, samples.count, sizeof *samples.items, compare_samples);
    double *room = ARENA_NEW(arena, double, samples.count);
    for (size_t first = 0, end = 0; first < samples.count; first = end) {
        const struct sample *head = &samples.items[first];
        while (end < samples.count && samples.items[end].combination == head->combination &&
               samples.items[end].quantity == head->quantity)
            end++;
        is_unsure[head->combination] |= !is_known(head, end - first, source->campaign->sweep->within, room);
    }
    return 0;
}

static const char *conclude(const struct point_source *source, size_t at_most) {
    const struct campaign *campaign = source->campaign;
    double percent = 100 * campaign->sweep->within;
    if (!at_most)
        return arena_printf(source->arena, "every median is known within %g%%, after %.1f repeats on average",
                            percent,
                            (double)campaign->points.row_count / (double)campaign->combination_count);
    return arena_printf(
        source->arena,
        "%zu of %zu combination%s reached the most repeats, %" PRIu64 ", with a median that is not "
        "known within %g%%; median_low and median_high in the summary show how well it is known",
        at_most, campaign->combination_count, plural(campaign->combination_count), campaign->sweep->repeats,
        percent);
}

/* A combination with a failed repeat gets no more until that one has been run again. */
static enum advance add_repeats(struct arena *scratch, struct point_source *source,
                                const struct ledger *ledger, struct error *err) {
    struct campaign *campaign = source->campaign;
    bool *has_failed = ARENA_NEW(scratch, bool, campaign->combination_count);
    bool *is_unsure = ARENA_NEW(scratch, bool, campaign->combination_count);
    bool any_failed = false;
    for (size_t row = 0; row < campaign->points.row_count; row++) {
        enum state state = state_of(NULL, ledger, &ledger->entries[row]).state;
        if (state != STATE_DONE && state != STATE_FAILED) return ADVANCE_SAME_POINTS;
        has_failed[campaign->rows[row].combination] |= state == STATE_FAILED;
        any_failed |= state == STATE_FAILED;
    }
    if (find_unsure(scratch, source, ledger, is_unsure, err) < 0) return ADVANCE_FAILED;
    uint32_t *repeats = source->state, most = (uint32_t)campaign->sweep->repeats;
    size_t at_most = 0, growing = 0;
    for (size_t i = 0; i < campaign->combination_count; i++) {
        uint32_t *count = &repeats[campaign->combinations[i].expanded], more = *count + (*count + 1) / 2;
        if (has_failed[i] || !is_unsure[i]) continue;
        at_most += *count == most;
        growing += *count < most;
        *count = more < most ? more : most;
    }
    if (growing) {
        source->purpose = arena_printf(source->arena, "%zu combination%s not yet known within %g%%", growing,
                                       growing == 1 ? " is" : "s are", 100 * campaign->sweep->within);
        return number_points(source->arena, campaign, repeats, err) < 0 ? ADVANCE_FAILED
                                                                        : ADVANCE_OTHER_POINTS;
    }
    source->is_finished = !any_failed;
    source->conclusion = any_failed ? NULL : conclude(source, at_most);
    return ADVANCE_SAME_POINTS;
}

static enum advance advance(struct point_source *source, const struct ledger *ledger, struct error *err) {
    struct arena scratch = {0};
    source->is_finished = false;
    enum advance result = add_repeats(&scratch, source, ledger, err);
    arena_free(&scratch);
    return result;
}

const struct point_source_kind adaptive_source = {.name = "adaptive", .start = start, .advance = advance};
