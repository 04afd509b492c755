/* findings.h: what `site check` has found, for one partition and toolchain. */
#ifndef QSWEEP_SITE_FINDINGS_H
#define QSWEEP_SITE_FINDINGS_H

#include "common/table/writer.h"
#include "runner/config/site.h"

struct site_finding {
    const char *result; /* "ok", "warning" or "failed" */
    const char *key;    /* of the site file */
    const char *detail, *advice;
};

struct site_findings {
    const struct site *site;
    struct site_finding *items;
    size_t count;
    bool has_failed;
};

/* For a finding that Lua made. */
extern const struct config_field site_finding_fields[];

/* Tells of a warning or a failure on stderr at once. */
void site_findings_add(struct arena *arena, struct site_findings *findings, struct site_finding finding);
/* Adds those that templates/site_check/findings.sh printed. */
void site_findings_read(struct arena *arena, struct site_findings *findings, struct text output);

struct table_writer *site_findings_open_table(struct arena *arena, struct table_target target,
                                              struct error *err);
void site_findings_write(const struct site_findings *findings, struct table_writer *writer);

#endif
