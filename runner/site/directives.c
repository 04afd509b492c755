#include "runner/scheduler/operations.h"
#include "runner/site/checks.h"
#include "runner/submit/publish.h"

#include <inttypes.h>

enum { NO_SUCH_COMMAND = 127 };

struct request {
    uint64_t cores, gpus, memory_mib;
};

struct tester {
    struct arena *arena;
    struct invocation *invocation;
    struct answer answer; /* to the last request */
    struct submit_reply reply;
};

/* Returns 1 if the scheduler would take the request, else 0. */
static int is_accepted(struct tester *tester, struct request request, struct error *err) {
    struct arena *arena = tester->arena;
    struct invocation *invocation = tester->invocation;
    struct resources job = {.nodes = 1,
                            .tasks = 1,
                            .cpus_per_task = request.cores,
                            .reserved_cpus = request.cores,
                            .gpus = request.gpus,
                            .memory_mib = request.memory_mib,
                            .time_s = campaign_resources(&invocation->campaign, 0)->time_s};
    struct draft draft = {
        .scripts = &(struct script){.name = "test"}, .allocations = &job, .script_count = 1};
    struct plan plan = plan_of_draft(arena, invocation, &(struct sweep_status){0}, &draft);
    struct parcel_file file = {.name = "test.sh",
                               .content = plan_script_text(arena, invocation, &plan, &draft, 0)};
    struct store_place beside = invocation->place; /* the store's own folder must stay free */
    beside.home_path = arena_printf(arena, "%s.%s", beside.home_path, random_name(arena));
    if (place_publish(arena, &beside, &(struct parcel){"", true, &file, .file_count = 1}, err) < 0) return -1;

    const struct scheduler_call call = {.address = site_address(invocation->campaign.site),
                                        .function = "test_job",
                                        .arguments = STRINGS(file.name),
                                        .folder = beside.home_path};
    if (scheduler_call(arena, &invocation->host, &call, &tester->answer, err) < 0 ||
        reply_to_submit(arena, call.address.scheduler, tester->answer, &tester->reply, err) < 0)
        return -1;
    /* A site's own wrapper may drop the option that makes this a test. */
    if (tester->reply.outcome == OUTCOME_ACCEPTED &&
        scheduler_cancel(arena, &invocation->host, site_address(invocation->campaign.site),
                         STRINGS(tester->reply.text), err) < 0)
        return -1;
    return tester->answer.status == 0;
}

static const char *describe(struct arena *arena, struct request request) {
    struct buffer text = {.arena = arena};
    buffer_printf(&text, "%" PRIu64 " core%s", request.cores, plural(request.cores));
    if (request.gpus) buffer_printf(&text, ", %" PRIu64 " GPU%s", request.gpus, plural(request.gpus));
    if (request.memory_mib) buffer_printf(&text, ", %" PRIu64 " MiB", request.memory_mib);
    return text.data;
}

/* For a scheduler that refuses even the smallest job. */
static void blame(struct site_finding *finding, const struct submit_reply *reply) {
    if (*reply->blamed_key) finding->key = reply->blamed_key;
    finding->advice = *reply->blamed_key
                          ? reply->advice
                          : "correct the partition's name, account, qos, filesystems or directives";
}

/* Schedulers seldom say which figure is too large, so each is tried on the smallest job that they take. */
static int find_culprit(struct tester *tester, struct request whole, struct site_finding *finding,
                        struct error *err) {
    struct request least = {.cores = 1};
    int accepted = is_accepted(tester, least, err);
    if (accepted == 0 && whole.gpus) {
        least.gpus = 1;
        accepted = is_accepted(tester, least, err);
    }
    if (accepted == 0) blame(finding, &tester->reply);
    if (accepted <= 0) return accepted;
    const struct {
        struct request request;
        const char *key, *advice;
    } steps[] = {
        {.request = {.cores = whole.cores, .gpus = least.gpus},
         .key = "cores",
         .advice = "lower cores to what one job can have of a node"},
        {.request = {.cores = whole.cores, .gpus = whole.gpus},
         .key = "gpus",
         .advice = "lower gpus to what one job can have of a node, or correct gpu_type"},
    };
    finding->key = "memory";
    finding->advice = "lower memory to what one job can have of a node";
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        accepted = is_accepted(tester, steps[i].request, err);
        if (accepted > 0) continue;
        finding->key = steps[i].key;
        finding->advice = steps[i].advice;
        return accepted;
    }
    return 0;
}

int check_directives(struct arena *arena, struct check_run *check_run, struct site_findings *findings,
                     struct error *err) {
    const struct site *site = findings->site;
    const struct request whole = {
        .cores = site->cores ? site->cores : 1, .gpus = site->gpus, .memory_mib = site->memory_bytes >> 20};
    struct tester tester = {.arena = arena, .invocation = &check_run->invocation};
    int accepted = is_accepted(&tester, whole, err);
    if (accepted < 0) return -1;
    if (tester.answer.status == SCHEDULER_LACKS_FUNCTION) return 0;
    const char *job = describe(arena, whole);
    struct site_finding finding = {
        .result = "failed",
        .key = "directives",
        .detail = arena_printf(arena, "%s refuses a job of %s: %s", site->scheduler, job, tester.reply.text)};
    bool will_pass =
        tester.reply.outcome == OUTCOME_DEFERRED || (*tester.reply.advice && !*tester.reply.blamed_key);
    if (accepted) {
        finding.result = "ok";
        finding.detail = arena_printf(arena, "%s accepts a job of %s", site->scheduler, job);
    } else if (tester.answer.status == NO_SUCH_COMMAND || tester.reply.outcome == OUTCOME_UNCERTAIN) {
        finding.key = "scheduler";
        finding.detail = tester.reply.text;
        finding.advice =
            tester.answer.status == NO_SUCH_COMMAND
                ? "correct scheduler, or run this on the login node, or add ssh = { host = \"NAME\" }"
                : "try again when it answers";
    } else if (will_pass) {
        finding.result = "warning";
        finding.advice = *tester.reply.advice ? tester.reply.advice : "that should pass, so try again later";
    } else if (find_culprit(&tester, whole, &finding, err) < 0) {
        return -1;
    }
    site_findings_add(arena, findings, finding);
    return 0;
}
