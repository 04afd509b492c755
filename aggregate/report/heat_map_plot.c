#include "aggregate/report/plot.h"

#include <math.h>

enum { TOP = 8, BAR_GAP = 14, BAR_WIDTH = 12, BAR_STEPS = 48, LABEL_EMS = 14, CELL_FONT = 10 };
enum { NARROWEST_CELL = 7, WIDEST_CELL = 72, LOWEST_CELL = 14, HIGHEST_CELL = 44 };

/* The rows or the columns that have a mark in some panel. */
struct grid_line {
    const char *labels[MOST_SERIES]; /* in the order in which they are drawn */
    size_t places[MOST_SERIES];      /* for each series or slot, its position among those */
    size_t count;
    double widest;
};

struct heat_map {
    struct canvas *canvas;
    const struct figure *figure;
    struct grid_line rows, columns;
    struct axis scale;
    double left, bottom, cell_width, cell_height;
};

static struct grid_line grid_line_make(struct arena *arena, const char *const *labels) {
    struct grid_line line = {0};
    for (size_t i = 0; i < MOST_SERIES; i++) {
        if (!labels[i]) continue;
        const char *label = markup_shorten(arena, labels[i], LABEL_EMS);
        line.widest = fmax(line.widest, FONT * markup_width(label));
        line.places[i] = line.count;
        line.labels[line.count++] = label;
    }
    return line;
}

static void find_rows_and_columns(struct heat_map *map) {
    const struct figure *figure = map->figure;
    const char *rows[MOST_SERIES];
    const char *columns[MOST_SERIES] = {0};
    for (size_t i = 0; i < MOST_SERIES; i++) rows[i] = figure->series[i].label;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t i = 0; i < panel->count; i++) columns[panel->marks[i].slot] = panel->marks[i].label;
    map->rows = grid_line_make(map->canvas->body.arena, rows);
    map->columns = grid_line_make(map->canvas->body.arena, columns);
}

/* It ends at the lowest and the highest value, so that the cells get all its colours. */
static struct axis colour_scale(struct arena *arena, const struct figure *figure) {
    struct axis_request request = {
        .extent = plot_extent(figure), .scale = figure->style.y_scale, .most_ticks = 8};
    struct extent extent = request.extent;
    if (!request.scale)
        request.scale = extent.low > 0 && extent.high > 10 * extent.low ? SCALE_LOG : SCALE_LINEAR;
    struct axis axis = axis_make(arena, request);
    axis_trim(&axis, extent);
    return axis;
}

/* Five stops of the viridis scale, whose lightness rises evenly, so that it also reads in grey. */
static const char *colour_at(struct arena *arena, double share) {
    static const double stops[][3] = {
        {68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}};
    size_t last = COUNT_OF(stops) - 1;
    double place = fmin(fmax(share, 0), 1) * (double)last;
    size_t below = (size_t)fmin(place, (double)last - 1);
    struct buffer colour = {.arena = arena};
    buffer_add(&colour, "#");
    for (size_t i = 0; i < 3; i++) {
        double rise = stops[below + 1][i] - stops[below][i];
        buffer_printf(&colour, "%02lx", lround(stops[below][i] + rise * (place - (double)below)));
    }
    return buffer_string(&colour);
}

static struct plot_point cell_corner(const struct heat_map *map, const struct plot_mark *mark) {
    return (struct plot_point){.x = map->left + map->cell_width * (double)map->columns.places[mark->slot],
                               .y = map->bottom -
                                    map->cell_height * (double)(map->rows.places[mark->series] + 1)};
}

static bool numbers_fit(const struct heat_map *map, const struct panel *panel) {
    for (size_t i = 0; i < panel->count; i++) {
        const char *number = canvas_number(map->canvas, panel->marks[i].y.value, 3);
        if (CELL_FONT * markup_width(number) > map->cell_width - 2) return false;
    }
    return true;
}

static void draw_cells(const struct heat_map *map, const struct panel *panel) {
    struct canvas *canvas = map->canvas;
    bool has_numbers = numbers_fit(map, panel);
    buffer_printf(&canvas->body, "<g font-size=\"%d\"" CENTRED ">\n", CELL_FONT);
    for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
        struct plot_point corner = cell_corner(map, mark);
        double share = axis_share(&map->scale, mark->y.value);
        markup_between(&canvas->body, "<g class=\"cell\"><title>", mark->hover, "</title>");
        buffer_printf(&canvas->body, "<path d=\"M%.0f %.0fh%.0fv%.0fH%.0fz\" fill=\"%s\"/>", corner.x,
                      corner.y, map->cell_width, map->cell_height, corner.x,
                      colour_at(canvas->body.arena, share));
        if (has_numbers)
            canvas_text(canvas, corner.x + map->cell_width / 2, corner.y + map->cell_height / 2 - 0.5,
                        share < 0.55 ? " fill=\"#fff\"" : " fill=\"#000\"",
                        canvas_number(canvas, mark->y.value, 3));
        buffer_add(&canvas->body, "</g>\n");
    }
    buffer_add(&canvas->body, "</g>\n");
}

