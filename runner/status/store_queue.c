#include "runner/status/store_queue.h"

#include "common/base/shell.h"

#include <time.h>

/* A submitter on another login node cannot be seen, and one whose connection broke may linger. Giving up on
 * it too early loses nothing, since its scripts are withdrawn first. */
enum { LONGEST_SUBMITTING_S = 120 };

static bool awaits_submitting(const struct plan *plan) {
    for (size_t i = 0; i < plan->script_count && !plan_is_rendered_only(plan); i++)
        if (plan->scripts[i].outcome == OUTCOME_NONE) return true;
    return false;
}

/* It comes before the queue is asked, whose answer then has every job of a submitter that is gone. */
static int ask_submitters(struct arena *arena, const struct store_place *place, const struct store *store,
                          struct strings *submitting, struct error *err) {
    for (const struct plan *plan = store->plans; plan < store->plans + store->plan_count; plan++) {
        if (!awaits_submitting(plan) || time(NULL) - plan_created_s(plan) > LONGEST_SUBMITTING_S) continue;
        struct answer alive = {0};
        if (same(plan->submitter_host, place->home_host) &&
            host_run(arena, place->host, "is_alive", STRINGS(plan->submitter_process), &alive, err) < 0)
            return -1;
        if (alive.status == 0) strings_add(arena, submitting, plan->name);
    }
    return 0;
}

struct queue_answer {
    const struct host *host;
    const char *question;
    const char *cluster; /* the answer to one kind of question */
    struct queue *queue; /* and to the other */
};

/* The known answer, or else a new and empty one. It lasts until the next call. */
static struct queue_answer *answer_to(struct arena *arena, const struct asker *asker, struct strings words) {
    struct queue_answers *answers = asker->answers;
    const char *question = strings_join(arena, words, "\n");
    for (size_t i = 0; i < answers->count; i++)
        if (answers->items[i].host == asker->place->host && same(answers->items[i].question, question))
            return &answers->items[i];
    struct queue_answer *answer = ARENA_PUSH(arena, answers->items, answers->count);
    *answer = (struct queue_answer){.host = asker->place->host, .question = question};
    return answer;
}

int asker_find_user(struct arena *arena, struct asker *asker, struct error *err) {
    if (asker->user) return 0;
    struct answer name;
    /* For a user with no name it prints the number, and fails. */
    if (host_run(arena, asker->place->host, "eval", STRINGS("exec id -un 2>/dev/null"), &name, err) < 0)
        return -1;
    asker->user = text_string(arena, text_trim(name.output));
    return 0;
}

bool plan_is_another_users(const struct asker *asker, const struct plan *plan) {
    return *plan->user && !same(plan->user, asker->user);
}

struct queue_address plan_address(const struct asker *asker, const struct plan *plan) {
    return (struct queue_address){.scheduler = plan->scheduler,
                                  .clusters = plan->clusters,
                                  .user = plan_is_another_users(asker, plan) ? plan->user : ""};
}

/* Sets `absence` to why the plan's jobs cannot be seen from here, or NULL. */
static int find_absence(struct arena *arena, const struct asker *asker, const struct plan *plan,
                        const char **absence, struct error *err) {
    *absence = NULL;
    if (plan->flags.per_host && !same(plan->home_host, asker->place->home_host))
        *absence = arena_printf(arena, "its jobs run on %s; ask there", plan->home_host);
    if (*absence || !*plan->cluster || *plan->clusters) return 0;
    struct queue_answer *here = answer_to(arena, asker, STRINGS("cluster", plan->scheduler));
    if (!here->cluster &&
        scheduler_cluster(arena, asker->place->host, plan_address(asker, plan), &here->cluster, err) < 0) {
        *absence = arena_strdup(arena, err->message);
        here->cluster = NULL;
        if (asker->place->host->dropped) return -1;
        error_clear(err);
        return 0;
    }
    if (*here->cluster && !same(here->cluster, plan->cluster))
        *absence = arena_printf(arena, "its jobs are on the cluster %s, and this is %s; ask there",
                                plan->cluster, here->cluster);
    return 0;
}

