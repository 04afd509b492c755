#include "aggregate/report/plot.h"

#include <math.h>
#include <stdlib.h>

enum { INSET = 10, TOP = 10, MOST_OWN_TICKS = 40, MOST_SHAPES_OF_LINE = 40, DATE_ROOM = 92, LABEL_EMS = 11 };

static int compare_ticks(const void *a, const void *b) {
    double left = ((const struct tick *)a)->value;
    double right = ((const struct tick *)b)->value;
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
                *ARENA_PUSH(arena, places.ticks, places.tick_count) =
                    (struct tick){.value = mark->x, .label = mark->label};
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

/* Labels that follow each other at equal distances. As many as have room are named, counting from the newest.
 */
static struct axis axis_of_labels(struct arena *arena, const struct figure *figure, struct extent extent,
                                  double width) {
    size_t count = (size_t)(extent.high - extent.low) + 1;
    const char **labels = ARENA_NEW(arena, const char *, count);
    double widest = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count; mark++) {
            const char **label = &labels[(size_t)(mark->x - extent.low)];
            if (!*label) *label = markup_shorten(arena, mark->label, LABEL_EMS);
            widest = fmax(widest, FONT * markup_width(*label));
        }
    }
    struct axis axis = {.low = count > 1 ? extent.low : extent.low - 1, .high = extent.high};
    size_t stride = (size_t)ceil((double)count * (widest + 10) / fmax(width - 80 - widest, 1));
    for (size_t i = (count - 1) % stride; i < count; i += stride)
        if (labels[i])
            *ARENA_PUSH(arena, axis.ticks, axis.tick_count) =
                (struct tick){.value = extent.low + (double)i, .label = labels[i]};
    return axis;
}

static struct axis x_axis(struct arena *arena, const struct figure *figure, double width) {
    struct extent extent = {0};
    struct axis places = measured_places(arena, figure, &extent);
    if (figure->x_quantity == QUANTITY_DATE)
        return axis_of_dates(arena, extent, (size_t)fmax((width - 100) / DATE_ROOM, 1));
    if (figure->x_quantity == QUANTITY_ORDER) return axis_of_labels(arena, figure, extent, width);
    struct axis_request request = {.extent = extent,
                                   .scale = figure->style.x_scale,
                                   .counts_bytes = figure->x_quantity == QUANTITY_BYTES,
                                   .most_ticks = (size_t)(width / 60)};
    if (!request.scale) request.scale = calls_for_log(extent, &places) ? SCALE_LOG : SCALE_LINEAR;
    request.doubles = !extent.has_odd_values || request.counts_bytes;
    struct axis axis = axis_make(arena, request);
    bool has_own_ticks =
        axis.is_log ? places.tick_count <= MOST_OWN_TICKS && extent.low >= 0 : places.tick_count <= 8;
    if (!has_own_ticks) return axis;
    axis.ticks = places.ticks;
    axis.tick_count = places.tick_count;
    axis_trim(&axis, extent);
    return axis;
}

/* A history is about changes of a few percent, so its axis need not start at 0. */
static struct axis y_axis(struct arena *arena, const struct figure *figure, const struct panel *panel,
                          const struct axis *x) {
    bool is_history = quantity_is_time(figure->x_quantity);
    struct figure shown = plot_sharing_scale(figure, panel);
    struct axis_request request = {.extent = plot_extent(&shown),
                                   .scale = figure->style.y_scale,
                                   .from_zero = !is_history,
                                   .doubles = figure->ideal_count > 0,
                                   .most_ticks = 7};
    if (!request.scale) {
        bool is_log = figure->ideal_count ? x->is_log : plot_calls_for_log(&shown, request.extent);
        request.scale = is_log ? SCALE_LOG : SCALE_LINEAR;
    }
    return axis_make(arena, request);
}

struct frame {
    struct canvas *canvas;
    const struct figure *figure;
    struct axis x, y;
    double left, right, top, bottom;
};

static double x_of(const struct frame *frame, double value) {
    return frame->left + INSET + (frame->right - frame->left - 2 * INSET) * axis_share(&frame->x, value);
}

static double y_of(const struct frame *frame, double value) {
    return frame->bottom - (frame->bottom - frame->top) * axis_share(&frame->y, value);
}

static bool labels_collide(const struct frame *frame, const struct tick *a, const struct tick *b) {
    return x_of(frame, b->value) - x_of(frame, a->value) < (tick_width(a) + tick_width(b)) / 2 + 4;
}

