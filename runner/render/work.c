#include "runner/render/work.h"

#include "common/base/id_map.h"
#include "common/base/shell.h"
#include "common/store/fields.h"

#include <inttypes.h>

/* Bash holds a function in memory, and a large shell is slow to fork. */
enum { POINTS_IN_FUNCTION = 4096 };

/* The lines so far, and what they have set for the points that follow. */
struct work {
    struct buffer script;
    const struct script_request *request;
    const struct campaign *campaign;
    const char *indent;
    const struct resources *resources; /* NULL if not set */
    uint32_t build, preparation;       /* NO_POSITION if not set */
};

static void forget_settings(struct work *work) {
    work->resources = NULL;
    work->build = NO_POSITION;
    work->preparation = NO_POSITION;
}

static void start_line(struct work *work, const char *command) {
    buffer_add(&work->script, work->indent);
    buffer_add(&work->script, command);
}

static void add_count(struct work *work, uint64_t count) {
    buffer_append(&work->script, " ", 1);
    buffer_add_count(&work->script, count);
}

static void add_word(struct work *work, const char *word) {
    buffer_append(&work->script, " ", 1);
    shell_quote(&work->script, text_of(word ? word : ""));
}

/* Ends the line with the row's first `count` values, and the others that are in `names`. */
static void add_values(struct work *work, size_t row, size_t count, struct strings names) {
    const struct point_list *points = &work->campaign->points;
    struct buffer *script = &work->script;
    struct text values = point_fields(points->rows[row], POINT_FIRST_VALUE);
    for (size_t i = 0; i < points->value_names.count; i++) {
        const char *name = points->value_names.items[i];
        struct text value = field_next(script->arena, &values);
        if (i >= count && strings_find(names, name) < 0) continue;
        buffer_append(script, " ", 1);
        buffer_add(script, name);
        buffer_append(script, "=", 1);
        shell_quote(script, value);
    }
    buffer_append(script, "\n", 1);
}

static void add_resources(struct work *work, const struct resources *asked) {
    add_count(work, asked->nodes);
    add_count(work, asked->tasks);
    add_count(work, asked->cpus_per_task);
    add_count(work, asked->gpus);
    add_word(work, asked->bind && *asked->bind ? asked->bind : "cores");
}

static void use_resources(struct work *work, const struct resources *asked) {
    start_line(work, "use_resources");
    add_resources(work, asked);
    add_word(work, asked->share_gpus ? "shares_gpus" : "");
    add_word(work, asked->card);
    buffer_add(&work->script, "\n");
}

static void use_build(struct work *work, uint32_t build) {
    const struct campaign *campaign = work->campaign;
    if (!campaign->build_count || work->build == build) return;
    work->build = build;
    start_line(work, "use_build");
    add_word(work, work->request->build_keys.items[build]);
    add_values(work, campaign->builds[build], campaign->build_name_count, (struct strings){0});
}

static uint64_t cores_per_node(const struct resources *resources) {
    return resources->tasks / resources->nodes * resources->cpus_per_task;
}

static bool can_hold(const struct resources *given, const struct resources *asked) {
    return asked->nodes <= given->nodes && cores_per_node(asked) <= cores_per_node(given) &&
           asked->gpus <= given->gpus && (given->all_memory || asked->memory_mib <= given->memory_mib);
}

/* `given` is what the step may use if it has to be made here. NULL stands for the whole machine. */
static void use_prepared(struct work *work, uint32_t position, const struct resources *given) {
    const struct campaign *campaign = work->campaign;
    if (!campaign->preparation_count || work->preparation == position) return;
    work->preparation = position;
    const struct preparation *preparation = &campaign->preparations[position];
    const struct resources *asked = &campaign->resources[preparation->resources];
    bool uses_build = campaign->sweep->prepare.uses_build;
    if (uses_build) use_build(work, campaign_combination(campaign, preparation->row)->build);
    start_line(work, "use_prepared");
    add_word(work, work->request->prepare_keys.items[position]);
    add_count(work, !given || can_hold(given, asked) ? asked->time_s : 0);
    add_resources(work, asked);
    add_values(work, preparation->row, uses_build ? campaign->build_name_count : 0,
               campaign->sweep->prepare.params);
}

