/* Looks for the best combination in rounds, and then measures the finalists again. */
#include "common/base/at_most.h"
#include "common/base/text_id.h"
#include "common/stats/median.h"
#include "common/store/describe.h"
#include "runner/points/gaussian_process.h"
#include "runner/points/numbering.h"
#include "runner/points/point_source.h"

#include <math.h>

enum {
    ROUND_SIZE = 25,
    POOL_SIZE = 20000, /* random candidates, which are all that a small space has */
    NEIGHBOURS_ON_AN_AXIS = 16,
    FINALISTS = 5,
    FINAL_REPEATS = 5,
};
/* A combination that seemed this much worse than the best is no finalist. */
static const double final_margin = 0.25;

struct search {
    struct numbers pool, tried; /* the second is in the order of choosing, which is the campaign's */
    bool has_read_store;
    struct numbers finalists; /* none until the budget is spent */
};

struct costs {
    const struct point_source *source;
    const struct ledger *ledger;
    double *of_row;
    const struct entry *ambiguous; /* a point that gave the metric twice */
};

/* The tried combinations, each with the sweep's repeats, and the finalists with more. */
static enum advance list_points(struct point_source *source, struct error *err) {
    struct search *search = source->state;
    struct campaign *campaign = source->campaign;
    if (campaign_expand(source->arena, source->arena, campaign, &search->tried, err) < 0)
        return ADVANCE_FAILED;
    uint32_t *repeats = ARENA_NEW(source->arena, uint32_t, search->tried.count);
    for (size_t i = 0; i < search->tried.count; i++) {
        repeats[i] = (uint32_t)campaign->sweep->repeats;
        for (size_t j = 0; j < search->finalists.count; j++)
            if (search->finalists.items[j] == search->tried.items[i]) repeats[i] += FINAL_REPEATS;
    }
    return number_points(source->arena, campaign, repeats, err) < 0 ? ADVANCE_FAILED : ADVANCE_OTHER_POINTS;
}

static bool is_new(struct id_map *seen, uint64_t number) {
    return id_is_new(seen, mix_bits(number, 0));
}

static int start(struct point_source *source, struct error *err) {
    const struct sweep *sweep = source->campaign->sweep;
    struct search *search = source->state = ARENA_NEW(source->arena, struct search, 1);
    const struct draw draw = {.seed = sweep->search.seed, .wanted = POOL_SIZE, .enough = 4 * ROUND_SIZE};
    if (space_draw(source->arena, &source->campaign->space, draw, &search->pool, err) < 0) return -1;
    for (size_t i = 0; i < at_most(search->pool.count, at_most(ROUND_SIZE, sweep->search.budget)); i++)
        *ARENA_PUSH(source->arena, search->tried.items, search->tried.count) = search->pool.items[i];
    size_t most = at_most(sweep->search.budget, source->campaign->space.size);
    source->most_points = most * sweep->repeats + at_most(most, FINALISTS) * FINAL_REPEATS;
    return list_points(source, err) == ADVANCE_FAILED ? -1 : 0;
}

/* Takes over what earlier commands have chosen. The first round stays only if they chose less than that. */
static enum advance read_store(struct arena *scratch, struct point_source *source,
                               const struct ledger *ledger, struct error *err) {
    struct search *search = source->state;
    const struct entry **entries = NULL;
    size_t count = 0;
    for (const struct entry *entry = ledger->entries; entry < ledger->entries + ledger->entry_count; entry++)
        if (!entry->forgotten && (entry->job || entry->voided || !entry->wanted))
            *ARENA_PUSH(scratch, entries, count) = entry;
    struct numbers located, earlier = {0};
    struct id_map seen = {.arena = scratch};
    if (space_locate(scratch, entries, count, &located, err) < 0) return ADVANCE_FAILED;
    for (size_t i = 0; i < located.count; i++)
        if (located.items[i] != NO_NUMBER && is_new(&seen, located.items[i]))
            *ARENA_PUSH(source->arena, earlier.items, earlier.count) = located.items[i];
    if (space_filter(&source->campaign->space, &earlier, err) < 0) return ADVANCE_FAILED;
    for (size_t i = 0, first_round = search->tried.count; i < first_round && earlier.count < first_round; i++)
        if (is_new(&seen, search->tried.items[i]))
            *ARENA_PUSH(source->arena, earlier.items, earlier.count) = search->tried.items[i];
    search->tried = earlier;
    return list_points(source, err);
}

static void take_cost(void *context, const struct measurement *measurement) {
    struct costs *costs = context;
    const struct campaign *campaign = costs->source->campaign;
    size_t row = (size_t)(measurement->entry - costs->ledger->entries);
    if (row >= campaign->points.row_count || !same(measurement->metric, campaign->sweep->search.metric))
        return;
    if (!isinf(costs->of_row[row])) costs->ambiguous = measurement->entry;
    costs->of_row[row] = campaign->sweep->search.seeks_highest ? -measurement->value : measurement->value;
}

