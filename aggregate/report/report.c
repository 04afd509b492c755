#include "aggregate/report/report.h"

#include "aggregate/report/page.h"
#include "aggregate/report/svg_file.h"
#include "aggregate/views/names.h"
#include "common/table/destination.h"

enum { NARROWEST_FIGURE = 240, WIDEST_FIGURE = 4000 };

static bool has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    return dot && name_is_one_of(dot, endings);
}

static bool is_a_page(const char *path) {
    return has_ending(path, ".html .htm");
}

static bool asks_for_a_ratio(const struct report_request *request) {
    for (size_t i = 0; i < RATIO_COUNT; i++)
        if (strings_find(request->y, ratio_names[i]) >= 0) return true;
    return false;
}

static int check_columns(const struct report_request *request, struct error *err) {
    if (request->x && strings_find(request->series, request->x) >= 0)
        return error_mistake(err, "--x and --series both name %s", request->x);
    if (request->metric.count && !asks_for_a_ratio(request))
        return error_mistake(
            err, "--metric says what --y speedup or --y efficiency is of; to plot a column, use --y %s",
            request->metric.items[0]);
    if (request->baseline.count && !asks_for_a_ratio(request) && !is_a_page(request->output))
        return error_mistake(err, "--baseline needs --y speedup or --y efficiency");
    if (!request->heatmap.count) return 0;
    if (request->heatmap.count != 2 || same(request->heatmap.items[0], request->heatmap.items[1]))
        return error_mistake(err, "--heatmap takes two columns, as in --heatmap block,unroll");
    const char *unused = request->x                ? "x"
                         : request->series.count   ? "series"
                         : request->interval       ? "interval"
                         : request->range          ? "range"
                         : request->baseline.count ? "baseline"
                         : request->metric.count   ? "metric"
                                                   : NULL;
    return unused ? error_mistake(err, "--%s does not apply to a heat map", unused) : 0;
}

static int check_page(const struct report_request *request, struct error *err) {
    if (request->width || request->no_caption)
        return error_mistake(err, "--%s is for one figure, FILE.svg",
                             request->width ? "width" : "no-caption");
    if (request->y_label && request->y.count != 1 && !request->heatmap.count)
        return error_mistake(err, "--y-label needs one --y, since a page may show several metrics");
    return 0;
}

static int check_figure(const struct report_request *request, struct error *err) {
    uint64_t width;
    if (request->y.count > 1 || request->metric.count > 1)
        return error_mistake(err, "--%s: one figure shows one column; an .html page takes several",
                             request->y.count > 1 ? "y" : "metric");
    if (request->best.count && !request->heatmap.count)
        return error_mistake(err, "--best is for a page or for --heatmap");
    if (request->width && (!text_to_count(text_of(request->width), &width) || width < NARROWEST_FIGURE ||
                           width > WIDEST_FIGURE))
        return error_mistake(err, "--width %s: expected a number of pixels from %d to %d", request->width,
                             NARROWEST_FIGURE, WIDEST_FIGURE);
    return 0;
}

int report_check(const struct report_request *request, struct error *err) {
    const char *choices = "FILE.html for a page, or FILE.svg for one figure";
    if (!request->output) return error_mistake(err, "report needs -o: %s", choices);
    if (!is_a_page(request->output) && !has_ending(request->output, ".svg"))
        return error_mistake(err, "-o %s: expected %s", request->output, choices);
    if (request->log && strings_find(STRINGS("x", "y", "xy", "x,y", "none"), request->log) < 0)
        return error_mistake(err, "--log %s: expected x, y, xy or none", request->log);
    if (request->interval && strings_find(STRINGS("whiskers", "bands", "none"), request->interval) < 0)
        return error_mistake(err, "--interval %s: expected whiskers, bands or none", request->interval);
    if (request->range && request->interval && same(request->interval, "none"))
        return error_mistake(err, "--range does not apply with --interval none");
    if (check_columns(request, err) < 0) return -1;
    return is_a_page(request->output) ? check_page(request, err) : check_figure(request, err);
}

int report_write(struct dataset *data, const struct report_request *request, struct error *err) {
    struct report_data report;
    struct buffer out = {.arena = data->arena};
    if (report_data_make(data, request, is_a_page(request->output), &report, err) < 0) return -1;
    if (!report.summary.row_count && report.summary.group_count && !data->problems.count)
        dataset_problem(data, "no column of these rows holds numbers to plot");
    /* An earlier report is worth more than one for which nothing could be read. */
    if (!report.summary.row_count && data->problems.count) return 0;
    if (is_a_page(request->output))
        page_write(&out, &report);
    else if (svg_file_write(&out, &report, err) < 0)
        return -1;
    struct destination destination;
    if (!out.length) return 0;
    if (destination_open(data->arena, request->output, &destination, err) < 0) return -1;
    destination_write(&destination, buffer_text(&out));
    return destination_close(&destination, err);
}
