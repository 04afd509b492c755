#include "runner/submit/point_shell.h"

#include "common/base/files.h"
#include "common/store/fields.h"
#include "common/table/filter.h"
#include "runner/scheduler/job_script.h"
#include "runner/submit/publish.h"

#include <unistd.h>

enum { SETUP_TIME_S = 60 };

static struct strings column_names(struct arena *arena, const struct point_list *points) {
    struct strings names = {0};
    for (enum point_field field = 0; field < POINT_FIRST_VALUE; field++)
        strings_add(arena, &names, point_field_names[field]);
    strings_add_all(arena, &names, points->value_names);
    return names;
}

/* A parameter may have the name of a resource, and then has its value too. */
static int find_columns(struct arena *arena, const struct filter *filter, struct strings names, long *columns,
                        struct error *err) {
    const struct strings usable = {.items = names.items + POINT_REPEAT, .count = names.count - POINT_REPEAT};
    for (size_t i = 0; i < filter->count; i++) {
        const char *name = filter->conditions[i].column;
        if (strings_find(usable, name) < 0)
            return error_mistake(err, "--where: the sweep's points have no \"%s\"; they have %s", name,
                                 strings_join(arena, usable, ", "));
        columns[i] = strings_find(usable, name) + POINT_REPEAT;
    }
    return 0;
}

static void split_row(struct arena *arena, const char *row, struct text *cells, size_t count) {
    struct text fields = point_fields(row, POINT_ID);
    for (size_t i = 0; i < count; i++) cells[i] = field_next(arena, &fields);
}

static bool meets(const struct filter *filter, const long *columns, const struct text *cells) {
    bool meets_all = true;
    /* Each condition sees every point, so that it knows which of its values occur. */
    for (size_t i = 0; i < filter->count; i++)
        meets_all &= condition_holds(&filter->conditions[i], cells[columns[i]]);
    return meets_all;
}

int point_shell_choose(struct arena *arena, const struct campaign *campaign, struct strings where,
                       uint32_t *row, struct error *err) {
    const struct point_list *points = &campaign->points;
    struct strings names = column_names(arena, points);
    struct filter filter;
    if (filter_parse(arena, where, &filter, err) < 0) return -1;
    long *columns = ARENA_NEW(arena, long, filter.count + 1);
    if (find_columns(arena, &filter, names, columns, err) < 0) return -1;

    struct text *first = NULL;
    struct text *cells = ARENA_NEW(arena, struct text, names.count);
    struct strings hints = {0};
    for (uint32_t candidate = 0; candidate < points->row_count; candidate++) {
        split_row(arena, points->rows[candidate], cells, names.count);
        if (!meets(&filter, columns, cells)) continue;
        if (!first) {
            *row = candidate;
            first = cells;
            cells = ARENA_NEW(arena, struct text, names.count);
            continue;
        }
        for (size_t i = POINT_FIRST_VALUE; i < names.count; i++) {
            if (!first[i].data || text_equal(first[i], cells[i])) continue;
            if (strings_find(campaign->sweep->derived_names, names.items[i]) >= 0) continue;
            strings_add(arena, &hints,
                        arena_printf(arena, "--where %s=%.*s", names.items[i], TEXT_ARGS(first[i])));
            first[i].data = NULL; /* one hint for each name */
        }
    }
    for (size_t i = 0; i < filter.count; i++)
        if (condition_refuse_joined(arena, &filter.conditions[i], names, err) < 0) return -1;
    if (!first)
        return error_mistake(err,
                             "--where matches no point that %s would run now; use --set for any other values",
                             campaign->sweep->path);
    if (hints.count)
        return error_mistake(err, "several points match; choose one, for example with %s",
                             strings_join(arena, hints, " "));
    return 0;
}

/* One point's share, for long enough to build, prepare and work by hand. */
static struct resources shell_allocation(const struct campaign *campaign, uint32_t row, bool is_interactive) {
    const struct site *site = campaign->site;
    struct resources allocation = *campaign_resources(campaign, row);
    allocation.at_once = 1;
    allocation.time_s += SETUP_TIME_S;
    if (campaign->build_count) allocation.time_s += campaign->sweep->build_time_s;
    if (campaign->preparation_count) {
        const struct preparation *step =
            &campaign->preparations[campaign_combination(campaign, row)->preparation];
        allocation.time_s += campaign->resources[step->resources].time_s;
    }
    if (is_interactive && allocation.time_s < site->limits.job_time_s)
        allocation.time_s = site->limits.job_time_s;
    if (site->max_time_s && allocation.time_s > site->max_time_s) allocation.time_s = site->max_time_s;
    return allocation;
}

int point_shell_open(struct arena *arena, struct invocation *invocation, uint32_t row, struct strings command,
                     struct error *err) {
    const struct campaign *campaign = &invocation->campaign;
    const char *name = arena_printf(arena, "shell-%s", random_name(arena));
    const char *target = arena_printf(arena, ".%s", name);
    const struct shell_request shell = {.folder = path_join(arena, invocation->place.home_path, target),
                                        .command = command};
    const struct plan plan = {.name = name};
    const struct script script = {
        .name = "shell", .packs = &(struct pack){.rows = &row, .row_count = 1}, .pack_count = 1};
    const struct resources allocation = shell_allocation(campaign, row, !command.count);
    const struct job_request job = {.name = plan_job_name(arena, &plan, &script),
                                    .folder = shell.folder,
                                    .script = script.name,
                                    .task_count = 1,
                                    .allocation = &allocation};
    bool has_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    const char *starter = scheduler_interactive_command(
        arena, campaign->site, &job, path_join(arena, shell.folder, "shell.sh"), has_terminal);
    if (!starter)
        return error_mistake(err,
                             "qsweep cannot ask %s for an interactive job; start one yourself, and run this "
                             "command in it with --here",
                             campaign->site->scheduler);

    struct script_request request = script_request_of(invocation);
    request.plan = &plan;
    request.script = &script;
    request.allocation = &allocation;
    struct parcel_file files[] = {
        {.name = "plan"},
        {.name = "shell.sh", .content = render_shell_script(arena, &request, &shell), .withheld = 077},
    };
    const struct parcel parcel = {
        .target = target, .is_folder = true, .files = files, .file_count = COUNT_OF(files)};
    if (publish_sources(arena, invocation, err) < 0 ||
        place_publish(arena, &invocation->place, &parcel, err) < 0)
        return -1;
    int status = host_run_attached(arena, &invocation->host, starter, has_terminal, err);
    if (status < 0 || host_do(arena, &invocation->host, "remove_all", STRINGS(shell.folder), NULL, err) < 0)
        return -1;
    return status;
}
