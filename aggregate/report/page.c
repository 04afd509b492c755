#include "aggregate/report/page.h"

#include "aggregate/report/findings.h"
#include "aggregate/report/markup.h"
#include "aggregate/report/section_figures.h"
#include "aggregate/report/tables.h"
#include "aggregate/views/names.h"
#include "common/base/files.h"

/* In bytes. The sections share the first two; the last leaves room for the tables that follow them. */
enum {
    FIGURES_ROOM = 1250000,
    SUMMARY_ROOM = 300000,
    FINDINGS_ROOM = 60000,
    LIST_ROOM = 60000,
    SECTIONS_END = 1750000
};
enum { MOST_SECTIONS = 24, MOST_CONSTANTS = 60 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<style>\n"
    "body{font:15px/1.45 Helvetica,Arial,sans-serif;color:#222;background:#fff;max-width:1160px;"
    "margin:0 auto;padding:12px 20px 48px;overflow-wrap:anywhere}\n"
    "h1{font-size:26px;margin:16px 0 4px}\n"
    "h2{font-size:21px;margin:36px 0 6px;border-bottom:1px solid #ccc}\n"
    "h3{font-size:16px;margin:26px 0 6px}\n"
    "h4{font-size:13px;margin:0;text-align:center}\n"
    "a{color:#005a8e}nav a{margin-right:14px}\n"
    "figure{margin:0}svg{display:block;max-width:100%;height:auto}\n"
    ".panels{display:flex;flex-wrap:wrap;gap:14px 20px;margin:8px 0}\n"
    ".lines{align-items:flex-end}\n"
    ".panel{max-width:100%;break-inside:avoid}\n"
    ".legend{overflow-x:auto}.legend svg{max-width:none}\n"
    "figcaption,.note{color:#555;font-size:13px;margin:4px 0}\n"
    ".constants{font-size:13px}\n"
    ".constants span{display:inline-block;background:#f1f1f1;border-radius:3px;padding:0 6px;margin:2px 0;"
    "font-size:13px}\n"
    ".omitted,.problem{border-left:4px solid #e69f00;background:#fdf6e7;color:#222;padding:4px 10px;"
    "margin:8px 0;font-size:13px}\n"
    ".problem{border-color:#d55e00;background:#fcefe6;font-size:14px}\n"
    ".findings{border-left:4px solid #0072b2;background:#f3f8fb;padding:2px 14px 8px;margin:12px 0}\n"
    ".findings h2{font-size:18px;margin:8px 0 0;border:0}.findings h3{margin:12px 0 0}\n"
    ".finding{margin:8px 0 4px}.findings th{background:#e2edf4}\n"
    ".findings .omitted{border:0;background:none;padding:0;margin:4px 0;color:#555}\n"
    ".panel:has(.series:hover) .series:not(:hover){opacity:.25}\n"
    ".bar:hover{stroke:#000}\n"
    ".scroll{overflow:auto;max-height:480px}\n"
    "table{border-collapse:collapse;font-size:13px;overflow-wrap:normal}\n"
    "th,td{padding:3px 10px;text-align:left;vertical-align:top;border-bottom:1px solid #e4e4e4}\n"
    "th{position:sticky;top:0;background:#f1f1f1}\n"
    ".n{text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
    "@media print{.scroll{max-height:none}nav{display:none}}\n"
    "</style>\n";

static const char *section_title(const char *name) {
    return *name ? name : "Plain files";
}

static void write_lines(struct buffer *out, const char *start, struct strings lines) {
    enum { UNFOLDED = 4 };
    size_t shown = 0;
    for (size_t limit = out->length + LIST_ROOM / 4; shown < lines.count && out->length < limit; shown++) {
        if (shown == UNFOLDED)
            buffer_printf(out, "<details class=\"note\"><summary>%zu more</summary>", lines.count - shown);
        markup_between(out, start, lines.items[shown], "</p>\n");
    }
    if (shown > UNFOLDED) buffer_add(out, "</details>\n");
    if (shown < lines.count)
        buffer_printf(out, "<p class=\"omitted\">Left out: %zu more such lines, which qsweep printed.</p>\n",
                      lines.count - shown);
}

static const char *page_title(struct arena *arena, struct strings sweeps, struct strings paths) {
    if (sweeps.count && *sweeps.items[0]) return list_some(arena, sweeps);
    struct strings names = {0};
    for (size_t i = 0; i < paths.count; i++) {
        size_t length = strlen(paths.items[i]);
        while (length > 1 && paths.items[i][length - 1] == '/') length--;
        strings_add(arena, &names, path_name(arena_copy(arena, paths.items[i], length)));
    }
    return list_some(arena, names);
}

static void write_findings(struct buffer *out, const struct report_data *report) {
    struct strings names = section_names(&report->summary);
    size_t count = names.count < MOST_SECTIONS ? names.count : MOST_SECTIONS;
    size_t start = out->length;
    buffer_add(out, "<div class=\"findings\"><h2>Findings</h2>\n");
    size_t empty = out->length;
    for (size_t i = 0; i < count && out->length < start + FINDINGS_ROOM; i++) {
        struct arena scratch = {0};
        struct buffer own = {.arena = &scratch};
        struct section section = section_of_sweep(&scratch, &report->source, i);
        findings_write(&own, report, &section, FINDINGS_ROOM / count);
        if (own.length && names.count > 1)
            markup_between(out, "<h3>", section_title(section.name), "</h3>\n");
        buffer_append(out, buffer_string(&own), own.length);
        arena_free(&scratch);
    }
    if (out->length == empty)
        out->length = start;
    else
        buffer_add(out, "</div>\n");
}

static void write_top(struct buffer *out, const struct report_data *report) {
    const struct dataset *data = report->data;
    struct strings names = section_names(&report->summary);
    const char *title = report->request->title;
    if (!title) title = page_title(out->arena, names, data->options.paths);
    size_t missing = missing_count(data);
    size_t files = data->inputs.file_count;
    buffer_add(out, head);
    markup_between(out, "<title>", title, " – qsweep report</title></head><body>\n");
    markup_between(out, "<h1>", title, "</h1>\n<p class=\"note\">A qsweep report of ");
    if (data->selection.count || !files)
        buffer_printf(out, "%zu point%s%s", data->point_count, plural(data->point_count),
                      files ? " and " : "");
    if (files) buffer_printf(out, "%zu file%s", files, plural(files));
    if (data->options.where.count)
        markup_between(out, ", cut down to ", strings_join(out->arena, data->options.where, " and "), "");
    buffer_add(out, ". Rest the pointer on a point or a bar for its values.</p>\n<nav>");
    for (size_t i = 0; names.count > 1 && i < names.count && i < MOST_SECTIONS; i++) {
        buffer_printf(out, "<a href=\"#section-%zu\">", i + 1);
        markup_between(out, "", section_title(names.items[i]), "</a> ");
    }
    if (names.count > 1 && data->selection.count)
        buffer_add(out, "<a href=\"#sites\">What each site ran on</a>");
    buffer_add(out, "</nav>\n");
    if (missing)
        buffer_printf(
            out,
            "<p class=\"problem\"><a href=\"#missing\">%zu point%s no result</a>, and %s in no plot.</p>\n",
            missing, missing == 1 ? " has" : "s have", missing == 1 ? "is" : "are");
    write_lines(out, "<p class=\"problem\">", data->problems);
    if (report->summary.row_count)
        write_findings(out, report);
    else
        buffer_add(out, "<p>There are no numbers to plot.</p>\n");
    write_lines(out, "<p class=\"note\">Note: ", data->remarks);
}

static void write_constants(struct buffer *out, struct strings constants) {
    if (!constants.count) return;
    buffer_add(out, "<p class=\"constants\">Throughout:");
    for (size_t i = 0; i < constants.count && i < MOST_CONSTANTS; i++)
        markup_between(out, " <span>", constants.items[i], "</span>");
    if (constants.count > MOST_CONSTANTS)
        buffer_printf(out, " and %zu more", constants.count - MOST_CONSTANTS);
    buffer_add(out, "</p>\n");
}

static void write_section(struct buffer *out, const struct report_data *report, size_t position) {
    struct arena scratch = {0};
    struct section section = section_of_sweep(&scratch, &report->source, position);
    size_t count = section_names(&report->summary).count;
    size_t sharers = count < MOST_SECTIONS ? count : MOST_SECTIONS;
    buffer_printf(out, "<section id=\"section-%zu\">", position + 1);
    if (count > 1) markup_between(out, "<h2>", section_title(section.name), "</h2>\n");
    write_constants(out, section_constants(&scratch, &section, NULL));
    section_figures_write(out, report, &section, FIGURES_ROOM / sharers);
    table_of_summary(out, report, &section, SUMMARY_ROOM / sharers);
    buffer_add(out, "</section>\n");
    arena_free(&scratch);
}

static void write_sections(struct buffer *out, const struct report_data *report) {
    size_t count = report->summary.row_count ? section_names(&report->summary).count : 0;
    size_t shown = 0;
    for (; shown < count && shown < MOST_SECTIONS; shown++) {
        size_t before = out->length;
        write_section(out, report, shown);
        if (out->length <= SECTIONS_END) continue;
        out->length = before;
        break;
    }
    if (shown < count)
        buffer_printf(
            out,
            "<p class=\"omitted\">Left out: the last %zu of %zu sweeps, for which the page has no room. "
            "<code>--where</code> chooses what to show.</p>\n",
            count - shown, count);
}

void page_write(struct buffer *out, const struct report_data *report) {
    write_top(out, report);
    write_sections(out, report);
    if (missing_count(report->data)) {
        buffer_add(out, "<h2 id=\"missing\">Failed and missing points</h2>\n");
        table_of_missing(out, report->data, LIST_ROOM);
    }
    if (report->data->selection.count) {
        buffer_add(out, "<h2 id=\"sites\">What each site ran on</h2>\n");
        table_of_sites(out, report->data, LIST_ROOM);
    }
    buffer_add(out, "</body></html>\n");
}
