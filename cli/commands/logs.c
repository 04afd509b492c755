#include "cli/store_options.h"
#include "common/base/files.h"
#include "common/base/hash.h"
#include "runner/status/point_table.h"
#include "runner/status/reasons.h"

#include <stdio.h>

enum { MOST_POINTS_SHOWN = 10, MOST_LINES = 40 };

static const struct cli_option options[] = {
    {.name = "all", .help = "every point, whatever its state, and all of its output"},
    {0},
};

struct logs {
    struct arena *arena;
    bool whole;
    size_t shown, left_out;
    struct id_map shown_logs;
    /* The points to show from the attempt that is being read, in the order of its records: */
    const struct entry **wanted;
    size_t wanted_count, next;
    const struct view_ledger *from;
};

static void print_text(const struct logs *logs, const char *title, struct text text) {
    if (!text.length) return;
    size_t start = text.length - 1;
    for (size_t lines = 0;
         start > 0 && (text.data[start - 1] != '\n' || logs->whole || ++lines < MOST_LINES);)
        start--;
    printf("--- %s%s\n", title, start ? " (the end; --all shows the rest)" : "");
    fwrite(text.data + start, 1, text.length - start, stdout);
    if (text.data[text.length - 1] != '\n') putchar('\n');
}

static void print_heading(const struct logs *logs, const struct entry *entry) {
    struct arena scratch = {0};
    struct verdict verdict = state_of(&scratch, &logs->from->ledger, entry);
    printf("==> %s %s: %s%s%s\n", logs->from->view->name, describe_point(&scratch, entry),
           state_names[verdict.state], *verdict.reason ? ": " : "", verdict.reason);
    arena_free(&scratch);
}

static bool is_new_job(struct logs *logs, const struct job *job) {
    struct hash hash = hash_start();
    hash_number(&hash, (uintptr_t)job);
    size_t before = logs->shown_logs.count;
    return id_map_add(&logs->shown_logs, hash_end(hash)) == before;
}

static void print_job_log(struct logs *logs, const struct job *job) {
    struct arena scratch = {0};
    struct error err = {0};
    struct text text;
    const char *path = arena_printf(&scratch, "%s/%s.%zu.log", job->plan->path, job->script->name, job->task);
    if (is_new_job(logs, job) && file_read(&scratch, path, &text, &err) == 0) print_text(logs, path, text);
    error_clear(&err); /* a job that never started has none */
    arena_free(&scratch);
}

/* Points that were never submitted because of their build have only the build job's log. */
static const struct job *job_with_log(const struct ledger *ledger, const struct job *job) {
    for (const struct job *earlier = job; job->script->outcome == OUTCOME_REFUSED && earlier >= ledger->jobs;
         earlier--)
        if (earlier->script->builds.count && earlier->attempt_count &&
            strstr(job->script->reply, "the build"))
            return earlier;
    return job;
}

static void print_record(void *context, const struct record *record) {
    struct logs *logs = context;
    if (logs->next == logs->wanted_count || logs->wanted[logs->next]->record_offset != record->offset) return;
    const struct entry *entry = logs->wanted[logs->next++];
    print_heading(logs, entry);
    print_text(logs, "stdout", record->output.out.text);
    for (size_t i = 0; i < record->output.file_count; i++)
        print_text(logs, record->output.files[i].name, record->output.files[i].text);
    print_text(logs, "stderr", record->output.err.text);
    if (logs->whole || entry->interrupted || record->ending == ENDING_UNPREPARED)
        print_job_log(logs, entry->job);
}

static int print_wanted(struct logs *logs, struct error *err) {
    if (!logs->wanted_count) return 0;
    struct arena scratch = {0};
    struct attempt attempt = *logs->wanted[0]->attempt;
    int rc = attempt_read(&scratch, &attempt, print_record, logs, err);
    logs->wanted_count = logs->next = 0;
    arena_free(&scratch);
    return rc;
}

static int show_entry(struct logs *logs, const struct entry *entry, struct error *err) {
    const struct entry *last = logs->wanted_count ? logs->wanted[logs->wanted_count - 1] : NULL;
    if (last && (last->attempt != entry->attempt || last->record_offset > entry->record_offset) &&
        print_wanted(logs, err) < 0)
        return -1;
    if (entry->attempt) {
        *ARENA_PUSH(logs->arena, logs->wanted, logs->wanted_count) = entry;
    } else {
        print_heading(logs, entry);
        print_job_log(logs, job_with_log(&logs->from->ledger, entry->job));
    }
    return 0;
}

static int show_ledger(struct logs *logs, struct point_table *table, struct error *err) {
    const struct ledger *ledger = &logs->from->ledger;
    for (const struct entry *entry = ledger->entries; entry < ledger->entries + ledger->entry_count;
         entry++) {
        if (!entry->job || (entry->done && !logs->whole)) continue;
        struct arena scratch = {0};
        struct verdict verdict;
        bool chosen = point_table_row(&scratch, table, logs->from, entry, &verdict) &&
                      (logs->whole || verdict.state == STATE_FAILED);
        arena_free(&scratch);
        if (chosen && !logs->whole && logs->shown == MOST_POINTS_SHOWN)
            logs->left_out++;
        else if (chosen && (logs->shown++, show_entry(logs, entry, err) < 0))
            return -1;
    }
    return print_wanted(logs, err);
}

static int print_logs(struct arena *arena, const struct args *args, struct views *views, struct error *err) {
    size_t count;
    const struct view_ledger *ledgers = views_current(arena, views, &count);
    struct logs logs = {arena, args_value(args, "all") || args_value(args, "where"),
                        .shown_logs = {.arena = arena}};
    struct point_table table;
    if (point_table_open(arena, args_values(arena, args, "where"), ledgers, count, &table, err) < 0)
        return -1;
    for (logs.from = ledgers; logs.from < ledgers + count; logs.from++)
        if (show_ledger(&logs, &table, err) < 0) return -1;
    fflush(stdout);
    if (logs.left_out) note("%zu more failed; --where state=failed shows them all", logs.left_out);
    if (!logs.shown)
        note(logs.whole ? "no submitted point matches"
                        : "no point has failed; --all shows the output of every point");
    return 0;
}

static int logs(struct arena *arena, const struct args *args, struct error *err) {
    return views_visit(arena, args, false, print_logs, err);
}

const struct command logs_command = {
    .name = "logs",
    .operands = "[PATH...]",
    .summary = "print the output of the points that failed",
    .details =
        "It shows the end of the output of the first ten, and the job's log where a module, a build or the "
        "scheduler was the cause. With --all or --where it shows all the output of the chosen points.",
    .example = "qsweep logs runs/membench --where bytes=1048576",
    .options = {options, point_options},
    .run = logs,
};
