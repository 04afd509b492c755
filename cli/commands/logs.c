#include "cli/store_options.h"
#include "common/base/files.h"
#include "common/base/text_id.h"
#include "common/store/describe.h"
#include "runner/status/point_table.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_POINTS_SHOWN = 10, MOST_LINES = 40, MOST_BYTES = 65536 };

static const struct cli_option options[] = {
    {.name = "all", .help = "every point, whatever its state, and all of its output"},
    {0},
};

struct logs {
    bool whole, with_job_logs;
    size_t shown, left_out;
    struct id_map shown_logs;
    struct attempt_file file;
    struct window window; /* on the text that is being printed, which may be of any size */
    const struct view_ledger *from;
};

/* Where the last MOST_LINES lines start, within the last MOST_BYTES. */
static uint64_t start_of_last_lines(struct window *window, uint64_t length) {
    uint64_t starts[MOST_LINES] = {0};
    size_t count = 0;
    bool is_line_start = true;
    uint64_t offset = length > MOST_BYTES ? length - MOST_BYTES : 0;
    for (struct text view; (view = window_from(window, offset)).length;) {
        if (is_line_start) starts[count++ % MOST_LINES] = offset;
        const char *end = memchr(view.data, '\n', view.length);
        is_line_start = end != NULL;
        offset += end ? (size_t)(end - view.data) + 1 : view.length;
    }
    return starts[count > MOST_LINES ? count % MOST_LINES : 0];
}

static void print_text(struct logs *logs, const char *title, struct source source) {
    if (!source.length) return;
    uint64_t offset = 0;
    if (!logs->whole) {
        window_open(&logs->window, source);
        offset = start_of_last_lines(&logs->window, source.length);
    }
    printf("--- %s%s\n", title, offset ? " (the end; --all shows the rest)" : "");
    char last = '\n';
    window_open(&logs->window, source);
    for (struct text view; (view = window_from(&logs->window, offset)).length; offset += view.length) {
        fwrite(view.data, 1, view.length, stdout);
        last = view.data[view.length - 1];
    }
    if (last != '\n') putchar('\n');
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
    return id_is_new(&logs->shown_logs, hash_end(hash));
}

static void print_job_log(struct logs *logs, const struct job *job) {
    if (!is_new_job(logs, job)) return;
    struct arena scratch = {0};
    const char *path = arena_printf(&scratch, "%s/%s.%zu.log", job->plan->path, job->script->name, job->task);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC); /* a job that never started has none */
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0)
        print_text(logs, path, (struct source){.descriptor = descriptor, .length = (uint64_t)status.st_size});
    if (descriptor >= 0) close(descriptor);
    arena_free(&scratch);
}

/* The logs of the latest jobs up to `job` that built or prepared for other jobs. */
static void print_makers_logs(struct logs *logs, const struct job *job) {
    const struct job *jobs = logs->from->ledger.jobs;
    const struct plan *plan = NULL;
    for (size_t i = (size_t)(job - jobs); i-- > 0 && (!plan || jobs[i].plan == plan);) {
        if (jobs[i].script->pack_count || !jobs[i].attempt_count) continue;
        plan = jobs[i].plan;
        print_job_log(logs, &jobs[i]);
    }
}

static void print_kept_folder(const struct plan *plan, const char *folder) {
    if (!*folder) return;
    struct arena scratch = {0};
    const char *path = path_join(&scratch, plan->path, folder);
    if (is_folder(path))
        printf("--- its folder is kept in %s\n", path);
    else if (!same(path_inode(&scratch, path_folder(&scratch, plan->path)), plan->home_inode))
        printf("--- its folder was kept in %s:%s/%" PRIu64 "/%s\n", plan->home_host, plan->home_path,
               plan->number, folder);
    arena_free(&scratch);
}

static int show_entry(struct logs *logs, const struct entry *entry, struct error *err) {
    struct record record;
    if (entry->attempt && attempt_fetch(&logs->file, entry->attempt, entry->record_offset, &record, err) < 0)
        return -1;
    print_heading(logs, entry);
    if (!entry->attempt) {
        print_job_log(logs, entry->job);
        if (script_is_unprepared(entry->job->script)) print_makers_logs(logs, entry->job);
        return 0;
    }
    const struct point_output *output = &record.output;
    print_text(logs, "stdout", output_source(output, &output->out));
    for (size_t i = 0; i < output->file_count; i++)
        print_text(logs, output->files[i].name, output_source(output, &output->files[i]));
    print_text(logs, "stderr", output_source(output, &output->err));
    print_kept_folder(entry->job->plan, facts_string(&record.point_facts, "failed_folder"));
    const char *others = facts_string(&record.point_facts, "other_files");
    if (entry->unreadable && *others)
        printf("--- it also wrote %s; a file is saved only if results or keep names it\n", others);
    if (logs->with_job_logs || entry->interrupted || record.ending == ENDING_UNPREPARED)
        print_job_log(logs, entry->job);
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
        if (!chosen) continue;
        if (!logs->whole && logs->shown == MOST_POINTS_SHOWN) {
            logs->left_out++;
            continue;
        }
        logs->shown++;
        if (show_entry(logs, entry, err) < 0) return -1;
    }
    return 0;
}

static int print_logs(struct arena *arena, const struct args *args, struct views *views, struct error *err) {
    size_t count;
    const struct view_ledger *ledgers = views_current(arena, views, &count);
    struct logs logs = {.whole = args_value(args, "all") || args_value(args, "where"),
                        .with_job_logs = args_value(args, "all"),
                        .shown_logs = {.arena = arena},
                        .file.window.arena = arena,
                        .window.arena = arena};
    struct point_table table;
    if (point_table_open(arena, args_values(arena, args, "where"), ledgers, count, &table, err) < 0)
        return -1;
    int rc = 0;
    for (logs.from = ledgers; rc == 0 && logs.from < ledgers + count; logs.from++)
        rc = show_ledger(&logs, &table, err);
    attempt_file_close(&logs.file);
    if (point_table_close(&table, err) < 0 || rc < 0) return -1;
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
        "scheduler was the cause. It names the folders that were kept of the first failures. With --all or "
        "--where it shows all the output of the chosen points.",
    .example = "qsweep logs runs/membench --where bytes=1048576",
    .options = {options, point_options},
    .run = logs,
};
