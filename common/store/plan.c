#include "common/store/plan.h"

#include "common/base/files.h"
#include "common/store/fields.h"
#include "common/store/format_1.h"
#include "common/store/points.h"

#include <errno.h>
#include <time.h>

const char *const outcome_names[] = {"", "accepted", "refused", "deferred", "uncertain"};

/* One row for each key of the file; a list is a struct strings, anything else a string. */
struct plan_key {
    const char *name;
    size_t offset;
    bool is_list;
    bool is_request; /* says what was asked for, not when or by whom */
};

#define KEY(key, member, ...)                                                                                \
    { .name = key, .offset = offsetof(struct plan, member), __VA_ARGS__ }
static const struct plan_key plan_keys[] = {
    KEY("name", name, ),
    KEY("created", created, ),
    KEY("format", format, ),
    KEY("purpose", purpose, ),
    KEY("home_host", home_host, ),
    KEY("home_path", home_path, ),
    KEY("home_inode", home_inode, ),
    KEY("submitter_host", submitter_host, ),
    KEY("submitter_process", submitter_process, ),
    KEY("scheduler", scheduler, ),
    KEY("clusters", clusters, ),
    KEY("user", user, ),
    KEY("cluster", cluster, ),
    KEY("project", project, ),
    KEY("commit", commit, ),
    KEY("sweep_file", sweep_file, ),
    KEY("snapshot", snapshot, ),
    KEY("command", command, .is_list = true),
    KEY("site_files", site_files, .is_list = true),
    KEY("build_keys", build_keys, .is_list = true),
    KEY("prepare_keys", prepare_keys, .is_list = true),
    KEY("setup_names", setup_names, .is_list = true),
    KEY("setup_values", setup_values, .is_list = true),
    KEY("file_lag_s", file_lag_s, ),
    KEY("partition", series.partition, .is_request = true),
    KEY("toolchain", series.toolchain, .is_request = true),
    KEY("label", series.label, .is_request = true),
    KEY("profile", series.profile, .is_request = true),
    KEY("revision", series.revision, .is_request = true),
    KEY("setup", series.setup, .is_request = true),
    KEY("setup_hash", setup_hash, .is_request = true),
    KEY("files_hash", files_hash, .is_request = true),
    KEY("point_source", point_source, .is_request = true),
    KEY("voided", voided, .is_list = true),
    KEY("scope", scope, .is_request = true),
    KEY("points", points, .is_request = true),
    KEY("derived", derived, .is_list = true),
};

/* The plan's own keys, then its reading's. False past the last. */
static bool key_at(size_t position, struct plan_key *key) {
    if (position < COUNT_OF(plan_keys)) {
        *key = plan_keys[position];
        return true;
    }
    const struct reading_key *of_reading = &reading_keys[position - COUNT_OF(plan_keys)];
    *key = (struct plan_key){.name = of_reading->name,
                             .offset = offsetof(struct plan, reading) + of_reading->offset,
                             .is_list = of_reading->is_list,
                             .is_request = true};
    return key->name != NULL;
}

