#include "runner/points/point_source.h"

#include "common/base/sort.h"

int point_source_sample(const struct point_source *source, const struct numbers **numbers,
                        struct error *err) {
    const struct campaign *campaign = source->campaign;
    size_t wanted = campaign->sweep->sample;
    *numbers = NULL;
    if (!wanted) return 0;
    struct numbers *drawn = ARENA_NEW(source->arena, struct numbers, 1);
    const struct draw draw = {.seed = 1, .wanted = wanted, .enough = wanted};
    if (space_draw(source->arena, &campaign->space, draw, drawn, err) < 0) return -1;
    if (drawn->count && drawn->count < wanted)
        note("sample asks for %zu combinations, and only %zu were found", wanted, drawn->count);
    sort_numbers(drawn->items, drawn->count);
    *numbers = drawn;
    return 0;
}

static int start_grid(struct point_source *source, struct error *err) {
    const struct numbers *sample;
    if (point_source_sample(source, &sample, err) < 0 ||
        campaign_list_all(source->arena, source->campaign, sample, err) < 0)
        return -1;
    source->most_points = source->campaign->points.row_count;
    source->is_finished = true;
    return 0;
}

static const struct point_source_kind grid_source = {.name = "grid", .start = start_grid};

int point_source_open(struct arena *arena, struct campaign *campaign, measurement_reader *read_measurements,
                      struct point_source *source, struct error *err) {
    *source = (struct point_source){
        .kind = &grid_source, .arena = arena, .campaign = campaign, .read_measurements = read_measurements};
    if (campaign->sweep->within > 0) source->kind = &adaptive_source;
    if (*campaign->sweep->search.metric) source->kind = &search_source;
    return source->kind->start(source, err);
}

enum advance point_source_advance(struct point_source *source, const struct ledger *ledger,
                                  struct error *err) {
    return source->kind->advance && ledger->series ? source->kind->advance(source, ledger, err)
                                                   : ADVANCE_SAME_POINTS;
}
