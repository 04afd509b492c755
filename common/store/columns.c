#include "common/store/columns.h"

#include "common/base/files.h"
#include "common/base/hash.h"
#include "common/gpu/listing.h"
#include "common/table/number.h"

bool column_needs_record(enum field field) {
    if (field == FIELD_COUNT) return false;
    enum column_source source = known_columns[field].source;
    return source == FROM_FACT || source == FROM_LISTING || source == FROM_RECORD;
}

const char *series_column(const struct store *store, const struct series_key *key, enum field field) {
    switch (field) {
    case FIELD_SWEEP: return store->sweep;
    case FIELD_SITE: return store->site;
    case FIELD_PARTITION: return key->partition;
    case FIELD_TOOLCHAIN: return key->toolchain;
    case FIELD_LABEL: return key->label;
    case FIELD_REVISION: return key->revision;
    case FIELD_SETUP: return key->setup;
    default: return "";
    }
}

enum { USUAL_FACTS = 32 };

struct named_field {
    const char *name;
    enum field field;
};

struct point_columns_state {
    struct arena *arena;
    bool is_wanted[FIELD_COUNT];
    /* What the values were last made from, since neighbouring points share most of it: */
    const struct ledger *ledger;
    const struct entry *entry;
    const struct plan *plan;
    bool plan_has_kept_files;
    const struct facts *facts;
    uint64_t gpu_count, start_us, elapsed_us;
    bool has_record;
    bool has_point_facts;
    struct named_field fact_fields[USUAL_FACTS];

    const struct facts *listed_facts; /* whose listing of GPUs has the hash below */
    struct hash listing_hash;
    struct id_map gpu_ids;
    struct gpu_identity *gpus;
    size_t known_gpus;
    struct buffer environment, kept_in;
    char start_time[NUMBER_SIZE], elapsed[NUMBER_SIZE];
};

struct point_columns point_columns_make(struct arena *arena) {
    struct point_columns columns = {.state = ARENA_NEW(arena, struct point_columns_state, 1)};
    *columns.state = (struct point_columns_state){
        .arena = arena, .gpu_ids.arena = arena, .environment.arena = arena, .kept_in.arena = arena};
    for (enum field field = 0; field < FIELD_COUNT; field++) columns.values[field] = text_of("");
    return columns;
}

static void take_plan(struct point_columns *columns, const struct plan *plan) {
    struct buffer *environment = &columns->state->environment;
    columns->state->plan = plan;
    columns->state->plan_has_kept_files = plan && strings_find(plan->files, "keep") >= 0;
    environment->length = 0;
    for (size_t i = 0; plan && i < plan->setup_names.count; i++) {
        const char *name = plan_setup_variable(plan, i);
        if (name)
            buffer_printf(environment, "%s%s=%s", environment->length ? " " : "", name,
                          plan->setup_values.items[i]);
    }
    columns->values[FIELD_ENVIRONMENT] = buffer_text(environment);
    columns->values[FIELD_CLUSTER] = text_of(plan && plan->cluster ? plan->cluster : "");
    columns->values[FIELD_COMMIT] = text_of(plan && plan->commit ? plan->commit : "");
}

/* `visible` is NULL where the point could see every card. */
static struct gpu_identity identify_gpus(struct point_columns_state *state, const char *visible) {
    if (state->gpu_count == 0)
        return (struct gpu_identity){.name = "", .uuid = "", .memory_mib = "", .driver = ""};
    const char *listing = facts_string(state->facts, "gpus");
    if (state->listed_facts != state->facts) {
        state->listed_facts = state->facts;
        state->listing_hash = hash_start();
        hash_string(&state->listing_hash, listing);
    }
    struct hash hash = state->listing_hash;
    hash_number(&hash, state->gpu_count);
    if (visible) hash_string(&hash, visible);
    uint32_t position = id_map_add(&state->gpu_ids, hash_end(hash));
    if (position < state->known_gpus) return state->gpus[position];

    struct arena scratch = {0};
    struct gpu_identity found = gpu_identify(&scratch, text_of(listing), visible, state->gpu_count);
    struct gpu_identity *kept = ARENA_PUSH(state->arena, state->gpus, state->known_gpus);
    *kept = (struct gpu_identity){.name = arena_strdup(state->arena, found.name),
                                  .uuid = arena_strdup(state->arena, found.uuid),
                                  .memory_mib = arena_strdup(state->arena, found.memory_mib),
                                  .driver = arena_strdup(state->arena, found.driver)};
    arena_free(&scratch);
    return *kept;
}

static void set_gpus(struct point_columns *columns, const struct text *visible) {
    struct gpu_identity gpu = identify_gpus(columns->state, visible ? visible->data : NULL);
    columns->values[FIELD_GPU] = text_of(gpu.name);
    columns->values[FIELD_GPU_UUID] = text_of(gpu.uuid);
    columns->values[FIELD_GPU_MEMORY] = text_of(gpu.memory_mib);
    columns->values[FIELD_DRIVER] = text_of(gpu.driver);
}

/* FIELD_COUNT if no column shows it. The first letters differ for most pairs, and this runs for each point.
 */
static enum field field_of_fact(const char *name) {
    for (enum field field = 0; field < FIELD_COUNT; field++) {
        const char *fact = known_columns[field].fact;
        if (fact && *fact == *name && same(fact, name)) return field;
    }
    return FIELD_COUNT;
}

