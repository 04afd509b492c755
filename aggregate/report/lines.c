#include "aggregate/report/plot.h"

#include <math.h>
#include <stdlib.h>

enum { INSET = 10, TOP = 10, MOST_OWN_TICKS = 40, MOST_SHAPES_OF_LINE = 60 };

struct extent plot_values(const struct figure *figure) {
    struct extent extent = {0};
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t i = 0; i < panel->count; i++)
            extent_add(&extent, panel->marks[i].low), extent_add(&extent, panel->marks[i].value),
                extent_add(&extent, panel->marks[i].high);
    return extent;
}

static int compare_ticks(const void *a, const void *b) {
    double left = ((const struct tick *)a)->value, right = ((const struct tick *)b)->value;
    return (left > right) - (left < right);
}

/* The values that were measured at, and their extent. Past MOST_OWN_TICKS, only the extent is whole. */
static struct axis measured_places(struct arena *arena, const struct figure *figure, struct extent *extent) {
    struct axis places = {0};
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
            size_t known = 0;
            extent_add(extent, mark->x);
            while (known < places.tick_count && places.ticks[known].value != mark->x) known++;
            if (known == places.tick_count && known <= MOST_OWN_TICKS)
                *ARENA_PUSH(arena, places.ticks, places.tick_count) = (struct tick){mark->x, mark->label};
        }
    }
    if (places.ticks) qsort(places.ticks, places.tick_count, sizeof *places.ticks, compare_ticks);
    return places;
}

/* True for powers of two, and where half of the values would crowd into the start of a linear axis. */
static bool calls_for_log(struct extent extent, const struct axis *places) {
    if (extent.low < 0 || extent.high < 4 * extent.lowest_positive) return false;
    if (!extent.has_odd_values) return true;
    return places->tick_count <= MOST_OWN_TICKS &&
           places->ticks[(places->tick_count - 1) / 2].value < extent.high / 5;
}

static struct axis x_axis(struct arena *arena, const struct figure *figure, double width) {
    struct axis_request request = {.counts_bytes = figure->x_counts_bytes,
                                   .most_ticks = (size_t)(width / 60)};
    struct axis places = measured_places(arena, figure, &request.extent);
    struct extent extent = request.extent;
    request.scale = figure->x_scale                  ? figure->x_scale
                    : calls_for_log(extent, &places) ? SCALE_LOG
                                                     : SCALE_LINEAR;
    request.doubles = !extent.has_odd_values || figure->x_counts_bytes;
    struct axis axis = axis_make(arena, request);
    bool has_own_ticks =
        axis.is_log ? places.tick_count <= MOST_OWN_TICKS && extent.low >= 0 : places.tick_count <= 8;
    if (!has_own_ticks) return axis;
    axis.ticks = places.ticks, axis.tick_count = places.tick_count;
    double low = axis.is_log ? log(extent.lowest_positive) : extent.low,
           high = axis.is_log ? log(extent.high) : extent.high;
    if (low / 2 < high / 2) axis.low = low, axis.high = high;
    return axis;
}

/* True if they span powers of ten, and a good part would lie flat on a linear axis. */
static bool values_call_for_log(const struct figure *figure, struct extent extent) {
    size_t count = 0, flat = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t i = 0; i < panel->count; i++, count++) flat += panel->marks[i].value < extent.high / 30;
    return extent.low >= 0 && extent.high > 100 * extent.lowest_positive && 4 * flat >= count;
}

struct line_axes lines_plan(struct arena *arena, const struct figure *figure, double width) {
    struct line_axes axes = {.x = x_axis(arena, figure, width)};
    struct axis_request request = {plot_values(figure), figure->y_scale, .from_zero = true, .most_ticks = 7};
    if (figure->ideal_from > 0) {
        struct extent xs = {0};
        measured_places(arena, figure, &xs);
        extent_add(&request.extent, 1),
            extent_add(&request.extent, fmin(xs.high / figure->ideal_from, 1e300));
        request.doubles = true;
        if (!request.scale) request.scale = axes.x.is_log ? SCALE_LOG : SCALE_LINEAR;
    }
    if (!request.scale)
        request.scale = values_call_for_log(figure, request.extent) ? SCALE_LOG : SCALE_LINEAR;
    axes.y = axis_make(arena, request);
    return axes;
}

