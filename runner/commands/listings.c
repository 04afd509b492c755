/* The commands whose table is made in lua/main.lua. */
#include "runner/submit/invocation.h"

static int print_listing(struct arena *arena, const char *function, const struct args *args,
                         struct error *err) {
    const struct datum *listing = call_lua(arena, function, args, NULL, err);
    if (!listing) return -1;
    struct strings columns = datum_texts(arena, listing, "columns"),
                   problems = datum_texts(arena, listing, "problems");
    struct table_writer *writer = table_writer_open(arena, args_table_target(args), columns, err);
    if (!writer) return -1;
    const struct datum *rows = datum_at(listing, "rows");
    struct text *cells = ARENA_NEW(arena, struct text, columns.count);
    for (const struct datum *row = rows->items; row < rows->items + rows->count; row++) {
        for (size_t i = 0; i < columns.count; i++) cells[i] = text_of(row->items[i].text);
        table_writer_row(writer, cells);
    }
    if (table_writer_close(writer, err) < 0) return -1;
    for (size_t i = 0; i < problems.count; i++) note("%s", problems.items[i]);
    return problems.count > 0;
}

static int site_list(struct arena *arena, const struct args *args, struct error *err) {
    return print_listing(arena, "site_list", args, err);
}

static int site_show(struct arena *arena, const struct args *args, struct error *err) {
    return print_listing(arena, "site_show", args, err);
}

static int sweep_list(struct arena *arena, const struct args *args, struct error *err) {
    return print_listing(arena, "sweep_list", args, err);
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
