#include "runner/render/script.h"

#include "common/store/fields.h"
#include "runner/render/environment.h"
#include "runner/render/shell.h"
#include "runner/render/template.h"

#include <inttypes.h>

static const char *plan_folder(struct arena *arena, const struct plan *plan) {
    return arena_printf(arena, "%s/%" PRIu64, plan->home_path, plan->number);
}

static void assign(struct buffer *script, const char *name, const char *value) {
    buffer_printf(script, "%s=", name);
    shell_quote(script, text_of(value));
    buffer_add(script, "\n");
}

static const char *render_settings(struct arena *arena, const struct script_request *request) {
    const struct campaign *campaign = request->campaign;
    const struct datum *sweep = campaign->sweep;
    struct buffer script = {.arena = arena};
    buffer_add(
        &script,
        "# shellcheck disable=SC1078,SC1079,SC2016,SC2317,SC2329 # quoted text; functions for traps\n");
    buffer_printf(&script,
                  "\n# Written by qsweep for revision %s. The site's software and the points come last.\n",
                  campaign->revision);
    assign(&script, "qs_job_name", plan_job_name(arena, request->plan, request->script));
    assign(&script, "qs_plan", plan_folder(arena, request->plan));
    assign(&script, "qs_script", request->script->name);
    buffer_printf(&script, "qs_sources=${qs_plan%%/*}/src/%s\nqs_source_count=%zu\n", campaign->snapshot,
                  campaign->sources.count);
    assign(&script, "export QSWEEP_PROFILER", campaign->profile);
    assign(&script, "qs_uses_gpus",
           !campaign->uses_gpus                ? ""
           : datum_is_set(sweep, "picks_gpus") ? "any"
                                               : "given");
    assign(&script, "qs_build_limit_s", datum_text(sweep, "build_time"));
    assign(&script, "qs_build", datum_text(sweep, "build"));
    assign(&script, "qs_run", datum_text(sweep, "run"));
    assign(&script, "qs_results", same(campaign->reading.results, "stdout") ? "" : campaign->reading.results);
    buffer_add(&script, "qs_keep=(");
    shell_quote_all(&script, datum_texts(arena, sweep, "keep"));
    buffer_add(&script, datum_is_set(sweep, "keep") ? " )\n" : ")\n");
    return script.data;
}

static void add_values(struct buffer *script, const struct point_list *points, size_t row, size_t count) {
    struct text values = point_fields(points->rows[row], POINT_FIRST_VALUE);
    for (size_t i = 0; i < count; i++) {
        buffer_append(script, " ", 1);
        buffer_add(script, points->value_names.items[i]);
        buffer_append(script, "=", 1);
        shell_quote(script, field_next(script->arena, &values));
    }
    buffer_append(script, "\n", 1);
}

static void use_build(struct buffer *script, const struct script_request *request, const char *indent,
                      size_t build) {
    const struct campaign *campaign = request->campaign;
    buffer_printf(script, "%suse_build %s", indent, request->build_keys.items[build]);
    add_values(script, &campaign->points, campaign->builds[build], campaign->build_name_count);
}

static void use_resources(struct buffer *script, const struct resources *asked) {
    buffer_printf(script, "use_resources %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", asked->nodes,
                  asked->tasks, asked->cpus_per_task, asked->gpus);
}

static void render_pack(struct buffer *script, const struct script_request *request, const struct pack *pack,
                        const char *indent) {
    const struct campaign *campaign = request->campaign;
    const struct combination *previous = NULL;
    for (size_t i = 0; i < pack->row_count; i++) {
        size_t row = pack->rows[i];
        const struct combination *combination = campaign_combination(campaign, row);
        if (!campaign->scheduler->queued && previous && combination->resources != previous->resources)
            use_resources(script, campaign_resources(campaign, row));
        if (campaign->build_count && (!previous || combination->build != previous->build))
            use_build(script, request, indent, combination->build);
        previous = combination;
        buffer_add(script, indent);
        buffer_add(script, "point "), buffer_add_count(script, row);
        buffer_add(script, " "), buffer_add_count(script, campaign_resources(campaign, row)->time_s);
        buffer_add(script, " REPEAT="), buffer_add_count(script, row / campaign->combination_count + 1);
        add_values(script, &campaign->points, row, campaign->points.value_names.count);
    }
}

