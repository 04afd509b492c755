#include "runner/site/findings.h"

const struct config_field site_finding_fields[] = {
    CONFIG_FIELD(struct site_finding, result),
    CONFIG_FIELD(struct site_finding, key),
    CONFIG_FIELD(struct site_finding, detail),
    CONFIG_FIELD(struct site_finding, advice),
    {0},
};

void site_findings_add(struct arena *arena, struct site_findings *findings, struct site_finding finding) {
    *ARENA_PUSH(arena, findings->items, findings->count) = finding;
    findings->has_failed |= same(finding.result, "failed");
    if (same(finding.result, "ok")) return;
    struct buffer where = {.arena = arena};
    buffer_add(&where, findings->site->path);
    if (*findings->site->partition) buffer_printf(&where, ", partition %s", findings->site->partition);
    if (*findings->site->toolchain) buffer_printf(&where, ", toolchain %s", findings->site->toolchain);
    note("%s%s: %s: %s; %s", same(finding.result, "warning") ? "warning: " : "", where.data, finding.key,
         finding.detail, finding.advice);
}

void site_findings_read(struct arena *arena, struct site_findings *findings, struct text output) {
    while (output.length) {
        struct text line = text_cut(&output, '\n');
        if (!text_skip(&line, "finding\t")) continue;
        struct strings fields = strings_split(arena, text_string(arena, line), '\t');
        if (fields.count == 4)
            site_findings_add(arena, findings,
                              (struct site_finding){.result = fields.items[0],
                                                    .key = fields.items[1],
                                                    .detail = fields.items[2],
                                                    .advice = fields.items[3]});
    }
}

struct table_writer *site_findings_open_table(struct arena *arena, struct table_target target,
                                              struct error *err) {
    static const char *columns[] = {"partition", "toolchain", "check", "result", "detail"};
    return table_writer_open(arena, target, (struct strings){columns, COUNT_OF(columns)}, err);
}

void site_findings_write(const struct site_findings *findings, struct table_writer *writer) {
    for (const struct site_finding *item = findings->items; item < findings->items + findings->count; item++)
        table_writer_row(writer, (struct text[]){text_of(findings->site->partition),
                                                 text_of(findings->site->toolchain), text_of(item->key),
                                                 text_of(item->result), text_of(item->detail)});
}
