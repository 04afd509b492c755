#include "aggregate/report/plot.h"

#include <float.h>
#include <math.h>

/* Bars lie on their side, which leaves room for long labels. */
enum { BAR = 15, SLOT_GAP = 7, MOST_LABEL_LINES = 3, LABEL_EMS = 24, NUMBER_ROOM = 62, SHORTEST_AXIS = 170 };

struct bars {
    struct canvas *canvas;
    const struct figure *figure;
    struct axis axis;
    double left, right;
};

static double x_of(const struct bars *bars, double value) {
    return bars->left + (bars->right - bars->left) * axis_share(&bars->axis, value);
}

static const struct plot_mark *slot_end(const struct panel *panel, const struct plot_mark *first) {
    const struct plot_mark *end = first;
    while (end < panel->marks + panel->count && end->slot == first->slot) end++;
    return end;
}

/* A negative time has no length to stack; its hover text still gives it. */
static double stacked(double sum, const struct plot_mark *mark) {
    return fmin(sum + fmax(mark->y.value, 0), DBL_MAX);
}

static struct extent stack_extent(const struct panel *panel) {
    struct extent extent = {0};
    double sum = 0;
    for (size_t i = 0; i < panel->count; i++) {
        sum = stacked(i && panel->marks[i].slot == panel->marks[i - 1].slot ? sum : 0, &panel->marks[i]);
        extent_add(&extent, sum);
    }
    return extent;
}

static void draw_bar(const struct bars *bars, const struct plot_mark *mark, double from, double to,
                     double y) {
    struct buffer *out = &bars->canvas->body;
    struct series_style style = bars->figure->series[mark->series].style;
    buffer_printf(out, "<path class=\"bar\" d=\"M%.1f %.0fH%.1fv%dH%.1fz\" fill=\"%s\"%s>", x_of(bars, from),
                  y + 1, x_of(bars, to), BAR - 2, x_of(bars, from), series_colour(style), series_tint(style));
    markup_between(out, "<title>", mark->hover, "</title></path>\n");
}

static void draw_number(const struct bars *bars, double behind, double y, double value) {
    canvas_text(bars->canvas, x_of(bars, behind) + 4, y + BAR / 2.0, " font-size=\"11\"",
                canvas_number(bars->canvas, value, 4));
}

static void draw_stack(const struct bars *bars, const struct plot_mark *mark, const struct plot_mark *end,
                       double y) {
    double top = 0;
    double sum = 0;
    for (; mark < end; mark++) {
        draw_bar(bars, mark, top, stacked(top, mark), y);
        top = stacked(top, mark);
        sum += mark->y.value;
    }
    draw_number(bars, top, y, sum);
}

static void draw_side_by_side(const struct bars *bars, const struct plot_mark *mark,
                              const struct plot_mark *end, double y) {
    for (; mark < end; mark++) {
        draw_bar(bars, mark, 0, mark->y.value, y);
        if (mark->y.low < mark->y.high)
            buffer_printf(
                &bars->canvas->body,
                "<path d=\"M%.1f %.1fv6m0-3H%.1fm0-3v6\" stroke=\"#000\" pointer-events=\"none\"/>\n",
                x_of(bars, mark->y.low), y + BAR / 2.0 - 3, x_of(bars, mark->y.high));
        /* A number that started just before the dashed line would be struck through. */
        double behind = fmax(fmax(mark->y.high, mark->y.value), 0);
        double reference = bars->figure->reference;
        if (behind < reference && x_of(bars, reference) - x_of(bars, behind) < NUMBER_ROOM)
            behind = reference;
        draw_number(bars, behind, y, mark->y.value);
        y += BAR;
    }
}

static struct strings label_lines(const struct bars *bars, const char *label) {
    return markup_wrap(bars->canvas->body.arena, label, LABEL_EMS, MOST_LABEL_LINES);
}

