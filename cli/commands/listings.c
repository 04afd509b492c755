/* The commands whose table is made in lua/listings.lua. */
#include "cli/sweep_options.h"

static int print_listing(struct arena *arena, const char *function, const struct args *args,
                         struct error *err) {
    const struct lua_argument arguments[] = {
        {.name = "site", .text = args->operands.count ? args->operands.items[0] : NULL},
        {.name = "partition", .text = args_value(args, "partition")},
        {.name = "toolchain", .text = args_value(args, "toolchain")},
        {.name = "account", .text = args_value(args, "account")},
        {0},
    };
    const struct config_value *listing = call_lua(arena, function, arguments, NULL, err);
    if (!listing) return -1;
    struct strings columns = config_texts(arena, listing, "columns"),
                   problems = config_texts(arena, listing, "problems");
    struct table_writer *writer = table_writer_open(arena, args_table_target(args), columns, err);
    if (!writer) return -1;
    const struct config_value *rows = config_at(listing, "rows");
    struct text *cells = ARENA_NEW(arena, struct text, columns.count);
    for (const struct config_value *row = rows->items; row < rows->items + rows->count; row++) {
        for (size_t i = 0; i < columns.count; i++) cells[i] = text_of(row->items[i].text);
        table_writer_row(writer, cells);
    }
    if (table_writer_close(writer, err) < 0) return -1;
    for (size_t i = 0; i < problems.count; i++) note("%s", problems.items[i]);
    return problems.count > 0;
}

static int site_list(struct arena *arena, const struct args *args, struct error *err) {
    return print_listing(arena, "listings.site_list", args, err);
}

static int site_show(struct arena *arena, const struct args *args, struct error *err) {
    return print_listing(arena, "listings.site_show", args, err);
}

static int sweep_list(struct arena *arena, const struct args *args, struct error *err) {
    return print_listing(arena, "listings.sweep_list", args, err);
}

const struct command site_list_command = {
    .name = "site list",
    .summary = "list the sites that --site can name",
    .details =
        "Sites are looked up in ./sites, $QSWEEP_SITE_PATH, ~/.config/qsweep/sites, and last among the "
        "built-in ones.",
    .example = "qsweep site list",
    .options = {table_options},
    .run = site_list,
};

const struct command site_show_command = {
    .name = "site show",
    .operands = "[SITE]",
    .summary = "print a site's settings, with its layers and defaults applied",
    .example = "qsweep site show irene --partition v100",
    .options = {site_options, table_options},
    .run = site_show,
};

const struct command sweep_list_command = {
    .name = "sweep list",
    .summary = "list the built-in kernels",
    .example = "qsweep sweep list",
    .options = {table_options},
    .run = sweep_list,
};
