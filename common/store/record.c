#include "common/store/record.h"

#include "common/base/at_most.h"
#include "common/base/byte_masks.h"
#include "common/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct facts no_facts;

const char *attempt_path(struct arena *arena, const struct attempt *attempt) {
    return path_join(arena, attempt->folder, attempt->name);
}

bool attempt_parse_ending(struct text ending, uint64_t *number, uint64_t *writer) {
    *writer = 0;
    if (!text_cut_count(&ending, '.', number)) return false;
    if (text_is(ending, "record") || text_is(ending, "csv")) return true;
    return text_cut_count(&ending, '.', writer) && text_is(ending, "record");
}

bool attempt_parse_name(const char *name, struct text *script, uint64_t *task, struct attempt *attempt) {
    struct text rest = text_of(name);
    *script = text_cut(&rest, '.');
    return text_cut_count(&rest, '.', task) && attempt_parse_ending(rest, &attempt->number, &attempt->writer);
}

struct scan {
    struct arena *arena; /* NULL where facts are not wanted */
    struct attempt *attempt;
    struct attempt_file *file;
    uint64_t offset;
    struct record *record;
};

static bool wants_fact(const struct scan *scan, struct text name) {
    if (scan->file->is_brief)
        return !scan->attempt->in_point && (text_is(name, "plan") || text_is(name, "job_id"));
    return scan->attempt->in_point || scan->arena;
}

static void set_fact(struct scan *scan, struct text name, struct text value) {
    if (scan->attempt->in_point)
        facts_set(&scan->file->of_record, &scan->record->point_facts, name, value);
    else
        fact_collector_add(scan->arena, &scan->file->job_facts, name, value);
}

static const struct facts *job_facts(struct scan *scan) {
    return scan->arena ? fact_collector_result(scan->arena, &scan->file->job_facts) : &no_facts;
}

static void take_fact(struct scan *scan, struct text line) {
    struct text name = text_cut(&line, ' ');
    if (wants_fact(scan, name)) set_fact(scan, name, line);
}

/* Most lines end sooner than a call of memchr would. A window's view has a newline behind it. */
static inline size_t line_length(struct text view) {
    if (!view.length) return 0;
    for (size_t at = 0;; at += STEP) {
        unsigned feeds = mask_of(bytes_equal(step_at(view.data + at), '\n'));
        if (feeds) return at + (size_t)__builtin_ctz(feeds);
    }
}

/* The next line, without its newline; false if it has none. */
static inline bool take_line(struct scan *scan, struct text *line) {
    struct window *window = &scan->file->window;
    do {
        struct text view = window_from(window, scan->offset);
        size_t length = line_length(view);
        if (length == view.length) continue;
        *line = (struct text){view.data, length};
        scan->offset += length + 1;
        return true;
    } while (window_advance(window, scan->offset));
    return false;
}

/* Steps over the bytes that `line` announces, and leaves its note there; false if they are not all there. */
static bool take_part(struct scan *scan, struct text *line, struct output_part *part) {
    uint64_t length;
    if (!text_cut_count(line, ' ', &length) || length > INT64_MAX / 2) return false;
    *part = (struct output_part){.text = {NULL, length}, .offset = scan->offset};
    if (line->length) part->name = text_string(&scan->file->of_record, *line);
    scan->offset += length + 1;
    return window_from(&scan->file->window, scan->offset - 1).data[0] == '\n';
}

static void copy_section(struct window *window, uint64_t offset, size_t length, char *to) {
    for (struct text view; length && (view = window_from(window, offset)).length;) {
        size_t step = view.length < length ? view.length : length;
        to = mempcpy(to, view.data, step);
        offset += step;
        length -= step;
    }
}

static bool take_long_fact(struct scan *scan, struct text line, const char *name) {
    struct output_part part;
    if (!take_part(scan, &line, &part)) return false;
    if (!name) name = part.name;
    if (!name || !wants_fact(scan, text_of(name))) return true;
    char *copy = arena_alloc(&scan->file->of_record, part.text.length);
    copy_section(&scan->file->window, part.offset, part.text.length, copy);
    set_fact(scan, text_of(name), (struct text){copy, part.text.length});
    return true;
}

/* `line` is KIND LENGTH [NOTE]. Format 1 has no word in front of it, and only the first four kinds. */
static bool take_section(struct scan *scan, struct text line, bool is_marked) {
    struct point_output *output = &scan->record->output;
    if (text_skip(&line, "stdout ")) return take_part(scan, &line, &output->out);
    if (text_skip(&line, "stderr ")) return take_part(scan, &line, &output->err);
    if (text_skip(&line, "gpus ")) return take_long_fact(scan, line, "gpus");
    if (text_skip(&line, "file ")) {
        struct output_part *file = ARENA_PUSH(&scan->file->of_record, output->files, output->file_count);
        return take_part(scan, &line, file) && file->name;
    }
    if (!is_marked) return true;
    if (text_is(text_cut(&line, ' '), "fact")) return take_long_fact(scan, line, NULL);
    return take_part(scan, &line, &(struct output_part){0});
}

