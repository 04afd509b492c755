#include "aggregate/views/summary_table.h"
#include "cli/sweep_options.h"
#include "common/base/files.h"
#include "common/base/shell.h"
#include "common/table/destination.h"
#include "runner/status/reasons.h"
#include "runner/submit/follow.h"

#include <unistd.h>

/* The ledger, in which only the points of a search's best combinations are wanted. */
static struct ledger keep_leaders(struct arena *arena, const struct invocation *invocation,
                                  struct ledger ledger) {
    const struct campaign *campaign = &invocation->campaign;
    struct entry *entries = ARENA_NEW(arena, struct entry, campaign->points.row_count);
    for (size_t row = 0; row < campaign->points.row_count; row++) {
        entries[row] = ledger.entries[row];
        entries[row].wanted = invocation->source.is_leading[campaign->rows[row].combination];
    }
    ledger.entries = entries;
    ledger.entry_count = campaign->points.row_count;
    return ledger;
}

/* A terminal gets only the best combinations, since the others would push them off the screen. */
static int print_best_first(struct arena *arena, const struct invocation *invocation, struct ledger ledger,
                            struct table_target table, struct error *err) {
    const struct sweep *sweep = invocation->campaign.sweep;
    const char *order =
        arena_printf(arena, "%s%s", sweep->search.seeks_highest ? "-" : "", sweep->search.metric);
    const struct answer_target target = {.table = table, .sort = order};
    bool is_cut = answer_is_for_terminal(target) && !table.path &&
                  invocation->campaign.combination_count > SEARCH_LEADERS;
    if (is_cut) ledger = keep_leaders(arena, invocation, ledger);
    struct dataset *data = dataset_of_ledger(arena, &ledger, POINTS_WANTED_AND_DONE, err);
    if (!data) return -1;
    bool is_unjudged = false;
    int rc =
        summary_print(data, (struct summary_request){0}, (struct summary_view){0}, target, &is_unjudged, err);
    if (rc == 0) rc = dataset_report(data);
    dataset_close(data);
    if (rc >= 0 && is_cut)
        note("these are the best combinations; for all of them: qsweep summary %s --sort=%s",
             shell_word(arena, invocation->place.path), shell_word(arena, order));
    return rc;
}

static int conclude(struct arena *arena, const struct invocation *invocation, const struct round *round,
                    struct table_target target, struct error *err) {
    const struct sweep_status *standing = &round->standing;
    size_t total = invocation->campaign.points.row_count, done = standing->counts[STATE_DONE];
    int status = 0;
    if (invocation->source.is_leading)
        status = print_best_first(arena, invocation, standing->ledger, target, err);
    else if (done)
        status = summary_of_ledger(arena, &standing->ledger, target, err);
    if (status < 0) return -1;
    note("%zu of %zu point%s done, in %s", done, total, plural(total), invocation->place.path);
    if (standing->ruled_out)
        note("%zu failed to build or run, which the search takes as a bad result; for their output: qsweep "
             "logs %s",
             standing->ruled_out, shell_word(arena, invocation->place.path));
    if (invocation->source.conclusion) note("%s", invocation->source.conclusion);
    if (sweep_is_settled(invocation, standing)) return status;
    note_reasons(&standing->ledger, total, "");
    const char *setback = standing->queue.silence && !standing->counts[STATE_UNKNOWN]
                              ? standing->queue.silence
                              : round->setback;
    if (round->left) note("%zu not submitted%s%s", round->left, setback ? ": " : "", setback ? setback : "");
    if (standing->counts[STATE_FAILED])
        note("for their output: qsweep logs %s", shell_word(arena, invocation->place.path));
    return 1;
}

static int run(struct arena *arena, const struct args *args, struct error *err) {
    struct arena rounds = {0};
    struct invocation invocation;
    struct round round;
    int rc = sweep_options_open(arena, args, PURPOSE_SUBMIT, &invocation, err);
    if (rc == 0) rc = table_target_check(arena, args_table_target(args), err);
    if (rc == 0) rc = redo_as_asked(arena, args, &invocation, err);
    if (rc == 0) rc = follow_campaign(&rounds, &invocation, &round, err);
    if (rc == 0) rc = conclude(arena, &invocation, &round, args_table_target(args), err);
    invocation_close(&invocation);
    arena_free(&rounds);
    return rc;
}

const struct command run_command = {
    .name = "run",
    .operands = "SWEEP",
    .summary = "run a sweep's new and failed points, wait, and print the summary",
    .details =
        "SWEEP is a sweep file, its folder, or a kernel's name. Each point is tried once, and the queue is "
        "topped up as jobs end. Ctrl-C stops local work; queued jobs go on, and the same command picks up "
        "from there.",
    .example = "qsweep run membench --site local",
    .options = {sweep_options, repeat_options, redo_options, site_options, table_options},
    .run = run,
};
