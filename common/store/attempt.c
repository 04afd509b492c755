#include "common/store/attempt.h"

#include "common/base/files.h"

#include <sys/stat.h>

static const struct {
    const char *name;
    size_t offset;
} fact_keys[] = {
    {"job_id", offsetof(struct node_facts, job_id)},
    {"host", offsetof(struct node_facts, host)},
    {"nodes", offsetof(struct node_facts, nodes)},
    {"cpu", offsetof(struct node_facts, cpu)},
    {"modules", offsetof(struct node_facts, modules)},
    {"compiler", offsetof(struct node_facts, compiler)},
    {"cuda", offsetof(struct node_facts, cuda)},
    {"visible_gpus", offsetof(struct node_facts, visible_gpus)},
};

static const struct node_facts no_facts = {"", "", "", "", "", "", "", NULL, {"", 0}};

struct scan {
    struct arena *arena;
    struct attempt *attempt;
    struct text rest;
    struct node_facts *open_facts; /* those that no record points to yet */
    struct record record;
    char file_name[1024];
};

static struct node_facts *facts_to_change(struct scan *scan) {
    if (!scan->open_facts) {
        scan->open_facts = ARENA_NEW(scan->arena, struct node_facts, 1);
        *scan->open_facts = *scan->attempt->facts;
        scan->attempt->facts = scan->open_facts;
    }
    return scan->open_facts;
}

static void take_fact(struct scan *scan, struct text line) {
    struct text name = text_cut(&line, ' ');
    for (size_t i = 0; i < COUNT_OF(fact_keys); i++)
        if (text_is(name, fact_keys[i].name))
            *(const char **)((char *)facts_to_change(scan) + fact_keys[i].offset) =
                text_string(scan->arena, line);
}

/* The bytes that `line` announces; false if they are not all there. */
static bool take_section(struct scan *scan, struct text *line, struct text *section) {
    uint64_t length;
    if (!text_to_count(text_cut(line, ' '), &length)) return false;
    if (length >= scan->rest.length || scan->rest.data[length] != '\n') return false;
    *section = (struct text){scan->rest.data, length};
    scan->rest = (struct text){scan->rest.data + length + 1, scan->rest.length - length - 1};
    return true;
}

static bool take_file(struct scan *scan, struct text line) {
    if (!take_section(scan, &line, &scan->record.output.file) || line.length >= sizeof scan->file_name)
        return false;
    memcpy(scan->file_name, line.data, line.length);
    scan->file_name[line.length] = '\0';
    scan->record.output.file_name = scan->file_name;
    return true;
}

static bool take_gpus(struct scan *scan, struct text line) {
    struct text listing;
    if (!take_section(scan, &line, &listing)) return false;
    facts_to_change(scan)->gpu_listing = (struct text){text_string(scan->arena, listing), listing.length};
    return true;
}

static bool take_end(struct scan *scan, struct text line) {
    struct record *record = &scan->record;
    text_cut(&line, ' ');
    if (!scan->attempt->in_point || !text_to_count(text_cut(&line, ' '), &record->row)) return false;
    record->status = text_cut(&line, ' ');
    if (record->row != scan->attempt->last_row || !text_to_count(text_cut(&line, ' '), &record->start_us) ||
        !text_to_count(text_cut(&line, ' '), &record->elapsed_us))
        return false;
    record->reason = line;
    record->facts = scan->attempt->facts;
    scan->open_facts = NULL;
    scan->attempt->in_point = false;
    return true;
}

static void scan_lines(struct scan *scan, record_visitor *visit, void *context) {
    struct attempt *attempt = scan->attempt;
    const char *start = scan->rest.data;
    for (bool whole = true; whole && scan->rest.length;) {
        struct text line = text_cut(&scan->rest, '\n');
        if (line.data[0] != '#' || line.data[line.length] != '\n') return;
        uint64_t offset = (uint64_t)(line.data - start);
        if (text_skip(&line, "#begin ")) {
            scan->record = (struct record){.offset = offset, .output = {{"", 0}, {"", 0}, {"", 0}, NULL}};
            whole = attempt->in_point = text_to_count(line, &attempt->last_row);
        } else if (text_skip(&line, "#stdout ")) {
            whole = take_section(scan, &line, &scan->record.output.out);
        } else if (text_skip(&line, "#stderr ")) {
            whole = take_section(scan, &line, &scan->record.output.err);
        } else if (text_skip(&line, "#end ")) {
            if ((whole = take_end(scan, line))) visit(context, &scan->record);
        } else if (text_skip(&line, "#file ")) {
            whole = take_file(scan, line);
        } else if (text_skip(&line, "#fact ")) {
            take_fact(scan, line);
        } else if (text_skip(&line, "#gpus ")) {
            whole = take_gpus(scan, line);
        } else if ((attempt->interrupted = text_skip(&line, "#interrupted")) || text_skip(&line, "#stop")) {
            attempt->stop_reason = text_string(scan->arena, text_trim(line));
            return;
        }
    }
}

int attempt_read(struct arena *arena, struct buffer *scratch, struct attempt *attempt, record_visitor *visit,
                 void *context, struct error *err) {
    *attempt = (struct attempt){.path = attempt->path, .number = attempt->number, .facts = &no_facts};
    scratch->length = 0;
    if (file_append_to(scratch, attempt->path, err) < 0) return -1;
    struct scan scan = {.arena = arena, .attempt = attempt, .rest = buffer_text(scratch)};
    scan_lines(&scan, visit, context);
    /* Only a job without a last word needs its time, to tell whether files may still lag. */
    struct stat status;
    if (!attempt->stop_reason && stat(attempt->path, &status) == 0) attempt->modified = status.st_mtime;
    return 0;
}