/* Evenly spaced values get every second or third label; uneven ones, each that has room. */
static size_t label_stride(const struct frame *frame) {
    const struct axis *axis = &frame->x;
    size_t stride = 1;
    size_t first = axis->floor_share > 0;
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
    const struct axis *axis = &frame->x;
    const struct tick *labelled = NULL;
    size_t stride = label_stride(frame);
    size_t first = axis->floor_share > 0;
    for (size_t i = 0; i < axis->tick_count; i++) {
        const struct tick *tick = &axis->ticks[i];
        double x = x_of(frame, tick->value);
        bool has_label =
            (i < first || (i - first) % stride == 0) && !(labelled && labels_collide(frame, labelled, tick));
        canvas_rule(frame->canvas, x, frame->bottom, x, frame->bottom + (has_label ? 5 : 3), INK);
        if (!has_label) continue;
        canvas_rule(frame->canvas, x, frame->top, x, frame->bottom, GRID_INK);
        axis_draw_label(frame->canvas, x, frame->bottom + LINE_HEIGHT, CENTRED, tick);
        labelled = tick;
    }
    canvas_rule(frame->canvas, frame->left, frame->bottom, frame->right, frame->bottom, INK);
    if (first)
        draw_break(frame->canvas, x_of(frame, 0) + (frame->right - frame->left) * axis->floor_share / 2,
                   frame->bottom);
}

static void draw_y_axis(const struct frame *frame, struct strings title) {
    const struct axis *axis = &frame->y;
    for (const struct tick *tick = axis->ticks; tick < axis->ticks + axis->tick_count; tick++) {
        double y = y_of(frame, tick->value);
        canvas_rule(frame->canvas, frame->left, y, frame->right, y, tick->value == 0 ? "#999" : GRID_INK);
        canvas_rule(frame->canvas, frame->left - 4, y, frame->left, y, INK);
        axis_draw_label(frame->canvas, frame->left - 7, y, RIGHT_ALIGNED, tick);
    }
    canvas_rule(frame->canvas, frame->left, frame->top, frame->left, frame->bottom, INK);
    if (axis->floor_share > 0)
        draw_break(frame->canvas, frame->left,
                   frame->bottom - (frame->bottom - frame->top) * axis->floor_share / 2);
    canvas_turned_lines(frame->canvas, 3, (frame->top + frame->bottom) / 2, title);
}

static void draw_reference(const struct frame *frame) {
    const struct figure *figure = frame->figure;
    struct buffer *out = &frame->canvas->body;
    if (!figure->reference_name) return;
    buffer_add(out, "<path class=\"ideal\"" REFERENCE_STYLE " d=\"");
    if (!figure->ideal_count)
        buffer_printf(out, "M%.1f %.1fH%.1f", frame->left, y_of(frame, figure->reference), frame->right);
    /* It is curved where only one axis is logarithmic. */
    int pieces = frame->x.is_log == frame->y.is_log ? 1 : 6;
    for (size_t i = 0; i < figure->ideal_count; i++) {
        struct plot_point from = figure->ideal[i ? i - 1 : 0];
        struct plot_point to = figure->ideal[i];
        for (int piece = i ? 1 : pieces; piece <= pieces; piece++) {
            double share = (double)piece / pieces;
            buffer_printf(out, "%c%.1f %.1f", i ? 'L' : 'M', x_of(frame, from.x * (1 - share) + to.x * share),
                          y_of(frame, from.y * (1 - share) + to.y * share));
        }
    }
    buffer_add(out, "\"/>\n");
}

/* The marks of one line. */
struct curve {
    const struct plot_mark *first, *end;
    struct series_style style;
};

static void draw_band(const struct frame *frame, struct curve line) {
    struct buffer *out = &frame->canvas->body;
    buffer_printf(out, "<path class=\"band\" fill=\"%s\" fill-opacity=\".2\" d=\"",
                  series_colour(line.style));
    for (const struct plot_mark *mark = line.first; mark < line.end; mark++)
        buffer_printf(out, "%c%.1f %.1f", mark == line.first ? 'M' : 'L', x_of(frame, mark->x),
                      y_of(frame, mark->y.high));
    for (const struct plot_mark *mark = line.end; mark-- > line.first;)
        buffer_printf(out, "L%.1f %.1f", x_of(frame, mark->x), y_of(frame, mark->y.low));
    buffer_add(out, "z\"/>\n");
}

static void draw_point(const struct frame *frame, struct curve line, const struct plot_mark *mark) {
    struct buffer *out = &frame->canvas->body;
    double x = x_of(frame, mark->x);
    double y = y_of(frame, mark->y.value);
    long count = line.end - line.first;
    buffer_add(out, "<path d=\"");
    if (count <= MOST_SHAPES_OF_LINE && (double)count * 12 < frame->right - frame->left)
        series_add_shape(out, line.style, x, y);
    else
        buffer_printf(out, "M%.1f %.1fm-.7-.7h1.4v1.4h-1.4z", x, y);
    /* One point makes no band. */
    if (mark->y.low < mark->y.high && (frame->figure->style.spread != SPREAD_BANDS || count == 1))
        buffer_printf(out, "M%.1f %.1fh5m-2.5 0V%.1fm-2.5 0h5", x - 2.5, y_of(frame, mark->y.low),
                      y_of(frame, mark->y.high));
    markup_between(out, "\"><title>", mark->hover, "</title></path>\n");
    if (mark->y.step_ratio != 0)
        buffer_printf(
            out, "<path class=\"step\" d=\"M%.1f %.1f" RING "\" fill=\"none\" stroke=\"" INK "\"/>\n", x, y);
}