static void draw_slot(const struct bars *bars, const struct plot_mark *first, const struct plot_mark *end) {
    struct canvas *canvas = bars->canvas;
    struct strings lines = label_lines(bars, first->label);
    bool is_stack = bars->figure->kind == FIGURE_STACKS;
    double thickness = BAR * (is_stack ? 1 : (double)(end - first));
    double height = fmax(thickness, LINE_HEIGHT * (double)lines.count) + SLOT_GAP;
    canvas_lines(canvas, bars->left - 6, canvas->height + height / 2, RIGHT_ALIGNED, lines);
    (is_stack ? draw_stack : draw_side_by_side)(bars, first, end,
                                                round(canvas->height + (height - thickness) / 2));
    canvas->height += height;
}

static void draw_axis(const struct bars *bars, double top) {
    struct canvas *canvas = bars->canvas;
    double bottom = round(canvas->height) + 0.5;
    double taken = 0;
    for (const struct tick *tick = bars->axis.ticks; tick < bars->axis.ticks + bars->axis.tick_count;
         tick++) {
        double x = x_of(bars, tick->value);
        double half = tick_width(tick) / 2;
        canvas_rule(canvas, x, top, x, bottom, tick->value == 0 ? INK : GRID_INK);
        if (x - half < taken) continue;
        axis_draw_label(canvas, x, bottom + 12, CENTRED, tick);
        taken = x + half + 4;
    }
    canvas_rule(canvas, bars->left, bottom, bars->right, bottom, INK);
    canvas->height = bottom + 22;
    canvas_paragraph(
        canvas, (bars->left + bars->right) / 2, CENTRED,
        plot_axis_title(canvas->body.arena, bars->figure->style.y_label, bars->figure->y_title, &bars->axis));
}

/* Of all panels, so that their axes line up. */
static double widest_label(const struct bars *bars) {
    const struct figure *figure = bars->figure;
    double widest = 0;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count;
             mark = slot_end(panel, mark))
            widest = fmax(widest, markup_width(mark->label));
    return FONT * fmin(widest, LABEL_EMS);
}

void bars_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel) {
    struct arena *arena = canvas->body.arena;
    bool is_stack = figure->kind == FIGURE_STACKS;
    const char *x_label = figure->style.x_label ? figure->style.x_label : "";
    struct figure shown = plot_sharing_scale(figure, panel);
    struct bars bars = {.canvas = canvas, .figure = figure};
    bars.left = round(fmax(widest_label(&bars), 14)) + 12.5;
    canvas->width = fmax(canvas->width, bars.left + SHORTEST_AXIS + NUMBER_ROOM);
    bars.right = canvas->width - NUMBER_ROOM;
    bars.axis =
        axis_make(arena, (struct axis_request){.extent = is_stack ? stack_extent(panel) : plot_extent(&shown),
                                               .scale = is_stack ? SCALE_LINEAR : figure->style.y_scale,
                                               .from_zero = true,
                                               .most_ticks = (size_t)((bars.right - bars.left) / 42)});
    if (*x_label) canvas_paragraph(canvas, 8, " font-style=\"italic\"", x_label);
    canvas->height += 4;
    double top = canvas->height;
    /* The grid lies under the bars, whose height is known only once they are drawn. */
    struct buffer under = canvas->body;
    canvas->body = (struct buffer){.arena = arena};
    for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count;
         mark = slot_end(panel, mark))
        draw_slot(&bars, mark, slot_end(panel, mark));
    if (figure->reference != 0)
        buffer_printf(&canvas->body, "<path class=\"ideal\" d=\"M%.1f %.0fV%.0f\"" REFERENCE_STYLE "/>\n",
                      x_of(&bars, figure->reference), top, canvas->height);
    struct buffer over = canvas->body;
    canvas->body = under;
    draw_axis(&bars, top);
    buffer_append(&canvas->body, buffer_string(&over), over.length);
}