/* INFINITY for a point that gave no value. */
static double *read_costs(struct arena *arena, const struct point_source *source, const struct ledger *ledger,
                          struct error *err) {
    const struct sweep *sweep = source->campaign->sweep;
    size_t count = source->campaign->points.row_count, valued = 0;
    struct costs costs = {.source = source, .ledger = ledger, .of_row = ARENA_NEW(arena, double, count)};
    for (size_t row = 0; row < count; row++) costs.of_row[row] = INFINITY;
    if (source->read_measurements(ledger, take_cost, &costs, err) < 0) return NULL;
    for (size_t row = 0; row < count; row++) valued += !isinf(costs.of_row[row]);
    if (valued && !costs.ambiguous) return costs.of_row;
    if (costs.ambiguous)
        error_set(err,
                  "%s: search: the point %s gives %s more than once; choose one value with reduce = { %s = "
                  "\"median\" }",
                  sweep->path, describe_point(arena, costs.ambiguous), sweep->search.metric,
                  sweep->search.metric);
    else
        error_set(err,
                  "%s: search.metric: no point gives a number for %s, or their units differ; `qsweep "
                  "summary` says which",
                  sweep->path, sweep->search.metric);
    return NULL;
}

/* The median cost of each combination over its first repeats, or with `of_finals` over those that only
 * finalists have. It is INFINITY if one of them failed. They come sorted. */
static struct observation *observe(struct arena *arena, const struct point_source *source,
                                   const double *costs, bool of_finals) {
    const struct campaign *campaign = source->campaign;
    const struct search *search = source->state;
    size_t skipped = of_finals ? campaign->sweep->repeats : 0,
           taken = of_finals ? FINAL_REPEATS : campaign->sweep->repeats;
    double *values = ARENA_NEW(arena, double, campaign->combination_count *taken);
    size_t *counts = ARENA_NEW(arena, size_t, campaign->combination_count);
    for (size_t row = 0; row < campaign->points.row_count; row++) {
        const struct campaign_point *point = &campaign->rows[row];
        if (point->repeat > skipped && point->repeat <= skipped + taken && !isinf(costs[row]))
            values[point->combination * taken + counts[point->combination]++] = costs[row];
    }
    struct observation *observations = ARENA_NEW(arena, struct observation, campaign->combination_count);
    for (size_t i = 0; i < campaign->combination_count; i++)
        observations[i] = (struct observation){
            .number = search->tried.items[campaign->combinations[i].expanded],
            .cost = counts[i] == taken ? median_of(values + i * taken, taken) : INFINITY};
    observations_sort(observations, campaign->combination_count);
    return observations;
}

/* Those that differ in one parameter. On a long axis they are the nearest values, and some at random. */
static void add_neighbours(struct arena *arena, const struct space *space, uint64_t number, uint64_t seed,
                           struct id_map *seen, struct numbers *neighbours) {
    uint64_t stride = 1;
    for (size_t axis = space->axis_count; axis-- > 0; stride *= space->lengths[axis]) {
        uint64_t length = space->lengths[axis], own = number / stride % length;
        for (uint64_t i = 0; i < at_most(length, NEIGHBOURS_ON_AN_AXIS); i++) {
            uint64_t step = i;
            if (length > NEIGHBOURS_ON_AN_AXIS) {
                uint64_t reach = 1 + mix_bits(seed, number + i) % (1 + (length >> i / 2));
                step = i % 2 ? at_most(own + reach, length - 1) : own - at_most(reach, own);
            }
            uint64_t neighbour = number - own * stride + step * stride;
            if (is_new(seen, neighbour)) *ARENA_PUSH(arena, neighbours->items, neighbours->count) = neighbour;
        }
    }
}

static int choose_round(struct arena *arena, const struct point_source *source,
                        const struct observation *observations, struct numbers *chosen, struct error *err) {
    const struct campaign *campaign = source->campaign;
    const struct search *search = source->state;
    struct id_map seen = {.arena = arena};
    struct numbers candidates = {0};
    uint64_t seed = mix_bits(campaign->sweep->search.seed, search->tried.count);
    for (size_t i = 0; i < search->tried.count; i++) is_new(&seen, search->tried.items[i]);
    for (size_t i = 0; i < at_most(campaign->combination_count, SEARCH_LEADERS); i++)
        add_neighbours(arena, &campaign->space, observations[i].number, seed, &seen, &candidates);
    if (space_filter(&campaign->space, &candidates, err) < 0) return -1;
    size_t room = gaussian_process_room(campaign->combination_count);
    for (size_t i = 0; i < search->pool.count && candidates.count < room; i++) {
        uint64_t number = search->pool.items[(seed % search->pool.count + i) % search->pool.count];
        if (is_new(&seen, number)) *ARENA_PUSH(arena, candidates.items, candidates.count) = number;
    }
    size_t wanted = at_most(ROUND_SIZE, campaign->sweep->search.budget - search->tried.count);
    *chosen = gaussian_process_choose(arena, &campaign->space, observations, campaign->combination_count,
                                      candidates, wanted);
    return 0;
}