struct frame {
    struct canvas *canvas;
    const struct line_axes *axes;
    double left, right, top, bottom;
};

static double x_of(const struct frame *frame, double value) {
    return frame->left + INSET +
           (frame->right - frame->left - 2 * INSET) * axis_share(&frame->axes->x, value);
}

static double y_of(const struct frame *frame, double value) {
    return frame->bottom - (frame->bottom - frame->top) * axis_share(&frame->axes->y, value);
}

static double label_width(const struct tick *tick) {
    return FONT * markup_width(tick->label);
}

static bool labels_collide(const struct frame *frame, const struct tick *a, const struct tick *b) {
    return x_of(frame, b->value) - x_of(frame, a->value) < (label_width(a) + label_width(b)) / 2 + 4;
}

/* Evenly spaced values get every second or third label; uneven ones, each that has room. */
static size_t label_stride(const struct frame *frame) {
    const struct axis *axis = &frame->axes->x;
    size_t stride = 1, first = axis->floor_share > 0;
    for (size_t i = first + 2; i < axis->tick_count; i++)
        if (fabs(x_of(frame, axis->ticks[i].value) - 2 * x_of(frame, axis->ticks[i - 1].value) +
                 x_of(frame, axis->ticks[i - 2].value)) > 0.5)
            return 1;
    for (size_t i = first; i + stride < axis->tick_count; i++)
        while (i + stride < axis->tick_count &&
               labels_collide(frame, &axis->ticks[i], &axis->ticks[i + stride]))
            stride++;
    return stride;
}

static void draw_break(struct canvas *canvas, double x, double y) {
    buffer_printf(&canvas->body, "<path d=\"M%.1f %.1fm-5 2 6-8m-2 12 6-8\" stroke=\"" INK "\"/>\n", x, y);
}

static void draw_x_axis(const struct frame *frame) {
    const struct axis *axis = &frame->axes->x;
    const struct tick *labelled = NULL;
    size_t stride = label_stride(frame), first = axis->floor_share > 0;
    for (size_t i = 0; i < axis->tick_count; i++) {
        const struct tick *tick = &axis->ticks[i];
        double x = x_of(frame, tick->value);
        bool has_label =
            (i < first || (i - first) % stride == 0) && !(labelled && labels_collide(frame, labelled, tick));
        canvas_rule(frame->canvas, x, frame->bottom, x, frame->bottom + (has_label ? 5 : 3), INK);
        if (!has_label) continue;
        canvas_rule(frame->canvas, x, frame->top, x, frame->bottom, GRID_INK);
        canvas_text(frame->canvas, x, frame->bottom + LINE_HEIGHT, CENTRED, (labelled = tick)->label);
    }
    canvas_rule(frame->canvas, frame->left, frame->bottom, frame->right, frame->bottom, INK);
    if (first)
        draw_break(frame->canvas, x_of(frame, 0) + (frame->right - frame->left) * axis->floor_share / 2,
                   frame->bottom);
}

static void draw_y_axis(const struct frame *frame, struct strings title) {
    const struct axis *axis = &frame->axes->y;
    for (const struct tick *tick = axis->ticks; tick < axis->ticks + axis->tick_count; tick++) {
        double y = y_of(frame, tick->value);
        canvas_rule(frame->canvas, frame->left, y, frame->right, y, tick->value == 0 ? "#999" : GRID_INK);
        canvas_text(frame->canvas, frame->left - 6, y, RIGHT_ALIGNED, tick->label);
    }
    canvas_rule(frame->canvas, frame->left, frame->top, frame->left, frame->bottom, INK);
    if (axis->floor_share > 0)
        draw_break(frame->canvas, frame->left,
                   frame->bottom - (frame->bottom - frame->top) * axis->floor_share / 2);
    canvas_lines(frame->canvas, -(frame->top + frame->bottom) / 2, 3 + LINE_HEIGHT * (double)title.count / 2,
                 CENTRED " transform=\"rotate(-90)\"", title);
}

