#include "aggregate/report/report.h"

#include "aggregate/report/page.h"
#include "aggregate/report/svg_file.h"
#include "aggregate/views/names.h"
#include "common/table/destination.h"

static bool has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    return dot && name_is_one_of(dot, endings);
}

static bool is_a_page(const char *path) {
    return has_ending(path, ".html .htm");
}

int report_check(const struct report_request *request, struct error *err) {
    const char *choices = "FILE.html for a page, or FILE.svg for one figure";
    if (!request->output) return error_mistake(err, "report needs -o: %s", choices);
    if (!is_a_page(request->output) && !has_ending(request->output, ".svg"))
        return error_mistake(err, "-o %s: expected %s", request->output, choices);
    if (!is_a_page(request->output) && request->y.count > 1)
        return error_mistake(err, "--y: one figure shows one column; an .html page takes several");
    if (request->x && strings_find(request->series, request->x) >= 0)
        return error_mistake(err, "--x and --series both name %s", request->x);
    if (request->log && strings_find(STRINGS("x", "y", "xy", "x,y", "none"), request->log) < 0)
        return error_mistake(err, "--log %s: expected x, y, xy or none", request->log);
    return 0;
}

int report_write(struct dataset *data, const struct report_request *request, struct error *err) {
    struct report_data study;
    struct buffer out = {.arena = data->arena};
    if (report_data_make(data, request, is_a_page(request->output), &study, err) < 0) return -1;
    if (!study.summary.row_count && study.summary.group_count && !data->problems.count)
        dataset_problem(data, "no column of these rows holds numbers to plot");
    /* An earlier report is worth more than one for which nothing could be read. */
    if (!study.summary.row_count && data->problems.count) return 0;
    if (is_a_page(request->output))
        page_write(&out, &study);
    else if (svg_file_write(&out, &study, err) < 0)
        return -1;
    struct destination destination;
    if (!out.length) return 0;
    if (destination_open(data->arena, request->output, &destination, err) < 0) return -1;
    destination_write(&destination, buffer_text(&out));
    return destination_close(&destination, err);
}
