#include "runner/site/inquiry.h"
#include "runner/site/proofs.h"
#include "runner/submit/follow.h"

#include <signal.h>
#include <stdio.h>

static const struct cli_option options[] = {
    {.name = "run", .help = "prove it in a short job, and compare the cores and GPUs that the job gets"},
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

/* The step under way ends, so that the trial can be removed. A second signal ends the program at once. */
static void defer_signals(void) {
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static int compare_with_listings(struct arena *arena, const struct args *args, struct trial *trial,
                                 struct error *err) {
    struct buffer survey = {.arena = arena};
    if (inquire(&survey, &trial->invocation.host, "survey_scheduler", err) < 0) return -1;
    const struct datum *listed = inquiry_call(arena, "site_choices", args, &survey, err);
    if (!listed) return -1;
    for (size_t i = 0; i < listed->count && i < trial->choice_count; i++) {
        const struct datum *found = datum_at(&listed->items[i], "findings");
        for (const struct datum *item = found->items; item < found->items + found->count; item++)
            site_findings_add(arena, &trial->choices[i].findings,
                              (struct site_finding){datum_text(item, "result"), datum_text(item, "key"),
                                                    datum_text(item, "detail"), datum_text(item, "advice")});
    }
    return 0;
}

/* Every job is submitted before any is waited for, so that they queue side by side. */
static int start_choice(struct arena *arena, struct trial *trial, struct choice *choice, bool runs,
                        struct error *err) {
    trial_turn_to(trial, choice);
    if (choice->campaign.scheduler->test && prove_directives(arena, trial, &choice->findings, err) < 0)
        return -1;
    if (!runs) return prove_on_login(arena, trial, &choice->findings, err);
    if (choice->findings.has_failed) return 0;
    struct arena rounds = {0};
    struct round round;
    trial->may_have_jobs = true;
    int rc = submit_persistently(&rounds, &trial->invocation, &round, err);
    arena_free(&rounds);
    return rc;
}

static int await_jobs(struct arena *arena, struct trial *trial, struct error *err) {
    bool all_ended = true;
    for (size_t i = 0; i < trial->choice_count && !caught_signal; i++) {
        struct choice *choice = &trial->choices[i];
        if (choice->findings.has_failed) continue;
        trial_turn_to(trial, choice);
        int left = prove_in_job(arena, trial, &choice->findings, err);
        defer_signals();
        if (left < 0) return -1;
        all_ended &= !left;
    }
    trial->may_have_jobs &= !all_ended || caught_signal;
    return 0;
}

static int prove_all(struct arena *arena, const struct args *args, struct trial *trial, struct error *err) {
    bool runs = args_value(args, "run");
    if (trial->invocation.campaign.scheduler->queued && compare_with_listings(arena, args, trial, err) < 0)
        return -1;
    defer_signals();
    for (size_t i = 0; i < trial->choice_count && !caught_signal; i++)
        if (start_choice(arena, trial, &trial->choices[i], runs, err) < 0) return -1;
    return runs ? await_jobs(arena, trial, err) : 0;
}

static int conclude(struct arena *arena, const struct args *args, const struct trial *trial,
                    struct error *err) {
    struct table_writer *writer = site_findings_open_table(arena, args_table_target(args), err);
    if (!writer) return -1;
    bool has_failed = false;
    for (size_t i = 0; i < trial->choice_count; i++) {
        site_findings_write(&trial->choices[i].findings, writer);
        has_failed |= trial->choices[i].findings.has_failed;
    }
    if (table_writer_close(writer, err) < 0) return -1;
    fflush(stdout);
    const char *path = datum_text(trial->choices[0].campaign.site, "path");
    if (has_failed)
        note("%s fails the check", path);
    else
        note("%s passes%s", path,
             args_value(args, "run") ? "" : "; --run also proves cores, GPUs and MPI in a job");
    return has_failed;
}

static int site_check(struct arena *arena, const struct args *args, struct error *err) {
    const struct datum *listed = inquiry_call(arena, "site_choices", args, &(struct buffer){0}, err);
    if (!listed || table_target_check(arena, args_table_target(args), err) < 0) return -1;
    struct trial trial;
    int rc = trial_open(arena, args, listed, &trial, err);
    if (rc == 0) rc = prove_all(arena, args, &trial, err);
    trial_close(arena, &trial);
    if (caught_signal) signal(caught_signal, SIG_DFL), raise(caught_signal);
    return rc < 0 ? -1 : conclude(arena, args, &trial, err);
}

const struct command site_check_command = {
    .name = "site check",
    .operands = "[SITE]",
    .summary = "validate a site file, and prove its modules, compilers and directives",
    .details =
        "It covers every partition and toolchain, or those named. The proofs run in a job's environment: on "
        "the login node, or with --run in a short job that takes one node of each partition. Each failure "
        "says what to change, and nothing is left behind.",
    .example = "qsweep site check lab --run",
    .options = {options, table_options},
    .run = site_check,
};
