#include "common/store/ledger.h"

#include "common/base/files.h"
#include "common/store/outdated.h"
#include "common/store/state.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A point list, and for each row its entry: NO_POSITION where a newer list has replaced the point. */
struct known_list {
    const struct point_list *list;
    uint32_t *entries;
};

struct reader {
    struct arena *arena;
    struct ledger *ledger;
    struct id_map ids;
    struct known_list *lists;
    size_t list_count;
    struct output_reader *output_reader;
    bool unjudged;
    int read_failure;
    struct attempt_file file;
    /* The attempt being read: */
    const struct known_list *list;
    const struct job *job;
    const struct attempt *attempt;
};

static const struct known_list *find_list(const struct reader *reader, const char *name) {
    for (size_t i = 0; i < reader->list_count; i++)
        if (same(reader->lists[i].list->name, name)) return &reader->lists[i];
    return NULL;
}

static void add_list(struct reader *reader, const struct point_list *list) {
    struct ledger *ledger = reader->ledger;
    struct known_list *known = ARENA_PUSH(reader->arena, reader->lists, reader->list_count);
    *known = (struct known_list){list, ARENA_NEW(reader->arena, uint32_t, list->row_count)};
    for (size_t row = 0; row < list->row_count; row++) {
        uint32_t position = id_map_add(&reader->ids, point_id(list->rows[row]));
        if (position == ledger->entry_count)
            *ARENA_PUSH(reader->arena, ledger->entries, ledger->entry_count) =
                (struct entry){.row = list->rows[row], .list = list, .wanted = reader->list_count == 1};
        else if (!point_same_allocation(ledger->entries[position].row, list->rows[row]))
            position = NO_POSITION;
        known->entries[row] = position;
    }
}

static int load_list(struct reader *reader, const char *name, struct error *err) {
    if (find_list(reader, name)) return 0;
    const char *path = arena_printf(reader->arena, "%s/points/%s", reader->ledger->store->path, name);
    struct point_list *list = ARENA_NEW(reader->arena, struct point_list, 1);
    struct text content;
    if (file_read(reader->arena, path, &content, err) < 0) return -1;
    if (point_list_parse(reader->arena, name, content, list, err) < 0) return error_prefix(err, "%s", path);
    add_list(reader, list);
    return 0;
}

static struct entry *entry_at(const struct reader *reader, const struct known_list *known, uint64_t row) {
    if (row >= known->list->row_count || known->entries[row] == NO_POSITION) return NULL;
    return &reader->ledger->entries[known->entries[row]];
}

/* `jobs` are the script's. A name may be listed twice, after submitting by hand; the live one counts. */
static void match_queue(const struct reader *reader, struct job *jobs) {
    struct queue_listing listing = queue_find(reader->arena, reader->ledger->queue, jobs->plan, jobs->script);
    for (size_t i = 0; i < listing.count; i++) {
        const struct queue_entry *listed = listing.entries[i];
        for (size_t task = listed->first_task;
             task <= listed->last_task && task < script_job_count(jobs->script); task++) {
            const struct queue_entry *known = jobs[task].queued;
            if (!known || (known->phase == PHASE_ENDED &&
                           (listed->phase != PHASE_ENDED || listed->ended_s_ago < known->ended_s_ago)))
                jobs[task].queued = listed;
        }
    }
}

/* A start's own file comes after those of its other writers. */
static int compare_attempts(const void *a, const void *b) {
    const struct attempt *left = a, *right = b;
    if (left->number != right->number) return left->number < right->number ? -1 : 1;
    return (left->writer < right->writer) - (left->writer > right->writer);
}

/* `jobs` has the first job of each of the plan's scripts. */
static void match_files(const struct reader *reader, const struct plan *plan, struct job *const *jobs) {
    for (size_t i = 0; i < plan->files.count; i++) {
        struct text name;
        uint64_t task;
        struct attempt found = {0};
        if (!attempt_parse_name(plan->files.items[i], &name, &task, &found)) continue;
        const struct script *script = plan_find_script(plan, name);
        if (!script || task >= script_job_count(script)) continue;
        struct job *job = &jobs[script - plan->scripts][task];
        found.path = path_join(reader->arena, plan->path, plan->files.items[i]);
        *ARENA_PUSH(reader->arena, job->attempts, job->attempt_count) = found;
        qsort(job->attempts, job->attempt_count, sizeof *job->attempts, compare_attempts);
    }
}