static const struct queue *ask(struct arena *arena, const struct asker *asker, struct queue_address address,
                               bool is_shared, struct error *err) {
    struct queue_answer *answer = answer_to(arena, asker,
                                            STRINGS("queue", address.scheduler, address.clusters,
                                                    address.user, is_shared ? "" : asker->place->home_path));
    if (answer->queue) return answer->queue;
    struct queue *queue = ARENA_NEW(arena, struct queue, 1);
    if (scheduler_ask(arena, asker->place, address, queue, err) < 0) return NULL;
    return answer->queue = queue;
}

static int add_other(struct arena *arena, const struct asker *asker, const struct plan *plan,
                     const struct queue_address *own, struct queue *queue, struct error *err) {
    const char *absence;
    if (find_absence(arena, asker, plan, &absence, err) < 0) return -1;
    struct queue_address address = plan_address(asker, plan);
    if (own && !absence && !*address.user && same(address.scheduler, own->scheduler) &&
        same(address.clusters, own->clusters))
        return 0;
    struct queue *silent = ARENA_NEW(arena, struct queue, 1);
    silent->silence = absence;
    const struct queue *answer =
        absence ? silent : ask(arena, asker, address, plan->flags.has_queue && !plan->flags.per_store, err);
    if (!answer) return -1;
    *ARENA_PUSH(arena, queue->others, queue->other_count) = (struct other_queue){plan, answer};
    if (!absence && answer->now < queue->now) queue->now = answer->now;
    return 0;
}

int store_queue_ask(struct arena *arena, struct asker *asker, const struct store *store,
                    const struct queue_address *own, struct queue *queue, struct error *err) {
    struct strings submitting = {0};
    *queue = (struct queue){.now = time(NULL), .watched_s = -1};
    if ((store->plan_count && asker_find_user(arena, asker, err) < 0) ||
        ask_submitters(arena, asker->place, store, &submitting, err) < 0 ||
        (own && scheduler_ask(arena, asker->place, *own, queue, err) < 0))
        return -1;
    queue->submitting = submitting;
    for (const struct plan *plan = store->plans; plan != store->plans + store->plan_count; plan++)
        if (!place_is_home_of(asker->place, plan)) strings_add(arena, &queue->of_original, plan->name);
    for (const struct plan *plan = store->plans; plan != store->plans + store->plan_count; plan++)
        if (plan->script_count && queue_for(queue, plan) == queue &&
            add_other(arena, asker, plan, own, queue, err) < 0)
            return -1;
    return 0;
}

struct strings live_job_ids(struct arena *arena, const struct queue *queue, const struct plan *plan,
                            size_t *count) {
    struct strings ids = {0};
    for (const struct script *script = plan->scripts; script < plan->scripts + plan->script_count; script++) {
        struct queue_listing listed = queue_find(arena, queue, plan, script);
        for (size_t i = 0; i < listed.count; i++) {
            const struct queue_entry *entry = listed.entries[i];
            if (entry->phase == PHASE_ENDED) continue;
            *count += entry->last_task - entry->first_task + 1;
            strings_add_once(arena, &ids, entry->id);
        }
    }
    return ids;
}

void note_replaced_jobs(struct arena *arena, const struct store *store, const struct series_key *key,
                        const struct queue *queue) {
    for (const struct plan *plan = store->plans; plan < store->plans + store->plan_count; plan++) {
        if (!series_key_competes(&plan->series, key) || series_key_equal(&plan->series, key)) continue;
        size_t count = 0;
        struct strings ids = live_job_ids(arena, queue, plan, &count);
        bool same_code = same(plan->series.revision, key->revision);
        if (count)
            note("%zu job%s of the older %s %s still live (%s); to stop that: qsweep cancel %s", count,
                 plural(count), same_code ? "setup" : "revision",
                 same_code ? plan->series.setup : plan->series.revision, strings_join(arena, ids, " "),
                 shell_word(arena, plan->path));
    }
}