static const char *render_work(struct arena *arena, const struct script_request *request) {
    const struct script *job = request->script;
    struct buffer script = {.arena = arena};
    use_resources(&script, request->allocation);
    for (size_t i = 0; i < job->builds.count; i++)
        use_build(&script, request, "", (size_t)strings_find(request->build_keys, job->builds.items[i]));
    for (size_t task = 0; task < job->pack_count; task++) {
        bool is_array = job->pack_count > 1;
        if (is_array) buffer_printf(&script, "if is_task %zu; then\n", task);
        render_pack(&script, request, &job->packs[task], is_array ? "    " : "");
        if (is_array) buffer_add(&script, "fi\n");
    }
    return script.data;
}

/* No value, which drops the directive, for NULL or "". */
static struct strings value(struct arena *arena, const char *text) {
    struct strings values = {0};
    if (text && *text) strings_add(arena, &values, text);
    return values;
}

static struct strings count(struct arena *arena, uint64_t number) {
    return value(arena, number ? arena_printf(arena, "%" PRIu64, number) : NULL);
}

static uint64_t shared_out(uint64_t total, uint64_t parts) {
    return parts > 1 ? (total - 1 + parts) / parts : total;
}

/* No directive can hold a path with a space or a %. The job writes its log itself, so only what the
 * scheduler would add to it is lost. */
static const char *log_path(struct arena *arena, const struct script_request *request) {
    const char *folder = plan_folder(arena, request->plan);
    if (!shell_is_plain(text_of(folder))) return "/dev/null";
    return arena_printf(arena, "%s/%s.%s.log", folder, request->script->name,
                        request->script->pack_count > 1 ? "%a" : "0");
}

struct text render_script(struct arena *arena, const struct script_request *request) {
    const struct datum *site = request->campaign->site;
    const struct resources *job = request->allocation;
    size_t tasks_in_array = request->script->pack_count;
    uint64_t tasks_per_node = job->tasks / job->nodes;
    const char *gpu_type = datum_text(site, "gpu_type");
    const struct placeholder placeholders[] = {
        {"job_name", value(arena, plan_job_name(arena, request->plan, request->script))},
        {"partition", value(arena, datum_text(site, "partition"))},
        {"account", value(arena, datum_text(site, "account"))},
        {"qos", value(arena, datum_text(site, "qos"))},
        {"filesystems", value(arena, strings_join(arena, datum_texts(arena, site, "filesystems"), ","))},
        {"nodes", count(arena, job->nodes)},
        {"tasks", count(arena, job->tasks)},
        {"tasks_per_node", count(arena, tasks_per_node)},
        {"reserved_cpus", count(arena, job->reserved_cpus)},
        {"gpus", value(arena, job->gpus ? arena_printf(arena, "%s%s%" PRIu64, gpu_type, *gpu_type ? ":" : "",
                                                       job->gpus)
                                        : NULL)},
        {"memory_mib", count(arena, job->memory_mib)},
        {"memory_mib_per_cpu",
         count(arena, shared_out(shared_out(job->memory_mib, tasks_per_node), job->reserved_cpus))},
        {"exclusive", {(const char *[]){""}, job->exclusive || job->whole_nodes}},
        {"time", value(arena, arena_printf(arena, "%02" PRIu64 ":%02" PRIu64 ":%02" PRIu64,
                                           job->time_s / 3600, job->time_s / 60 % 60, job->time_s % 60))},
        {"time_s", count(arena, job->time_s)},
        {"array", value(arena, tasks_in_array > 1 ? arena_printf(arena, "0-%zu", tasks_in_array - 1) : NULL)},
        {"log", value(arena, log_path(arena, request))},
        {"directives", datum_texts(arena, site, "directives")},
        {"settings", value(arena, render_settings(arena, request))},
        {"watched", request->file_checks},
        {"environment", value(arena, render_environment(arena, site))},
        {"work", value(arena, render_work(arena, request))},
        {0},
    };
    struct buffer script = {.arena = arena};
    template_fill(&script, request->campaign->scheduler->template_file, placeholders);
    return buffer_text(&script);
}
