#include "aggregate/report/legend.h"

#include <math.h>

enum { SWATCH_WIDTH = 28, MARGIN = 8, GAP = 12 };

enum swatch { SWATCH_SERIES, SWATCH_REFERENCE, SWATCH_STEP, SWATCH_BEST, SWATCH_TIED };

struct legend_entry {
    const char *label;
    enum swatch swatch;
    struct series_style style;
};

struct legend {
    struct legend_entry entries[MOST_SERIES + SWATCH_TIED];
    size_t count, series_count;
};

static void add_entry(struct legend *legend, const char *label, enum swatch swatch) {
    legend->entries[legend->count++] = (struct legend_entry){.label = label, .swatch = swatch};
}

static void add_special_marks(struct legend *legend, const struct figure *figure) {
    bool has_step = false;
    bool has_best = false;
    bool has_tie = false;
    for (const struct panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++) {
        for (size_t i = 0; i < panel->count; i++) {
            has_step |= panel->marks[i].y.step_ratio != 0;
            has_best |= panel->marks[i].y.standing == STANDING_BEST;
            has_tie |= panel->marks[i].y.standing == STANDING_TIED;
        }
    }
    if (has_step && figure->kind == FIGURE_LINES) add_entry(legend, "step", SWATCH_STEP);
    if (has_best) add_entry(legend, "best", SWATCH_BEST);
    if (has_tie) add_entry(legend, "tied with the best", SWATCH_TIED);
}

static void find_entries(struct legend *legend, const struct figure *figure) {
    for (size_t i = 0; figure->kind != FIGURE_HEAT_MAP && i < MOST_SERIES; i++) {
        const struct figure_series *series = &figure->series[i];
        if (series->label && *series->label)
            legend->entries[legend->count++] =
                (struct legend_entry){.label = series->label, .style = series->style};
    }
    legend->series_count = legend->count;
    if (figure->reference_name) add_entry(legend, figure->reference_name, SWATCH_REFERENCE);
    add_special_marks(legend, figure);
}

static void draw_series_swatch(struct buffer *out, enum figure_kind kind, struct series_style style, double x,
                               double y) {
    const char *colour = series_colour(style);
    if (kind != FIGURE_LINES) {
        buffer_printf(out, "<path d=\"M%.0f %.0fh14v10h-14z\" fill=\"%s\"%s/>", x + 10, y - 5, colour,
                      series_tint(style));
        return;
    }
    buffer_printf(out,
                  "<path d=\"M%.0f %.0fh24\" stroke=\"%s\" stroke-width=\"1.6\"%s/><path fill=\"%s\" d=\"", x,
                  y, colour, series_dashes(style), colour);
    series_add_shape(out, style, x + 12, y);
    buffer_add(out, "\"/>");
}

static void draw_swatch(struct canvas *canvas, enum figure_kind kind, const struct legend_entry *entry,
                        double x, double y) {
    struct buffer *out = &canvas->body;
    switch (entry->swatch) {
    case SWATCH_SERIES: draw_series_swatch(out, kind, entry->style, x, y); break;
    case SWATCH_REFERENCE: buffer_printf(out, "<path d=\"M%.0f %.0fh24\"" REFERENCE_STYLE "/>", x, y); break;
    case SWATCH_STEP:
        buffer_printf(out, "<path d=\"M%.0f %.0f" RING "\" fill=\"none\" stroke=\"" INK "\"/>", x + 16, y);
        break;
    case SWATCH_BEST: canvas_frame(canvas, x + 6, y - 5, 17, 10, STANDING_BEST); break;
    case SWATCH_TIED: canvas_frame(canvas, x + 6, y - 5, 17, 10, STANDING_TIED); break;
    }
}

static double entry_width(const struct legend_entry *entry) {
    return SWATCH_WIDTH + FONT * markup_width(entry->label) + GAP;
}

/* Returns the height that it takes. */
static double draw_entry(struct canvas *canvas, enum figure_kind kind, const struct legend_entry *entry,
                         double x, double width) {
    struct strings lines = markup_wrap(canvas->body.arena, entry->label, (width - SWATCH_WIDTH) / FONT, 3);
    double height = LINE_HEIGHT * (double)lines.count + 4;
    draw_swatch(canvas, kind, entry, x, canvas->height + height / 2);
    canvas_lines(canvas, x + SWATCH_WIDTH, canvas->height + height / 2, "", lines);
    return height;
}

static void draw_in_columns(struct canvas *canvas, enum figure_kind kind, const struct legend *legend,
                            double left, double pitch, size_t columns) {
    double height = 0;
    for (size_t i = 0; i < legend->count; i++) {
        height = fmax(height, draw_entry(canvas, kind, &legend->entries[i],
                                         left + pitch * (double)(i % columns), pitch));
        if ((i + 1) % columns && i + 1 < legend->count) continue;
        canvas->height += height;
        height = 0;
    }
}

void legend_draw(struct canvas *canvas, const struct figure *figure, bool is_centred) {
    struct arena *arena = canvas->body.arena;
    struct legend legend = {0};
    find_entries(&legend, figure);
    if (!legend.count) return;
    double room = canvas->width - 2 * MARGIN;
    const char *title = "";
    if (legend.series_count && figure->series_title && *figure->series_title)
        title = markup_shorten(arena, arena_printf(arena, "%s:", figure->series_title), room / FONT);
    double title_width = *title ? FONT * markup_width(title) + 4 : 0;
    double total = title_width;
    double widest = 0;
    for (size_t i = 0; i < legend.count; i++) {
        total += entry_width(&legend.entries[i]);
        widest = fmax(widest, entry_width(&legend.entries[i]));
    }
    /* Entries that need several rows line up in columns, and those are filled evenly. */
    bool is_one_row = total <= room;
    double pitch = fmin(widest, room);
    double rows = ceil((double)legend.count / floor(room / pitch));
    double columns = ceil((double)legend.count / rows);
    double width = is_one_row ? total : fmax(columns * pitch, title_width);
    double x = MARGIN + (is_centred ? fmax(room - width, 0) / 2 : 0);
    double row_height = LINE_HEIGHT + 4;
    if (*title) canvas_text(canvas, x, canvas->height + row_height / 2, " fill=\"#555\"", title);
    if (!is_one_row) {
        if (*title) canvas->height += row_height;
        draw_in_columns(canvas, figure->kind, &legend, x, pitch, (size_t)columns);
        return;
    }
    x += title_width;
    for (size_t i = 0; i < legend.count; i++) {
        draw_entry(canvas, figure->kind, &legend.entries[i], x, entry_width(&legend.entries[i]));
        x += entry_width(&legend.entries[i]);
    }
    canvas->height += row_height;
}
