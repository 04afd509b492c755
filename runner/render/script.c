#include "runner/render/script.h"

#include "common/base/shell.h"
#include "runner/builtin/template.h"
#include "runner/render/environment.h"
#include "runner/render/work.h"
#include "runner/scheduler/job_script.h"

#include <inttypes.h>
#include <regex.h>

static void assign(struct buffer *script, const char *name, const char *value) {
    buffer_printf(script, "%s=", name);
    shell_quote(script, text_of(value));
    buffer_add(script, "\n");
}

static void assign_flag(struct buffer *script, const char *name, bool is_set) {
    assign(script, name, is_set ? "yes" : "");
}

static void assign_list(struct buffer *script, const char *name, struct strings words) {
    buffer_printf(script, "%s=(", name);
    shell_quote_all(script, words);
    buffer_add(script, words.count ? " )\n" : ")\n");
}

/* Each line stays readable, and none starts a line of the script, where it could pass for a directive. */
static void assign_commands(struct buffer *script, const char *name, const char *commands) {
    struct text rest = text_of(commands);
    const char *operation = "=";
    do {
        size_t length = rest.length;
        struct text line = text_cut(&rest, '\n');
        buffer_printf(script, "%s%s", name, operation);
        shell_quote(script, line);
        buffer_add(script, line.length < length ? "$'\\n'\n" : "\n");
        operation = "+=";
    } while (rest.length);
}

static bool matches(const char *pattern, const char *text) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) out_of_memory();
    bool is_match = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_match;
}

/* Points get copies of these folders from the start, which spares the first one a second run. It is only a
 * hint. */
static const char *likely_written(struct arena *arena, const char *run) {
    if (!strstr(run, "SRC") && !strstr(run, "BUILD")) return "";
    bool sources = matches("(cd|pushd|>) *\"?[$][{]?SRC", run);
    bool build = matches("(cd|pushd|>) *\"?[$][{]?BUILD", run);
    return arena_printf(arena, "%s%s", sources ? "SRC " : "", build ? "BUILD" : "");
}

static bool has_inputs(const struct campaign *campaign) {
    return campaign->sources.count || campaign->build_count || campaign->preparation_count;
}

/* A subshell shows the job's process id, options and unexported variables, and all that a site's scripts have
 * set. It serves only commands that look at none of these. The job itself checks for the names of its
 * functions. */
static bool may_run_in_place(const struct campaign *campaign) {
    const char *run = campaign->sweep->run;
    if (campaign->site->modules.count || campaign->site->scripts.count) return false;
    if (campaign->profile && *campaign->profile) return false; /* `launch` runs the site's commands for it */
    return !matches(
        "[$][{]?[-$!0_]|<<|\\\\$|PPID|SECONDS|RANDOM|BASH|FUNCNAME|SHLVL|qs_|(^|[^[:alnum:]_./-])"
        "([.][[:blank:]]|(source|eval|trap|set|shopt|return|local|declare|typeset|type|command|compgen|"
        "alias|caller|jobs|times|while|until|break|continue)([^[:alnum:]_]|$))",
        run);
}

static void describe_sweep(struct buffer *script, const struct campaign *campaign) {
    const struct sweep *sweep = campaign->sweep;
    assign(script, "export QSWEEP_PROFILER", campaign->profile);
    assign(script, "qs_uses_gpus", !campaign->uses_gpus ? "" : sweep->picks_gpus ? "any" : "given");
    assign_flag(script, "qs_monitors", sweep->monitor);
    assign_flag(script, "qs_has_inputs", has_inputs(campaign));
    if (has_inputs(campaign)) {
        buffer_printf(script, "qs_revision=%s qs_sources=$qs_store/src/%s qs_source_count=%zu\n",
                      campaign->revision, campaign->snapshot, campaign->sources.count);
        assign(script, "qs_likely_written", likely_written(script->arena, sweep->run));
    }
    if (campaign->build_count) {
        buffer_printf(script, "qs_build_limit_s=%" PRIu64 "\n", sweep->build_time_s);
        assign_commands(script, "qs_build", sweep->build);
    }
    if (campaign->preparation_count) {
        assign_flag(script, "qs_prepare_uses_build", sweep->prepare.uses_build && campaign->build_count);
        assign_commands(script, "qs_prepare_run", sweep->prepare.run);
    }
    assign_commands(script, "qs_run", *sweep->run ? sweep->run : ":");
    assign(script, "qs_results", same(sweep->reading.results, "stdout") ? "" : sweep->reading.results);
    assign_list(script, "qs_keep", sweep->keep);
}