static int add_jobs(struct reader *reader, struct plan *plan, struct error *err) {
    struct ledger *ledger = reader->ledger;
    if (plan_list_files(reader->arena, plan, err) < 0) return -1;
    struct job **first_jobs = ARENA_NEW(reader->arena, struct job *, plan->script_count);
    for (size_t i = 0; i < plan->script_count; i++) {
        first_jobs[i] = &ledger->jobs[ledger->job_count];
        for (size_t task = 0; task < script_job_count(&plan->scripts[i]); task++)
            ledger->jobs[ledger->job_count++] = (struct job){plan, &plan->scripts[i], .task = task};
        if (ledger->queue) match_queue(reader, first_jobs[i]);
    }
    match_files(reader, plan, first_jobs);
    return 0;
}

static bool has_wanted_points(const struct reader *reader, const struct job *job) {
    for (size_t i = 0; job->script->pack_count && i < job->script->packs[job->task].row_count; i++) {
        const struct entry *entry = entry_at(reader, reader->list, job->script->packs[job->task].rows[i]);
        if (entry && entry->wanted) return true;
    }
    return false;
}

static int assign_points(struct reader *reader, const struct job *job, struct error *err) {
    const struct script *script = job->script;
    bool idle = script->withdrawn || script->outcome == OUTCOME_DEFERRED || plan_is_rendered_only(job->plan);
    if (!script->pack_count || (idle && !job->attempt_count && (script->withdrawn || !job->queued))) return 0;
    const struct pack *pack = &script->packs[job->task];
    for (size_t i = 0; i < pack->row_count; i++) {
        if (pack->rows[i] >= reader->list->list->row_count)
            return error_set(err, "%s/points/%s: the point list is cut short", reader->ledger->store->path,
                             job->plan->points);
        struct entry *entry = entry_at(reader, reader->list, pack->rows[i]);
        if (!entry || entry->done) continue;
        *entry =
            (struct entry){entry->row, entry->list, job, .job_row = pack->rows[i], .wanted = entry->wanted};
    }
    return 0;
}

/* The end of stderr usually has the cause, but for launchers' own lines and mpirun's ruled boxes. */
static struct text last_words(struct text err) {
    enum { LONGEST = 200 };
    struct text words = {"", 0}, in_box = words;
    for (bool boxed = false; err.length;) {
        struct text line = text_trim(text_cut(&err, '\n')), probe = line;
        if (text_skip(&probe, "----------"))
            boxed = !boxed;
        else if (boxed || text_skip(&probe, "srun:"))
            in_box = in_box.length ? in_box : line;
        else if (line.length)
            words = line;
    }
    if (!words.length) words = in_box;
    return (struct text){words.data, words.length < LONGEST ? words.length : LONGEST};
}

static struct text end_of_stderr(const struct point_output *output, char *space, size_t size) {
    size_t length = output->err.text.length < size ? output->err.text.length : size,
           start = output->err.text.length - length;
    if (output->err.text.data) return (struct text){output->err.text.data + start, length};
    ssize_t got = pread(output->descriptor, space, length, (off_t)(output->err.offset + start));
    return (struct text){space, got < 0 ? 0 : (size_t)got};
}

static const char *failure_of(struct reader *reader, const struct record *record) {
    if (record->ending == ENDING_EXITED_0) {
        if (reader->unjudged) return NULL;
        const char *failure = output_judge(reader->output_reader, &record->output);
        /* Otherwise a passing fault of the file system would have the point run again. */
        if (failure && !reader->read_failure)
            reader->read_failure = output_read_failure(reader->output_reader);
        return failure ? arena_strdup(reader->arena, failure) : NULL;
    }
    char tail[4096];
    struct text words = last_words(end_of_stderr(&record->output, tail, sizeof tail));
    return arena_printf(reader->arena, "%.*s%s%.*s", TEXT_ARGS(record->reason), words.length ? ": " : "",
                        TEXT_ARGS(words));
}

