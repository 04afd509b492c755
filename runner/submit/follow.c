#include "runner/submit/follow.h"

#include "common/base/shell.h"
#include "runner/scheduler/operations.h"
#include "runner/status/views.h"
#include "runner/submit/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <time.h>

enum {
    QUICK_TRIES = 4, /* 1, 2 and 4 s apart */
    MOST_FAILED_POLLS = 10,
    MOST_EARLY_POLLS = 3,
    READING_SHARE = 20, /* reading the store takes at most a twentieth of the time */
};

static volatile sig_atomic_t caught_signal;

struct follower {
    struct invocation *invocation;
    struct progress progress;
    double poll_s, reading_s;
    int failed_polls, early_polls;
};

static double smaller(double a, double b) {
    return a < b ? a : b;
}

static void pause_for(double seconds) {
    if (caught_signal || seconds <= 0) return;
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}

static bool has_faltered(const struct invocation *invocation, const struct round *round) {
    if (sweep_is_settled(invocation, &round->standing)) return false;
    /* A limit on the queue clears as jobs end, but only if there are any. */
    return round->standing.queue.silence ||
           (round->setback && !(round->over_limit && round->standing.queue.live_count));
}

static void note_submitted(const struct invocation *invocation, const struct round *round) {
    const char *purpose = invocation->source.purpose;
    if (round->jobs)
        note("submitted %zu point%s in %zu job%s%s%s", round->points, plural(round->points), round->jobs,
             plural(round->jobs), purpose ? "; " : "", purpose ? purpose : "");
}

/* How long until the files of a job that has vanished must be there. Where the scheduler forgets ended jobs,
 * the next command would have to watch just as long. */
static double files_lag_left_s(const struct invocation *invocation, const struct round *round) {
    const struct site *site = invocation->campaign.site;
    int64_t watched_s = round->standing.queue.watched_s;
    if (!site->flags.forgets_ended_jobs || !round->standing.counts[STATE_UNKNOWN] || watched_s < 0) return 0;
    return (double)site->limits.file_lag_s - (double)watched_s;
}

int submit_persistently(struct arena *arena, struct invocation *invocation, struct round *round,
                        struct error *err) {
    double poll_s = (double)invocation->campaign.site->limits.poll_s;
    size_t failed = 0;
    for (int try = 1;; try++) {
        int rc = submit_round(arena, invocation, round, err);
        note_submitted(invocation, round);
        round->failed = failed += round->failed;
        bool again = rc < 0 ? invocation->host.dropped : has_faltered(invocation, round);
        if (again && try < QUICK_TRIES && !caught_signal) {
            error_clear(err);
            pause_for(smaller(poll_s, 1 << (try - 1)));
            continue;
        }
        if (rc == 0 && try < QUICK_TRIES && !caught_signal && files_lag_left_s(invocation, round) > 0) {
            note("a job has gone without a last word; waiting %.0f s, in case its files are late",
                 files_lag_left_s(invocation, round));
            pause_for(files_lag_left_s(invocation, round));
            continue;
        }
        if (rc == 0 && round->standing.unread)
            note("%zu finished point%s only a setting in the sweep file to be read, and will not run again",
                 round->standing.unread, round->standing.unread == 1 ? " needs" : "s need");
        if (rc == 0 && round->standing.spared)
            note("the keys that read results have changed, and refuse the output of %zu finished point%s; "
                 "fix them, or give this command again to rerun those points",
                 round->standing.spared, plural(round->standing.spared));
        if (rc == 0)
            note_replaced_jobs(arena, &round->standing.store, &invocation->key, &round->standing.queue);
        return rc;
    }
}

static size_t unsettled(const struct sweep_status *standing) {
    return standing->counts[STATE_QUEUED] + standing->counts[STATE_RUNNING] + standing->counts[STATE_UNKNOWN];
}

static void show(struct follower *follower, const struct sweep_status *standing) {
    bool is_full = standing->to_do.row_count &&
                   standing->queue.live_count >= follower->invocation->campaign.site->limits.max_jobs;
    progress_show(&follower->progress, standing->counts,
                  !*standing->waiting && is_full ? "the queue is at limits.max_jobs" : standing->waiting);
}

/* Progress comes from the files, so the scheduler is asked before its time only to confirm the end. */
static void await_poll(struct follower *follower, const struct round *round) {
    struct invocation *invocation = follower->invocation;
    double wait_s = follower->poll_s, lag_s = (double)invocation->campaign.site->limits.file_lag_s;
    if (round->standing.counts[STATE_UNKNOWN] && !round->standing.queue.silence)
        wait_s = smaller(wait_s, lag_s + 1);
    if (round->standing.queue.submitting.count) wait_s = smaller(wait_s, 2);
    double deadline = monotonic_seconds() + wait_s, step_s = 0.1;
    for (bool over = false; !over && !caught_signal; step_s = smaller(step_s * 1.3, wait_s / 4)) {
        double left_s = deadline - monotonic_seconds(), least_s = READING_SHARE * follower->reading_s;
        pause_for(smaller(left_s, step_s > least_s ? step_s : least_s));
        if (monotonic_seconds() >= deadline) return;
        if (invocation->host.dropped) continue;
        struct arena scratch = {0};
        struct error err = {0};
        struct sweep_status glance;
        double start = monotonic_seconds();
        if (sweep_status_glance(&scratch, invocation, &round->standing.queue, &glance, &err) == 0) {
            show(follower, &glance);
            over = !unsettled(&glance) && !glance.open_jobs && !round->left &&
                   follower->early_polls < MOST_EARLY_POLLS;
        }
        follower->reading_s = monotonic_seconds() - start;
        error_clear(&err); /* the next round meets it too, if it lasts */
        arena_free(&scratch);
    }
    pause_for(0.2 * (1 << 2 * follower->early_polls++));
}

