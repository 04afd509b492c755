#include "aggregate/report/report_data.h"

#include "aggregate/report/choices.h"
#include "aggregate/report/peers.h"
#include "aggregate/select/tagger.h"
#include "aggregate/views/names.h"

enum { FEWEST_HOSTS = 3 };

static struct strings joined(struct arena *arena, struct strings first, struct strings second) {
    struct strings both = {0};
    for (size_t i = 0; i < first.count + second.count; i++) {
        const char *name = i < first.count ? first.items[i] : second.items[i - first.count];
        strings_add_once(arena, &both, name);
    }
    return both;
}

static bool has_all(struct strings list, struct strings wanted) {
    for (size_t i = 0; i < wanted.count; i++)
        if (strings_find(list, wanted.items[i]) < 0) return false;
    return true;
}

/* Files that were not looked at may have a parameter that the others lack. */
static bool missed_a_column(const struct report_data *report) {
    const struct dataset *data = report->data;
    if (!data->inputs.file_count || data->part_count <= SAMPLED_PARTS) return false;
    return !has_all(report->guess.seen, data->results);
}

/* Adds the guessed parameters to the request. */
static int summarise(struct report_data *report, struct summary_request *request, struct error *err) {
    struct dataset *data = report->data;
    struct arena *arena = data->arena;
    struct strings named = request->also_by;
    size_t problems = data->problems.count;
    size_t remarks = data->remarks.count;
    request->is_followed = true;
    for (size_t parts = SAMPLED_PARTS;; parts = data->part_count) {
        report->guess = guess_columns(data, request->metrics, parts);
        if (report->request->by.count) report->guess.parameters.count = 0;
        request->also_by = joined(arena, report->guess.parameters, named);
        if (summary_make(arena, data, request, &report->summary, err) < 0) return -1;
        if (parts > SAMPLED_PARTS || report->request->by.count || !missed_a_column(report)) return 0;
        data->problems.count = problems;
        data->remarks.count = remarks;
    }
}

static int summarise_peers(struct report_data *report, struct error *err) {
    struct summary_request request = {.metrics = STRINGS(PEER_RATE), .is_exact = true};
    struct arena *arena = report->data->arena;
    struct strings columns = STRINGS(PEER_FROM, PEER_TO, PEER_ACCESS);
    if (!has_all(report->data->results, joined(arena, columns, request.metrics))) return 0;
    for (size_t i = 0; i < report->summary.column_count; i++)
        strings_add(arena, &request.by, report->summary.columns[i].name);
    request.also_by = columns;
    return summary_make(arena, report->data, &request, &report->peers, err);
}

static bool ran_on_many_hosts(const struct dataset *data) {
    struct arena scratch = {0};
    struct tagger tagger = tagger_make(&scratch, &data->tags);
    struct strings hosts = {0};
    for (size_t i = 0; i < data->selection.count; i++) {
        const struct chosen_series *series = &data->selection.series[i];
        for (size_t point = 0; point < series->done_count && hosts.count < FEWEST_HOSTS; point++) {
            if (point && series->done[point].entry->facts == series->done[point - 1].entry->facts) continue;
            tagger_take_point(&tagger, series, series->done[point].entry);
            strings_add_once(&scratch, &hosts,
                             text_string(&scratch, tagger.values[data->tags.places[FIELD_HOST]]));
        }
    }
    arena_free(&scratch);
    return hosts.count >= FEWEST_HOSTS;
}

/* The hosts of a store are no groups of its summary, so its rows are read again. */
static int find_outliers(struct report_data *report, struct summary_request request, struct error *err) {
    struct dataset *data = report->data;
    const char *host = field_names[FIELD_HOST];
    long column = summary_find_column(&report->summary, host);
    if (ran_on_many_hosts(data)) {
        request.is_followed = false;
        outliers_request(data, host, &request);
        if (summary_make(data->arena, data, &request, &report->by_host, err) < 0) return -1;
    } else if (column >= 0 && report->summary.columns[column].levels.count >= FEWEST_HOSTS) {
        report->by_host = report->summary;
    } else {
        return 0;
    }
    struct dataset listener = source_listener(data->arena, &report->source);
    report->outliers = outliers_find(data->arena, &listener, &report->by_host, host);
    return 0;
}