static void draw_frames(const struct heat_map *map, const struct panel *panel, enum standing standing) {
    for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
        if (mark->y.standing != standing) continue;
        struct plot_point corner = cell_corner(map, mark);
        canvas_frame(map->canvas, corner.x + 1, corner.y + 1, map->cell_width - 2, map->cell_height - 2,
                     standing);
    }
}

/* Words that have no room are turned. Of numbers, every second or third is enough. */
static void draw_column_labels(const struct heat_map *map) {
    struct canvas *canvas = map->canvas;
    const struct grid_line *columns = &map->columns;
    bool is_turned = columns->widest + 4 > map->cell_width && map->figure->x_quantity == QUANTITY_WORD;
    size_t stride = (size_t)ceil((is_turned ? LINE_HEIGHT : columns->widest + 4) / map->cell_width);
    for (size_t i = 0; i < columns->count; i += stride) {
        double x = map->left + map->cell_width * ((double)i + 0.5);
        canvas_rule(canvas, x, map->bottom, x, map->bottom + 4, INK);
        if (is_turned)
            canvas_text(canvas, -map->bottom - 7, x, RIGHT_ALIGNED TURNED, columns->labels[i]);
        else
            canvas_text(canvas, x, map->bottom + LINE_HEIGHT, CENTRED, columns->labels[i]);
    }
    canvas->height = map->bottom + (is_turned ? columns->widest + 10 : 24);
}

static void draw_colour_bar(const struct heat_map *map, double x, double top) {
    struct canvas *canvas = map->canvas;
    double height = map->bottom - top;
    for (int i = 0; i < BAR_STEPS; i++)
        buffer_printf(&canvas->body, "<path d=\"M%.0f %.1fh%dV%.0fH%.0fz\" fill=\"%s\"/>", x,
                      map->bottom - height * i / BAR_STEPS, BAR_WIDTH, top, x,
                      colour_at(canvas->body.arena, (i + 0.5) / BAR_STEPS));
    double taken = INFINITY;
    for (const struct tick *tick = map->scale.ticks; tick < map->scale.ticks + map->scale.tick_count;
         tick++) {
        double y = map->bottom - height * axis_share(&map->scale, tick->value);
        if (y > taken - LINE_HEIGHT) continue;
        canvas_rule(canvas, x + BAR_WIDTH, y, x + BAR_WIDTH + 3, y, INK);
        axis_draw_label(canvas, x + BAR_WIDTH + 6, y, "", tick);
        taken = y;
    }
}

void heat_map_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel) {
    enum { SHORTEST_BAR = 110 };
    struct arena *arena = canvas->body.arena;
    struct figure shown = plot_sharing_scale(figure, panel);
    struct heat_map map = {.canvas = canvas, .figure = figure, .scale = colour_scale(arena, &shown)};
    find_rows_and_columns(&map);
    double columns = (double)map.columns.count;
    double rows = (double)map.rows.count;
    map.cell_height = round(fmin(fmax(canvas->width * 0.55 / rows, LOWEST_CELL), HIGHEST_CELL));
    map.cell_height = fmax(map.cell_height, ceil(SHORTEST_BAR / rows));
    double top = round(canvas->height) + TOP;
    double height = map.cell_height * rows;
    const char *y_label = figure->style.y_label ? figure->style.y_label : figure->series_title;
    struct strings y_title = markup_wrap(arena, y_label, height / FONT, 3);
    struct strings bar_title =
        markup_wrap(arena, plot_axis_title(arena, NULL, figure->y_title, &map.scale), height / FONT, 3);
    double bar_labels = BAR_GAP + BAR_WIDTH + 10 + axis_widest_label(&map.scale);
    double right_margin = bar_labels + LINE_HEIGHT * (double)bar_title.count + 4;
    map.left = round(LINE_HEIGHT * (double)y_title.count + map.rows.widest) + 16;
    map.bottom = top + height;
    map.cell_width =
        floor(fmin(fmax((canvas->width - map.left - right_margin) / columns, NARROWEST_CELL), WIDEST_CELL));
    double right = map.left + map.cell_width * columns;
    canvas->width = right + right_margin;

    buffer_printf(&canvas->body, "<path d=\"M%.0f %.0fH%.0fV%.0fH%.0fz\" fill=\"#eee\"/>\n", map.left, top,
                  right, map.bottom, map.left);
    draw_cells(&map, panel);
    draw_frames(&map, panel, STANDING_TIED);
    draw_frames(&map, panel, STANDING_BEST);
    for (size_t i = 0; i < map.rows.count; i++)
        canvas_text(canvas, map.left - 6, map.bottom - map.cell_height * ((double)i + 0.5), RIGHT_ALIGNED,
                    map.rows.labels[i]);
    canvas_turned_lines(canvas, 3, top + height / 2, y_title);
    draw_colour_bar(&map, right + BAR_GAP, top);
    canvas_turned_lines(canvas, right + bar_labels, top + height / 2, bar_title);
    draw_column_labels(&map);
    canvas_paragraph(canvas, (map.left + right) / 2, CENTRED,
                     figure->style.x_label ? figure->style.x_label : figure->x_title);
}
