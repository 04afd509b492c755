#include "common/store/attempt.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *name;
    size_t offset;
} fact_keys[] = {
    {"plan", offsetof(struct node_facts, plan)},
    {"job_id", offsetof(struct node_facts, job_id)},
    {"host", offsetof(struct node_facts, host)},
    {"nodes", offsetof(struct node_facts, nodes)},
    {"cpu", offsetof(struct node_facts, cpu)},
    {"modules", offsetof(struct node_facts, modules)},
    {"compiler", offsetof(struct node_facts, compiler)},
    {"cuda", offsetof(struct node_facts, cuda)},
    {"visible_gpus", offsetof(struct node_facts, visible_gpus)},
};

const struct node_facts no_facts = {"", "", "", "", "", "", "", "", NULL, {"", 0}};

struct scan {
    struct arena *arena; /* NULL where facts are not wanted */
    struct attempt *attempt;
    struct attempt_file *file;
    uint64_t offset;
    struct node_facts *open_facts; /* those that no record points to yet */
    struct record *record;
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
    for (size_t i = 0; scan->arena && i < COUNT_OF(fact_keys); i++)
        if (text_is(name, fact_keys[i].name))
            *(const char **)((char *)facts_to_change(scan) + fact_keys[i].offset) =
                text_string(scan->arena, line);
}

/* The next line, without its newline; false if it has none. */
static bool take_line(struct scan *scan, struct text *line) {
    struct window *window = &scan->file->window;
    do {
        struct text view = window_from(window, scan->offset);
        const char *end = memchr(view.data, '\n', view.length);
        if (!end) continue;
        *line = (struct text){view.data, (size_t)(end - view.data)};
        scan->offset += line->length + 1;
        return true;
    } while (window_advance(window, scan->offset));
    return false;
}

/* Steps over the bytes that `line` announces; false if they are not all there. */
static bool take_section(struct scan *scan, struct text line, struct text *section, uint64_t *offset) {
    uint64_t length;
    if (!text_to_count(text_cut(&line, ' '), &length) || length > INT64_MAX / 2) return false;
    *section = (struct text){NULL, length}, *offset = scan->offset;
    scan->offset += length + 1;
    return window_from(&scan->file->window, scan->offset - 1).data[0] == '\n';
}

static bool take_file(struct scan *scan, struct text line) {
    struct point_output *output = &scan->record->output;
    struct text name = line;
    text_cut(&name, ' ');
    if (name.length >= sizeof scan->file->file_name) return false;
    *(char *)mempcpy(scan->file->file_name, name.data, name.length) = '\0';
    output->file_name = scan->file->file_name;
    return take_section(scan, line, &output->file, &output->file_offset);
}

static void copy_section(struct window *window, uint64_t offset, size_t length, char *to) {
    for (struct text view; length && (view = window_from(window, offset)).length;) {
        size_t step = view.length < length ? view.length : length;
        to = mempcpy(to, view.data, step), offset += step, length -= step;
    }
}

static bool take_gpus(struct scan *scan, struct text line) {
    struct text listing;
    uint64_t offset;
    if (!take_section(scan, line, &listing, &offset)) return false;
    if (!scan->arena) return true;
    char *copy = arena_alloc(scan->arena, listing.length + 1);
    copy_section(&scan->file->window, offset, listing.length, copy);
    facts_to_change(scan)->gpu_listing = (struct text){copy, listing.length};
    return true;
}

static void point_into_view(const struct window *window, struct text *section, uint64_t offset) {
    if (section->length == 0)
        section->data = "";
    else if (offset >= window->start)
        section->data = window->data + (offset - window->start);
}

static bool take_end(struct scan *scan, struct text line) {
    struct record *record = scan->record;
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
    const struct window *window = &scan->file->window;
    point_into_view(window, &record->output.out, record->output.out_offset);
    point_into_view(window, &record->output.err, record->output.err_offset);
    point_into_view(window, &record->output.file, record->output.file_offset);
    record->output.descriptor = window->source.descriptor;
    return true;
}