static void remark_on_guess(const struct report_data *report) {
    struct arena *arena = report->data->arena;
    struct strings varying = {0};
    struct strings pooled = {0};
    for (size_t i = 0; i < report->summary.column_count; i++) {
        const struct summary_column *column = &report->summary.columns[i];
        if (column->levels.count > 1 && strings_find(report->guess.parameters, column->name) >= 0)
            strings_add(arena, &varying, column->name);
    }
    if (varying.count)
        dataset_remark(report->data, "took %s for %s; --by names the parameters", list_some(arena, varying),
                       varying.count > 1 ? "parameters" : "a parameter");
    for (size_t i = 0; i < report->guess.pooled.count; i++)
        if (summary_find_column(&report->summary, report->guess.pooled.items[i]) < 0)
            strings_add(arena, &pooled, report->guess.pooled.items[i]);
    if (pooled.count)
        dataset_remark(report->data,
                       "rows that differ only in %s are taken as repeats; --series keeps them apart",
                       strings_join(arena, pooled, " or "));
}

/* Reading finds the unknown columns; this names the option that had one. */
static int blame_option(const struct report_data *report, struct strings metrics, struct error *err) {
    const struct report_request *request = report->request;
    const struct {
        const char *option;
        struct strings names;
    } uses[] = {
        {.option = "x", .names = {.items = (const char *[]){request->x}, .count = request->x != NULL}},
        {.option = "metric", .names = metric_names(report->data->arena, request->metric)},
        {.option = "y", .names = metrics},
        {.option = "series", .names = request->series},
        {.option = "heatmap", .names = request->heatmap},
        {.option = "best", .names = request->best},
        {.option = "baseline", .names = report->baseline.columns},
        {.option = "by", .names = request->by}};
    for (size_t i = 0; err->mistake && i < COUNT_OF(uses); i++) {
        for (size_t j = 0; j < uses[i].names.count; j++) {
            struct error own = {0};
            if (dataset_check_column(report->data, uses[i].option, uses[i].names.items[j], &own) == 0)
                continue;
            error_clear(err);
            *err = own;
            return -1;
        }
    }
    return -1;
}

static struct figure_style style_of(const struct report_request *request) {
    struct figure_style style = {
        .shows_range = request->range, .x_label = request->x_label, .y_label = request->y_label};
    if (request->log) {
        style.x_scale = strchr(request->log, 'x') ? SCALE_LOG : SCALE_LINEAR;
        style.y_scale = strchr(request->log, 'y') ? SCALE_LOG : SCALE_LINEAR;
    }
    if (request->interval)
        style.spread = same(request->interval, "bands")  ? SPREAD_BANDS
                       : same(request->interval, "none") ? SPREAD_NONE
                                                         : SPREAD_WHISKERS;
    return style;
}

/* A program may print a speedup of its own. Then --y means that column, unless --baseline or --metric is
 * given. */
static bool has_own_column(const struct report_data *report, const char *name) {
    if (report->request->baseline.count || report->request->metric.count) return false;
    return strings_find(guess_columns(report->data, (struct strings){0}, SAMPLED_PARTS).seen, name) >= 0;
}

static void divide_y(struct report_data *report) {
    const struct report_request *request = report->request;
    struct strings ratios = STRINGS(ratio_names[RATIO_SPEEDUP], ratio_names[RATIO_EFFICIENCY]);
    for (size_t i = 0; i < request->y.count; i++) {
        long ratio = strings_find(ratios, request->y.items[i]);
        if (ratio >= 0 && !has_own_column(report, request->y.items[i]))
            report->shows_ratio[ratio] = true;
        else
            strings_add(report->data->arena, &report->metrics, request->y.items[i]);
    }
    report->shows_only_ratios = request->y.count && !report->metrics.count;
    strings_add_all(report->data->arena, &report->metrics, request->metric);
}

/* The columns that options name. */
static struct strings named_groups(const struct report_data *report) {
    const struct report_request *request = report->request;
    const struct dataset *data = report->data;
    struct strings names = joined(data->arena, joined(data->arena, request->by, request->series),
                                  joined(data->arena, request->heatmap, request->best));
    names = joined(data->arena, names, report->baseline.columns);
    const char *others[] = {request->x, data->options.work};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i]) strings_add_once(data->arena, &names, others[i]);
    return names;
}

static void find_history(struct report_data *report) {
    struct arena *arena = report->data->arena;
    if (!report->data->selection.count || !report->summary.row_count) return;
    if (timeline_column(&report->summary) < 0) return;
    struct dataset listener = source_listener(arena, &report->source);
    report->source.history = history_find(arena, &listener, &report->summary);
}

