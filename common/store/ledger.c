#include "common/store/ledger.h"

#include "common/base/files.h"
#include "common/base/workers.h"
#include "common/store/job_reader.h"
#include "common/store/outdated.h"
#include "common/store/state.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A point list, and for each row its entry: NO_POSITION where a newer list has replaced the point. */
struct known_list {
    const struct point_list *list;
    uint32_t *entries;
};

struct reader {
    struct arena *arena, scratch;
    const struct ledger_request *request;
    struct ledger *ledger;
    struct id_map ids; /* left empty while one list is all there is */
    struct known_list *lists;
    size_t list_count;
    size_t plans_entered;
    const struct known_list *plan_list; /* of the last of those */
    size_t voided_results;
};

static const struct known_list *find_list(const struct reader *reader, const char *name) {
    for (size_t i = 0; i < reader->list_count; i++)
        if (same(reader->lists[i].list->name, name)) return &reader->lists[i];
    return NULL;
}

static void index_entries(struct reader *reader) {
    for (size_t i = reader->ids.count; i < reader->ledger->entry_count; i++) {
        uint64_t id = point_id(reader->ledger->entries[i].row);
        while (id_map_add(&reader->ids, id) != i) id++; /* only a damaged list has an id twice */
    }
}

/* The points of one list differ, so the first needs no look-up. */
static void add_first_list(struct reader *reader, const struct point_list *list) {
    struct ledger *ledger = reader->ledger;
    *ARENA_PUSH(&reader->scratch, reader->lists, reader->list_count) = (struct known_list){list, NULL};
    ledger->entries = ARENA_NEW(reader->arena, struct entry, list->row_count);
    ledger->entry_count = list->row_count;
    for (size_t row = 0; row < list->row_count; row++)
        ledger->entries[row] = (struct entry){.row = list->rows[row], .list = list, .wanted = true};
}

static void add_list(struct reader *reader, const struct point_list *list) {
    struct ledger *ledger = reader->ledger;
    if (!reader->list_count) {
        add_first_list(reader, list);
        return;
    }
    index_entries(reader);
    struct known_list *known = ARENA_PUSH(&reader->scratch, reader->lists, reader->list_count);
    *known = (struct known_list){list, ARENA_NEW(&reader->scratch, uint32_t, list->row_count)};
    size_t first_new = ledger->entry_count;
    for (size_t row = 0; row < list->row_count; row++) {
        uint32_t position = id_map_add(&reader->ids, point_id(list->rows[row]));
        bool is_replaced =
            position < first_new && !point_same_allocation(ledger->entries[position].row, list->rows[row]);
        known->entries[row] = is_replaced ? NO_POSITION : position;
    }
    ledger->entry_count = reader->ids.count;
    if (ledger->entry_count == first_new) return;
    ledger->entries = arena_grow(reader->arena, ledger->entries, first_new * sizeof *ledger->entries,
                                 ledger->entry_count * sizeof *ledger->entries);
    for (size_t row = 0; row < list->row_count; row++)
        if (known->entries[row] != NO_POSITION && known->entries[row] >= first_new)
            ledger->entries[known->entries[row]] = (struct entry){.row = list->rows[row], .list = list};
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
    if (row >= known->list->row_count) return NULL;
    uint32_t position = known->entries ? known->entries[row] : (uint32_t)row;
    return position == NO_POSITION ? NULL : &reader->ledger->entries[position];
}

/* Takes away its job and its record. */
static void clear_entry(struct entry *entry) {
    *entry = (struct entry){.row = entry->row,
                            .list = entry->list,
                            .disturbances = entry->disturbances,
                            .wanted = entry->wanted,
                            .outdated = entry->outdated,
                            .voided = entry->voided};
}

static int assign_points(struct reader *reader, const struct known_list *list, struct job *job,
                         struct error *err) {
    const struct script *script = job->script;
    if (!script->pack_count) return 0;
    bool is_idle =
        script->withdrawn || script->outcome == OUTCOME_DEFERRED || plan_is_rendered_only(job->plan);
    bool takes_points = !is_idle || job->attempt_count || (job->queued && !script->withdrawn);
    const struct pack *pack = &script->packs[job->task];
    for (size_t i = 0; i < pack->row_count; i++) {
        if (takes_points && pack->rows[i] >= list->list->row_count)
            return error_set(err, "%s/points/%s: the point list is cut short", reader->ledger->store->path,
                             job->plan->points);
        struct entry *entry = entry_at(reader, list, pack->rows[i]);
        job->has_wanted_points |= entry && entry->wanted;
        if (!takes_points || !entry || entry->done) continue;
        clear_entry(entry);
        entry->job = job;
        entry->job_row = pack->rows[i];
    }
    return 0;
}

static void take_record(struct entry *entry, const struct job *job, const struct attempt *attempt,
                        const struct judged_record *record) {
    entry->failure = record->failure;
    entry->done = !record->failure;
    entry->unreadable = record->failure && record->ending == ENDING_EXITED_0;
    entry->needs_setting = record->needs_setting;
    entry->interrupted = record->ending == ENDING_INTERRUPTED;
    entry->disturbed = record->ending == ENDING_DISTURBED;
    entry->disturbances += entry->disturbed;
    entry->forgotten = false;
    entry->job = job;
    entry->job_row = record->row;
    entry->attempt = attempt;
    entry->record_offset = record->offset;
    entry->facts = record->facts;
}