static void take_record(void *context, const struct record *record) {
    struct reader *reader = context;
    struct entry *entry = entry_at(reader, reader->list, record->row);
    if (!entry || entry->done) return;
    entry->failure = failure_of(reader, record);
    entry->done = !entry->failure;
    entry->unreadable = entry->failure && record->ending == ENDING_EXITED_0;
    entry->interrupted = record->ending == ENDING_INTERRUPTED;
    entry->job = reader->job;
    entry->job_row = (uint32_t)record->row;
    entry->attempt = reader->attempt;
    entry->record_offset = record->offset;
    entry->facts = record->facts;
}

static int read_jobs(struct reader *reader, struct error *err) {
    struct ledger *ledger = reader->ledger;
    for (struct job *job = ledger->jobs; job < ledger->jobs + ledger->job_count; job++) {
        if (!reader->job || reader->job->plan != job->plan)
            reader->list = find_list(reader, job->plan->points);
        reader->job = job, job->has_wanted_points = has_wanted_points(reader, job);
        if (assign_points(reader, job, err) < 0) return -1;
        for (size_t i = 0; i < job->attempt_count; i++) {
            reader->attempt = &job->attempts[i];
            if (attempt_scan(reader->arena, &reader->file, &job->attempts[i], take_record, reader, err) < 0)
                return -1;
            const char *owner = facts_string(reader->attempt->facts, "plan");
            if (*owner && !same(owner, job->plan->name))
                return error_set(err,
                                 "%s belongs to another store, which was copied over this one; copy each "
                                 "machine's runs into a folder of its own",
                                 reader->attempt->path);
            if ((errno = reader->read_failure)) return error_system(err, "read", reader->attempt->path);
        }
    }
    return 0;
}

/* A value that failed and has since been taken out of the sweep's file is no longer missing. */
static void forget_old_points(struct ledger *ledger) {
    bool is_whole = same(ledger->series->latest->scope, "whole");
    for (struct entry *entry = ledger->entries; entry < ledger->entries + ledger->entry_count; entry++) {
        if (entry->wanted) continue;
        enum state state = state_of(NULL, ledger, entry).state;
        if (state == STATE_DONE ? !entry->outdated : state != STATE_FAILED || !(is_whole || entry->outdated))
            continue;
        ledger->outdated_count += entry->done;
        *entry = (struct entry){.row = entry->row, .list = entry->list, .outdated = entry->outdated};
    }
}

static int read_series(struct reader *reader, const struct series *series, struct error *err) {
    if (load_list(reader, series->latest->points, err) < 0) return -1;
    size_t job_count = 0;
    for (size_t i = series->plan_count; i-- > 0;) {
        const struct plan *plan = series->plans[i];
        if (plan->script_count && load_list(reader, plan->points, err) < 0) return -1;
        for (size_t j = 0; j < plan->script_count; j++) job_count += script_job_count(&plan->scripts[j]);
    }
    reader->ledger->jobs = ARENA_NEW(reader->arena, struct job, job_count);
    for (size_t i = 0; i < series->plan_count; i++)
        if (add_jobs(reader, series->plans[i], err) < 0) return -1;
    return read_jobs(reader, err);
}

int ledger_read(struct arena *arena, const struct ledger_request *request, struct ledger *ledger,
                struct error *err) {
    *ledger = (struct ledger){.store = request->store, .series = request->series, .queue = request->queue};
    struct arena scratch = {0};
    struct reader reader = {.arena = arena,
                            .ledger = ledger,
                            .ids = {.arena = &scratch},
                            .unjudged = request->unjudged,
                            .file.window.arena = &scratch};
    if (request->points) add_list(&reader, request->points);
    int rc = 0;
    if (request->series) {
        ledger->reading = request->reading ? request->reading : request->series->reading;
        reader.output_reader = output_reader_open(&scratch, ledger->reading, err);
        rc = reader.output_reader ? read_series(&reader, request->series, err) : -1;
        if (reader.output_reader) output_reader_close(reader.output_reader);
        if (rc == 0 && reader.list_count > 1 && !request->points && !request->keeps_outdated)
            outdated_mark(ledger);
        if (rc == 0) forget_old_points(ledger);
    }
    arena_free(&scratch);
    return rc;
}
