#include "aggregate/select/tags.h"

const char *const field_names[FIELD_COUNT] = {
    "sweep",  "site",   "partition",     "toolchain", "label",     "revision",   "host",
    "gpu",    "job_id", "repeat",        "setup",     "node_list", "gpu_uuid",   "gpu_memory_mib",
    "driver", "cuda",   "compiler",      "modules",   "cpu",       "start_time", "elapsed_s",
    "nodes",  "tasks",  "cpus_per_task", "gpus",      "source"};

#define ABSENT SIZE_MAX

struct maker {
    struct arena *arena;
    struct tags *tags;
    struct strings parameters, plain_names, plain_values;
    bool with[FIELD_COUNT];
};

static struct strings fields_between(enum field first, enum field last) {
    return (struct strings){(const char **)field_names + first, last - first + 1};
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
    return (tags->shown = tags->count) - 1;
}

/* A parameter keeps its name, and the field gives way. */
static void add_field(struct maker *maker, enum field field, enum role role, bool groups) {
    const char *name = field_names[field];
    while (strings_find(maker->parameters, name) >= 0) name = arena_printf(maker->arena, "record_%s", name);
    if (maker->tags->places[field] == ABSENT)
        maker->tags->places[field] = add_column(maker, (struct column){name, role, groups});
}

static int read_with(struct maker *maker, struct strings with, struct error *err) {
    struct strings known = fields_between(FIELD_SETUP, FIELD_ELAPSED);
    for (size_t i = 0; i < with.count; i++) {
        long found = strings_find(known, with.items[i]);
        if (found < 0 && !same(with.items[i], "all"))
            return error_mistake(err, "--with %s: no such column; there are %s, and all", with.items[i],
                                 strings_join(maker->arena, known, ", "));
        for (size_t j = 0; j < known.count; j++)
            maker->with[FIELD_SETUP + j] |= found < 0 || (size_t)found == j;
    }
    return 0;
}

static void add_parameters_of(struct maker *maker, const struct point *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct point_list *list = points[i].entry->list;
        if (i && list == points[i - 1].entry->list) continue;
        for (size_t j = 0; j < list->value_names.count; j++) {
            const char *name = list->value_names.items[j];
            if (strings_find(maker->parameters, name) < 0 &&
                strings_find(fields_between(FIELD_NODES, FIELD_GPUS), name) < 0 &&
                strings_find(fields_between(FIELD_SWEEP, FIELD_REPEAT), name) < 0)
                strings_add(maker->arena, &maker->parameters, name);
        }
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
        if (!series->copy_count || !same(series->copies[0].series->latest->scheduler, "local")) return false;
    }
    return true;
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
    if (gpu_identify_file(maker->arena, path, &gpu, err) < 0) return err->mistake = true, -1;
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
    add_field(maker, FIELD_SOURCE, ROLE_TAG, false);
    for (size_t i = 0; i < maker->plain_names.count; i++) {
        const char *name = maker->plain_names.items[i];
        bool is_resource = strings_find(fields_between(FIELD_NODES, FIELD_GPUS), name) >= 0;
        if (tags_find(maker->tags, name) >= 0 || strings_find(maker->parameters, name) >= 0 ||
            (is_resource && has_stores))
            continue;
        bool tells_repeats =
            same(name, "job") || same(name, "job_id") || same(name, "repeat") || same(name, "run");
        add_column(maker, (struct column){name, is_resource ? ROLE_RESOURCE : ROLE_TAG, !tells_repeats});
    }
}

static void add_columns(struct maker *maker, const struct inputs *inputs, const struct selection *selection) {
    bool has_stores = inputs->store_count, by_setup = only_setup_tells_apart(selection);
    bool by_host = by_setup && all_are_workstations(selection); /* a name says more than the setup's hash */
    for (enum field field = 0; has_stores && field <= FIELD_REPEAT; field++)
        add_field(maker, field, ROLE_TAG,
                  field <= FIELD_REVISION || field == FIELD_GPU || (by_host && field == FIELD_HOST));
    if (by_setup) add_field(maker, FIELD_SETUP, ROLE_TAG, true);
    for (enum field field = FIELD_SETUP; has_stores && field <= FIELD_ELAPSED; field++)
        if (maker->with[field]) add_field(maker, field, ROLE_TAG, false);
    if (inputs->file_count) add_plain_columns(maker, has_stores);
    if (!has_stores) return;
    for (size_t i = 0; i < maker->parameters.count; i++)
        add_column(maker, (struct column){maker->parameters.items[i], ROLE_PARAMETER, true});
    for (enum field field = FIELD_NODES; field <= FIELD_GPUS; field++)
        add_field(maker, field, ROLE_RESOURCE, true);
    size_t shown = maker->tags->count;
    for (enum field field = FIELD_SETUP; field <= FIELD_ELAPSED; field++)
        add_field(maker, field, ROLE_TAG, false);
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
    if (!inputs->file_count && (maker.plain_names.count || options->columns.count))
        return error_mistake(err, "--tag, --path-tags, --gpu-info and --columns are for plain files, and "
                                  "these inputs are run stores");
    if (!inputs->store_count && options->with.count && !options->gpu_info)
        return error_mistake(
            err, "--with adds what a run store or --gpu-info records, and these inputs are plain files");
    for (size_t i = 0; i < selection->count; i++) {
        add_parameters_of(&maker, selection->series[i].done, selection->series[i].done_count);
        add_parameters_of(&maker, selection->series[i].missing, selection->series[i].missing_count);
    }
    add_columns(&maker, inputs, selection);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (tags->places[i] == ABSENT) tags->places[i] = tags->count;
    place_plain_values(&maker);
    return 0;
}
