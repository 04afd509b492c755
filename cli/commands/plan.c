#include "cli/sweep_options.h"
#include "runner/submit/sweep_status.h"

static double node_hours(const struct invocation *invocation, const struct sweep_status *standing,
                         const struct draft *draft) {
    double seconds = 0;
    if (!invocation->campaign.site->flags.allocates) {
        for (size_t i = 0; i < standing->to_do.row_count; i++)
            seconds += (double)campaign_resources(&invocation->campaign, standing->to_do.rows[i])->time_s;
        return (seconds + (double)(draft->build_count * invocation->campaign.sweep->build_time_s)) / 3600;
    }
    for (size_t i = draft->building == BUILD_ON_LOGIN; i < draft->script_count; i++) {
        size_t jobs = script_job_count(&draft->scripts[i]);
        seconds += (double)jobs * (double)draft->allocations[i].nodes * (double)draft->allocations[i].time_s;
    }
    return seconds / 3600;
}

static struct text count_cell(struct arena *arena, size_t count) {
    return text_of(arena_printf(arena, "%zu", count));
}

static int print_plan(struct arena *arena, struct invocation *invocation, struct table_target target,
                      struct error *err) {
    struct sweep_status standing;
    struct draft draft;
    if (sweep_status_take_and_draft(arena, invocation, &standing, &draft, err) < 0) return -1;
    struct table_writer *writer =
        table_writer_open(arena, target,
                          STRINGS("sweep", "site", "partition", "toolchain", "revision", "points", "done",
                                  "to_run", "builds", "jobs", "node_hours"),
                          err);
    if (!writer) return -1;
    const struct campaign *campaign = &invocation->campaign;
    table_writer_row(writer,
                     (const struct text[]){
                         text_of(campaign->sweep->name), text_of(campaign->site->name),
                         text_of(invocation->key.partition), text_of(invocation->key.toolchain),
                         text_of(campaign->revision), count_cell(arena, campaign->points.row_count),
                         count_cell(arena, standing.counts[STATE_DONE]), count_cell(arena, draft.point_count),
                         count_cell(arena, draft.build_count), count_cell(arena, draft.job_count),
                         text_of(arena_printf(arena, "%.2f", node_hours(invocation, &standing, &draft)))});
    return table_writer_close(writer, err);
}

static int plan(struct arena *arena, const struct args *args, struct error *err) {
    struct invocation invocation;
    int rc = sweep_options_open(arena, args, PURPOSE_COUNT, &invocation, err);
    if (rc == 0) rc = print_plan(arena, &invocation, args_table_target(args), err);
    invocation_close(&invocation);
    return rc;
}

const struct command plan_command = {
    .name = "plan",
    .operands = "SWEEP",
    .summary = "count the points, builds, jobs and node-hours; write nothing",
    .details =
        "Builds, jobs and node-hours are those still to run. Node-hours are the most that the jobs can "
        "take, by their time limits. A remote site is not contacted.",
    .example = "qsweep plan halo --site irene --account gen1234 --repeats 5",
    .options = {sweep_options, site_options, table_options},
    .run = plan,
};