static void await_local_job(struct follower *follower, const struct round *round) {
    const struct queue *queue = &round->standing.queue;
    if (!queue->entry_count || follower->invocation->host.dropped) {
        pause_for(0.05 + follower->failed_polls);
        return;
    }
    struct arena scratch = {0};
    struct error err = {0};
    struct answer waited = {0};
    if (!round->jobs) show(follower, &round->standing);
    /* A second at a time, for Ctrl-C. Reading a large store more often would disturb the measurements. */
    double until = monotonic_seconds() + READING_SHARE * follower->reading_s;
    while (host_run(&scratch, &follower->invocation->host, "await_process",
                    STRINGS(queue->entries[0].id, "1"), &waited, &err) == 0 &&
           waited.status != 0 && !caught_signal && monotonic_seconds() < until)
        continue;
    error_clear(&err);
    arena_free(&scratch);
}

static bool is_over(const struct follower *follower, const struct round *round) {
    const struct sweep_status *standing = &round->standing;
    if (follower->invocation->is_refused || follower->failed_polls >= MOST_FAILED_POLLS) return true;
    if (round->jobs || round->left || round->failed || unsettled(standing)) return false;
    return !standing->live_jobs || (!standing->open_jobs && follower->early_polls >= MOST_EARLY_POLLS);
}

static void stop_following(struct arena *arena, struct invocation *invocation) {
    struct error err = {0};
    struct sweep_status standing;
    const char *store = shell_word(arena, invocation->place.path);
    if (invocation->abandon) {
        invocation->abandon(arena, invocation);
    } else if (invocation->campaign.site->flags.has_queue || host_is_remote(&invocation->host)) {
        note("interrupted; submitted jobs go on, and the same command picks up from here\nto stop them: "
             "qsweep cancel %s",
             store);
    } else if (sweep_status_take(arena, invocation, &standing, &err) == 0) {
        size_t count = 0;
        for (const struct plan *plan = standing.store.plans;
             plan < standing.store.plans + standing.store.plan_count; plan++) {
            struct strings ids = live_job_ids(arena, &standing.queue, plan, &count);
            if (!ids.count || !same(plan->submitter_process, invocation->shell_process)) continue;
            scheduler_cancel(arena, &invocation->host, site_address(invocation->campaign.site), ids, &err);
            count -= ids.count;
        }
        note("interrupted; finished points are kept, and the same command picks up from here");
        if (count) note("jobs that were submitted earlier go on; to stop them: qsweep cancel %s", store);
    }
    invocation_close(invocation);
    raise(caught_signal);
}

static void on_signal(int signal_number) {
    caught_signal = signal_number;
}

static int next_round(struct arena *arena, struct follower *follower, struct round *round,
                      struct error *err) {
    struct invocation *invocation = follower->invocation;
    double start = monotonic_seconds();
    if (round->left) progress_clear(&follower->progress);
    int rc = submit_round(arena, invocation, round, err);
    if (!invocation->campaign.site->flags.has_queue) follower->reading_s = monotonic_seconds() - start;
    if (round->jobs) {
        progress_clear(&follower->progress);
        note_submitted(invocation, round);
        follower->early_polls = 0;
    }
    bool lost = rc < 0 && (invocation->host.dropped || invocation->host.is_unreachable);
    follower->failed_polls =
        lost || (rc == 0 && has_faltered(invocation, round)) ? follower->failed_polls + 1 : 0;
    if (!lost || follower->failed_polls >= MOST_FAILED_POLLS) return rc;
    error_clear(err);
    *round = (struct round){.left = 1, .standing = {.waiting = ""}};
    invocation->host.dropped = true;
    return 0;
}

int follow_campaign(struct arena *arena, struct invocation *invocation, struct round *round,
                    struct error *err) {
    /* A second signal ends the program at once. */
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    invocation->remembers = true;
    struct follower follower = {.invocation = invocation,
                                .progress = {.shown_at = monotonic_seconds()},
                                .poll_s = (double)invocation->campaign.site->limits.poll_s};
    int rc = submit_persistently(arena, invocation, round, err);
    /* With none of its jobs out, a scheduler that is down from the start is not worth waiting for. */
    bool hopeless = rc == 0 && has_faltered(invocation, round) && !round->standing.live_jobs && !round->jobs;
    while (rc == 0 && !hopeless && !caught_signal && !is_over(&follower, round)) {
        /* Where all that was left has been refused, the next round only reads that back. */
        bool waits = !round->failed || round->jobs || round->left || unsettled(&round->standing);
        if (waits && invocation->campaign.site->flags.has_queue) await_poll(&follower, round);
        if (waits && !invocation->campaign.site->flags.has_queue) await_local_job(&follower, round);
        if (!caught_signal) rc = next_round(arena, &follower, round, err);
    }
    progress_clear(&follower.progress);
    if (caught_signal) stop_following(arena, invocation);
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    return rc;
}