static const char *render_settings(struct arena *arena, const struct script_request *request,
                                   const struct job_request *job, const struct shell_request *shell) {
    const struct campaign *campaign = request->campaign;
    bool allocates = campaign->site->flags.allocates;
    bool is_exclusive = allocates && (job->allocation->exclusive || job->allocation->whole_nodes);
    struct buffer script = {.arena = arena};
    buffer_add(&script,
               "# shellcheck disable=SC1003,SC1078,SC1079,SC2016,SC2034,SC2154,SC2190,SC2317,SC2329 # "
               "quoted text; optional parts\n");
    buffer_printf(&script,
                  "\n# Written by qsweep for revision %s. The site's software and the points come last.\n",
                  campaign->revision);
    assign(&script, "qs_job_name", job->name);
    assign(&script, "qs_plan", job->folder);
    buffer_add(&script, "qs_store=${qs_plan%/*}\n");
    assign(&script, "qs_script", job->script);
    assign(&script, "qs_role", shell ? "shell" : request->script->pack_count ? "points" : "maker");
    assign_flag(&script, "qs_picks_cards", !allocates);
    assign(&script, "qs_node_shared", is_exclusive ? "no" : "yes");
    assign(&script, "export QSWEEP_OWN_NODES", is_exclusive || !allocates ? "1" : "");
    describe_sweep(&script, campaign);
    if (shell) assign_list(&script, "qs_command", shell->command);
    return script.data;
}

/* A script has only the parts that its sweep uses. */
static const char *render_parts(struct arena *arena, const struct script_request *request, bool is_shell) {
    const struct campaign *campaign = request->campaign;
    const struct {
        const char *file;
        bool is_used;
    } parts[] = {
        {.file = "job/inherited.sh", .is_used = request->inherited.patterns.count > 0},
        {.file = "job/modules.sh", .is_used = campaign->site->modules.count > 0},
        {.file = "job/changes.sh", .is_used = request->file_checks.count > 0},
        {.file = "job/inputs.sh", .is_used = has_inputs(campaign)},
        {.file = "job/compilers.sh", .is_used = campaign->build_count > 0},
        {.file = "job/prepare.sh", .is_used = campaign->preparation_count > 0},
        {.file = "job/watching.sh", .is_used = campaign->uses_gpus || campaign->sweep->monitor},
        {.file = "job/cards.sh", .is_used = campaign->uses_gpus},
        {.file = "job/slots.sh", .is_used = !is_shell && work_uses_slots(request)},
        {.file = "job/shell.sh", .is_used = is_shell},
    };
    struct buffer script = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].is_used) continue;
        template_fill(&script, parts[i].file, NULL);
        buffer_add(&script, "\n");
    }
    return buffer_string(&script);
}

static const char *render_inherited(struct arena *arena, const struct script_request *request) {
    struct buffer script = {.arena = arena};
    if (request->inherited.patterns.count) {
        buffer_add(&script, "clear_variables");
        shell_quote_all(&script, request->inherited.patterns);
        buffer_add(&script, "\n");
    }
    for (size_t i = 0; i < request->inherited.names.count; i++)
        assign(&script, arena_printf(arena, "export %s", request->inherited.names.items[i]),
               request->inherited.values.items[i]);
    return buffer_string(&script);
}

static struct text render(struct arena *arena, const struct script_request *request, const char *folder,
                          const struct shell_request *shell) {
    const struct site *site = request->campaign->site;
    const struct job_request job = {.name = plan_job_name(arena, request->plan, request->script),
                                    .folder = folder,
                                    .script = request->script->name,
                                    .task_count = script_job_count(request->script),
                                    .allocation = request->allocation};
    bool is_in_place = !shell && request->script->pack_count && may_run_in_place(request->campaign);
    const struct placeholder placeholders[] = {
        {.name = "directives", .values = STRINGS(shell ? "" : scheduler_directives(arena, site, &job))},
        {.name = "settings", .values = STRINGS(render_settings(arena, request, &job, shell))},
        {.name = "scheduler", .values = STRINGS(scheduler_job_functions(arena, site))},
        {.name = "parts", .values = STRINGS(render_parts(arena, request, shell != NULL))},
        {.name = "inherited", .values = STRINGS(render_inherited(arena, request))},
        {.name = "watched", .values = request->file_checks},
        {.name = "environment", .values = STRINGS(render_environment(arena, site))},
        {.name = "work",
         .values = STRINGS(is_in_place ? "run_in_place_if_safe\n" : "",
                           shell ? render_shell_work(arena, request) : render_work(arena, request))},
        {0},
    };
    struct buffer script = {.arena = arena};
    template_fill(&script, "job/script.sh", placeholders);
    return buffer_text(&script);
}

struct text render_script(struct arena *arena, const struct script_request *request) {
    const struct plan *plan = request->plan;
    return render(arena, request, arena_printf(arena, "%s/%" PRIu64, plan->home_path, plan->number), NULL);
}

struct text render_shell_script(struct arena *arena, const struct script_request *request,
                                const struct shell_request *shell) {
    return render(arena, request, shell->folder, shell);
}
