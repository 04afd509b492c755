#include "runner/site/checks.h"

#include "runner/scheduler_shell/parts.h"
#include "runner/submit/follow.h"
#include "runner/submit/handover.h"
#include "runner/submit/publish.h"

struct reader {
    struct arena *arena;
    struct site_findings *findings;
};

static void read_record(void *context, const struct record *record) {
    struct reader *reader = context;
    site_findings_read(reader->arena, reader->findings, record->output.out.text);
}

static void note_missing_gpus(void *context, const struct record *record) {
    *(bool *)context |= text_is(record->status, "gpus");
}

/* `code` is the job's last word, and "" for a job that the scheduler ran and that left no record. */
static struct site_finding blame_stop(const char *code, const char *reason) {
    static const struct {
        const char *code, *key, *advice;
    } causes[] = {
        {STOP_MODULE, "modules", "correct its name or its place in the list; see `module avail`"},
        {STOP_NO_MODULES, "modules", "remove modules, or name the file that defines `module` in $BASH_ENV"},
        {STOP_SCRIPT, "scripts", "correct the path, or the script"},
        {STOP_UNWRITABLE, "scratch",
         "correct scratch, or run this from a folder that the nodes can write in"},
        {"ended_early", "scripts", "see that no script calls exit, and that scratch names no unset variable"},
        {"", "filesystems", "run this from a folder that the compute nodes can reach"},
    };
    struct site_finding finding = {.result = "failed",
                                   .key = "job",
                                   .detail = reason,
                                   .advice = "correct what that names, or try again"};
    for (size_t i = 0; i < COUNT_OF(causes) && code; i++) {
        if (!same(code, causes[i].code)) continue;
        finding.key = causes[i].key;
        finding.advice = causes[i].advice;
    }
    return finding;
}

/* NULL where the job has no last word for another reason. */
static const char *stop_code_of(const struct job *job) {
    if (!job) return NULL;
    const struct attempt *last = job_last_attempt(job);
    if (last) return last->stop_code;
    return job->script->outcome == OUTCOME_ACCEPTED && !job_is_live(job) ? "" : NULL;
}

static int add_failure(struct arena *arena, const struct entry *entry, const char *reason,
                       struct site_findings *findings, struct error *err) {
    struct site_finding finding = blame_stop(stop_code_of(entry->job), arena_strdup(arena, reason));
    bool lacks_gpus = false;
    if (entry->attempt) {
        struct attempt attempt = *entry->attempt;
        if (attempt_read(arena, &attempt, note_missing_gpus, &lacks_gpus, err) < 0) return -1;
    }
    if (lacks_gpus) {
        finding.key = "gpus";
        finding.advice = arena_printf(arena, "lower gpus to that number%s", findings->site->gpus_advice);
    }
    site_findings_add(arena, findings, finding);
    return 0;
}

static void add_loaded(struct arena *arena, struct site_findings *findings, const char *key,
                       struct strings names) {
    if (names.count)
        site_findings_add(
            arena, findings,
            (struct site_finding){.result = "ok", .key = key, .detail = strings_join(arena, names, " ")});
}

/* `setback` is why the job may not have been submitted, or NULL. */
static int read_outcome(struct arena *arena, const struct sweep_status *status, const char *setback,
                        struct site_findings *findings, struct error *err) {
    const struct entry *entry = &status->ledger.entries[0];
    if (!entry->done) {
        const char *reason = state_of(arena, &status->ledger, entry).reason;
        reason = *reason ? reason : setback ? setback : "the job did not run";
        return add_failure(arena, entry, reason, findings, err);
    }
    add_loaded(arena, findings, "modules", findings->site->modules);
    add_loaded(arena, findings, "scripts", findings->site->scripts);
    struct attempt attempt = *entry->attempt;
    return attempt_read(arena, &attempt, read_record, &(struct reader){arena, findings}, err);
}

/* A compute node's scratch folder need not exist on the login node. */
static const struct site *without_scratch(struct arena *arena, const struct site *site) {
    struct site *copy = ARENA_NEW(arena, struct site, 1);
    *copy = *site;
    copy->scratch = "";
    return copy;
}

int check_on_login(struct arena *arena, struct check_run *check_run, struct site_findings *findings,
                   struct error *err) {
    struct invocation *invocation = &check_run->invocation;
    if (invocation->campaign.site->flags.has_queue)
        invocation->campaign.site = without_scratch(arena, findings->site);
    const struct queue no_jobs = {0};
    struct sweep_status status;
    if (sweep_status_glance(arena, invocation, &no_jobs, &status, err) < 0) return -1;
    struct pack only_point = {&(uint32_t){0}, 1};
    struct resources allocation = *campaign_resources(&invocation->campaign, 0);
    struct script script = {.name = "login", .packs = &only_point, .pack_count = 1};
    const struct draft draft = {.scripts = &script, .allocations = &allocation, .script_count = 1};
    struct plan plan = plan_of_draft(arena, invocation, &status, &draft);
    struct answer answer;
    if (publish_plan(arena, invocation, &plan, &draft, err) < 0 ||
        scheduler_run_outside_job(
            arena, &invocation->host,
            STRINGS("in_folder", plan_home(arena, invocation, &plan), "bash", "login.sh"), &answer,
            err) < 0 ||
        sweep_status_glance(arena, invocation, &no_jobs, &status, err) < 0)
        return -1;
    return read_outcome(arena, &status, reply_words(arena, answer.status, answer.output), findings, err);
}

int check_in_job(struct arena *arena, struct check_run *check_run, struct site_findings *findings,
                 struct error *err) {
    struct arena rounds = {0};
    struct round round;
    int rc = follow_campaign(&rounds, &check_run->invocation, &round, err);
    if (rc == 0) {
        const char *silence = round.standing.queue.silence;
        rc = read_outcome(arena, &round.standing, silence ? silence : round.setback, findings, err);
    }
    if (rc == 0) rc = round.standing.open_jobs || !round.standing.counts[STATE_DONE];
    arena_free(&rounds);
    return rc;
}