/* The writers of one start work side by side, so the longest of them counts. */
static uint64_t busy_time_us(const struct digest *digests, size_t count) {
    uint64_t total = 0, longest = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t span =
            digests[i].last_us > digests[i].first_us ? digests[i].last_us - digests[i].first_us : 0;
        if (span > longest) longest = span;
        if (i + 1 < count && digests[i + 1].attempt->number == digests[i].attempt->number) continue;
        total += longest;
        longest = 0;
    }
    return total;
}

static void void_points(struct reader *reader, const struct plan *plan) {
    struct ledger *ledger = reader->ledger;
    index_entries(reader);
    for (size_t i = 0; i < plan->voided.count; i++) {
        uint32_t position = id_map_find(&reader->ids, strtoull(plan->voided.items[i], NULL, 16));
        if (position == NO_POSITION) continue;
        struct entry *entry = &ledger->entries[position];
        bool had_result = entry->done;
        if (had_result && reader->request->keeps_outdated)
            *ARENA_PUSH(reader->arena, ledger->voided, ledger->voided_count) = *entry;
        reader->voided_results += had_result;
        bool was_forgotten = entry->forgotten;
        clear_entry(entry);
        entry->voided |= had_result;
        entry->forgotten = same(plan->purpose, "forget") || was_forgotten;
    }
}

/* A plan that voids points has no jobs, and takes effect between those of its neighbours. */
static void enter_plans_up_to(struct reader *reader, const struct plan *last) {
    const struct series *series = reader->ledger->series;
    while (!reader->plans_entered || series->plans[reader->plans_entered - 1] != last) {
        const struct plan *plan = series->plans[reader->plans_entered++];
        reader->plan_list = find_list(reader, plan->points);
        if (plan_only_voids(plan)) void_points(reader, plan);
    }
}

static int take_job(void *context, struct job *job, const struct digest *digests, struct error *err) {
    struct reader *reader = context;
    enter_plans_up_to(reader, job->plan);
    const struct known_list *list = reader->plan_list;
    if (assign_points(reader, list, job, err) < 0) return -1;
    job->busy_us = busy_time_us(digests, job->attempt_count);
    for (const struct digest *digest = digests; digest < digests + job->attempt_count; digest++) {
        bool is_last = digest + 1 == digests + job->attempt_count;
        job->disk_bytes += digest->record_bytes + (is_last ? digest->log_bytes : 0);
        const char *owner = facts_string(digest->attempt->facts, "plan");
        if (*owner && !same(owner, job->plan->name))
            return error_set(err,
                             "%s belongs to another store, which was copied over this one; copy each "
                             "machine's runs into a folder of its own",
                             attempt_path(reader->arena, digest->attempt));
        for (size_t i = 0; i < digest->record_count; i++) {
            struct entry *entry = entry_at(reader, list, digest->records[i].row);
            if (entry && !entry->done) take_record(entry, job, digest->attempt, &digest->records[i]);
        }
    }
    return 0;
}

static int take_jobs(struct reader *reader, struct error *err) {
    const struct ledger_request *request = reader->request;
    const struct ledger *ledger = reader->ledger;
    for (struct job *job = ledger->jobs; job < ledger->jobs + ledger->job_count; job++)
        job->list = job > ledger->jobs && job[-1].plan == job->plan
                        ? job[-1].list
                        : find_list(reader, job->plan->points)->list;
    const struct job_reading reading = {.jobs = ledger->jobs,
                                        .job_count = ledger->job_count,
                                        .reading = request->unjudged ? NULL : ledger->reading,
                                        .cache = request->unjudged ? NULL : request->cache,
                                        .kept_files = request->kept_files,
                                        .visit = take_job,
                                        .context = reader};
    if (jobs_read(reader->arena, &reading, err) < 0) return -1;
    enter_plans_up_to(reader, ledger->series->plans[ledger->series->plan_count - 1]);
    return 0;
}

/* A forgotten point is not missing from a table. Nor is a value that failed and has since been taken out of
 * the sweep's file. */
static void drop_old_points(struct reader *reader) {
    struct ledger *ledger = reader->ledger;
    if (!reader->ids.count) return; /* there is one list, and no plan has voided a point */
    bool is_whole = same(ledger->series->latest->scope, "whole");
    for (struct entry *entry = ledger->entries; entry < ledger->entries + ledger->entry_count; entry++) {
        ledger->forgotten_count += entry->forgotten && entry->voided;
        if (entry->forgotten) entry->wanted = false;
        if (entry->wanted || !entry->job) continue;
        enum state state = state_of(NULL, ledger, entry).state;
        if (state == STATE_DONE ? !entry->outdated : state != STATE_FAILED || !(is_whole || entry->outdated))
            continue;
        ledger->outdated_count += entry->done;
        clear_entry(entry);
    }
}

