#include "runner/scheduler/job_script.h"

#include "common/base/shell.h"
#include "runner/builtin/template.h"

#include <inttypes.h>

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
static const char *log_path(struct arena *arena, const struct job_request *request) {
    const char *folder = request->folder;
    if (!shell_is_plain(text_of(folder))) return "/dev/null";
    return arena_printf(arena, "%s/%s.%s.log", folder, request->script, request->task_count > 1 ? "%a" : "0");
}

const char *scheduler_directives(struct arena *arena, const struct site *site,
                                 const struct job_request *request) {
    const struct resources *job = request->allocation;
    size_t tasks_in_array = request->task_count;
    uint64_t tasks_per_node = job->tasks / job->nodes;
    const char *gpu_type = site->gpu_type;
    const struct placeholder placeholders[] = {
        {"job_name", value(arena, request->name)},
        {"partition", value(arena, site->partition)},
        {"account", value(arena, site->account)},
        {"qos", value(arena, site->qos)},
        {"filesystems", value(arena, strings_join(arena, site->filesystems, ","))},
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
        {"directives", site->directives},
        {0},
    };
    struct buffer lines = {.arena = arena};
    template_fill(&lines, arena_printf(arena, "schedulers/%s.directives", site->scheduler), placeholders);
    return buffer_string(&lines);
}

const char *scheduler_job_functions(struct arena *arena, const struct site *site) {
    struct buffer lines = {.arena = arena};
    template_fill(&lines, arena_printf(arena, "schedulers/%s.sh", site->scheduler), NULL);
    return buffer_string(&lines);
}