static void choose_finalists(const struct point_source *source, const struct observation *observations) {
    struct search *search = source->state;
    double worst_cost = observations[0].cost + final_margin * fabs(observations[0].cost);
    for (size_t i = 0; i < at_most(source->campaign->combination_count, FINALISTS); i++)
        if (i == 0 || (observations[i].cost <= worst_cost && !isinf(observations[i].cost)))
            *ARENA_PUSH(source->arena, search->finalists.items, search->finalists.count) =
                observations[i].number;
}

/* Only the fresh runs count, since luck is what brought a finalist there. */
static const char *conclude(struct arena *scratch, const struct point_source *source,
                            const struct ledger *ledger, const double *costs) {
    const struct campaign *campaign = source->campaign;
    const struct search *search = source->state;
    const struct observation *best = observe(scratch, source, costs, true);
    if (isinf(best->cost))
        return "every finalist failed when it was measured again, so the search names no winner";
    size_t row = 0;
    while (search->tried.items[campaign_combination(campaign, row)->expanded] != best->number) row++;
    return arena_printf(
        source->arena,
        "the best of %zu combination%s tried is %s\nits %s is %.4g, the median of %d fresh runs; %zu "
        "finalist%s measured again",
        campaign->combination_count, plural(campaign->combination_count),
        describe_combination(scratch, &ledger->entries[row]), campaign->sweep->search.metric,
        campaign->sweep->search.seeks_highest ? -best->cost : best->cost, FINAL_REPEATS,
        search->finalists.count, search->finalists.count == 1 ? " was" : "s were");
}

static const bool *find_leaders(const struct point_source *source, const struct observation *observations) {
    const struct campaign *campaign = source->campaign;
    const struct search *search = source->state;
    bool *is_leading = ARENA_NEW(source->arena, bool, campaign->combination_count);
    for (size_t i = 0; i < campaign->combination_count; i++)
        for (size_t rank = 0; rank < at_most(campaign->combination_count, SEARCH_LEADERS); rank++)
            is_leading[i] |=
                search->tried.items[campaign->combinations[i].expanded] == observations[rank].number;
    return is_leading;
}

static enum advance next_step(struct arena *scratch, struct point_source *source, const struct ledger *ledger,
                              struct error *err) {
    struct search *search = source->state;
    const struct campaign *campaign = source->campaign;
    if (!search->has_read_store) {
        search->has_read_store = true;
        return read_store(scratch, source, ledger, err);
    }
    for (size_t row = 0; row < campaign->points.row_count; row++)
        if (!ledger->entries[row].done && !ledger->entries[row].ruled_out) return ADVANCE_SAME_POINTS;
    const double *costs = read_costs(scratch, source, ledger, err);
    if (!costs) return ADVANCE_FAILED;
    const struct observation *observations = observe(scratch, source, costs, false);
    if (search->finalists.count) {
        source->is_finished = true;
        source->is_leading = find_leaders(source, observations);
        source->conclusion = conclude(scratch, source, ledger, costs);
        return ADVANCE_SAME_POINTS;
    }
    struct numbers chosen = {0};
    if (search->tried.count < campaign->sweep->search.budget &&
        choose_round(scratch, source, observations, &chosen, err) < 0)
        return ADVANCE_FAILED;
    if (!chosen.count) choose_finalists(source, observations);
    source->purpose = chosen.count
                          ? arena_printf(source->arena, "the search has tried %zu of %zu combinations",
                                         search->tried.count, (size_t)campaign->sweep->search.budget)
                          : "the finalists are measured again";
    for (size_t i = 0; i < chosen.count; i++)
        *ARENA_PUSH(source->arena, search->tried.items, search->tried.count) = chosen.items[i];
    return list_points(source, err);
}

static enum advance advance(struct point_source *source, const struct ledger *ledger, struct error *err) {
    struct arena scratch = {0};
    source->is_finished = false;
    source->is_leading = NULL;
    enum advance result = next_step(&scratch, source, ledger, err);
    arena_free(&scratch);
    return result;
}

const struct point_source_kind search_source = {.name = "search", .start = start, .advance = advance};
