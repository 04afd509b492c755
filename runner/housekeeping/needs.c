#include "runner/housekeeping/needs.h"

#include "common/base/files.h"

static void pass_over(void *context, const struct record *record) {
    (void)context;
    (void)record;
}

/* 1 if each of the script's jobs has said its last word, and will not be started again. */
static int has_ended(struct arena *arena, const struct plan *plan, const struct script *script,
                     struct error *err) {
    size_t job_count = script_job_count(script), ended_count = 0;
    bool *ended = ARENA_NEW(arena, bool, job_count);
    struct attempt_file file = {.window = {.arena = arena}};
    struct strings names;
    int rc = folder_list(arena, plan->path, &names, err);
    for (size_t i = 0; i < names.count && rc == 0; i++) {
        struct attempt attempt = {.folder = plan->path, .name = names.items[i]};
        struct text name;
        uint64_t task;
        if (!attempt_parse_name(names.items[i], &name, &task, &attempt) || !text_is(name, script->name) ||
            attempt.writer || task >= job_count || ended[task])
            continue;
        rc = attempt_scan(arena, &file, &attempt, pass_over, NULL, err);
        ended[task] = attempt.stop_code && !attempt_stopped_as(&attempt, STOP_INTERRUPTED);
        ended_count += ended[task];
    }
    attempt_file_close(&file);
    return rc < 0 ? -1 : ended_count == job_count;
}

/* A script that was rendered, or whose submission got no clear answer, may start at any time. */
static bool may_start_unseen(const struct script *script) {
    return !script->withdrawn && (script->outcome == OUTCOME_NONE || script->outcome == OUTCOME_UNCERTAIN);
}

/* A build on the login node is in no queue. */
static int is_building_on_login(struct arena *arena, const struct view *view, const struct plan *plan,
                                const struct script *script, struct error *err) {
    if (script->outcome != OUTCOME_ACCEPTED || !same(script->reply, "login")) return 0;
    int ended = has_ended(arena, plan, script, err);
    if (ended != 0) return ended < 0 ? -1 : 0;
    struct answer alive = {0};
    if (same(plan->submitter_host, view->place.home_host) &&
        host_run(arena, view->place.host, "is_alive", STRINGS(plan->submitter_process), &alive, err) < 0)
        return -1;
    return alive.status == 0;
}

static int is_live(struct arena *arena, const struct view *view, const struct queue *queue, struct plan *plan,
                   struct needs *needs, struct error *err) {
    const char *silence = queue->silence ? queue->silence : queue_for(queue, plan)->silence;
    size_t count = 0;
    if (!silence) live_job_ids(arena, queue, plan, &count);
    if (count || strings_find(queue->submitting, plan->name) >= 0) return 1;
    if (plan_list_files(arena, plan, err) < 0) return -1;
    for (const struct script *script = plan->scripts; script < plan->scripts + plan->script_count; script++) {
        int building = is_building_on_login(arena, view, plan, script, err);
        if (building != 0) return building;
        bool is_unanswered = silence && script->outcome == OUTCOME_ACCEPTED;
        if (script_is_unprepared(script) || (!is_unanswered && !may_start_unseen(script))) continue;
        int ended = has_ended(arena, plan, script, err);
        if (ended == 0 && is_unanswered) needs->silence = silence;
        if (ended <= 0) return ended < 0 ? -1 : 1;
    }
    return 0;
}

static bool is_latest(const struct store *store, const struct series *series) {
    for (const struct series *rival = store->series; rival < store->series + store->series_count; rival++)
        if (rival->submitted && rival->latest->number > series->latest->number &&
            same(rival->key.partition, series->key.partition) &&
            same(rival->key.toolchain, series->key.toolchain) &&
            (!*rival->key.profile || *series->key.profile))
            return false;
    return true;
}

static int read_scripts(struct arena *arena, const struct plan *plan, struct text *scripts,
                        struct error *err) {
    struct buffer all = {.arena = arena};
    for (size_t i = 0; i < plan->files.count; i++) {
        struct text text;
        if (!same(path_ending(plan->files.items[i]), ".sh")) continue;
        if (file_read(arena, path_join(arena, plan->path, plan->files.items[i]), &text, err) < 0) return -1;
        /* The lines that name keys are few, and the scripts of a large sweep are not. */
        while (text.length) {
            struct text line = text_cut(&text, '\n');
            if (memmem(line.data, line.length, "_build ", 7) ||
                memmem(line.data, line.length, "qs_sources=", 11))
                buffer_append(&all, line.data, line.length);
        }
    }
    *scripts = buffer_text(&all);
    return 0;
}

int needs_find(struct arena *arena, struct views *views, struct view *view, struct needs *needs,
               struct error *err) {
    const struct store *store = &view->store;
    *needs = (struct needs){.store = store,
                            .of_plans = ARENA_NEW(arena, enum need, store->plan_count + 1),
                            .scripts = ARENA_NEW(arena, struct text, store->plan_count + 1)};
    for (const struct series *series = store->series; series < store->series + store->series_count;
         series++) {
        const struct queue *queue = views_queue(arena, views, view, series);
        enum need need = !series->current ? NEED_NONE : is_latest(store, series) ? NEED_LATEST : NEED_SHOWN;
        for (size_t i = 0; i < series->plan_count; i++) {
            struct plan *plan = series->plans[i];
            size_t position = (size_t)(plan - store->plans);
            int live = is_live(arena, view, queue, plan, needs, err);
            if (live < 0) return -1;
            needs->of_plans[position] = live ? NEED_LIVE : need;
            if (!*plan->format && needs->of_plans[position] != NEED_NONE &&
                (plan_list_files(arena, plan, err) < 0 ||
                 read_scripts(arena, plan, &needs->scripts[position], err) < 0))
                return -1;
        }
    }
    return 0;
}

static bool uses_key(const struct plan *plan, struct text scripts, const char *key) {
    return same(plan->snapshot, key) || strings_find(plan->build_keys, key) >= 0 ||
           strings_find(plan->prepare_keys, key) >= 0 ||
           (scripts.length && memmem(scripts.data, scripts.length, key, strlen(key)));
}

enum need need_of_key(const struct needs *needs, const char *key) {
    enum need greatest = NEED_NONE;
    for (size_t i = 0; i < needs->store->plan_count; i++)
        if (needs->of_plans[i] > greatest && uses_key(&needs->store->plans[i], needs->scripts[i], key))
            greatest = needs->of_plans[i];
    return greatest;
}

enum need need_of_plan(const struct needs *needs, uint64_t number) {
    for (size_t i = 0; i < needs->store->plan_count; i++)
        if (needs->store->plans[i].number == number) return needs->of_plans[i];
    return NEED_LIVE;
}