static void point_into_view(const struct window *window, struct output_part *part) {
    if (part->text.length == 0)
        part->text.data = "";
    else if (part->offset >= window->start)
        part->text.data = window->data + (part->offset - window->start);
}

static enum ending ending_of(struct text status) {
    if (text_is(status, "0")) return ENDING_EXITED_0;
    if (text_is(status, "interrupted")) return ENDING_INTERRUPTED;
    if (text_is(status, "disturbed")) return ENDING_DISTURBED;
    return text_is(status, "build") || text_is(status, "prepare") ? ENDING_UNPREPARED : ENDING_FAILED;
}

static bool take_end(struct scan *scan, struct text line) {
    struct record *record = scan->record;
    text_cut(&line, ' ');
    if (!scan->attempt->in_point || !text_cut_count(&line, ' ', &record->row)) return false;
    record->status = text_cut(&line, ' ');
    if (record->row != scan->attempt->last_row || !text_cut_count(&line, ' ', &record->start_us) ||
        !text_cut_count(&line, ' ', &record->elapsed_us))
        return false;
    record->reason = line;
    record->facts = job_facts(scan);
    scan->attempt->in_point = false;
    const struct window *window = &scan->file->window;
    record->ending = ending_of(record->status);
    point_into_view(window, &record->output.out);
    point_into_view(window, &record->output.err);
    for (size_t i = 0; i < record->output.file_count; i++) point_into_view(window, &record->output.files[i]);
    record->output.descriptor = window->source.descriptor;
    return true;
}

/* Format 1 has no codes: its last word is #stop and a reason, or #interrupted. */
static bool take_last_word(struct scan *scan, struct text line) {
    struct text code;
    if (text_skip(&line, "#last "))
        code = text_cut(&line, ' ');
    else if (text_skip(&line, "#interrupted"))
        code = text_of(STOP_INTERRUPTED);
    else if (text_skip(&line, "#stop"))
        code = text_of(!line.length                  ? STOP_FINISHED
                       : text_is(line, " withdrawn") ? STOP_WITHDRAWN
                                                     : "failed");
    else
        return false;
    if (!scan->arena) return true;
    struct text reason = text_trim(line);
    scan->attempt->stop_code = text_is(code, STOP_FINISHED) ? STOP_FINISHED : text_string(scan->arena, code);
    scan->attempt->stop_reason = reason.length ? text_string(scan->arena, reason) : "";
    return true;
}

/* False where the file ends, or stops making sense. */
static bool next_record(struct scan *scan) {
    struct attempt *attempt = scan->attempt;
    struct text line;
    *scan->record = (struct record){0};
    if (scan->file->of_record.blocks) arena_free(&scan->file->of_record);
    for (bool whole = true; whole && take_line(scan, &line) && line.data[0] == '#';) {
        uint64_t offset = scan->offset - line.length - 1;
        if (text_skip(&line, "#begin ")) {
            *scan->record = (struct record){.offset = offset};
            whole = attempt->in_point = text_to_count(line, &attempt->last_row);
        } else if (text_skip(&line, "#section ")) {
            whole = take_section(scan, line, true);
        } else if (text_skip(&line, "#end ")) {
            return take_end(scan, line);
        } else if (text_skip(&line, "#fact ")) {
            take_fact(scan, line);
        } else if (take_last_word(scan, line)) {
            return false;
        } else {
            whole = take_section(scan, (struct text){line.data + 1, line.length - 1}, false);
        }
    }
    return false;
}

static void close_file(struct attempt_file *file) {
    if (file->name && !file->window.source.data) close(file->window.source.descriptor);
    file->name = NULL;
    arena_free(&file->of_record);
}

void attempt_file_close(struct attempt_file *file) {
    close_file(file);
    if (file->folder) close(file->folder_descriptor);
    file->folder = NULL;
}

int attempt_read_error(const struct attempt *attempt, int cause, struct error *err) {
    struct arena scratch = {0};
    const char *path = attempt_path(&scratch, attempt);
    errno = cause;
    error_system(err, "read", path);
    arena_free(&scratch);
    errno = cause;
    return -1;
}