static void set_fact(struct point_columns *columns, enum field field, struct text value) {
    if (field != FIELD_COUNT) columns->values[field] = value;
}

/* Neighbouring jobs share the names of their facts, so each name is looked up once. */
static void set_job_facts(struct point_columns *columns, const struct facts *facts) {
    for (size_t i = 0; i < facts->count; i++) {
        struct named_field *known = &columns->state->fact_fields[i % USUAL_FACTS];
        const char *name = facts->items[i].name;
        if (known->name != name) *known = (struct named_field){name, field_of_fact(name)};
        set_fact(columns, known->field, facts->items[i].value);
    }
}

static void take_job_facts(struct point_columns *columns, const struct facts *facts) {
    static const struct facts no_facts;
    struct point_columns_state *state = columns->state;
    uint64_t gpu_count = 0;
    if (facts) text_to_count(columns->values[FIELD_GPUS], &gpu_count);
    if (!facts) facts = &no_facts;
    if (facts == state->facts && gpu_count == state->gpu_count && !state->has_point_facts) return;
    state->facts = facts;
    state->gpu_count = gpu_count;
    state->has_point_facts = false;
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (known_columns[field].fact) columns->values[field] = text_of("");
    set_job_facts(columns, facts);
    set_gpus(columns, facts_find(facts, "visible_gpus"));
}

static void find_kept_folder(struct point_columns *columns) {
    const struct entry *entry = columns->state->entry;
    struct buffer *path = &columns->state->kept_in;
    path->length = 0;
    if (entry && entry->attempt && entry->job && columns->state->plan_has_kept_files) {
        buffer_printf(path, "%s/keep/%u", entry->job->plan->path, (unsigned)entry->job_row);
        if (!file_exists(buffer_string(path))) path->length = 0;
    }
    columns->values[FIELD_KEPT_IN] = buffer_text(path);
}

static void format_start_time(struct point_columns *columns) {
    struct point_columns_state *state = columns->state;
    time_t start = (time_t)(state->start_us / 1000000);
    struct tm parts;
    size_t length = 0;
    if (state->start_us && gmtime_r(&start, &parts))
        length = strftime(state->start_time, sizeof state->start_time, "%Y-%m-%dT%H:%M:%SZ", &parts);
    columns->values[FIELD_START_TIME] = (struct text){state->start_time, length};
}

static void format_elapsed(struct point_columns *columns) {
    struct point_columns_state *state = columns->state;
    if (state->has_record)
        columns->values[FIELD_ELAPSED] = number_format_fixed(state->elapsed_us, 6, state->elapsed);
}

void point_columns_want(struct point_columns *columns, enum field field) {
    if (field == FIELD_COUNT || columns->state->is_wanted[field]) return;
    columns->state->is_wanted[field] = true;
    if (field == FIELD_START_TIME) format_start_time(columns);
    if (field == FIELD_ELAPSED) format_elapsed(columns);
    if (field == FIELD_KEPT_IN) find_kept_folder(columns);
}

void point_columns_take(struct point_columns *columns, const struct ledger *ledger,
                        const struct entry *entry) {
    struct point_columns_state *state = columns->state;
    state->entry = entry;
    state->start_us = 0;
    state->has_record = false;
    for (enum field field = 0; ledger != state->ledger && field < FIELD_COUNT; field++)
        if (column_is_of_series(field) && ledger->series)
            columns->values[field] = text_of(series_column(ledger->store, &ledger->series->key, field));
    state->ledger = ledger;

    const struct plan *plan = entry->job ? entry->job->plan : NULL;
    if (plan != state->plan) take_plan(columns, plan);
    if (state->is_wanted[FIELD_KEPT_IN]) find_kept_folder(columns);

    struct text fields = point_fields(entry->row, POINT_REPEAT);
    columns->values[FIELD_REPEAT] = text_cut(&fields, '\t');
    for (enum field field = FIELD_NODES; field <= FIELD_GPUS; field++)
        columns->values[field] = text_cut(&fields, '\t');
    take_job_facts(columns, entry->facts);
    columns->values[FIELD_START_TIME] = columns->values[FIELD_ELAPSED] = text_of("");
}

void point_columns_add_record(struct point_columns *columns, const struct record *record) {
    struct point_columns_state *state = columns->state;
    state->has_record = true;
    state->elapsed_us = record->elapsed_us;
    state->start_us = record->start_us;
    if (state->is_wanted[FIELD_START_TIME]) format_start_time(columns);
    if (state->is_wanted[FIELD_ELAPSED]) format_elapsed(columns);

    if (!record->point_facts.count) return;
    state->has_point_facts = true;
    for (size_t i = 0; i < record->point_facts.count; i++) {
        const struct fact *fact = &record->point_facts.items[i];
        set_fact(columns, field_of_fact(fact->name), fact->value);
    }
    const struct text *visible = facts_find(&record->point_facts, "visible_gpus");
    if (visible) set_gpus(columns, visible);
}

int point_columns_fetch(struct point_columns *columns, struct attempt_file *file, struct error *err) {
    const struct entry *entry = columns->state->entry;
    struct record record;
    if (!entry->attempt) return 0;
    if (attempt_fetch(file, entry->attempt, entry->record_offset, &record, err) < 0) return -1;
    point_columns_add_record(columns, &record);
    return 0;
}
