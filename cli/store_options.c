#include "cli/store_options.h"

const struct cli_option point_options[] = {
    {.name = "where",
     .value = "COLUMN=V1,V2",
     .repeatable = true,
     .help = "only the points with one of these values in a parameter, a tag such as host, or state"},
    {0},
};

int views_visit(struct arena *arena, const struct args *args, bool fetch_all, views_visitor *visit,
                struct error *err) {
    struct views views;
    int rc =
        views_open(arena, args->operands.count ? args->operands : STRINGS("runs"), fetch_all, &views, err);
    if (rc == 0) rc = visit(arena, args, &views, err);
    views_close(&views);
    return rc == 0 ? views.had_trouble : rc;
}
