#include "aggregate/views/figures.h"

const char *const figure_names[FIGURE_COUNT] = {STATISTIC_NAMES, "speedup",     "efficiency",  "median_low",
                                                "median_high",   "speedup_low", "speedup_high"};

bool figure_needs_baseline(size_t figure) {
    return figure >= STATISTICS && figure != FIGURE_MEDIAN_LOW && figure != FIGURE_MEDIAN_HIGH;
}

size_t figure_named(const char *name, bool has_baseline) {
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        if (same(figure_names[figure], name) && (has_baseline || !figure_needs_baseline(figure)))
            return figure;
    return FIGURE_COUNT;
}

double figure_of(const struct figures *figures, size_t row, size_t figure) {
    const struct statistics *statistics = &figures->summary.rows[row].statistics;
    switch (figure) {
    case FIGURE_MEDIAN_LOW: return statistics->median_low;
    case FIGURE_MEDIAN_HIGH: return statistics->median_high;
    case FIGURE_SPEEDUP: return figures->scalings[row].speedup;
    case FIGURE_SPEEDUP_LOW: return figures->scalings[row].speedup_low;
    case FIGURE_SPEEDUP_HIGH: return figures->scalings[row].speedup_high;
    case FIGURE_EFFICIENCY: return figures->scalings[row].efficiency;
    default: return statistic_at(statistics, figure);
    }
}

const char *figures_verdict(const struct figures *figures, size_t row) {
    const struct scaling *scaling = &figures->scalings[row];
    return scaling->is_baseline ? "baseline" : scaling->difference ? change_names[scaling->verdict] : "";
}