static const struct resources *whole_job(const struct work *work) {
    return work->campaign->site->flags.allocates ? work->request->allocation : NULL;
}

static void set_up_point(struct work *work, size_t row, const struct resources *for_prepare) {
    const struct combination *combination = campaign_combination(work->campaign, row);
    const struct resources *asked = campaign_resources(work->campaign, row);
    if (work->resources != asked) use_resources(work, asked);
    work->resources = asked;
    use_prepared(work, combination->preparation, for_prepare);
    use_build(work, combination->build);
}

static void add_point_values(struct work *work, size_t row) {
    buffer_add(&work->script, " REPEAT=");
    buffer_add_count(&work->script, campaign_repeat(work->campaign, row));
    add_values(work, row, SIZE_MAX, (struct strings){0});
}

static void add_point(struct work *work, size_t row, const struct resources *for_prepare) {
    set_up_point(work, row, for_prepare);
    start_line(work, "point");
    add_count(work, row);
    add_count(work, campaign_resources(work->campaign, row)->time_s);
    add_point_values(work, row);
}

/* Slots take their work as a function. Returns the indent to go back to. */
static const char *begin_function(struct work *work) {
    const char *indent = work->indent;
    buffer_printf(&work->script, "%sqs_slots_work() {\n", indent);
    work->indent = arena_printf(work->script.arena, "%s    ", indent);
    forget_settings(work);
    return indent;
}

static void end_function(struct work *work, const char *indent, const char *command, uint64_t slots) {
    work->indent = indent;
    buffer_printf(&work->script, "%s}\n%s%s %" PRIu64 " qs_slots_work\n", indent, indent, command, slots);
    forget_settings(work);
}

/* `slots` builds at a time share the cores. */
static void make_builds(struct work *work, const bool *is_needed, uint64_t cores, uint64_t slots) {
    uint64_t count = 0;
    for (size_t i = 0; i < work->campaign->build_count; i++) count += is_needed[i];
    if (!count) return;
    if (slots > count) slots = count;
    if (slots < 1) slots = 1;
    use_resources(work, &(struct resources){
                            .nodes = 1, .tasks = 1, .cpus_per_task = cores > slots ? cores / slots : 1});
    const char *indent = slots > 1 ? begin_function(work) : NULL;
    for (uint32_t i = 0; i < work->campaign->build_count; i++) {
        if (!is_needed[i]) continue;
        use_build(work, i);
        start_line(work, "make_code\n");
    }
    if (indent) end_function(work, indent, "build_side_by_side", slots);
    work->resources = NULL;
}

static void make_preparations(struct work *work, const bool *is_needed, const struct resources *given) {
    for (uint32_t i = 0; i < work->campaign->preparation_count; i++) {
        if (!is_needed[i]) continue;
        use_prepared(work, i, given);
        start_line(work, "make_prepared\n");
    }
}

/* What the points need is made first, so that no build runs beside a measurement, and none twice. */
static void add_side_by_side(struct work *work, struct pack points) {
    const struct campaign *campaign = work->campaign;
    const struct resources *asked = campaign_resources(campaign, points.rows[0]);
    struct arena scratch = {0};
    bool *builds = ARENA_NEW(&scratch, bool, campaign->build_count + 1);
    bool *preparations = ARENA_NEW(&scratch, bool, campaign->preparation_count + 1);
    for (size_t i = 0; i < points.row_count; i++) {
        const struct combination *combination = campaign_combination(campaign, points.rows[i]);
        if (campaign->build_count) builds[combination->build] = true;
        if (campaign->preparation_count) preparations[combination->preparation] = true;
    }
    make_builds(work, builds, cores_per_node(asked) * asked->at_once, asked->at_once);
    if (!campaign->build_count && campaign->sources.count) start_line(work, "make_code\n");
    make_preparations(work, preparations, whole_job(work));
    arena_free(&scratch);

    for (size_t first = 0; first < points.row_count; first += POINTS_IN_FUNCTION) {
        size_t count =
            points.row_count - first < POINTS_IN_FUNCTION ? points.row_count - first : POINTS_IN_FUNCTION;
        use_resources(work, asked);
        const char *indent = begin_function(work);
        for (size_t i = first; i < first + count; i++) add_point(work, points.rows[i], asked);
        end_function(work, indent, "run_side_by_side", asked->at_once < count ? asked->at_once : count);
    }
}