/* Unless every point has failed, which speaks of the sweep and not of its values. */
static void rule_out_failures(struct ledger *ledger) {
    struct entry *end = ledger->entries + ledger->entry_count, *entry = ledger->entries;
    while (entry < end && !entry->done) entry++;
    if (entry == end) return;
    for (entry = ledger->entries; entry < end; entry++) {
        bool is_own_failure =
            entry->failure && !entry->interrupted && !entry->disturbed && !entry->needs_setting;
        entry->ruled_out = is_own_failure || (entry->job && script_is_unprepared(entry->job->script));
    }
}

static int load_lists(struct reader *reader, struct error *err) {
    const struct series *series = reader->ledger->series;
    if (load_list(reader, series->latest->points, err) < 0) return -1;
    for (size_t i = series->plan_count; i-- > 0;)
        if (series->plans[i]->script_count && load_list(reader, series->plans[i]->points, err) < 0) return -1;
    return 0;
}

/* The entries and the jobs need nothing of each other yet, so two threads can list them. */
struct listing {
    struct reader *reader;
    struct arena jobs_arena;
    struct error *entries_err, jobs_err;
    int entries_rc, jobs_rc;
    atomic_int next_part;
};

static void list_parts(void *context, size_t worker) {
    (void)worker;
    enum { ENTRIES, JOBS };
    struct listing *listing = context;
    struct ledger *ledger = listing->reader->ledger;
    for (int part; (part = listing->next_part++) <= JOBS;) {
        if (part == ENTRIES) listing->entries_rc = load_lists(listing->reader, listing->entries_err);
        if (part == JOBS)
            listing->jobs_rc = jobs_list(&listing->jobs_arena, ledger->series, ledger->queue, ledger->jobs,
                                         &listing->jobs_err);
    }
}

static int list_entries_and_jobs(struct reader *reader, struct error *err) {
    enum { JOBS_WORTH_A_THREAD = 1000 };
    size_t job_count = reader->ledger->job_count = jobs_count(reader->ledger->series);
    reader->ledger->jobs = ARENA_NEW(reader->arena, struct job, job_count);
    struct listing listing = {.reader = reader, .entries_err = err};
    workers_run(workers_count(0, job_count < JOBS_WORTH_A_THREAD ? 1 : 2), list_parts, NULL, &listing);
    arena_adopt(reader->arena, &listing.jobs_arena);
    int rc = listing.entries_rc;
    if (rc == 0 && listing.jobs_rc < 0) rc = error_set(err, "%s", listing.jobs_err.message);
    error_clear(&listing.jobs_err);
    return rc;
}

static int read_series(struct reader *reader, const struct series *series, struct error *err) {
    struct ledger *ledger = reader->ledger;
    if (list_entries_and_jobs(reader, err) < 0 || take_jobs(reader, err) < 0) return -1;
    if (!reader->request->points) {
        if (reader->list_count > 1 && !reader->request->keeps_outdated) outdated_mark(ledger);
        drop_old_points(reader);
    }
    const char *source =
        reader->request->point_source ? reader->request->point_source : series->latest->point_source;
    if (same(source, "search")) rule_out_failures(ledger);
    ledger->replaced_count = reader->voided_results - ledger->forgotten_count;
    return 0;
}

int ledger_read(struct arena *arena, const struct ledger_request *request, struct ledger *ledger,
                struct error *err) {
    *ledger = (struct ledger){.store = request->store, .series = request->series, .queue = request->queue};
    struct reader reader = {.arena = arena, .request = request, .ledger = ledger};
    reader.ids.arena = &reader.scratch;
    if (request->points) add_list(&reader, request->points);
    int rc = 0;
    if (request->series) {
        ledger->reading = request->reading ? request->reading : request->series->reading;
        rc = read_series(&reader, request->series, err);
    }
    arena_free(&reader.scratch);
    return rc;
}

void ledger_forget_kept_files(const struct ledger *ledger) {
    for (const struct job *job = ledger->jobs; job < ledger->jobs + ledger->job_count; job++)
        for (size_t i = 0; i < job->attempt_count; i++) job->attempts[i].content = (struct text){0};
}

const char *entry_id_text(struct arena *arena, const struct entry *entry) {
    struct text fields = point_fields(entry->row, POINT_ID);
    return text_string(arena, text_cut(&fields, '\t'));
}

static uint64_t count_nodes(const struct job *job) {
    const struct pack *pack = job->script->pack_count ? &job->script->packs[job->task] : NULL;
    if (!pack || !pack->row_count || pack->rows[0] >= job->list->row_count) return 0;
    return point_count(job->list->rows[pack->rows[0]], POINT_NODES);
}

uint64_t ledger_node_seconds(const struct ledger *ledger) {
    uint64_t total_us = 0, nodes = 0;
    for (const struct job *job = ledger->jobs; job < ledger->jobs + ledger->job_count; job++) {
        /* The tasks of an array all have the same allocation. */
        if (job->task == 0) nodes = count_nodes(job);
        total_us += job->busy_us * nodes;
    }
    return total_us / 1000000;
}