static void draw_line(const struct frame *frame, struct curve line) {
    struct buffer *out = &frame->canvas->body;
    const char *colour = series_colour(line.style);
    buffer_printf(out,
                  "<g class=\"series\" stroke=\"%s\" fill=\"%s\"><path class=\"line\" fill=\"none\" "
                  "stroke-width=\"1.6\" stroke-linejoin=\"round\"%s d=\"",
                  colour, colour, series_dashes(line.style));
    for (const struct plot_mark *mark = line.first; mark < line.end; mark++)
        buffer_printf(out, "%c%.1f %.1f", mark == line.first ? 'M' : 'L', x_of(frame, mark->x),
                      y_of(frame, mark->y.value));
    buffer_add(out, "\"/>\n");
    for (const struct plot_mark *mark = line.first; mark < line.end; mark++) draw_point(frame, line, mark);
    buffer_add(out, "</g>\n");
}

static void draw_each_line(const struct frame *frame, const struct panel *panel,
                           void (*draw)(const struct frame *frame, struct curve line)) {
    const struct plot_mark *last = panel->marks + panel->count;
    for (const struct plot_mark *first = panel->marks; first < last;) {
        const struct plot_mark *end = first;
        while (end < last && end->series == first->series) end++;
        draw(frame,
             (struct curve){.first = first, .end = end, .style = frame->figure->series[first->series].style});
        first = end;
    }
}

/* The newest first, and of those at one place the largest. */
static int compare_steps(const void *a, const void *b) {
    const struct plot_mark *left = a;
    const struct plot_mark *right = b;
    if (left->x != right->x) return left->x < right->x ? 1 : -1;
    double difference = fabs(log(right->y.step_ratio)) - fabs(log(left->y.step_ratio));
    return (difference > 0) - (difference < 0);
}

/* A rule where a line steps, and above it the size of the step, if there is room. */
static void draw_steps(const struct frame *frame, const struct panel *panel) {
    struct canvas *canvas = frame->canvas;
    struct plot_mark *steps = NULL;
    size_t count = 0;
    for (size_t i = 0; i < panel->count; i++)
        if (panel->marks[i].y.step_ratio != 0)
            *ARENA_PUSH(canvas->body.arena, steps, count) = panel->marks[i];
    if (!steps) return;
    qsort(steps, count, sizeof *steps, compare_steps);
    double taken = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (i && steps[i].x == steps[i - 1].x) continue;
        double x = x_of(frame, steps[i].x);
        buffer_printf(&canvas->body,
                      "<path d=\"M%.1f %.1fV%.1f\" stroke=\"#555\" stroke-dasharray=\"2 2\"/>\n", x,
                      frame->top - 2, frame->bottom);
        const char *label =
            arena_printf(canvas->body.arena, "%s %s",
                         describe_ratio(canvas->body.arena, steps[i].y.step_ratio), steps[i].y.step_verdict);
        double half = FONT * markup_width(label) / 2;
        x = fmin(x, canvas->width - half);
        if (x + half > taken || x - half < frame->left - INSET) continue;
        canvas_text(canvas, x, frame->top - 11, CENTRED, label);
        taken = x - half - 4;
    }
}

void lines_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel) {
    struct arena *arena = canvas->body.arena;
    struct frame frame = {.canvas = canvas, .figure = figure, .x = x_axis(arena, figure, canvas->width)};
    frame.y = y_axis(arena, figure, panel, &frame.x);
    double height = round(canvas->width * 0.55);
    struct strings y_title = markup_wrap(
        arena, plot_axis_title(arena, figure->style.y_label, figure->y_title, &frame.y), height / FONT, 3);
    double overhang = fmin(fmax(axis_widest_label(&frame.x) / 2 - INSET, 0), canvas->width / 4);
    frame.left =
        round(fmax(LINE_HEIGHT * (double)y_title.count + axis_widest_label(&frame.y) + 15, overhang)) + 0.5;
    frame.right = canvas->width - 4 - overhang;
    frame.top = round(canvas->height) + TOP + (quantity_is_time(figure->x_quantity) ? LINE_HEIGHT : 0) + 0.5;
    frame.bottom = frame.top + height;
    draw_y_axis(&frame, y_title);
    draw_x_axis(&frame);
    draw_reference(&frame);
    draw_steps(&frame, panel);
    if (figure->style.spread == SPREAD_BANDS) draw_each_line(&frame, panel, draw_band);
    draw_each_line(&frame, panel, draw_line);
    canvas->height = frame.bottom + 24;
    canvas_paragraph(canvas, (frame.left + frame.right) / 2, CENTRED,
                     plot_axis_title(arena, figure->style.x_label, figure->x_title, &frame.x));
}
