#include "aggregate/report/plot.h"

#include "aggregate/views/names.h"

#include <float.h>
#include <math.h>

/* Bars lie on their side, which leaves room for long labels. */
enum { BAR = 15, SLOT_GAP = 7, MOST_LABEL_LINES = 3, LABEL_EMS = 24, NUMBER_ROOM = 62, SHORTEST_AXIS = 210 };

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
    return fmin(sum + fmax(mark->value, 0), DBL_MAX);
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
    buffer_printf(out, "<path class=\"bar\" d=\"M%.1f %.0fH%.1fv%dH%.1fz\" fill=\"%s\"%s>", x_of(bars, from),
                  y + 1, x_of(bars, to), BAR - 2, x_of(bars, from), series_colour(mark->series),
                  series_tint(mark->series));
    markup_between(out, "<title>", mark->hover, "</title></path>\n");
}

static void draw_number(const struct bars *bars, double behind, double y, double value) {
    struct arena *arena = bars->canvas->body.arena;
    canvas_text(bars->canvas, x_of(bars, behind) + 4, y + BAR / 2.0, " font-size=\"11\"",
                fabs(value) >= 1e8 || (fabs(value) < 1e-3 && value != 0) ? arena_printf(arena, "%.3g", value)
                                                                         : number_label(arena, value));
}

static void draw_stack(const struct bars *bars, const struct plot_mark *mark, const struct plot_mark *end,
                       double y) {
    double top = 0, sum = 0;
    for (; mark < end; top = stacked(top, mark), sum += mark++->value)
        draw_bar(bars, mark, top, stacked(top, mark), y);
    draw_number(bars, top, y, sum);
}

static void draw_side_by_side(const struct bars *bars, const struct plot_mark *mark,
                              const struct plot_mark *end, double y) {
    for (; mark < end; mark++, y += BAR) {
        draw_bar(bars, mark, 0, mark->value, y);
        if (mark->low < mark->high)
            buffer_printf(
                &bars->canvas->body,
                "<path d=\"M%.1f %.1fv6m0-3H%.1fm0-3v6\" stroke=\"#000\" pointer-events=\"none\"/>\n",
                x_of(bars, mark->low), y + BAR / 2.0 - 3, x_of(bars, mark->high));
        draw_number(bars, fmax(mark->high, 0), y, mark->value);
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
    double bottom = round(canvas->height) + 0.5, taken = 0;
    for (const struct tick *tick = bars->axis.ticks; tick < bars->axis.ticks + bars->axis.tick_count;
         tick++) {
        double x = x_of(bars, tick->value), half = FONT * markup_width(tick->label) / 2;
        canvas_rule(canvas, x, top, x, bottom, tick->value == 0 ? INK : GRID_INK);
        if (x - half < taken) continue;
        canvas_text(canvas, x, bottom + 12, CENTRED, tick->label);
        taken = x + half + 4;
    }
    canvas_rule(canvas, bars->left, bottom, bars->right, bottom, INK);
    canvas->height = bottom + 22;
    canvas_paragraph(canvas, (bars->left + bars->right) / 2, CENTRED,
                     arena_printf(canvas->body.arena, "%s%s", bars->figure->y_title,
                                  bars->axis.is_log ? ", log scale" : ""));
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
    struct bars bars = {canvas, figure, .left = 0};
    bars.left = round(fmax(widest_label(&bars), 14)) + 12.5;
    canvas->width = fmax(canvas->width, bars.left + SHORTEST_AXIS + NUMBER_ROOM);
    bars.right = canvas->width - NUMBER_ROOM;
    bars.axis =
        axis_make(arena, (struct axis_request){is_stack ? stack_extent(panel) : plot_values(figure),
                                               is_stack ? SCALE_LINEAR : figure->y_scale, .from_zero = true,
                                               .most_ticks = (size_t)((bars.right - bars.left) / 42)});
    /* The grid lies under the bars, whose height is known only once they are drawn. */
    struct buffer under = canvas->body, over = {.arena = arena};
    double top = canvas->height += 4;
    canvas->body = over;
    for (const struct plot_mark *mark = panel->marks; mark < panel->marks + panel->count;
         mark = slot_end(panel, mark))
        draw_slot(&bars, mark, slot_end(panel, mark));
    over = canvas->body, canvas->body = under;
    draw_axis(&bars, top);
    buffer_append(&canvas->body, buffer_string(&over), over.length);
}