static bool fit_same_slots(const struct resources *a, const struct resources *b) {
    return a->at_once == b->at_once && a->tasks == b->tasks && a->cpus_per_task == b->cpus_per_task &&
           a->gpus == b->gpus && a->memory_mib == b->memory_mib && a->share_gpus == b->share_gpus;
}

/* Takes the point at `first`, and all later ones that fit the same slots, out of the pack's order. */
static struct pack gather_alike(struct work *work, const struct pack *pack, size_t first, bool *is_taken) {
    const struct resources *asked = campaign_resources(work->campaign, pack->rows[first]);
    struct pack alike = {0};
    for (size_t i = first; i < pack->row_count; i++) {
        if (!fit_same_slots(asked, campaign_resources(work->campaign, pack->rows[i]))) continue;
        *ARENA_PUSH(work->script.arena, alike.rows, alike.row_count) = pack->rows[i];
        is_taken[i] = true;
    }
    return alike;
}

static void add_pack(struct work *work, const struct pack *pack) {
    bool *is_taken = ARENA_NEW(work->script.arena, bool, pack->row_count);
    forget_settings(work);
    for (size_t i = 0; i < pack->row_count; i++) {
        if (is_taken[i]) continue;
        if (campaign_resources(work->campaign, pack->rows[i])->at_once > 1)
            add_side_by_side(work, gather_alike(work, pack, i, is_taken));
        else
            add_point(work, pack->rows[i], whole_job(work));
    }
}

static const bool *mark_keys(struct arena *arena, struct strings all, struct strings wanted) {
    bool *is_wanted = ARENA_NEW(arena, bool, all.count + 1);
    for (size_t i = 0; i < wanted.count; i++) {
        long position = strings_find(all, wanted.items[i]);
        if (position >= 0) is_wanted[position] = true;
    }
    return is_wanted;
}

static struct work start_work(struct arena *arena, const struct script_request *request) {
    struct work work = {
        .script = {.arena = arena}, .request = request, .campaign = request->campaign, .indent = ""};
    forget_settings(&work);
    return work;
}

const char *render_work(struct arena *arena, const struct script_request *request) {
    const struct script *job = request->script;
    const struct resources *allocation = request->allocation;
    struct work work = start_work(arena, request);
    if (job->prepares.count) use_resources(&work, allocation);
    if (job->builds.count)
        make_builds(&work, mark_keys(arena, request->build_keys, job->builds), cores_per_node(allocation),
                    allocation->at_once);
    if (job->prepares.count)
        make_preparations(&work, mark_keys(arena, request->prepare_keys, job->prepares), NULL);
    bool is_array = job->pack_count > 1;
    work.indent = is_array ? "    " : "";
    for (size_t task = 0; task < job->pack_count; task++) {
        if (is_array) buffer_printf(&work.script, "if is_task %zu; then\n", task);
        add_pack(&work, &job->packs[task]);
        if (is_array) buffer_add(&work.script, "fi\n");
    }
    return buffer_string(&work.script);
}

const char *render_shell_work(struct arena *arena, const struct script_request *request) {
    struct work work = start_work(arena, request);
    size_t row = request->script->packs[0].rows[0];
    set_up_point(&work, row, whole_job(&work));
    start_line(&work, "open_shell");
    add_point_values(&work, row);
    return buffer_string(&work.script);
}

bool work_uses_slots(const struct script_request *request) {
    const struct campaign *campaign = request->campaign;
    for (size_t i = 0; i < campaign->resources_count; i++)
        if (campaign->resources[i].at_once > 1) return true;
    return request->allocation->at_once > 1;
}
