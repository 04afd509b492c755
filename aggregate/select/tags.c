#include "aggregate/select/tags.h"

#define ABSENT SIZE_MAX

struct maker {
    struct arena *arena;
    struct tags *tags;
    struct strings parameters, declared; /* those and the derived values; those alone */
    struct strings plain_names, plain_values;
    bool with[FIELD_COUNT];
};

static bool is_a_resource(const char *name) {
    enum field field = field_named(name);
    return field < FIELD_COUNT && known_columns[field].role == ROLE_RESOURCE;
}

long tags_find(const struct tags *tags, const char *name) {
    for (size_t i = 0; i < tags->shown; i++)
        if (same(tags->columns[i].name, name)) return (long)i;
    return -1;
}

size_t combined_tag_count(struct strings names) {
    for (size_t i = 0; i <= FIELD_REPEAT; i++)
        if (i >= names.count || !same(names.items[i], field_names[i])) return 0;
    long last = strings_find(names, "gpus");
    return last < 0 ? 0 : (size_t)last + 1;
}

static size_t add_column(struct maker *maker, struct column column) {
    struct tags *tags = maker->tags;
    *ARENA_PUSH(maker->arena, tags->columns, tags->count) = column;
    tags->shown = tags->count;
    return tags->count - 1;
}

/* A parameter keeps its name, and the field gives way. */
static void add_field(struct maker *maker, enum field field) {
    if (maker->tags->places[field] != ABSENT) return;
    const struct known_column *known = &known_columns[field];
    const char *name = known->name;
    while (strings_find(maker->parameters, name) >= 0) name = arena_printf(maker->arena, "record_%s", name);
    maker->tags->places[field] =
        add_column(maker, (struct column){.name = name, .role = known->role, .groups = known->groups});
}

static int read_with(struct maker *maker, struct strings with, struct error *err) {
    struct strings known = columns_to_add(maker->arena);
    for (size_t i = 0; i < with.count; i++) {
        if (same(with.items[i], "all")) {
            for (enum field field = 0; field < FIELD_COUNT; field++)
                maker->with[field] |= known_columns[field].shown == SHOWN_WITH;
        } else if (strings_find(known, with.items[i]) >= 0) {
            maker->with[field_named(with.items[i])] = true;
        } else {
            return error_mistake(err, "--with %s: no such column; there are %s, and all", with.items[i],
                                 strings_join(maker->arena, known, ", "));
        }
    }
    return 0;
}

static void add_parameters(struct maker *maker, const struct point *point) {
    const struct entry *entry = point->entry;
    const struct plan *plan = entry->job ? entry->job->plan : point->ledger->series->latest;
    for (size_t i = 0; i < entry->list->value_names.count; i++) {
        const char *name = entry->list->value_names.items[i];
        if (is_a_resource(name) || column_name_is_reserved(name)) continue;
        strings_add_once(maker->arena, &maker->parameters, name);
        if (strings_find(plan->derived, name) < 0) strings_add_once(maker->arena, &maker->declared, name);
    }
}

static void survey_points(struct maker *maker, const struct point *points, size_t count) {
    const struct entry *previous = &(struct entry){0};
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = points[i].entry;
        if (entry->list != previous->list) add_parameters(maker, &points[i]);
        if (entry->facts && entry->facts != previous->facts && facts_find(entry->facts, "monitor"))
            maker->tags->is_monitored = true;
        previous = entry;
    }
}

static bool only_setup_tells_apart(const struct selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        const struct chosen_series *a = &selection->series[i];
        for (const struct chosen_series *b = a + 1; b < selection->series + selection->count; b++)
            if (same(a->store->sweep, b->store->sweep) && same(a->store->site, b->store->site) &&
                series_key_competes(a->key, b->key) && same(a->key->revision, b->key->revision) &&
                !same(a->key->setup, b->key->setup))
                return true;
    }
    return false;
}

static bool all_are_workstations(const struct selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        const struct chosen_series *series = &selection->series[i];
        if (!series->copy_count || !series->copies[0].series->latest->flags.per_host) return false;
    }
    return true;
}

static bool clusters_differ(const struct selection *selection) {
    for (size_t i = 1; i < selection->count; i++) {
        const struct chosen_series *a = &selection->series[i - 1], *b = &selection->series[i];
        const char *own = a->first_plan->cluster, *other = b->first_plan->cluster;
        if (a->store == b->store && *own && *other && !same(own, other)) return true;
    }
    return false;
}

static int add_plain_tag(struct maker *maker, const char *name, const char *value, struct error *err) {
    if (same(name, "source") || strings_find(maker->plain_names, name) >= 0)
        return error_mistake(err, "the tag %s is given twice, or is one that qsweep sets", name);
    strings_add(maker->arena, &maker->plain_names, name);
    strings_add(maker->arena, &maker->plain_values, value);
    return 0;
}

static int read_gpu_info(struct maker *maker, const char *path, struct error *err) {
    struct gpu_identity gpu;
    if (gpu_identify_file(maker->arena, path, &gpu, err) < 0) {
        err->mistake = true;
        return -1;
    }
    if (add_plain_tag(maker, "gpu", gpu.name, err) < 0) return -1;
    const char *values[] = {gpu.uuid, gpu.memory_mib, gpu.driver};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (maker->with[FIELD_GPU_UUID + i] &&
            add_plain_tag(maker, field_names[FIELD_GPU_UUID + i], values[i], err) < 0)
            return -1;
    return 0;
}

