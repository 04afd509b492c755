#include "cli/command.h"
#include "runner/site/checks.h"
#include "runner/site/probe.h"
#include "runner/submit/follow.h"

#include <signal.h>
#include <stdio.h>

static const struct cli_option options[] = {
    {.name = "run", .help = "check it in a short job, and compare the cores and GPUs that the job gets"},
    {.name = "site", .value = "SITE", .help = "the same as the operand"},
    {.name = "partition", .value = "NAME", .help = "check this partition only"},
    {.name = "toolchain", .value = "NAME", .help = "check this toolchain only"},
    {.name = "account", .value = "PROJECT", .help = "charge this project"},
    {0},
};

static volatile sig_atomic_t caught_signal;

static void on_signal(int signal_number) {
    caught_signal = signal_number;
}

/* The step under way ends, so that the check's folder can be removed. A second signal ends the program at
 * once. */
static void defer_signals(void) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static const char *site_named(const struct args *args) {
    return args->operands.count ? args->operands.items[0] : args_value(args, "site");
}

static const struct config_value *list_choices(struct arena *arena, const struct args *args,
                                               const char *answers, struct error *err) {
    const struct lua_argument arguments[] = {
        {.name = "site", .text = site_named(args)},
        {.name = "partition", .text = args_value(args, "partition")},
        {.name = "toolchain", .text = args_value(args, "toolchain")},
        {.name = "account", .text = args_value(args, "account")},
        {.name = "answers", .text = answers},
        {0},
    };
    return call_lua(arena, "site.choices.list", arguments, NULL, err);
}

static int compare_with_listings(struct arena *arena, const struct args *args, struct check_run *check_run,
                                 struct error *err) {
    struct buffer answers = {.arena = arena};
    if (probe_scheduler(&answers, &check_run->invocation.host, check_run->invocation.campaign.site->scheduler,
                        err) < 0)
        return -1;
    const struct config_value *listed = list_choices(arena, args, buffer_string(&answers), err);
    if (!listed) return -1;
    for (size_t i = 0; i < listed->count && i < check_run->choice_count; i++) {
        const struct config_value *found = config_at(&listed->items[i], "findings");
        for (size_t j = 0; j < found->count; j++) {
            struct site_finding finding;
            config_decode(arena, &found->items[j], site_finding_fields, &finding);
            site_findings_add(arena, &check_run->choices[i].findings, finding);
        }
    }
    return 0;
}

/* Every job is submitted before any is waited for, so that they queue side by side. */
static int start_choice(struct arena *arena, struct check_run *check_run, struct choice *choice, bool runs,
                        struct error *err) {
    check_run_turn_to(check_run, choice);
    if (choice->campaign.site->flags.has_queue &&
        check_directives(arena, check_run, &choice->findings, err) < 0)
        return -1;
    if (!runs) return check_on_login(arena, check_run, &choice->findings, err);
    if (choice->findings.has_failed) return 0;
    struct arena rounds = {0};
    struct round round;
    check_run->may_have_jobs = true;
    int rc = submit_persistently(&rounds, &check_run->invocation, &round, err);
    arena_free(&rounds);
    return rc;
}

static int await_jobs(struct arena *arena, struct check_run *check_run, struct error *err) {
    bool all_ended = true;
    for (size_t i = 0; i < check_run->choice_count && !caught_signal; i++) {
        struct choice *choice = &check_run->choices[i];
        if (choice->findings.has_failed) continue;
        check_run_turn_to(check_run, choice);
        int left = check_in_job(arena, check_run, &choice->findings, err);
        defer_signals();
        if (left < 0) return -1;
        all_ended &= !left;
    }
    check_run->may_have_jobs &= !all_ended || caught_signal;
    return 0;
}

static int check_all(struct arena *arena, const struct args *args, struct check_run *check_run,
                     struct error *err) {
    bool runs = args_value(args, "run");
    if (check_run->invocation.campaign.site->flags.has_queue &&
        compare_with_listings(arena, args, check_run, err) < 0)
        return -1;
    defer_signals();
    for (size_t i = 0; i < check_run->choice_count && !caught_signal; i++)
        if (start_choice(arena, check_run, &check_run->choices[i], runs, err) < 0) return -1;
    return runs ? await_jobs(arena, check_run, err) : 0;
}

static int conclude(struct arena *arena, const struct args *args, const struct check_run *check_run,
                    struct error *err) {
    struct table_writer *writer = site_findings_open_table(arena, args_table_target(args), err);
    if (!writer) return -1;
    bool has_failed = false;
    for (size_t i = 0; i < check_run->choice_count; i++) {
        site_findings_write(&check_run->choices[i].findings, writer);
        has_failed |= check_run->choices[i].findings.has_failed;
    }
    if (table_writer_close(writer, err) < 0) return -1;
    fflush(stdout);
    const char *path = check_run->choices[0].campaign.site->path;
    if (has_failed)
        note("%s fails the check", path);
    else
        note("%s passes%s", path,
             args_value(args, "run") ? "" : "; --run also checks cores, GPUs and MPI in a job");
    return has_failed;
}

static int site_check(struct arena *arena, const struct args *args, struct error *err) {
    const struct config_value *listed = list_choices(arena, args, "", err);
    if (!listed || table_target_check(arena, args_table_target(args), err) < 0) return -1;
    struct check_run check_run;
    const struct check_request request = {
        .site = site_named(args), .account = args_value(args, "account"), .runs = args_value(args, "run")};
    int rc = check_run_open(arena, &request, listed, &check_run, err);
    if (rc == 0) rc = check_all(arena, args, &check_run, err);
    check_run_close(arena, &check_run);
    if (caught_signal) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    return rc < 0 ? -1 : conclude(arena, args, &check_run, err);
}

const struct command site_check_command = {
    .name = "site check",
    .operands = "[SITE]",
    .summary = "check a site file, with its modules, compilers and directives",
    .details =
        "It covers every partition and toolchain, or those named. The checks run in a job's environment: on "
        "the login node, or with --run in a short job that takes one node of each partition. Each failure "
        "says what to change, and nothing is left behind.",
    .example = "qsweep site check lab --run",
    .options = {options, table_options},
    .run = site_check,
};
