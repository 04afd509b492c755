#include "cli/command.h"
#include "common/base/files.h"
#include "runner/builtin/tree.h"
#include "runner/config/fields.h"
#include "runner/host/machine.h"
#include "runner/site/new_name.h"
#include "runner/site/probe.h"

#include <inttypes.h>
#include <stdio.h>

enum { LARGEST_LISTING = 64 << 20 };

static const struct cli_option options[] = {
    {.name = "ssh", .value = "HOST", .help = "describe that machine, and make the site remote"},
    {.name = "jump", .value = "HOST", .help = "reach it through this gateway"},
    {.name = "scheduler", .value = "NAME", .help = "use this scheduler, in place of the one found"},
    {.name = "from",
     .value = "FILE",
     .repeatable = true,
     .help = "ask no machine, and read a saved listing of the scheduler's partitions or nodes"},
    {0},
};

struct new_site {
    const char *text, *summary, *problem;
};

static const struct config_field new_site_fields[] = {
    CONFIG_FIELD(struct new_site, text),
    CONFIG_FIELD(struct new_site, summary),
    CONFIG_FIELD(struct new_site, problem),
    {0},
};

static int add_saved_listings(struct buffer *answers, struct strings paths, struct error *err) {
    for (size_t i = 0; i < paths.count; i++) {
        struct tree_entry entry;
        struct text listing;
        if (tree_inspect(paths.items[i], &entry, err) < 0) return -1;
        if (entry.size > LARGEST_LISTING || entry.kind == TREE_DEVICE)
            return error_set(err, "%s: expected a listing of at most 64 MiB", paths.items[i]);
        if (tree_read(answers->arena, paths.items[i], &listing, err) < 0) return -1;
        if (strlen(listing.data) < listing.length)
            return error_set(err, "%s: it has NUL bytes; save it as UTF-8 text", paths.items[i]);
        probe_add(answers, arena_printf(answers->arena, "saved%zu", i + 1), listing);
    }
    return 0;
}

static void add_figure(struct buffer *answers, const char *name, uint64_t figure) {
    if (figure) probe_add(answers, name, text_of(arena_printf(answers->arena, "%" PRIu64, figure)));
}

static int add_machine(struct buffer *answers, struct host *host, struct error *err) {
    struct machine machine;
    if (machine_probe(answers->arena, host, &machine, err) < 0) return -1;
    add_figure(answers, "cores", machine.cores);
    add_figure(answers, "memory", machine.memory_bytes);
    add_figure(answers, "gpus", machine.gpus);
    add_figure(answers, "gpu_memory", machine.gpu_memory_bytes);
    if (machine.cuda_arch) probe_add(answers, "cuda_arch", text_of(machine.cuda_arch));
    return 0;
}

static const struct config_value *call_site_new(struct arena *arena, const char *function,
                                                const struct args *args, const char *scheduler,
                                                const char *answers, struct error *err) {
    const struct strings saved = args_values(arena, args, "from");
    const struct lua_argument arguments[] = {
        {.name = "name", .text = args->operands.items[0]},
        {.name = "ssh", .text = args_value(args, "ssh")},
        {.name = "jump", .text = args_value(args, "jump")},
        {.name = "scheduler", .text = scheduler},
        {.name = "from", .list = &saved},
        {.name = "answers", .text = answers},
        {0},
    };
    return call_lua(arena, function, arguments, NULL, err);
}

static int describe(struct buffer *answers, const struct args *args, const char *scheduler,
                    struct new_site *site, struct error *err) {
    const struct config_value *value =
        call_site_new(answers->arena, "site.new.site", args, scheduler, buffer_string(answers), err);
    if (!value) return -1;
    config_decode(answers->arena, value, new_site_fields, site);
    return 0;
}

/* A machine may have the commands of a scheduler that it does not use, so the first that lists a partition
 * counts. If none does, the problem is that of the first. */
static int describe_host(struct buffer *answers, const struct args *args, struct host *host,
                         struct new_site *site, struct error *err) {
    struct arena *arena = answers->arena;
    const char *named = args_value(args, "scheduler");
    if (!named && probe_installed_schedulers(answers, host, err) < 0) return -1;
    if (probe_software(answers, host, err) < 0 || add_machine(answers, host, err) < 0) return -1;
    const struct config_value *names =
        call_site_new(arena, "site.new.schedulers", args, named, buffer_string(answers), err);
    if (!names) return -1;
    for (size_t i = 0; i < names->count && (i == 0 || *site->problem); i++) {
        const char *scheduler = names->items[i].text;
        struct buffer all = {.arena = arena};
        struct new_site described;
        if (probe_scheduler(&all, host, scheduler, err) < 0) return -1;
        buffer_add(&all, buffer_string(answers));
        if (describe(&all, args, scheduler, &described, err) < 0) return -1;
        if (i == 0 || !*described.problem) *site = described;
    }
    return 0;
}

static int describe_saved(struct buffer *answers, const struct args *args, struct new_site *site,
                          struct error *err) {
    if (add_saved_listings(answers, args_values(answers->arena, args, "from"), err) < 0) return -1;
    return describe(answers, args, args_value(args, "scheduler"), site, err);
}

static int site_new(struct arena *arena, const struct args *args, struct error *err) {
    const char *name = new_name(arena, args->operands.items[0], err);
    if (!name) return -1;
    const char *path = arena_printf(arena, "sites/%s.lua", name);
    if (!call_site_new(arena, "site.new.request", args, args_value(args, "scheduler"), "", err)) return -1;
    if (refuse_existing(path, err) < 0) return -1;

    struct buffer answers = {.arena = arena};
    struct new_site written = {.problem = "no scheduler was found"};
    struct host host = {.ssh_host = args_value(args, "ssh"), .ssh_jump = args_value(args, "jump")};
    int rc = args_value(args, "from") ? describe_saved(&answers, args, &written, err)
                                      : describe_host(&answers, args, &host, &written, err);
    host_close(&host);
    if (rc < 0) return -1;
    if (*written.problem) return error_set(err, "%s", written.problem);
    if (folder_make("sites", err) < 0 || write_new_file(path, text_of(written.text), err) < 0) return -1;
    puts(path);
    fflush(stdout);
    note("%s\nto check it: qsweep site check %s --run", written.summary, name);
    return 0;
}

const struct command site_new_command = {
    .name = "site new",
    .operands = "NAME",
    .summary = "look at this machine, or a remote one, and write sites/NAME.lua",
    .details = "Load the modules that you work with first. What could not be found is a comment marked NOT "
               "FOUND. No file is overwritten.",
    .example = "qsweep site new lab",
    .options = {options},
    .run = site_new,
};
