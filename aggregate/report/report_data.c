#include "aggregate/report/report_data.h"

#include "aggregate/report/peers.h"
#include "aggregate/views/names.h"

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
static bool missed_a_column(const struct report_data *study) {
    const struct dataset *data = study->data;
    if (!data->inputs.file_count || data->part_count <= SAMPLED_PARTS) return false;
    return !has_all(study->guess.seen, data->results);
}

static int summarise(struct report_data *study, struct summary_request request, struct error *err) {
    struct dataset *data = study->data;
    struct arena *arena = data->arena;
    struct strings named = request.also_by, problems = data->problems, remarks = data->remarks;
    for (size_t parts = SAMPLED_PARTS;; parts = data->part_count) {
        study->guess = guess_columns(data, request.metrics, parts);
        if (study->request->by.count) study->guess.parameters.count = 0;
        request.also_by = joined(arena, study->guess.parameters, named);
        if (summary_make(arena, data, &request, &study->summary, err) < 0) return -1;
        if (parts > SAMPLED_PARTS || study->request->by.count || !missed_a_column(study)) return 0;
        data->problems.count = problems.count, data->remarks.count = remarks.count;
    }
}

static int summarise_peers(struct report_data *study, struct error *err) {
    struct summary_request request = {.metrics = STRINGS(PEER_RATE), .is_exact = true};
    struct arena *arena = study->data->arena;
    struct strings columns = STRINGS(PEER_FROM, PEER_TO, PEER_ACCESS);
    if (!has_all(study->data->results, joined(arena, columns, request.metrics))) return 0;
    for (size_t i = 0; i < study->summary.column_count; i++)
        strings_add(arena, &request.by, study->summary.columns[i].name);
    request.also_by = columns;
    return summary_make(arena, study->data, &request, &study->peers, err);
}

static void remark_on_guess(const struct report_data *study) {
    struct arena *arena = study->data->arena;
    struct strings varying = {0}, pooled = {0};
    for (size_t i = 0; i < study->summary.column_count; i++) {
        const struct summary_column *column = &study->summary.columns[i];
        if (column->levels.count > 1 && strings_find(study->guess.parameters, column->name) >= 0)
            strings_add(arena, &varying, column->name);
    }
    if (varying.count)
        dataset_remark(study->data, "took %s for %s; --by names the parameters", list_some(arena, varying),
                       varying.count > 1 ? "parameters" : "a parameter");
    for (size_t i = 0; i < study->guess.pooled.count; i++)
        if (summary_find_column(&study->summary, study->guess.pooled.items[i]) < 0)
            strings_add(arena, &pooled, study->guess.pooled.items[i]);
    if (pooled.count)
        dataset_remark(study->data,
                       "rows that differ only in %s are taken as repeats; --series keeps them apart",
                       strings_join(arena, pooled, " or "));
}

/* Reading finds the unknown columns; this names the option that had one. */
static int blame_option(const struct report_data *study, struct strings metrics, struct error *err) {
    const struct report_request *request = study->request;
    const struct {
        const char *option;
        struct strings names;
    } uses[] = {{"x", {(const char *[]){request->x}, request->x != NULL}},
                {"y", metrics},
                {"series", request->series},
                {"by", request->by}};
    for (size_t i = 0; err->mistake && i < COUNT_OF(uses); i++) {
        for (size_t j = 0; j < uses[i].names.count; j++) {
            struct error own = {0};
            if (dataset_check_column(study->data, uses[i].option, uses[i].names.items[j], &own) == 0)
                continue;
            error_clear(err);
            return *err = own, -1;
        }
    }
    return -1;
}

int report_data_make(struct dataset *data, const struct report_request *request, bool for_page,
                     struct report_data *study, struct error *err) {
    struct arena *arena = data->arena;
    *study = (struct report_data){.data = data, .request = request};
    struct summary_request asked = {.also_by = joined(arena, request->by, request->series),
                                    .metrics = request->y,
                                    .also_measures = for_page && !request->y.count ? name_is_phase : NULL};
    if (request->x) strings_add(arena, &asked.also_by, request->x);
    if (data->options.work) strings_add(arena, &asked.also_by, data->options.work);
    struct strings metrics = metric_names(arena, request->y);
    for (size_t i = 0; i < metrics.count; i++)
        if (strings_find(asked.also_by, metrics.items[i]) >= 0)
            return error_mistake(err, "--y %s: that column is also given to --x, --series or --by",
                                 metrics.items[i]);
    if (guess_files(data, &asked.also_by, err) < 0) return -1;
    if (summarise(study, asked, err) < 0) return blame_option(study, metrics, err);
    remark_on_guess(study);
    return for_page && !request->y.count && !request->x && !request->series.count
               ? summarise_peers(study, err)
               : 0;
}

static bool is_declared(const struct report_data *study, const char *sweep, const char *metric) {
    bool declares_any = false;
    for (size_t i = 0; i < study->data->selection.count; i++) {
        const struct chosen_series *series = &study->data->selection.series[i];
        if (*sweep && !same(series->store->sweep, sweep)) continue;
        if (strings_find(series->reading->metrics, metric) >= 0) return true;
        declares_any |= *sweep && series->reading->metrics.count;
    }
    return !declares_any;
}

bool report_data_shows(const struct report_data *study, const struct section *section, size_t metric) {
    const char *name = section->summary.metrics[metric].name;
    if (!section->has_rows[metric]) return false;
    if (study->request->y.count) return true;
    return strings_find(study->guess.pooled, name) < 0 &&
           (!name_is_phase(name) || is_declared(study, section->name, name));
}

struct wishes report_data_wishes(const struct report_data *study) {
    return (struct wishes){.x = study->request->x, .series = study->request->series};
}

void report_data_set_scales(const struct report_data *study, struct figure *figure) {
    const char *log = study->request->log;
    if (!log) return;
    figure->x_scale = strchr(log, 'x') ? SCALE_LOG : SCALE_LINEAR;
    figure->y_scale = strchr(log, 'y') ? SCALE_LOG : SCALE_LINEAR;
}
