/* recipe.h: the sweep file, site files and commands that made some series, rewritten for an export. */
#ifndef QSWEEP_HOUSEKEEPING_RECIPE_H
#define QSWEEP_HOUSEKEEPING_RECIPE_H

#include "runner/housekeeping/export.h"

struct secret {
    const char *name, *value;
};

struct recipe {
    const struct store *store;
    const struct plan *plan; /* the last one submitted, whose sweep file and site are used */
    /* Filled by recipe_write, with paths inside the export: */
    const char *sweep_path, *site_path;
    const char *sweep_text;
    struct strings commands;  /* for people to read */
    struct strings variables; /* that the files read from the environment */
    struct strings inherited; /* that the runs took from their submitter, and that run.sh does not set */
    struct strings external;
    struct strings secret_names;
    struct secret *secrets; /* those that can be known wherever they stand */
    size_t secret_count;
};

/* A mistake unless the series are of one sweep and one revision. */
int recipe_choose(struct arena *arena, const struct export_request *request, struct recipe *recipe,
                  struct error *err);
/* Writes the sweep file, the site files and run.sh in `folder`. The sources are in `sources_folder` there. */
int recipe_write(struct arena *arena, const struct export_request *request, const char *folder,
                 const char *sources_folder, struct strings source_names, struct recipe *recipe,
                 struct error *err);

#endif
