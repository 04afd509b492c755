#include "cli/sweep_options.h"
#include "common/base/shell.h"
#include "runner/submit/follow.h"

#include <inttypes.h>

static int conclude(struct arena *arena, const struct invocation *invocation, const struct round *round) {
    const struct sweep_status *standing = &round->standing;
    size_t total = invocation->campaign.points.row_count, done = standing->counts[STATE_DONE];
    size_t live = standing->counts[STATE_QUEUED] + standing->counts[STATE_RUNNING],
           unknown = standing->counts[STATE_UNKNOWN];
    if (done || live)
        note("of %zu point%s, %zu were done and %zu in the queue already", total, plural(total), done, live);
    if (unknown) note("%zu unknown, and not submitted again: %s", unknown, standing->waiting);
    const char *cause = standing->queue.silence ? standing->queue.silence : round->setback;
    if (round->left && !cause && !invocation->is_refused)
        cause = arena_printf(arena, "the queue has no more room under limits.max_jobs, %" PRIu64,
                             invocation->campaign.site->limits.max_jobs);
    if (round->left)
        note("%zu point%s remain%s%s%s\nsubmit again later, or use run, which tops the queue up", round->left,
             plural(round->left), round->left == 1 ? "s" : "", cause ? ": " : "", cause ? cause : "");
    if (invocation->source.conclusion) note("%s", invocation->source.conclusion);
    if (!invocation->source.is_finished)
        note("more points may follow from the results of this round; submit again when it has ended, or use "
             "run");
    if (round->jobs) note("to follow: qsweep status %s", shell_word(arena, invocation->place.path));
    return round->left || round->failed || unknown || standing->spared || standing->unread;
}

static int submit(struct arena *arena, const struct args *args, struct error *err) {
    struct arena rounds = {0};
    struct invocation invocation;
    struct round round = {0};
    int rc = sweep_options_open(arena, args, PURPOSE_SUBMIT, &invocation, err);
    if (rc == 0) rc = redo_as_asked(arena, args, &invocation, err);
    if (rc == 0) rc = submit_persistently(&rounds, &invocation, &round, err);
    if (rc == 0) rc = conclude(arena, &invocation, &round);
    if (rc >= 0 && round.jobs && args_value(args, "here"))
        note("these points stop when the allocation ends; `run --here` waits for them");
    invocation_close(&invocation);
    arena_free(&rounds);
    return rc;
}

const struct command submit_command = {
    .name = "submit",
    .operands = "SWEEP",
    .summary = "queue a sweep's new and failed points, and return",
    .details =
        "It queues what fits under the site's limits.max_jobs. Where points remain, it says how many and "
        "exits 1. Jobs go on after you log out, local ones too.",
    .example = "qsweep submit halo --site irene --account gen1234",
    .options = {sweep_options, repeat_options, redo_options, site_options},
    .run = submit,
};