static void draw_ideal(const struct frame *frame, const struct figure *figure) {
    enum { STEPS = 24 }; /* it is curved where only one axis is logarithmic */
    struct extent xs = {0};
    measured_places(frame->canvas->body.arena, figure, &xs);
    buffer_add(&frame->canvas->body, "<path class=\"ideal\"" IDEAL_STYLE " d=\"");
    for (int i = 0; i <= STEPS; i++) {
        double speedup = pow(fmin(xs.high / figure->ideal_from, 1e300), (double)i / STEPS);
        buffer_printf(&frame->canvas->body, "%c%.1f %.1f", i ? 'L' : 'M',
                      x_of(frame, speedup * figure->ideal_from), y_of(frame, speedup));
    }
    buffer_add(&frame->canvas->body, "\"/>\n");
}

static void draw_line(const struct frame *frame, const struct plot_mark *first, const struct plot_mark *end) {
    struct buffer *out = &frame->canvas->body;
    const char *colour = series_colour(first->series);
    buffer_printf(out,
                  "<g class=\"series\" stroke=\"%s\" fill=\"%s\"><path class=\"line\" fill=\"none\" "
                  "stroke-width=\"1.6\"%s d=\"",
                  colour, colour, series_dashes(first->series));
    for (const struct plot_mark *mark = first; mark < end; mark++)
        buffer_printf(out, "%c%.1f %.1f", mark == first ? 'M' : 'L', x_of(frame, mark->x),
                      y_of(frame, mark->value));
    buffer_add(out, "\"/>\n");
    for (const struct plot_mark *mark = first; mark < end; mark++) {
        double x = x_of(frame, mark->x), low = y_of(frame, mark->low), high = y_of(frame, mark->high);
        buffer_add(out, "<path d=\"");
        if (end - first <= MOST_SHAPES_OF_LINE)
            series_add_shape(out, mark->series, x, y_of(frame, mark->value));
        else
            buffer_printf(out, "M%.1f %.1fm-.7-.7h1.4v1.4h-1.4z", x, y_of(frame, mark->value));
        if (mark->low < mark->high)
            buffer_printf(out, "M%.1f %.1fh5m-2.5 0V%.1fm-2.5 0h5", x - 2.5, low, high);
        markup_between(out, "\"><title>", mark->hover, "</title></path>\n");
    }
    buffer_add(out, "</g>\n");
}

static const char *axis_title(struct arena *arena, const char *title, const struct axis *axis) {
    return axis->is_log ? arena_printf(arena, "%s, log scale", title) : title;
}

void lines_draw(struct canvas *canvas, const struct figure *figure, const struct line_axes *axes,
                const struct panel *panel) {
    struct arena *arena = canvas->body.arena;
    double height = round(canvas->width * 0.55), labels = 0, overhang = INSET;
    struct strings y_title =
        markup_wrap(arena, axis_title(arena, figure->y_title, &axes->y), height / FONT, 3);
    for (size_t i = 0; i < axes->y.tick_count; i++) labels = fmax(labels, label_width(&axes->y.ticks[i]));
    for (size_t i = 0; i < axes->x.tick_count; i++)
        overhang = fmax(overhang, label_width(&axes->x.ticks[i]) / 2);
    struct frame frame = {canvas,
                          axes,
                          .left = round(LINE_HEIGHT * (double)y_title.count + labels) + 14.5,
                          .right = canvas->width - 4 - fmin(overhang - INSET, canvas->width / 4),
                          .top = canvas->height + TOP + 0.5,
                          .bottom = canvas->height + TOP + height + 0.5};
    draw_y_axis(&frame, y_title);
    draw_x_axis(&frame);
    if (figure->ideal_from > 0) draw_ideal(&frame, figure);
    for (const struct plot_mark *first = panel->marks, *end = first; first < panel->marks + panel->count;
         first = end) {
        while (end < panel->marks + panel->count && end->series == first->series) end++;
        draw_line(&frame, first, end);
    }
    canvas->height = frame.bottom + 24;
    canvas_paragraph(canvas, (frame.left + frame.right) / 2, CENTRED,
                     axis_title(arena, figure->x_title, &axes->x));
}
