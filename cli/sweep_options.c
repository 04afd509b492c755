#include "cli/sweep_options.h"

#include "aggregate/views/measurements.h"
#include "cli/output.h"
#include "runner/submit/voiding.h"

const struct cli_option site_options[] = {
    {.name = "partition", .value = "NAME", .help = "use this partition, not the site's default"},
    {.name = "toolchain", .value = "NAME", .help = "use this toolchain, not the site's default"},
    {.name = "account", .value = "PROJECT", .help = "charge this project"},
    {0},
};

const struct cli_option sweep_options[] = {
    {.name = "site",
     .value = "SITE",
     .help = "a site's name or file (default: $QSWEEP_SITE, then the site that lists this host, then "
             "local where no scheduler is installed)"},
    {.name = "set",
     .value = "NAME=V1,V2",
     .repeatable = true,
     .help = "replace a parameter's values; 1MiB is a number, and \\, is a comma"},
    {.name = "each",
     .value = "node|gpu",
     .help = "run every point on each usable node of the partition, or on each card"},
    {.name = "nodes", .value = "LIST", .help = "with --each, only these nodes, as in n[1-8],n12"},
    {.name = "label", .value = "TEXT", .help = "measure everything afresh under this label"},
    {.name = "profile",
     .value = "TOOL",
     .help = "run what launch starts inside nsys, nvprof, ncu or a site's own"},
    {.name = "here", .help = "run in the allocation that qsweep was started in, and queue nothing"},
    {.name = "dir", .value = "FOLDER", .help = "the folder of the run stores (default: runs)"},
    {0},
};

const struct cli_option repeat_options[] = {
    {.name = "repeats", .value = "N", .help = "run each combination N times"},
    {.name = "within",
     .value = "PERCENT",
     .help = "repeat each combination until its medians are known this closely; --repeats is then the most"},
    {.name = "budget", .value = "N", .help = "search for the best combination, and try at most N"},
    {0},
};

const struct cli_option redo_options[] = {
    {.name = "redo", .help = "measure finished points again; their new rows replace the old ones in tables"},
    {.name = "where",
     .value = "COLUMN=V1,V2",
     .repeatable = true,
     .help = "with --redo, only the points with one of these values in a parameter or a tag, such as host"},
    {0},
};

static struct campaign_request read_request(struct arena *arena, const struct args *args) {
    struct strings command = {0};
    strings_add(arena, &command, args->command->name);
    strings_add_all(arena, &command, args->words);
    return (struct campaign_request){.sweep = args->operands.items[0],
                                     .site = args_value(args, "site"),
                                     .partition = args_value(args, "partition"),
                                     .toolchain = args_value(args, "toolchain"),
                                     .account = args_value(args, "account"),
                                     .settings = args_values(arena, args, "set"),
                                     .repeats = args_value(args, "repeats"),
                                     .label = args_value(args, "label"),
                                     .profile = args_value(args, "profile"),
                                     .dir = args_value(args, "dir"),
                                     .within = args_value(args, "within"),
                                     .budget = args_value(args, "budget"),
                                     .each = args_value(args, "each"),
                                     .nodes = args_value(args, "nodes"),
                                     .here = args_value(args, "here"),
                                     .command = command,
                                     .read_measurements = measurements_visit};
}

int sweep_options_open(struct arena *arena, const struct args *args, enum purpose purpose,
                       struct invocation *invocation, struct error *err) {
    const struct campaign_request request = read_request(arena, args);
    *invocation = (struct invocation){0};
    if (request.each && !same(request.each, "node") && !same(request.each, "gpu"))
        return error_mistake(err, "--each %s: expected node or gpu", request.each);
    if (request.nodes && !request.each)
        return error_mistake(err, "--nodes narrows --each node or --each gpu; add one");
    if (invocation_open(arena, &request, purpose, invocation, err) < 0) return -1;
    return output_check_campaign(arena, args, &invocation->campaign, err);
}

int redo_is_asked(const struct args *args, struct error *err) {
    if (args_value(args, "redo")) return 1;
    if (!args_value(args, "where")) return 0;
    return error_mistake(err, "--where selects the points for --redo; to run only some values, use --set");
}

int redo_as_asked(struct arena *arena, const struct args *args, struct invocation *invocation,
                  struct error *err) {
    int asked = redo_is_asked(args, err);
    return asked <= 0 ? asked : redo_points(invocation, args_values(arena, args, "where"), err);
}
