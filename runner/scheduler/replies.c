#include "runner/scheduler/replies.h"

#include <ctype.h>

enum { LONGEST_WORDS = 600, TIMED_OUT = 124 };

static const char *const limit_words[] = {"MaxSubmitJob", "GrpSubmitJob", "Resource temporarily unavailable",
                                          "MaxJobCount limit"};
static const char *const passing_words[] = {
    "timed out",          "Unable to contact", "Zero Bytes",   "Connection re", "connection error",
    "temporarily unable", "Communication ",    "standby mode", "Rate limit",    "temporarily disabled"};
/* Any other state is live, so that one which Slurm adds later makes no point run twice. */
static const char *const final_states[] = {"COMPLETED", "FAILED",    "CANCELLED", "TIMEOUT",  "OUT_OF_MEMORY",
                                           "NODE_FAIL", "BOOT_FAIL", "DEADLINE",  "PREEMPTED"};

static bool mentions(struct text output, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (memmem(output.data, output.length, words[i], strlen(words[i]))) return true;
    return false;
}

const char *reply_words(struct arena *arena, int status, struct text output) {
    struct buffer words = {.arena = arena};
    /* The cause comes last, behind any banner. */
    if (output.length > LONGEST_WORDS)
        output = (struct text){output.data + output.length - LONGEST_WORDS, LONGEST_WORDS};
    while (output.length) {
        struct text line = text_trim(text_cut(&output, '\n'));
        if (line.length) buffer_printf(&words, "%s%.*s", words.length ? "; " : "", TEXT_ARGS(line));
    }
    if (words.length) return words.data;
    return status == TIMED_OUT ? "no answer in time"
                               : arena_printf(arena, "exit status %d, with no message", status);
}

/* From "123", "123;cluster", or a sentence of sbatch or ccc_msub; empty if the line is none of them. */
static struct text job_id_in(struct text line) {
    bool is_sentence =
        text_skip(&line, "Submitted batch job ") || text_skip(&line, "Submitted Batch Session ");
    struct text id = text_cut(&line, is_sentence ? ' ' : ';');
    uint64_t number;
    return text_to_count(id, &number) ? id : text_of("");
}

struct submit_reply reply_to_submit(struct arena *arena, int status, struct text output) {
    struct text id = text_of("");
    for (struct text lines = output; lines.length;) {
        struct text found = job_id_in(text_trim(text_cut(&lines, '\n')));
        if (found.length) id = found;
    }
    if (status == 0 && id.length)
        return (struct submit_reply){OUTCOME_ACCEPTED, text_string(arena, id), false};
    struct submit_reply reply = {OUTCOME_REFUSED, reply_words(arena, status, output),
                                 mentions(output, (const char *[]){"Invalid job array specification"}, 1)};
    bool killed = status == TIMED_OUT || (status > 128 && status < 160);
    if (reply.array_too_large || mentions(output, limit_words, COUNT_OF(limit_words)))
        reply.outcome = OUTCOME_DEFERRED;
    else if (status == 0 || killed || mentions(output, passing_words, COUNT_OF(passing_words)))
        reply.outcome = OUTCOME_UNCERTAIN;
    return reply;
}

static enum queue_phase phase_of(const char *state) {
    if (strings_find((struct strings){(const char **)final_states, COUNT_OF(final_states)}, state) >= 0)
        return PHASE_ENDED;
    return same(state, "PENDING") || strncmp(state, "REQUEUE", 7) == 0 ? PHASE_PENDING : PHASE_RUNNING;
}

static void add_entry(struct arena *arena, struct queue *queue, struct queue_entry entry, size_t first,
                      size_t last) {
    entry.first_task = first, entry.last_task = last;
    *ARENA_PUSH(arena, queue->entries, queue->entry_count) = entry;
    if (entry.phase != PHASE_ENDED) queue->live_count += last - first + 1;
}

/* `tasks` is "" outside an array, or as in "3" and "[4-9,12-20:4%2]". */
static void add_tasks(struct arena *arena, struct queue *queue, struct queue_entry entry, struct text tasks) {
    enum { MOST_TASKS = 4000001 }; /* the highest MaxArraySize */
    if (!tasks.length) add_entry(arena, queue, entry, 0, 0);
    if (text_skip(&tasks, "[")) tasks = text_cut(&tasks, ']');
    for (tasks = text_cut(&tasks, '%'); tasks.length;) {
        struct text stepped = text_cut(&tasks, ','), range = text_cut(&stepped, ':');
        uint64_t first = 0, last = 0, step = 1;
        bool readable = text_to_count(text_cut(&range, '-'), &first) &&
                        (range.length ? text_to_count(range, &last) : (last = first, true)) &&
                        (!stepped.length || text_to_count(stepped, &step));
        if (!readable || !step || first > last || last > MOST_TASKS)
            add_entry(arena, queue, entry, 0, MOST_TASKS); /* cut short, so any task may be meant */
        else if (step == 1)
            add_entry(arena, queue, entry, first, last);
        else
            for (; first <= last; first += step) add_entry(arena, queue, entry, first, first);
    }
}

static void read_job(struct arena *arena, struct queue *queue, struct text line, uint64_t now_s) {
    struct text tasks = text_trim(text_cut(&line, '|')), id = text_cut(&tasks, '_');
    if (!id.length || !isdigit((unsigned char)id.data[0]) || !line.length) return;
    struct queue_entry entry = {.id = text_string(arena, id),
                                .state = text_string(arena, text_cut(&line, '|'))};
    uint64_t submitted_s = 0, end_s = now_s;
    text_to_count(text_cut(&line, '|'), &submitted_s);
    entry.submitted_s = (int64_t)submitted_s;
    text_to_count(text_cut(&line, '|'), &end_s);
    entry.ended_s_ago = (int64_t)now_s - (int64_t)end_s;
    entry.started = text_cut(&line, '|').length > 0;
    struct text reason = text_cut(&line, '|');
    entry.reason = text_is(reason, "None") ? "" : text_string(arena, reason);
    entry.name = text_string(arena, text_trim(line));
    entry.phase = phase_of(entry.state);
    add_tasks(arena, queue, entry, tasks);
}

void reply_to_ask(struct arena *arena, int status, struct text output, struct queue *queue) {
    uint64_t now_s = 0;
    bool complains = false;
    for (struct text lines = output; lines.length;) {
        struct text line = text_cut(&lines, '\n');
        complains |= text_skip(&line, "slurm_load_jobs error");
        if (text_skip(&line, "now=")) text_to_count(line, &now_s);
    }
    if (status != 0 || !now_s || complains) {
        queue->silence =
            arena_printf(arena, "the scheduler did not answer: %s", reply_words(arena, status, output));
        return;
    }
    while (output.length) read_job(arena, queue, text_cut(&output, '\n'), now_s);
}