static int read_plain_tags(struct maker *maker, const struct read_options *options, struct error *err) {
    struct path_pattern *pattern = &maker->tags->pattern;
    if (options->path_tags && path_pattern_parse(maker->arena, options->path_tags, pattern, err) < 0)
        return -1;
    for (size_t i = 0; i < pattern->names.count; i++)
        if (add_plain_tag(maker, pattern->names.items[i], "", err) < 0) return -1;
    for (size_t i = 0; i < options->tags.count; i++) {
        const char *typed = options->tags.items[i], *equals = strchr(typed, '=');
        if (!equals || equals == typed) return error_mistake(err, "--tag %s: expected NAME=VALUE", typed);
        if (add_plain_tag(maker, arena_copy(maker->arena, typed, (size_t)(equals - typed)), equals + 1, err) <
            0)
            return -1;
    }
    return options->gpu_info ? read_gpu_info(maker, options->gpu_info, err) : 0;
}

static void add_plain_columns(struct maker *maker, bool has_stores) {
    add_field(maker, FIELD_SOURCE);
    for (size_t i = 0; i < maker->plain_names.count; i++) {
        const char *name = maker->plain_names.items[i];
        bool is_resource = is_a_resource(name);
        if (tags_find(maker->tags, name) >= 0 || strings_find(maker->parameters, name) >= 0 ||
            (is_resource && has_stores))
            continue;
        bool tells_repeats =
            same(name, "job") || same(name, "job_id") || same(name, "repeat") || same(name, "run");
        add_column(maker, (struct column){.name = name,
                                          .role = is_resource ? ROLE_RESOURCE : ROLE_TAG,
                                          .groups = !tells_repeats});
    }
}

static void add_store_tags(struct maker *maker, const struct selection *selection) {
    struct tags *tags = maker->tags;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (column_name_is_reserved(field_names[field])) add_field(maker, field);
    if (only_setup_tells_apart(selection)) {
        add_field(maker, FIELD_SETUP);
        tags->columns[tags->places[FIELD_SETUP]].groups = true;
        /* A name says more than the setup's hash. */
        tags->columns[tags->places[FIELD_HOST]].groups = all_are_workstations(selection);
        if (clusters_differ(selection)) {
            add_field(maker, FIELD_CLUSTER);
            tags->columns[tags->places[FIELD_CLUSTER]].groups = true;
        }
    }
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (maker->with[field] || (tags->is_monitored && known_columns[field].shown == SHOWN_MONITORED))
            add_field(maker, field);
}

static void add_columns(struct maker *maker, const struct inputs *inputs, const struct selection *selection) {
    bool has_stores = inputs->store_count;
    if (has_stores) add_store_tags(maker, selection);
    if (inputs->file_count) add_plain_columns(maker, has_stores);
    if (!has_stores) return;
    for (size_t i = 0; i < maker->parameters.count; i++) {
        const char *name = maker->parameters.items[i];
        add_column(maker, (struct column){.name = name,
                                          .role = ROLE_PARAMETER,
                                          .groups = true,
                                          .is_derived = strings_find(maker->declared, name) < 0});
    }
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (known_columns[field].role == ROLE_RESOURCE) add_field(maker, field);
    size_t shown = maker->tags->count;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (known_columns[field].shown != SHOWN_FOR_FILES) add_field(maker, field);
    maker->tags->shown = shown;
}

static void place_plain_values(struct maker *maker) {
    struct tags *tags = maker->tags;
    tags->file_values = ARENA_NEW(maker->arena, struct text, tags->count + 1);
    tags->pattern_places = ARENA_NEW(maker->arena, size_t, maker->plain_names.count);
    for (size_t i = 0; i <= tags->count; i++) tags->file_values[i] = text_of("");
    for (size_t i = 0; i < maker->plain_names.count; i++) {
        tags->pattern_places[i] = (size_t)tags_find(tags, maker->plain_names.items[i]);
        tags->file_values[tags->pattern_places[i]] = text_of(maker->plain_values.items[i]);
    }
}

int tags_make(struct arena *arena, const struct read_options *options, const struct inputs *inputs,
              const struct selection *selection, struct tags *tags, struct error *err) {
    *tags = (struct tags){0};
    struct maker maker = {.arena = arena, .tags = tags};
    for (size_t i = 0; i < FIELD_COUNT; i++) tags->places[i] = ABSENT;
    if (read_with(&maker, options->with, err) < 0 || read_plain_tags(&maker, options, err) < 0) return -1;
    if (!inputs->file_count && maker.plain_names.count)
        return error_mistake(
            err, "--tag, --path-tags and --gpu-info are for plain files, and these inputs are run stores");
    if (!inputs->store_count && options->with.count && !options->gpu_info)
        return error_mistake(
            err, "--with adds what a run store or --gpu-info records, and these inputs are plain files");
    for (size_t i = 0; i < selection->count; i++) {
        survey_points(&maker, selection->series[i].done, selection->series[i].done_count);
        survey_points(&maker, selection->series[i].missing, selection->series[i].missing_count);
    }
    add_columns(&maker, inputs, selection);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (tags->places[i] == ABSENT) tags->places[i] = tags->count;
    place_plain_values(&maker);
    return 0;
}
