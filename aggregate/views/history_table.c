#include "aggregate/views/history_table.h"

#include "aggregate/stats/history.h"
#include "aggregate/views/guess.h"
#include "common/stats/steps.h"

/* A terminal has no room for a whole hash. */
static const char *shorten_commit(struct arena *arena, const char *commit) {
    enum { DIGITS = 8 };
    size_t length = strcspn(commit, "+");
    return length > DIGITS ? arena_printf(arena, "%.*s%s", DIGITS, commit, commit + length) : commit;
}

static void add_step(struct arena *arena, struct summary_writer *writer, const struct summary *summary,
                     const struct history_step *step, const struct history_run *run, bool is_for_terminal) {
    const struct summary_row *row = &summary->rows[step->row];
    summary_writer_add_group(writer, summary, row->group);
    summary_writer_add_text(writer,
                            summary_writer_metric_name(arena, writer, &summary->metrics[row->metric]));
    summary_writer_add_text(writer, run->label);
    summary_writer_add_text(writer, run->date);
    summary_writer_add_text(writer,
                            writer->is_for_reading ? shorten_commit(arena, run->commit) : run->commit);
    summary_writer_add_number(writer, step->before);
    summary_writer_add_number(writer, step->after);
    summary_writer_add_number(writer, step->ratio);
    summary_writer_add_text(writer, change_names[step->verdict]);
    const char *parts = strings_join(arena, step->setup_parts, ", ");
    summary_writer_add_text(writer, is_for_terminal && *parts
                                        ? arena_printf(arena, "%s (%s)", step->changed, parts)
                                        : step->changed);
    summary_writer_add_text(writer, parts);
    summary_writer_add_text(writer, run->revision);
    summary_writer_end_row(writer);
}

static int print_steps(struct arena *arena, const struct summary *summary, const struct history *history,
                       bool lifts, struct answer_target target, struct error *err) {
    bool *is_left_out = ARENA_NEW(arena, bool, summary->column_count);
    for (size_t i = 0; i < summary->column_count; i++)
        is_left_out[i] = strings_find(STRINGS(RUN_COLUMNS), summary->columns[i].name) >= 0;
    struct summary_writer_plan plan = {.columns = summary->columns,
                                       .column_count = summary->column_count,
                                       .is_left_out = is_left_out,
                                       .lifts = lifts,
                                       .own =
                                           STRINGS(HISTORY_COLUMNS, "changed", "setup_changes", "revision"),
                                       .own_keys = 2,
                                       .details = STRINGS("setup_changes", "revision")};
    struct summary_writer writer;
    if (summary_writer_open(arena, target, &plan, &writer, err) < 0) return -1;
    for (size_t i = 0; i < history->step_count; i++)
        add_step(arena, &writer, summary, &history->steps[i], &history->runs[history->steps[i].run],
                 answer_is_for_terminal(target));
    return summary_writer_close(&writer, err);
}

int history_print(struct dataset *data, struct summary_request request, double threshold,
                  struct answer_target target, struct error *err) {
    if (data->inputs.file_count)
        return error_mistake(
            err, "%s is a plain file; history reads run stores, which record when each run was made",
            data->inputs.files[0].path);
    strings_add_all(data->arena, &request.also_by, STRINGS(RUN_COLUMNS));
    if (!request.by.count) guess_add_groups(data, &request);
    request.shares_units = true;
    struct summary summary;
    if (summary_make(data->arena, data, &request, &summary, err) < 0) return -1;
    summary.threshold = threshold;
    struct history history = history_find(data->arena, data, &summary);
    if (history.longest < (size_t)2 * SHORTEST_LEVEL)
        dataset_remark(data,
                       "a step needs %d runs before it and %d after it, and no group has more than %zu; "
                       "qsweep compare holds two runs against each other",
                       SHORTEST_LEVEL, SHORTEST_LEVEL, history.longest);
    else if (!history.step_count)
        dataset_remark(data, "no step of more than %g%% stands out from the noise in %zu runs",
                       100 * threshold, history.longest);
    return print_steps(data->arena, &summary, &history, !request.by.count, target, err);
}
