#include "aggregate/select/missing.h"

#include "common/store/describe.h"
#include "common/store/state.h"

/* The scheduler is not asked, so all of this comes from the jobs' own files. */
enum cause { CAUSE_FAILED, CAUSE_STOPPED, CAUSE_UNENDED, CAUSE_WAITING, CAUSES };

static enum cause cause_of(const struct point *point) {
    const struct entry *entry = point->entry;
    if (state_of(NULL, point->ledger, entry).state == STATE_FAILED) return CAUSE_FAILED;
    const struct attempt *last = entry->job ? job_last_attempt(entry->job) : NULL;
    if (entry->attempt || attempt_stopped_as(last, STOP_INTERRUPTED)) return CAUSE_STOPPED;
    return last && last->in_point && last->last_row == entry->job_row ? CAUSE_UNENDED : CAUSE_WAITING;
}

static bool timed_out(struct arena *arena, const struct entry *entry) {
    if (!entry->attempt) return false;
    struct attempt_file file = {.window.arena = arena};
    struct record record;
    struct error err = {0};
    bool is_timeout = attempt_fetch(&file, entry->attempt, entry->record_offset, &record, &err) == 0 &&
                      text_is(record.status, "timeout");
    error_clear(&err);
    attempt_file_close(&file);
    return is_timeout;
}

static const char *describe_cause(struct arena *arena, enum cause cause, const struct point *first,
                                  size_t count) {
    const struct entry *entry = first->entry;
    const char *name = arena_printf(arena, "%s%s", count > 1 ? "first, " : "", describe_point(arena, entry));
    if (cause == CAUSE_FAILED)
        return arena_printf(arena, "%zu failed (%s: %s)%s", count, name,
                            state_of(arena, first->ledger, entry).reason,
                            timed_out(arena, entry) ? "; raise resources.time, and run the sweep again" : "");
    if (cause == CAUSE_STOPPED)
        return arena_printf(
            arena,
            "%zu %s cut short (%s: %s); qsweep status shows whether the scheduler has requeued the job; if "
            "it has not, run the sweep again, with a larger resources.time if the job reached its time limit",
            count, count == 1 ? "was" : "were", name,
            entry->failure ? entry->failure : "its job was stopped");
    return arena_printf(
        arena, "%zu began and did not end (%s), so its job still runs or was killed, as at its time limit",
        count, name);
}

const char *missing_describe(struct arena *arena, const struct chosen_series *series) {
    size_t counts[CAUSES] = {0}, count = series->missing_count;
    const struct point *firsts[CAUSES] = {0};
    for (const struct point *point = series->missing; point < series->missing + count; point++) {
        enum cause cause = cause_of(point);
        if (!counts[cause]++) firsts[cause] = point;
    }
    struct buffer words = {.arena = arena};
    buffer_printf(&words, "%s: %zu point%s missing, with no result%s", series_name(arena, series), count,
                  count == 1 ? " is" : "s are", counts[CAUSE_WAITING] == count ? " yet" : "");
    for (enum cause cause = 0; cause < CAUSE_WAITING; cause++)
        if (firsts[cause])
            buffer_printf(&words, "; %s", describe_cause(arena, cause, firsts[cause], counts[cause]));
    return buffer_string(&words);
}
