#include "runner/render/script.h"

#include "common/base/shell.h"
#include "common/store/fields.h"
#include "runner/builtin/template.h"
#include "runner/render/environment.h"
#include "runner/scheduler/job_script.h"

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
    const struct sweep *sweep = campaign->sweep;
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
    assign(&script, "qs_uses_gpus", !campaign->uses_gpus ? "" : sweep->picks_gpus ? "any" : "given");
    assign(&script, "qs_build_limit_s", arena_printf(arena, "%" PRIu64, sweep->build_time_s));
    assign(&script, "qs_build", sweep->build);
    assign(&script, "qs_run", sweep->run);
    assign(&script, "qs_results",
           same(campaign->sweep->reading.results, "stdout") ? "" : campaign->sweep->reading.results);
    buffer_add(&script, "qs_keep=(");
    shell_quote_all(&script, sweep->keep);
    buffer_add(&script, sweep->keep.count ? " )\n" : ")\n");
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
        if (!campaign->site->flags.allocates && previous && combination->resources != previous->resources)
            use_resources(script, campaign_resources(campaign, row));
        if (campaign->build_count && (!previous || combination->build != previous->build))
            use_build(script, request, indent, combination->build);
        previous = combination;
        buffer_add(script, indent);
        buffer_add(script, "point "), buffer_add_count(script, row);
        buffer_add(script, " "), buffer_add_count(script, campaign_resources(campaign, row)->time_s);
        buffer_add(script, " REPEAT="), buffer_add_count(script, campaign_repeat(campaign, row));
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

struct text render_script(struct arena *arena, const struct script_request *request) {
    const struct site *site = request->campaign->site;
    const struct job_request job = {.name = plan_job_name(arena, request->plan, request->script),
                                    .folder = plan_folder(arena, request->plan),
                                    .script = request->script->name,
                                    .task_count = script_job_count(request->script),
                                    .allocation = request->allocation};
    const struct placeholder placeholders[] = {
        {"directives", STRINGS(scheduler_directives(arena, site, &job))},
        {"settings", STRINGS(render_settings(arena, request))},
        {"scheduler", STRINGS(scheduler_job_functions(arena, site))},
        {"watched", request->file_checks},
        {"environment", STRINGS(render_environment(arena, site))},
        {"work", STRINGS(render_work(arena, request))},
        {0},
    };
    struct buffer script = {.arena = arena};
    template_fill(&script, "job/script.sh", placeholders);
    return buffer_text(&script);
}
