#include "runner/site/check_run.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "runner/builtin/tree.h"
#include "runner/points/setup.h"
#include "runner/scheduler/operations.h"
#include "runner/status/views.h"
#include "runner/submit/sweep_status.h"

static struct campaign_request request_for(struct arena *arena, const struct check_request *asked,
                                           const struct config_value *choice, const char *folder) {
    struct listed {
        const char *partition, *toolchain, *named;
    } listed;
    static const struct config_field fields[] = {
        CONFIG_FIELD(struct listed, partition),
        CONFIG_FIELD(struct listed, toolchain),
        CONFIG_FIELD(struct listed, named),
        {0},
    };
    config_decode(arena, choice, fields, &listed);
    struct campaign_request request = {.sweep = BUILT_IN "templates/site_check/sweep.lua",
                                       .site = asked->site,
                                       .account = asked->account,
                                       .partition = *listed.partition ? listed.partition : NULL,
                                       .toolchain = *listed.toolchain ? listed.toolchain : NULL,
                                       .dir = folder,
                                       .is_throwaway = true};
    strings_add(arena, &request.settings, arena_printf(arena, "named=%s", listed.named));
    strings_add(arena, &request.settings, asked->runs ? "stage=job" : "stage=login");
    return request;
}

/* A remote store would lie among the user's own, in the folder that `ssh.dir` names. */
static int move_aside(struct arena *arena, struct check_run *check_run, struct error *err) {
    struct store_place *place = &check_run->invocation.place;
    if (!host_is_remote(place->host)) return 0;
    const char *stores = path_folder(arena, path_folder(arena, place->home_path));
    const char *folder = path_join(arena, stores, path_name(check_run->folder));
    if (place_locate(arena, place, shell_word(arena, path_join(arena, folder, "site_check/site")), err) < 0)
        return -1;
    check_run->home_folder = folder;
    return 0;
}

static void abandon(struct arena *arena, struct invocation *invocation) {
    note("interrupted; cancelling the check's jobs");
    check_run_close(arena, (struct check_run *)invocation); /* its first member */
}

int check_run_open(struct arena *arena, const struct check_request *asked, const struct config_value *listed,
                   struct check_run *check_run, struct error *err) {
    /* Not in /tmp, which compute nodes do not share. */
    *check_run = (struct check_run){.folder = arena_printf(arena, ".qsweep-check-%s", random_name(arena)),
                                    .choices = ARENA_NEW(arena, struct choice, listed->count),
                                    .choice_count = listed->count};
    struct invocation *invocation = &check_run->invocation;
    for (size_t i = 0; i < listed->count; i++) {
        struct choice *choice = &check_run->choices[i];
        const struct campaign_request chosen =
            request_for(arena, asked, &listed->items[i], check_run->folder);
        if (i == 0 && (invocation_open(arena, &chosen, PURPOSE_SUBMIT, invocation, err) < 0 ||
                       move_aside(arena, check_run, err) < 0))
            return -1;
        if (i == 0) choice->campaign = invocation->campaign;
        if (i > 0 && campaign_load(arena, &chosen, &choice->campaign, err) < 0) return -1;
        choice->findings.site = choice->campaign.site;
    }
    invocation->abandon = abandon;
    return 0;
}

void check_run_turn_to(struct check_run *check_run, const struct choice *choice) {
    struct invocation *invocation = &check_run->invocation;
    invocation->campaign = choice->campaign;
    invocation_rename(invocation);
    invocation->is_refused = false;
}

static int cancel_jobs(struct arena *arena, struct invocation *invocation, struct error *err) {
    struct sweep_status status;
    if (sweep_status_take(arena, invocation, &status, err) < 0) return -1;
    if (status.queue.silence) return error_set(err, "%s", status.queue.silence);
    struct strings ids = {0};
    size_t count = 0;
    for (size_t i = 0; i < status.store.plan_count; i++) {
        struct strings of_plan = live_job_ids(arena, &status.queue, &status.store.plans[i], &count);
        strings_add_all(arena, &ids, of_plan);
    }
    return scheduler_cancel(arena, &invocation->host, site_address(invocation->campaign.site), ids, err);
}

void check_run_close(struct arena *arena, struct check_run *check_run) {
    struct invocation *invocation = &check_run->invocation;
    struct error err = {0};
    if (check_run->may_have_jobs && cancel_jobs(arena, invocation, &err) < 0)
        note("jobs named site_check may be left in the queue, where they will do nothing: %s", err.message);
    if (check_run->home_folder &&
        host_do(arena, &invocation->host, "remove_all", STRINGS(check_run->home_folder), NULL, &err) < 0)
        note("%s is left on %s: %s", check_run->home_folder, invocation->host.ssh_host, err.message);
    error_clear(&err);
    folder_remove(check_run->folder);
    invocation_close(invocation);
}
