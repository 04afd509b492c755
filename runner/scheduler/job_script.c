#include "runner/scheduler/job_script.h"

#include "common/base/shell.h"
#include "runner/config/call.h"
#include "runner/scheduler_shell/parts.h"

#include <inttypes.h>
#include <stdlib.h>

/* NULL, which Lua gets as nil, for 0. */
static const char *count_or_nil(struct arena *arena, uint64_t number) {
    return number ? arena_printf(arena, "%" PRIu64, number) : NULL;
}

/* No directive can hold a path with a space or a %. */
static const char *log_stem(struct arena *arena, const struct job_request *request) {
    if (!request->folder || !shell_is_plain(text_of(request->folder))) return NULL;
    return arena_printf(arena, "%s/%s", request->folder, request->script);
}

/* The site and the resources have been checked, so a failure here is a fault of the scheduler's file. */
static struct strings words_for_job(struct arena *arena, const char *function, const struct site *site,
                                    const struct job_request *request, bool has_terminal) {
    const struct resources *job = request->allocation;
    const struct lua_argument arguments[] = {
        {.name = "scheduler", .text = site->scheduler},
        {.name = "site", .text = site->for_scheduler},
        {.name = "name", .text = request->name},
        {.name = "log_stem", .text = log_stem(arena, request)},
        {.name = "array_size",
         .text = count_or_nil(arena, request->task_count > 1 ? request->task_count : 0)},
        {.name = "nodes", .text = count_or_nil(arena, job->nodes)},
        {.name = "tasks", .text = count_or_nil(arena, job->tasks)},
        {.name = "cpus_per_task", .text = count_or_nil(arena, job->reserved_cpus)},
        {.name = "gpus", .text = count_or_nil(arena, job->gpus)},
        {.name = "memory_mib", .text = count_or_nil(arena, job->memory_mib)},
        {.name = "time_s", .text = count_or_nil(arena, job->time_s)},
        {.name = "all_memory", .text = job->all_memory ? "yes" : NULL},
        {.name = "exclusive", .text = job->exclusive || job->whole_nodes ? "yes" : NULL},
        {.name = "has_terminal", .text = has_terminal ? "yes" : NULL},
        {.name = "node", .text = job->node && *job->node ? job->node : NULL},
        {0},
    };
    struct error err = {0};
    const struct config_value *words = call_lua(arena, function, arguments, NULL, &err);
    if (!words) {
        note("%s", err.message);
        abort();
    }
    return config_texts(arena, words, "");
}

const char *scheduler_directives(struct arena *arena, const struct site *site,
                                 const struct job_request *request) {
    if (!site->flags.has_queue) return "";
    struct strings lines = words_for_job(arena, "scheduler.calls.directives", site, request, false);
    return arena_printf(arena, "%s\n", strings_join(arena, lines, "\n"));
}

static void add_site_launcher(struct buffer *script, struct strings words) {
    buffer_add(script, "start_tasks() { start_with");
    for (size_t i = 0; i < words.count; i++) {
        buffer_add(script, " ");
        shell_expand(script, words.items[i], EXPAND_PATH);
    }
    buffer_add(script, " --- \"$@\"; }\n");
}

const char *scheduler_job_functions(struct arena *arena, const struct site *site) {
    struct buffer script = {.arena = arena};
    scheduler_add_part(&script, site->scheduler, "job");
    scheduler_add_part(&script, site->scheduler, "ranks");
    scheduler_add_part(&script, site->scheduler, "launcher");
    if (site->launcher.count) add_site_launcher(&script, site->launcher);
    return buffer_string(&script);
}

const char *scheduler_interactive_command(struct arena *arena, const struct site *site,
                                          const struct job_request *job, const char *script_path,
                                          bool has_terminal) {
    struct buffer command = {.arena = arena};
    if (site->is_here) {
        const struct scheduler_call call = {.address.scheduler = site->scheduler,
                                            .function = "run_interactively",
                                            .arguments =
                                                STRINGS(count_or_nil(arena, job->allocation->nodes),
                                                        script_path, has_terminal ? "terminal" : "")};
        return scheduler_call_text(arena, &call);
    }
    scheduler_add_leaving_job(&command);
    if (site->flags.has_queue) {
        struct strings words = words_for_job(arena, "scheduler.calls.interactive", site, job, has_terminal);
        if (!words.count) return NULL;
        shell_quote_all(&command, words);
    }
    shell_quote_all(&command, STRINGS("bash", script_path));
    return command.data;
}
