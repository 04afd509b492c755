#include "cli/sweep_options.h"

#include "cli/output.h"

const struct cli_option site_options[] = {
    {.name = "partition", .value = "NAME", .help = "use this partition, not the site's default"},
    {.name = "toolchain", .value = "NAME", .help = "use this toolchain, not the site's default"},
    {.name = "account", .value = "PROJECT", .help = "charge this project"},
    {0},
};

const struct cli_option sweep_options[] = {
    {.name = "site",
     .value = "SITE",
     .help = "a site's name or file (default: $QSWEEP_SITE, then the site that lists this host, then local)"},
    {.name = "set",
     .value = "NAME=V1,V2",
     .repeatable = true,
     .help = "replace a parameter's values; 1MiB is a number, and \\, is a comma"},
    {.name = "repeats", .value = "N", .help = "run each combination N times"},
    {.name = "label", .value = "TEXT", .help = "measure everything afresh under this label"},
    {.name = "profile",
     .value = "TOOL",
     .help = "run what launch starts inside nsys, nvprof, ncu or a site's own"},
    {.name = "dir", .value = "FOLDER", .help = "the folder of the run stores (default: runs)"},
    {0},
};

struct campaign_request sweep_options_read(struct arena *arena, const struct args *args) {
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
                                     .here = args_value(args, "here")};
}

int sweep_options_open(struct arena *arena, const struct args *args, enum purpose purpose,
                       struct invocation *invocation, struct error *err) {
    const struct campaign_request request = sweep_options_read(arena, args);
    if (invocation_open(arena, &request, purpose, invocation, err) < 0) return -1;
    return output_check_campaign(arena, args, &invocation->campaign, err);
}
