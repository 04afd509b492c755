#include "runner/submit/handover.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "common/store/fields.h"
#include "runner/scheduler/operations.h"

const char *plan_home(struct arena *arena, const struct invocation *invocation, const struct plan *plan) {
    return path_join(arena, invocation->place.home_path, path_name(plan->path));
}

int record_outcome(struct arena *arena, const struct invocation *invocation, const struct plan *plan,
                   const struct script *script, struct submit_reply reply, struct error *err) {
    struct buffer line = {.arena = arena};
    field_list_line(&line, script->name, STRINGS(outcome_names[reply.outcome], reply.text));
    const char *file = path_join(arena, plan_home(arena, invocation, plan), "ids");
    if (host_do(arena, invocation->place.host, "append_to", STRINGS(file, line.data), NULL, err) == 0)
        return 0;
    return error_prefix(err, "cannot write %s", file);
}

static size_t points_in(const struct script *script) {
    size_t points = 0;
    for (size_t i = 0; i < script->pack_count; i++) points += script->packs[i].row_count;
    return points;
}

static void count_accepted(struct arena *arena, const struct plan *plan, const struct script *script,
                           const char *id, struct queue *queue, struct handover *handover) {
    size_t jobs = script_job_count(script);
    handover->jobs += jobs;
    handover->points += points_in(script);
    *ARENA_PUSH(arena, queue->entries, queue->entry_count) =
        (struct queue_entry){.name = plan_job_name(arena, plan, script),
                             .last_task = jobs - 1,
                             .id = id,
                             .state = "PENDING",
                             .reason = ""};
    queue->live_count += jobs;
}

int hand_over(struct arena *arena, const struct invocation *invocation, const struct plan *plan,
              const struct draft *draft, struct queue *queue, struct handover *handover, struct error *err) {
    *handover = (struct handover){0};
    struct strings after = draft->after, after_builds = after;
    struct submit_reply instead = {.outcome = OUTCOME_NONE}; /* for the scripts that are no longer tried */
    for (const struct script *script = plan->scripts; script < plan->scripts + plan->script_count; script++) {
        struct submit_reply reply = instead;
        bool serves_others = !script->pack_count;
        struct strings waits_for = script->builds.count ? (struct strings){0}
                                   : serves_others      ? after_builds
                                                        : after;
        if ((instead.outcome == OUTCOME_NONE &&
             scheduler_submit(arena, invocation->place.host, site_address(invocation->campaign.site),
                              plan_home(arena, invocation, plan), arena_printf(arena, "%s.sh", script->name),
                              waits_for, &reply, err) < 0) ||
            record_outcome(arena, invocation, plan, script, reply, err) < 0)
            return -1;
        if (reply.outcome == OUTCOME_ACCEPTED) {
            count_accepted(arena, plan, script, reply.text, queue, handover);
            if (serves_others) strings_add(arena, &after, reply.text);
            if (script->builds.count) after_builds = after;
        } else if (reply.outcome == OUTCOME_REFUSED) {
            /* One array that is refused says nothing of the others, which ask for other resources. */
            if (serves_others) instead = reply;
            if (!handover->refusal) handover->refusal = reply.text;
            handover->refused_points += points_in(script);
        } else if (instead.outcome == OUTCOME_NONE) {
            handover->setback = reply;
            handover->setback_jobs = script->pack_count;
            instead = (struct submit_reply){.outcome = OUTCOME_DEFERRED, .text = reply.text};
        }
    }
    return 0;
}