/* False where the file ends, or stops making sense. */
static bool next_record(struct scan *scan) {
    struct attempt *attempt = scan->attempt;
    struct point_output *output = &scan->record->output;
    struct text line;
    for (bool whole = true; whole && take_line(scan, &line) && line.data[0] == '#';) {
        uint64_t offset = scan->offset - line.length - 1;
        if (text_skip(&line, "#begin ")) {
            *scan->record = (struct record){.offset = offset};
            whole = attempt->in_point = text_to_count(line, &attempt->last_row);
        } else if (text_skip(&line, "#stdout ")) {
            whole = take_section(scan, line, &output->out, &output->out_offset);
        } else if (text_skip(&line, "#stderr ")) {
            whole = take_section(scan, line, &output->err, &output->err_offset);
        } else if (text_skip(&line, "#end ")) {
            return take_end(scan, line);
        } else if (text_skip(&line, "#file ")) {
            whole = take_file(scan, line);
        } else if (text_skip(&line, "#fact ")) {
            take_fact(scan, line);
        } else if (text_skip(&line, "#gpus ")) {
            whole = take_gpus(scan, line);
        } else if ((attempt->interrupted = text_skip(&line, "#interrupted")) || text_skip(&line, "#stop")) {
            if (scan->arena) attempt->stop_reason = text_string(scan->arena, text_trim(line));
            return false;
        }
    }
    return false;
}

static int open_file(struct attempt_file *file, const char *path, struct error *err) {
    attempt_file_close(file);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return error_system(err, "read", path);
    window_open(&file->window, (struct source){.descriptor = descriptor, .length = UNKNOWN_LENGTH});
    file->path = path;
    return 0;
}

void attempt_file_close(struct attempt_file *file) {
    if (file->path) close(file->window.source.descriptor);
    file->path = NULL;
}

int attempt_scan(struct arena *arena, struct attempt_file *file, struct attempt *attempt,
                 record_visitor *visit, void *context, struct error *err) {
    *attempt = (struct attempt){.path = attempt->path, .number = attempt->number, .facts = &no_facts};
    if (open_file(file, attempt->path, err) < 0) return -1;
    struct record record = {0};
    struct scan scan = {.arena = arena, .attempt = attempt, .file = file, .record = &record};
    while (next_record(&scan)) visit(context, &record);
    /* Only a job without a last word needs its time, to tell whether files may still lag. */
    struct stat status;
    if (!attempt->stop_reason && fstat(file->window.source.descriptor, &status) == 0)
        attempt->modified = status.st_mtime;
    attempt_file_close(file);
    return (errno = file->window.failure) ? error_system(err, "read", attempt->path) : 0;
}

int attempt_fetch(struct attempt_file *file, const struct attempt *attempt, uint64_t offset,
                  struct record *record, struct error *err) {
    if (file->path != attempt->path && open_file(file, attempt->path, err) < 0) return -1;
    struct attempt state = {.facts = &no_facts};
    struct scan scan = {.attempt = &state, .file = file, .offset = offset, .record = record};
    if (next_record(&scan) && record->offset == offset) return 0;
    if ((errno = file->window.failure)) return error_system(err, "read", attempt->path);
    return error_set(err, "%s changed while it was being read", attempt->path);
}

struct loader {
    struct buffer scratch;
    struct window window;
    record_visitor *visit;
    void *context;
};

static void load_and_visit(void *context, const struct record *found) {
    struct loader *loader = context;
    struct record record = *found;
    struct point_output *output = &record.output;
    struct text *sections[] = {&output->out, &output->err, &output->file};
    uint64_t offsets[] = {output->out_offset, output->err_offset, output->file_offset};
    loader->scratch.length = 0;
    char *to =
        buffer_reserve(&loader->scratch, output->out.length + output->err.length + output->file.length);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (sections[i]->data) continue;
        window_open(&loader->window, output_source(output, *sections[i], offsets[i]));
        copy_section(&loader->window, 0, sections[i]->length, to);
        sections[i]->data = to, to += sections[i]->length;
    }
    loader->visit(loader->context, &record);
}

int attempt_read(struct arena *arena, struct attempt *attempt, record_visitor *visit, void *context,
                 struct error *err) {
    struct arena views = {0};
    struct attempt_file file = {.window = {.arena = &views}};
    struct loader loader = {{.arena = arena}, {.arena = &views}, visit, context};
    int rc = attempt_scan(arena, &file, attempt, load_and_visit, &loader, err);
    arena_free(&views);
    return rc;
}
