#include "cli/sweep_options.h"
#include "runner/points/packing.h"
#include "runner/submit/voiding.h"

static double node_hours(const struct invocation *invocation, const struct sweep_status *standing,
                         const struct draft *draft) {
    const struct campaign *campaign = &invocation->campaign;
    double seconds = 0;
    if (!campaign->site->flags.allocates) {
        for (size_t i = 0; i < standing->to_do.row_count; i++) {
            const struct resources *asked = campaign_resources(campaign, standing->to_do.rows[i]);
            seconds += (double)(asked->time_s * asked->nodes) / (double)asked->at_once;
        }
        return (seconds + (double)(draft->build_count * campaign->sweep->build_time_s + draft->preparing_s)) /
               3600;
    }
    for (size_t i = draft->building == BUILD_ON_LOGIN; i < draft->script_count; i++) {
        size_t jobs = script_job_count(&draft->scripts[i]);
        seconds += (double)jobs * (double)draft->allocations[i].nodes * (double)draft->allocations[i].time_s;
    }
    return seconds / 3600;
}

/* For the points of later rounds, as if each were the dearest so far and had a job, and in a search a build.
 */
static double later_node_hours(const struct invocation *invocation, uint64_t points) {
    const struct campaign *campaign = &invocation->campaign;
    uint64_t dearest_s = 0;
    for (size_t i = 0; i < campaign->resources_count; i++) {
        const struct resources *asked = &campaign->resources[i];
        uint64_t seconds =
            (asked->time_s + (campaign->site->flags.allocates ? SETUP_TIME_S : 0)) * asked->nodes;
        if (seconds > dearest_s) dearest_s = seconds;
    }
    if (*campaign->sweep->search.metric && campaign->build_name_count)
        dearest_s += campaign->sweep->build_time_s;
    return (double)dearest_s * (double)points / 3600;
}

static void note_shared_nodes(const struct site *site, const struct draft *draft) {
    size_t small_jobs = 0;
    for (size_t i = 0; i < draft->script_count && site->flags.allocates; i++) {
        const struct resources *job = &draft->allocations[i];
        bool fills_node = site->cores && job->tasks / job->nodes * job->reserved_cpus * 2 > site->cores;
        if (!job->exclusive && !job->whole_nodes && !job->all_memory && !fills_node)
            small_jobs += draft->scripts[i].pack_count;
    }
    if (small_jobs > 1)
        note("%zu of these jobs may share a node with each other, and so its memory bandwidth; for a node "
             "each, "
             "write resources = { exclusive = true }",
             small_jobs);
}

static struct text count_cell(struct arena *arena, size_t count) {
    return text_of(arena_printf(arena, "%zu", count));
}

static int draft_with_redo(struct arena *arena, struct invocation *invocation, struct strings where,
                           struct sweep_status *standing, struct draft *draft, struct error *err) {
    struct draft_request request;
    if (redo_preview(arena, invocation, where, standing, err) < 0 ||
        sweep_status_request(arena, invocation, standing, false, &request, err) < 0)
        return -1;
    *draft = draft_jobs(arena, &request);
    /* New results may call for more rounds. */
    if (invocation->source.kind->advance) invocation->source.is_finished = false;
    return 0;
}

static int print_plan(struct arena *arena, const struct args *args, struct invocation *invocation,
                      struct error *err) {
    struct sweep_status standing;
    struct draft draft;
    int redo = redo_is_asked(args, err);
    if (redo < 0 || sweep_status_take_and_draft(arena, invocation, &standing, &draft, err) < 0) return -1;
    if (redo &&
        draft_with_redo(arena, invocation, args_values(arena, args, "where"), &standing, &draft, err) < 0)
        return -1;
    const struct campaign *campaign = &invocation->campaign;
    const struct point_source *source = &invocation->source;
    size_t points = campaign->points.row_count;
    size_t later = source->is_finished || source->most_points < points ? 0 : source->most_points - points;
    double hours = node_hours(invocation, &standing, &draft);
    struct strings columns =
        STRINGS("sweep", "site", "partition", "toolchain", "revision", "points", "done", "to_run", "builds",
                "jobs", "node_hours", "most_points", "most_node_hours");
    const struct text cells[] = {
        text_of(campaign->sweep->name),
        text_of(campaign->site->name),
        text_of(invocation->key.partition),
        text_of(invocation->key.toolchain),
        text_of(campaign->revision),
        count_cell(arena, points),
        count_cell(arena, standing.counts[STATE_DONE]),
        count_cell(arena, draft.point_count),
        count_cell(arena, draft.build_count),
        count_cell(arena, draft.job_count),
        text_of(arena_printf(arena, "%.2f", hours)),
        count_cell(arena, points + later),
        text_of(arena_printf(arena, "%.2f", hours + later_node_hours(invocation, later))),
    };
    if (!source->kind->advance) columns.count -= 2;
    struct table_writer *writer = table_writer_open(arena, args_table_target(args), columns, err);
    if (!writer) return -1;
    table_writer_hide_empty(writer);
    table_writer_row(writer, cells);
    if (table_writer_close(writer, err) < 0) return -1;
    if (later) note("these are the points so far; later rounds may bring them to most_points");
    note_shared_nodes(campaign->site, &draft);
    return 0;
}

static int plan(struct arena *arena, const struct args *args, struct error *err) {
    struct invocation invocation;
    int rc = sweep_options_open(arena, args, PURPOSE_COUNT, &invocation, err);
    if (rc == 0) rc = print_plan(arena, args, &invocation, err);
    invocation_close(&invocation);
    return rc;
}

const struct command plan_command = {
    .name = "plan",
    .operands = "SWEEP",
    .summary = "count the points, builds, jobs and node-hours; write nothing",
    .details =
        "Builds, jobs and node-hours are those still to run. Node-hours are the most that the jobs can "
        "take, by their time limits. A remote site is not contacted. With --redo, it counts what run --redo "
        "would do.",
    .example = "qsweep plan halo --site irene --account gen1234 --repeats 5",
    .options = {sweep_options, repeat_options, redo_options, site_options, table_options},
    .run = plan,
};
