#include "runner/site/trial.h"

#include "common/base/files.h"
#include "runner/plan/setup.h"
#include "runner/render/shell.h"
#include "runner/scheduler/ask.h"
#include "runner/submit/survey.h"
#include "runner/track/views.h"
#include "runner/tree.h"

static void add_option(struct arena *arena, struct args *args, const char *name, const char *value) {
    if (!value || !*value) return;
    strings_add(arena, &args->names, name);
    strings_add(arena, &args->values, value);
}

/* The command line that would run the sweep for one choice. */
static struct args sweep_args(struct arena *arena, const struct args *given, const struct datum *choice,
                              const char *folder) {
    static const struct command command = {.options = {sweep_options, site_options}};
    struct args args = {.command = &command};
    strings_add(arena, &args.operands, BUILT_IN "templates/site_check/sweep.lua");
    add_option(arena, &args, "site",
               given->operands.count ? given->operands.items[0] : args_value(given, "site"));
    add_option(arena, &args, "account", args_value(given, "account"));
    add_option(arena, &args, "partition", datum_text(choice, "partition"));
    add_option(arena, &args, "toolchain", datum_text(choice, "toolchain"));
    add_option(arena, &args, "set", arena_printf(arena, "named=%s", datum_text(choice, "named")));
    add_option(arena, &args, "set", args_value(given, "run") ? "stage=job" : "stage=login");
    add_option(arena, &args, "dir", folder);
    return args;
}

/* A remote store would lie among the user's own, in the folder that `ssh.dir` names. */
static int move_aside(struct arena *arena, struct trial *trial, struct error *err) {
    struct store_place *place = &trial->invocation.place;
    if (!host_is_remote(place->host)) return 0;
    const char *stores = path_folder(arena, path_folder(arena, place->home_path));
    const char *folder = path_join(arena, stores, path_name(trial->folder));
    if (place_locate(arena, place, shell_word(arena, path_join(arena, folder, "site_check/site")), err) < 0)
        return -1;
    trial->home_folder = folder;
    return 0;
}

static void abandon(struct arena *arena, struct invocation *invocation) {
    note("interrupted; cancelling the check's jobs");
    trial_close(arena, (struct trial *)invocation); /* its first member */
}

int trial_open(struct arena *arena, const struct args *args, const struct datum *listed, struct trial *trial,
               struct error *err) {
    /* Not in /tmp, which compute nodes do not share. */
    *trial = (struct trial){.folder = arena_printf(arena, ".qsweep-check-%s", random_name(arena)),
                            .choices = ARENA_NEW(arena, struct choice, listed->count),
                            .choice_count = listed->count};
    struct invocation *invocation = &trial->invocation;
    for (size_t i = 0; i < listed->count; i++) {
        struct choice *choice = &trial->choices[i];
        const struct args chosen = sweep_args(arena, args, &listed->items[i], trial->folder);
        if (i == 0 && (invocation_open(arena, &chosen, PURPOSE_SUBMIT, invocation, err) < 0 ||
                       move_aside(arena, trial, err) < 0))
            return -1;
        if (i == 0) choice->campaign = invocation->campaign;
        if (i > 0 && campaign_load(arena, &chosen, &choice->campaign, err) < 0) return -1;
        invocation->watched = (struct watched){0}; /* a check's results are not kept */
        choice->key =
            setup_series_key(arena, &choice->campaign, invocation->place.home_host, invocation->watched);
        choice->build_keys =
            setup_build_keys(arena, &choice->campaign, &choice->key, invocation->place.home_path);
        choice->findings.site = choice->campaign.site;
    }
    invocation->abandon = abandon;
    return 0;
}

void trial_turn_to(struct trial *trial, const struct choice *choice) {
    struct invocation *invocation = &trial->invocation;
    invocation->campaign = choice->campaign;
    invocation->key = choice->key;
    invocation->build_keys = choice->build_keys;
    invocation->is_refused = false;
}

static int cancel_jobs(struct arena *arena, struct invocation *invocation, struct error *err) {
    struct survey survey;
    if (survey_take(arena, invocation, &survey, err) < 0) return -1;
    if (survey.queue.silence) return error_set(err, "%s", survey.queue.silence);
    struct strings ids = {0};
    size_t count = 0;
    for (size_t i = 0; i < survey.store.plan_count; i++) {
        struct strings of_plan = live_job_ids(arena, &survey.queue, &survey.store.plans[i], &count);
        strings_add_all(arena, &ids, of_plan);
    }
    return ask_to_cancel(arena, &invocation->place, invocation->campaign.scheduler,
                         datum_text(invocation->campaign.site, "clusters"), ids, err);
}

void trial_close(struct arena *arena, struct trial *trial) {
    struct invocation *invocation = &trial->invocation;
    struct error err = {0};
    if (trial->may_have_jobs && cancel_jobs(arena, invocation, &err) < 0)
        note("jobs named site_check may be left in the queue, where they will do nothing: %s", err.message);
    if (trial->home_folder &&
        host_do(arena, &invocation->host, "remove_all", STRINGS(trial->home_folder), NULL, &err) < 0)
        note("%s is left on %s: %s", trial->home_folder, invocation->host.ssh_host, err.message);
    error_clear(&err);
    folder_remove(trial->folder);
    invocation_close(invocation);
}
