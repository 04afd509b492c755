#include "aggregate/report/plot.h"

#include "aggregate/report/peers.h"

void plot_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel) {
    switch (figure->kind) {
    case FIGURE_LINES: lines_draw(canvas, figure, panel); break;
    case FIGURE_BARS:
    case FIGURE_STACKS: bars_draw(canvas, figure, panel); break;
    case FIGURE_HEAT_MAP: heat_map_draw(canvas, figure, panel); break;
    case FIGURE_PEERS: peers_draw(canvas, figure, panel); break;
    }
}

struct figure plot_sharing_scale(const struct figure *figure, const struct panel *panel) {
    struct figure sharing = *figure;
    if (!figure->has_own_scales) return sharing;
    sharing.panels += panel - figure->panels;
    sharing.panel_count = 1;
    return sharing;
}

struct extent plot_extent(const struct figure *figure) {
    struct extent extent = {0};
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
            extent_add(&extent, mark->y.low);
            extent_add(&extent, mark->y.value);
            extent_add(&extent, mark->y.high);
        }
    }
    for (size_t i = 0; i < figure->ideal_count; i++) extent_add(&extent, figure->ideal[i].y);
    if (figure->reference != 0) extent_add(&extent, figure->reference);
    return extent;
}

bool plot_calls_for_log(const struct figure *figure, struct extent extent) {
    size_t count = 0;
    size_t flat = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        count += panel->count;
        for (size_t i = 0; i < panel->count; i++) flat += panel->marks[i].y.value < extent.high / 30;
    }
    return extent.low >= 0 && extent.high > 100 * extent.lowest_positive && 4 * flat >= count;
}

const char *plot_axis_title(struct arena *arena, const char *label, const char *title,
                            const struct axis *axis) {
    if (label) return label;
    return axis->is_log ? arena_printf(arena, "%s, log scale", title) : title;
}