#define FLAG(name)                                                                                           \
    { #name, offsetof(struct scheduler_flags, name) }
static const struct {
    const char *name;
    size_t offset;
} flag_keys[] = {FLAG(has_queue),          FLAG(allocates),  FLAG(per_host), FLAG(per_store),
                 FLAG(forgets_ended_jobs), FLAG(multi_node), FLAG(arrays)};

static bool *flag_at(const struct plan *plan, size_t position) {
    return (bool *)((char *)&plan->flags + flag_keys[position].offset);
}

static void *member(const struct plan *plan, const struct plan_key *key) {
    return (char *)plan + key->offset;
}

static void format_key(struct buffer *lines, const struct plan *plan, const struct plan_key *key) {
    if (key->is_list) {
        field_list_line(lines, key->name, *(struct strings *)member(plan, key));
        return;
    }
    const char *value = *(const char **)member(plan, key);
    field_line(lines, key->name, value ? value : "");
}

static struct buffer format_keys(struct arena *arena, const struct plan *plan, bool request_only) {
    struct buffer lines = {.arena = arena};
    struct plan_key key;
    for (size_t i = 0; key_at(i, &key); i++)
        if (!request_only || key.is_request) format_key(&lines, plan, &key);
    return lines;
}

struct text plan_format_reading(struct arena *arena, const struct reading *reading) {
    const struct plan plan = {.reading = *reading};
    struct buffer lines = {.arena = arena};
    struct plan_key key;
    for (size_t i = COUNT_OF(plan_keys); key_at(i, &key); i++) format_key(&lines, &plan, &key);
    return buffer_text(&lines);
}

static void format_pack(struct buffer *lines, const struct pack *pack) {
    buffer_add(lines, "pack");
    for (size_t first = 0, last; first < pack->row_count; first = last + 1) {
        for (last = first; last + 1 < pack->row_count && pack->rows[last + 1] == pack->rows[last] + 1;)
            last++;
        buffer_add(lines, first ? "," : "\t");
        buffer_add_count(lines, pack->rows[first]);
        if (last == first) continue;
        buffer_add(lines, "-");
        buffer_add_count(lines, pack->rows[last]);
    }
    buffer_add(lines, "\n");
}

struct text plan_format(struct arena *arena, const struct plan *plan) {
    struct buffer lines = format_keys(arena, plan, false);
    struct strings flags = {0};
    for (size_t i = 0; i < COUNT_OF(flag_keys); i++)
        if (*flag_at(plan, i)) strings_add(arena, &flags, flag_keys[i].name);
    field_list_line(&lines, "flags", flags);
    for (const struct script *script = plan->scripts; script < plan->scripts + plan->script_count; script++) {
        field_list_line(&lines, arena_printf(arena, "script\t%s", script->name), script->builds);
        if (script->prepares.count) field_list_line(&lines, "prepares", script->prepares);
        for (size_t i = 0; i < script->pack_count; i++) format_pack(&lines, &script->packs[i]);
    }
    buffer_add(&lines, "end\n");
    return buffer_text(&lines);
}

static struct strings parse_list(struct arena *arena, struct text line) {
    struct strings list = {0};
    bool ends_empty = line.length && line.data[line.length - 1] == '\t';
    while (line.length) strings_add(arena, &list, field_next_string(arena, &line));
    if (ends_empty) strings_add(arena, &list, "");
    return list;
}

static bool take_range(struct text *ranges, uint64_t *first, uint64_t *last) {
    struct text range = text_cut(ranges, ',');
    if (!text_cut_count(&range, '-', first)) return false;
    if (!text_to_count(range, last)) *last = *first;
    return *last < MOST_POINTS;
}

static bool parse_pack(struct arena *arena, struct text ranges, struct pack *pack) {
    uint64_t first, last;
    size_t count = 0;
    for (struct text rest = ranges; rest.length;) {
        if (!take_range(&rest, &first, &last)) return false;
        if (first <= last) count += last - first + 1;
    }
    pack->rows = ARENA_NEW(arena, uint32_t, count);
    while (ranges.length && take_range(&ranges, &first, &last))
        while (first <= last) pack->rows[pack->row_count++] = (uint32_t)first++;
    return true;
}

/* These become parts of paths and commands. */
static bool is_plain_name(const char *name) {
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static bool parse_line(struct arena *arena, struct text line, struct plan *plan) {
    struct text name = text_cut(&line, '\t');
    struct script *last = plan->script_count ? &plan->scripts[plan->script_count - 1] : NULL;
    if (text_is(name, "pack"))
        return last && parse_pack(arena, line, ARENA_PUSH(arena, last->packs, last->pack_count));
    if (text_is(name, "prepares")) {
        if (last) last->prepares = parse_list(arena, line);
        return last != NULL;
    }
    if (text_is(name, "flags")) {
        struct strings flags = parse_list(arena, line);
        for (size_t i = 0; i < COUNT_OF(flag_keys); i++)
            *flag_at(plan, i) = strings_find(flags, flag_keys[i].name) >= 0;
        return true;
    }
    if (text_is(name, "script")) {
        struct script *script = ARENA_PUSH(arena, plan->scripts, plan->script_count);
        script->name = field_next_string(arena, &line);
        script->builds = parse_list(arena, line);
        script->reply = "";
        return is_plain_name(script->name);
    }
    struct plan_key key;
    for (size_t i = 0; key_at(i, &key); i++) {
        if (!text_is(name, key.name)) continue;
        if (key.is_list)
            *(struct strings *)member(plan, &key) = parse_list(arena, line);
        else
            *(const char **)member(plan, &key) = field_next_string(arena, &line);
    }
    return true;
}

static bool is_whole(const struct plan *plan) {
    return *plan->name && is_plain_name(plan->points) &&
           plan->setup_names.count == plan->setup_values.count && reading_is_whole(&plan->reading);
}

static int parse_plan(struct arena *arena, const char *path, struct text lines, struct plan *plan,
                      struct error *err) {
    struct plan_key key;
    for (size_t i = 0; key_at(i, &key); i++)
        if (!key.is_list) *(const char **)member(plan, &key) = "";
    for (size_t number = 1; lines.length; number++) {
        struct text line = text_cut(&lines, '\n');
        if (text_is(line, "end") && is_whole(plan)) return 0;
        if (!parse_line(arena, line, plan))
            return error_set(err, "%s:%zu: the plan is damaged", path, number);
    }
    return error_set(err, "%s: the plan is cut short or damaged", path);
}

static void parse_ids(struct arena *arena, struct text lines, struct plan *plan) {
    /* A last line with no newline is torn: its id may lack digits. */
    while (lines.length && memchr(lines.data, '\n', lines.length)) {
        struct text line = text_cut(&lines, '\n');
        struct script *script = plan_find_script(plan, text_cut(&line, '\t'));
        struct text outcome = text_cut(&line, '\t');
        for (enum outcome i = OUTCOME_ACCEPTED; script && i <= OUTCOME_UNCERTAIN; i++) {
            if (!text_is(outcome, outcome_names[i])) continue;
            script->outcome = i;
            script->reply = field_next_string(arena, &line);
        }
    }
}

int plan_read(struct arena *arena, const char *path, struct plan *plan, struct error *err) {
    plan->path = path;
    const char *file = path_join(arena, path, "plan");
    struct text content;
    if (file_read(arena, file, &content, err) < 0) return -1;
    if (parse_plan(arena, file, content, plan, err) < 0) {
        errno = EINVAL;
        return -1;
    }
    if (!*plan->format) format_1_complete_plan(arena, plan);
    if (!plan->script_count) return 0;
    if (file_read(arena, path_join(arena, path, "ids"), &content, err) < 0) {
        if (errno != ENOENT) return -1;
        error_clear(err);
    }
    parse_ids(arena, content, plan);
    return 0;
}

int plan_list_files(struct arena *arena, struct plan *plan, struct error *err) {
    if (!plan->script_count || plan->is_closed) return 0;
    if (folder_list_unsorted(arena, plan->path, &plan->files, err) < 0) return -1;
    for (size_t i = 0; i < plan->files.count; i++) {
        const char *name = plan->files.items[i], *ending = strchr(name, '.');
        if (!ending || ending[1] != 'w' || !same(ending, ".withdrawn")) continue;
        struct script *script = plan_find_script(plan, (struct text){name, (size_t)(ending - name)});
        if (script) script->withdrawn = true;
    }
    return 0;
}

struct script *plan_find_script(const struct plan *plan, struct text name) {
    /* job-N stands at N-1, or at N behind a build job, which spares a search of a long plan. */
    struct text digits = name;
    uint64_t number = 1;
    if (text_skip(&digits, "job-")) text_to_count(digits, &number);
    for (size_t i = 0; i < plan->script_count; i++) {
        struct script *script = &plan->scripts[(number - 1 + i) % plan->script_count];
        if (text_is(name, script->name)) return script;
    }
    return NULL;
}

const char *plan_job_name(struct arena *arena, const struct plan *plan, const struct script *script) {
    return arena_printf(arena, "%s.%s", plan->name, script->name);
}

const char *plan_setup_variable(const struct plan *plan, size_t part) {
    struct text name = text_of(plan->setup_names.items[part]);
    return text_skip(&name, "env ") ? name.data : NULL;
}

bool plan_is_rendered_only(const struct plan *plan) {
    return same(plan->purpose, "render");
}

bool plan_only_voids(const struct plan *plan) {
    return plan->voided.count > 0;
}

bool plan_same_request(struct arena *arena, const struct plan *a, const struct plan *b) {
    return same(format_keys(arena, a, true).data, format_keys(arena, b, true).data);
}

bool plans_read_alike(const struct plan *a, const struct plan *b) {
    return same(a->series.revision, b->series.revision) && same(a->reading.results, b->reading.results);
}

bool series_key_competes(const struct series_key *a, const struct series_key *b) {
    return same(a->label, b->label) && same(a->partition, b->partition) && same(a->toolchain, b->toolchain) &&
           same(a->profile, b->profile);
}

bool series_key_equal(const struct series_key *a, const struct series_key *b) {
    return same(a->revision, b->revision) && same(a->setup, b->setup) && series_key_competes(a, b);
}

int64_t plan_created_s(const struct plan *plan) {
    struct tm parts = {0};
    return strptime(plan->created, "%Y-%m-%dT%H:%M:%S", &parts) ? timegm(&parts) : 0;
}

bool plans_compete(const struct plan *a, const struct plan *b) {
    bool hosts_differ = a->flags.per_host && b->flags.per_host && !same(a->home_host, b->home_host);
    bool are_apart = hosts_differ || (*a->cluster && *b->cluster && !same(a->cluster, b->cluster));
    return series_key_competes(&a->series, &b->series) &&
           !(are_apart && same(a->series.revision, b->series.revision));
}