int report_data_make(struct dataset *data, const struct report_request *request, bool for_page,
                     struct report_data *report, struct error *err) {
    struct arena *arena = data->arena;
    *report = (struct report_data){.data = data,
                                   .request = request,
                                   .style = style_of(request),
                                   .source = {.data = data, .summary = &report->summary}};
    if (baseline_parse(data, request->baseline, &report->baseline, err) < 0) return -1;
    divide_y(report);
    if (request->heatmap.count &&
        (report->shows_ratio[RATIO_SPEEDUP] || report->shows_ratio[RATIO_EFFICIENCY]))
        return error_mistake(err, "--heatmap shows a metric, and not a speedup or an efficiency");
    struct summary_request asked = {.also_by = named_groups(report),
                                    .metrics = report->metrics,
                                    .also_measures = for_page && !request->y.count ? name_is_phase : NULL,
                                    .keeps_samples = true};
    struct strings metrics = metric_names(arena, report->metrics);
    for (size_t i = 0; i < metrics.count; i++)
        if (strings_find(asked.also_by, metrics.items[i]) >= 0)
            return error_mistake(
                err, "--y %s: that column is also given to an option that groups the rows, such as --x",
                metrics.items[i]);
    if (guess_files(data, &asked.also_by, err) < 0) return -1;
    if (summarise(report, &asked, err) < 0) return blame_option(report, metrics, err);
    if (report->summary.row_count && !baseline_groups(arena, data, &report->summary, &report->baseline, err))
        return -1;
    remark_on_guess(report);
    find_history(report);
    if (!for_page || !report->summary.row_count) return 0;
    if (find_outliers(report, asked, err) < 0) return -1;
    bool has_wishes = request->y.count || request->x || request->series.count || request->heatmap.count;
    return has_wishes ? 0 : summarise_peers(report, err);
}

static bool is_declared(const struct report_data *report, const char *sweep, const char *metric) {
    bool declares_any = false;
    for (size_t i = 0; i < report->data->selection.count; i++) {
        const struct chosen_series *series = &report->data->selection.series[i];
        if (*sweep && !same(series->store->sweep, sweep)) continue;
        if (strings_find(series->reading->metrics, metric) >= 0) return true;
        declares_any |= *sweep && series->reading->metrics.count;
    }
    return !declares_any;
}

bool report_data_shows(const struct report_data *report, const struct section *section, size_t metric) {
    const char *name = section->summary.metrics[metric].name;
    if (!section->has_rows[metric]) return false;
    if (report->metrics.count) return true;
    return strings_find(report->guess.pooled, name) < 0 &&
           (!name_is_phase(name) || is_declared(report, section->name, name));
}

bool report_data_has_peers(const struct report_data *report, const struct section *section) {
    return report->peers.metric_count && strings_find(section_names(&report->peers), section->name) >= 0;
}

struct strings report_data_choices(struct arena *arena, const struct report_data *report,
                                   const struct section *section) {
    if (report->request->best.count) return report->request->best;
    struct layout layout = layout_make(arena, section, (struct wishes){0});
    return choices_guess(arena, &layout);
}

struct section report_data_now(struct arena *arena, const struct report_data *report,
                               const struct section *section) {
    if (!section->timeline.is_history) return *section;
    const char *labels = section->summary.columns[section->timeline.column].name;
    return strings_find(named_groups(report), labels) >= 0 ? *section : section_newest(arena, section, 1);
}

const char *report_data_name_now(struct arena *arena, const struct section *now,
                                 const struct section *whole) {
    if (now->summary.group_count == whole->summary.group_count) return NULL;
    const struct summary_column *labels = &now->summary.columns[whole->timeline.column];
    return arena_printf(arena, "This is of the newest %s alone, %s.", labels->name, labels->levels.items[0]);
}

struct wishes report_data_wishes(const struct report_data *report) {
    const struct report_request *request = report->request;
    if (!request->heatmap.count) return (struct wishes){.x = request->x, .series = request->series};
    return (struct wishes){.x = request->heatmap.items[0],
                           .series = {.items = request->heatmap.items + 1, .count = 1},
                           .is_matrix = true};
}

struct wishes report_data_ratio_wishes(struct arena *arena, const struct report_data *report,
                                       const struct section *section) {
    struct wishes wishes = report_data_wishes(report);
    if (wishes.x) return wishes;
    struct strings named = report->baseline.columns;
    struct strings columns = named.count ? (struct strings){0} : speedup_columns(arena, section);
    for (size_t i = 0; i < named.count; i++) {
        long column = summary_find_column(&section->summary, named.items[i]);
        if (column >= 0 && section->sizes[column]) strings_add(arena, &columns, named.items[i]);
    }
    for (size_t i = 0; !wishes.x && i < columns.count; i++)
        if (strings_find(wishes.series, columns.items[i]) < 0) wishes.x = columns.items[i];
    return wishes;
}

struct ratio_request report_data_ratio(const struct report_data *report, enum ratio ratio) {
    return (struct ratio_request){.ratio = ratio,
                                  .baseline = report->baseline.columns.count ? &report->baseline : NULL,
                                  .is_asked_for = report->shows_ratio[ratio]};
}
