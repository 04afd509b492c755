#include "common/store/state.h"
#include "tests/unit/unit.h"

enum { NOW = 1800000000, LONG_AGO = 1000 };

/* One point that was given to one accepted job, long ago. Each test changes what it is about. */
struct scene {
    struct plan plan;
    struct script script;
    struct attempt attempt;
    struct queue_entry listed;
    struct queue queue;
    struct job job;
    struct entry entry;
    struct ledger ledger;
};

static struct arena arena;

static struct scene *new_scene(void) {
    struct scene *scene = ARENA_NEW(&arena, struct scene, 1);
    scene->plan = (struct plan){.name = "p",
                                .created = "2020-01-01T00:00:00",
                                .file_lag_s = "30",
                                .scheduler = "s",
                                .clusters = "",
                                .cluster = "",
                                .user = "ann"};
    scene->script = (struct script){.name = "job-1", .outcome = OUTCOME_ACCEPTED, .reply = "7"};
    scene->attempt = (struct attempt){.modified = NOW - LONG_AGO};
    scene->listed = (struct queue_entry){.state = "STATE", .reason = "why", .started = true};
    scene->queue = (struct queue){.now = NOW, .watched_s = -1};
    scene->job = (struct job){.plan = &scene->plan, .script = &scene->script, .attempts = &scene->attempt};
    scene->entry = (struct entry){.job = &scene->job, .wanted = true};
    scene->ledger.queue = &scene->queue;
    return scene;
}

static struct scene *listed_as(enum queue_phase phase) {
    struct scene *scene = new_scene();
    scene->listed.phase = phase;
    scene->job.queued = &scene->listed;
    return scene;
}

static struct scene *stopped_as(struct scene *scene, const char *code, const char *reason) {
    scene->job.attempt_count = 1;
    scene->attempt.stop_code = code;
    scene->attempt.stop_reason = reason;
    return scene;
}

static bool is(const struct scene *scene, enum state state, const char *words) {
    struct verdict verdict = state_of(&arena, &scene->ledger, &scene->entry);
    return verdict.state == state && strstr(verdict.reason, words) &&
           state_of(NULL, &scene->ledger, &scene->entry).state == state;
}

static void a_point_with_a_row_is_done_whatever_the_queue_says(void) {
    struct scene *scene = listed_as(PHASE_PENDING);
    scene->entry.done = true;
    scene->queue.silence = "down";
    CHECK(is(scene, STATE_DONE, ""));
}

static void a_live_job_has_its_points_queued_or_running(void) {
    CHECK(is(listed_as(PHASE_PENDING), STATE_QUEUED, "why"));
    CHECK(is(listed_as(PHASE_RUNNING), STATE_RUNNING, ""));
    struct scene *stuck = listed_as(PHASE_PENDING);
    stuck->listed.is_stuck = true;
    CHECK(is(stuck, STATE_FAILED, "why"));
}

static void a_requeued_job_repeats_only_the_point_that_was_interrupted(void) {
    struct scene *scene = stopped_as(listed_as(PHASE_PENDING), STOP_INTERRUPTED, "TERM");
    scene->entry.attempt = &scene->attempt;
    scene->entry.failure = "exit status 1";
    CHECK(is(scene, STATE_FAILED, "exit status 1"));
    scene->entry.interrupted = true;
    CHECK(is(scene, STATE_QUEUED, ""));
}

static void without_an_answer_a_point_is_unknown_and_never_failed(void) {
    struct scene *scene = new_scene();
    CHECK(is(scene, STATE_FAILED, "without starting"));
    scene->queue.silence = "down";
    CHECK(is(scene, STATE_UNKNOWN, "down"));
    scene->ledger.queue = NULL;
    CHECK(is(scene, STATE_UNKNOWN, "not asked"));
}

static void the_answer_for_a_plans_own_user_counts(void) {
    struct scene *scene = new_scene();
    struct plan like = scene->plan;
    scene->queue.others = &(struct other_queue){&like, &(struct queue){.silence = "hidden"}};
    scene->queue.other_count = 1;
    CHECK(is(scene, STATE_UNKNOWN, "hidden"));
    like.user = "bob";
    CHECK(is(scene, STATE_FAILED, ""));
}

static void a_job_that_has_just_gone_without_a_last_word_may_have_late_files(void) {
    struct scene *scene = listed_as(PHASE_ENDED);
    scene->listed.ended_s_ago = 29;
    CHECK(is(scene, STATE_UNKNOWN, "lag"));
    scene->listed.ended_s_ago = 30;
    CHECK(is(scene, STATE_FAILED, "(STATE)"));
    scene->listed.ended_s_ago = 0;
    CHECK(is(stopped_as(scene, STOP_INTERRUPTED, "TERM"), STATE_FAILED, "was stopped"));
    scene = new_scene();
    scene->queue.watched_s = 5;
    CHECK(is(scene, STATE_UNKNOWN, "lag"));
}

static void a_last_word_settles_the_points_that_have_no_record(void) {
    CHECK(is(stopped_as(listed_as(PHASE_RUNNING), "module", "no gcc"), STATE_FAILED, "no gcc"));
    CHECK(is(stopped_as(listed_as(PHASE_RUNNING), STOP_WITHDRAWN, "any words"), STATE_NEW, ""));
}

static void a_script_with_no_id_is_new_unless_it_is_being_submitted(void) {
    struct scene *scene = new_scene();
    scene->script.outcome = OUTCOME_NONE;
    CHECK(is(scene, STATE_NEW, ""));
    scene->queue.submitting = STRINGS("p");
    CHECK(is(scene, STATE_QUEUED, "being submitted"));
    scene->script = (struct script){.outcome = OUTCOME_REFUSED, .reply = "no such account"};
    CHECK(is(scene, STATE_FAILED, "no such account"));
}

int main(void) {
    RUN(a_point_with_a_row_is_done_whatever_the_queue_says);
    RUN(a_live_job_has_its_points_queued_or_running);
    RUN(a_requeued_job_repeats_only_the_point_that_was_interrupted);
    RUN(without_an_answer_a_point_is_unknown_and_never_failed);
    RUN(the_answer_for_a_plans_own_user_counts);
    RUN(a_job_that_has_just_gone_without_a_last_word_may_have_late_files);
    RUN(a_last_word_settles_the_points_that_have_no_record);
    RUN(a_script_with_no_id_is_new_unless_it_is_being_submitted);
    arena_free(&arena);
    return unit_finish();
}