static int open_file(struct attempt_file *file, const struct attempt *attempt, struct error *err) {
    close_file(file);
    if (file->folder != attempt->folder) {
        attempt_file_close(file);
        file->folder_descriptor = open(attempt->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
        if (file->folder_descriptor < 0) return attempt_read_error(attempt, errno, err);
        file->folder = attempt->folder;
    }
    int descriptor = openat(file->folder_descriptor, attempt->name, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return attempt_read_error(attempt, errno, err);
    window_open(&file->window, (struct source){.descriptor = descriptor, .length = UNKNOWN_LENGTH});
    file->name = attempt->name;
    return 0;
}

/* Only a file that one read shows whole, since its outputs will have no descriptor to be read from. */
static void keep_small_file(struct attempt_file *file, struct attempt *attempt, uint64_t first_record) {
    enum { LARGEST_KEPT = 8 * 1024 };
    if (!attempt->stop_code || file->window.start || first_record >= file->window.length) return;
    struct text view = {file->window.data + first_record, file->window.length - first_record};
    if (view.length > LARGEST_KEPT || view.length >= file->room) return;
    attempt->content = (struct text){text_string(file->kept, view), view.length};
    attempt->content_offset = (uint32_t)first_record;
    file->room -= view.length;
}

int attempt_scan(struct arena *arena, struct attempt_file *file, struct attempt *attempt,
                 record_visitor *visit, void *context, struct error *err) {
    *attempt = (struct attempt){.folder = attempt->folder,
                                .name = attempt->name,
                                .number = attempt->number,
                                .writer = attempt->writer,
                                .facts = &no_facts};
    if (open_file(file, attempt, err) < 0) return -1;
    struct record record = {0};
    struct scan scan = {.arena = arena, .attempt = attempt, .file = file, .record = &record};
    file->job_facts.items.arena = file->window.arena;
    fact_collector_next_job(&file->job_facts);
    uint64_t first_record = UINT64_MAX;
    while (next_record(&scan)) {
        first_record = at_most(first_record, record.offset);
        visit(context, &record);
    }
    attempt->facts = job_facts(&scan);
    keep_small_file(file, attempt, first_record);
    /* Only a job without a last word needs its time, to tell whether files may still lag. */
    struct stat status;
    bool has_status =
        (file->measures || !attempt->stop_reason) && fstat(file->window.source.descriptor, &status) == 0;
    if (has_status && !attempt->stop_reason) attempt->modified = status.st_mtime;
    file->disk_bytes = has_status ? disk_bytes(&status) : 0;
    close_file(file);
    return file->window.failure ? attempt_read_error(attempt, file->window.failure, err) : 0;
}

uint64_t attempt_measure_neighbour(const struct attempt_file *file, const char *name) {
    struct stat status;
    return fstatat(file->folder_descriptor, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ? disk_bytes(&status)
                                                                                     : 0;
}

int attempt_fetch(struct attempt_file *file, const struct attempt *attempt, uint64_t offset,
                  struct record *record, struct error *err) {
    if (file->name != attempt->name && attempt->content.data) {
        close_file(file);
        window_open(&file->window, source_of(attempt->content));
        file->name = attempt->name;
    }
    if (file->name != attempt->name && open_file(file, attempt, err) < 0) return -1;
    struct attempt state = {.facts = &no_facts};
    uint64_t left_out = file->window.source.data ? attempt->content_offset : 0;
    struct scan scan = {.attempt = &state, .file = file, .offset = offset - left_out, .record = record};
    bool is_whole = next_record(&scan);
    record->offset += left_out;
    if (is_whole && record->offset == offset) return 0;
    if (file->window.failure) return attempt_read_error(attempt, file->window.failure, err);
    return error_set(err, "%s/%s changed while it was being read", attempt->folder, attempt->name);
}

struct loader {
    struct window window;
    record_visitor *visit;
    void *context;
};

static void load_part(struct arena *arena, struct loader *loader, const struct point_output *output,
                      struct output_part *part) {
    if (part->text.data) return;
    char *copy = arena_alloc(arena, part->text.length);
    window_open(&loader->window, output_source(output, part));
    copy_section(&loader->window, 0, part->text.length, copy);
    part->text.data = copy;
}

static void load_and_visit(void *context, const struct record *found) {
    struct loader *loader = context;
    struct arena scratch = {0};
    struct record record = *found;
    struct point_output *output = &record.output;
    load_part(&scratch, loader, output, &output->out);
    load_part(&scratch, loader, output, &output->err);
    for (size_t i = 0; i < output->file_count; i++) load_part(&scratch, loader, output, &output->files[i]);
    loader->visit(loader->context, &record);
    arena_free(&scratch);
}

int attempt_read(struct arena *arena, struct attempt *attempt, record_visitor *visit, void *context,
                 struct error *err) {
    struct arena views = {0};
    struct attempt_file file = {.window = {.arena = &views}};
    struct loader loader = {{.arena = &views}, visit, context};
    int rc = attempt_scan(arena, &file, attempt, load_and_visit, &loader, err);
    attempt_file_close(&file);
    arena_free(&views);
    return rc;
}
