#include "runner/scheduler/replies.h"

#include "runner/config/call.h"
#include "runner/config/fields.h"

enum { LONGEST_WORDS = 600, TIMED_OUT = 124, FIELD_END = '\037' };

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

static int read_answer(struct arena *arena, const char *function, const char *scheduler, struct answer answer,
                       const struct config_field *fields, void *into, struct error *err) {
    const struct lua_argument arguments[] = {
        {.name = "scheduler", .text = scheduler},
        {.name = "status", .text = arena_printf(arena, "%d", answer.status)},
        {.name = "output", .text = answer.output.data},
        {0},
    };
    const struct config_value *value = call_lua(arena, function, arguments, NULL, err);
    if (!value) {
        err->mistake = false;
        error_prefix(err, "cannot read the reply of %s", scheduler);
        return -1;
    }
    config_decode(arena, value, fields, into);
    return 0;
}

int reply_to_submit(struct arena *arena, const char *scheduler, struct answer answer,
                    struct submit_reply *reply, struct error *err) {
    struct verdict {
        const char *outcome, *id, *key, *advice;
        bool array_too_large;
    } verdict = {0};
    static const struct config_field fields[] = {
        CONFIG_FIELD(struct verdict, outcome),
        CONFIG_FIELD(struct verdict, id),
        CONFIG_FIELD(struct verdict, array_too_large),
        CONFIG_FIELD_AS(struct verdict, key, "cause.key"),
        CONFIG_FIELD_AS(struct verdict, advice, "cause.advice"),
        {0},
    };
    if (read_answer(arena, "scheduler.calls.read_submit", scheduler, answer, fields, &verdict, err) < 0)
        return -1;
    enum outcome outcome = OUTCOME_UNCERTAIN;
    for (enum outcome known = OUTCOME_ACCEPTED; known < OUTCOME_UNCERTAIN; known++)
        if (same(verdict.outcome, outcome_names[known])) outcome = known;
    *reply = (struct submit_reply){
        .outcome = outcome,
        .text = outcome == OUTCOME_ACCEPTED ? verdict.id : reply_words(arena, answer.status, answer.output),
        .array_too_large = verdict.array_too_large,
        .blamed_key = verdict.key,
        .advice = verdict.advice,
    };
    return 0;
}

static enum queue_phase phase_named(struct text name) {
    if (text_is(name, "ended")) return PHASE_ENDED;
    return text_is(name, "running") ? PHASE_RUNNING : PHASE_PENDING;
}

static uint64_t next_count(struct text *line) {
    uint64_t count = 0;
    text_cut_count(line, FIELD_END, &count);
    return count;
}

/* The fields are those of read_queue in lua/scheduler/calls.lua. */
static struct queue_entry decode_entry(struct arena *arena, struct text line) {
    struct text phase = text_cut(&line, FIELD_END);
    struct queue_entry entry = {.phase = phase_named(phase), .is_stuck = text_is(phase, "stuck")};
    entry.first_task = next_count(&line);
    entry.last_task = next_count(&line);
    entry.submitted_s = (int64_t)next_count(&line);
    entry.ended_s_ago = (int64_t)next_count(&line);
    entry.started = text_cut(&line, FIELD_END).length > 0;
    entry.id = text_string(arena, text_cut(&line, FIELD_END));
    entry.state = text_string(arena, text_cut(&line, FIELD_END));
    entry.reason = text_string(arena, text_cut(&line, FIELD_END));
    entry.name = text_string(arena, text_trim(line));
    return entry;
}

int reply_to_ask(struct arena *arena, const char *scheduler, struct answer answer, struct queue *queue,
                 struct error *err) {
    struct listing {
        struct strings entries;
        bool is_silent;
        const char *silence;
    } listing = {.is_silent = true, .silence = ""};
    static const struct config_field fields[] = {
        CONFIG_FIELD(struct listing, entries),
        CONFIG_FIELD_AS(struct listing, is_silent, "silence"),
        CONFIG_FIELD(struct listing, silence),
        {0},
    };
    if (answer.status == 0 &&
        read_answer(arena, "scheduler.calls.read_queue", scheduler, answer, fields, &listing, err) < 0)
        return -1;
    if (listing.is_silent) {
        queue->silence = *listing.silence ? listing.silence
                                          : arena_printf(arena, "the scheduler did not answer: %s",
                                                         reply_words(arena, answer.status, answer.output));
        return 0;
    }
    for (size_t i = 0; i < listing.entries.count; i++) {
        struct queue_entry entry = decode_entry(arena, text_of(listing.entries.items[i]));
        *ARENA_PUSH(arena, queue->entries, queue->entry_count) = entry;
        if (entry.phase != PHASE_ENDED) queue->live_count += entry.last_task - entry.first_task + 1;
    }
    return 0;
}

int reply_to_cancel(struct arena *arena, const char *scheduler, struct answer answer, struct error *err) {
    struct verdict {
        bool is_cancelled;
    } verdict = {0};
    static const struct config_field fields[] = {CONFIG_FIELD(struct verdict, is_cancelled), {0}};
    if (read_answer(arena, "scheduler.calls.read_cancel", scheduler, answer, fields, &verdict, err) < 0)
        return -1;
    if (verdict.is_cancelled) return 0;
    return error_set(err, "cannot cancel: %s", reply_words(arena, answer.status, answer.output));
}
