#include "common/store/digest.h"

#include "common/base/files.h"
#include "common/base/workers.h"
#include "common/store/cause.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

enum { FILES_FOR_A_THREAD = 32, FILES_AT_A_TIME = 16, MOST_BYTES_KEPT = 128 << 20 };

struct judge {
    struct arena results, records, files, scratch;
    struct buffer found;          /* the judged records of the file at hand */
    struct output_reader *reader; /* NULL without a reading */
    struct attempt_file file;
    struct digest *digest;
    int read_failure;
    struct error err;
    char apart[64]; /* so that two threads never write to one cache line */
};

struct work {
    struct digest *const *digests;
    size_t count;
    atomic_size_t next;
    struct judge *judges;
};

static void judge_output(struct judge *judge, const struct record *record, struct judged_record *judged) {
    const struct point_list *list = judge->digest->list;
    output_set_tasks(judge->reader,
                     record->row < list->row_count ? point_count(list->rows[record->row], POINT_TASKS) : 1);
    const char *failure = output_judge(judge->reader, &record->output);
    if (!failure) return;
    judged->failure = arena_strdup(&judge->results, failure);
    judged->needs_setting = output_needs_setting(judge->reader);
    /* Otherwise a passing fault of the file system would have the point run again. */
    if (!judge->read_failure) judge->read_failure = output_read_failure(judge->reader);
}

static void take_record(void *context, const struct record *record) {
    struct judge *judge = context;
    struct digest *digest = judge->digest;
    if (record->row >= UINT32_MAX) return;
    struct judged_record *judged = (void *)buffer_reserve(&judge->found, sizeof *judged);
    judge->found.length += sizeof *judged;
    *judged = (struct judged_record){.offset = record->offset,
                                     .facts = record->facts,
                                     .row = (uint32_t)record->row,
                                     .ending = (uint8_t)record->ending};
    if (record->ending != ENDING_EXITED_0)
        judged->failure = record_failure(&judge->results, record);
    else if (judge->reader)
        judge_output(judge, record, judged);
    if (!record->start_us) return;
    if (!digest->first_us) digest->first_us = record->start_us;
    digest->last_us = record->start_us + record->elapsed_us;
}

static void leave_folder(struct attempt_file *file) {
    if (file->folder.length) close(file->folder_descriptor);
    file->folder.length = 0;
}

/* Neighbouring files share their folder, whose path is then looked up only once. */
static void enter_folder_of(struct judge *judge, const char *path) {
    struct attempt_file *file = &judge->file;
    const char *name = path_name(path);
    struct text folder = {path, name > path ? (size_t)(name - path) - 1 : 0};
    if (text_equal(folder, file->folder)) return;
    leave_folder(file);
    file->folder_descriptor = open(text_string(&judge->scratch, folder), O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (file->folder_descriptor >= 0) file->folder = folder;
}

static void read_file(struct judge *judge, struct digest *digest) {
    struct attempt *attempt = digest->attempt;
    judge->digest = digest;
    judge->found.length = 0;
    enter_folder_of(judge, attempt->path);
    if (attempt_scan(&judge->results, &judge->file, attempt, take_record, judge, &judge->err) < 0) return;
    errno = judge->read_failure;
    if (errno) error_system(&judge->err, "read", attempt->path);
    digest->records = (void *)text_string(&judge->records, buffer_text(&judge->found));
    digest->record_count = judge->found.length / sizeof *digest->records;
}

static void read_files(void *context, size_t number) {
    struct work *work = context;
    struct judge *judge = &work->judges[number];
    for (size_t first; (first = atomic_fetch_add(&work->next, FILES_AT_A_TIME)) < work->count;) {
        size_t end = first + FILES_AT_A_TIME < work->count ? first + FILES_AT_A_TIME : work->count;
        /* The paths lie in the order of the folder's listing. */
        for (size_t i = first; i < end; i++) __builtin_prefetch(work->digests[i]->attempt->path);
        for (size_t i = first; i < end && !judge->err.message; i++) read_file(judge, work->digests[i]);
    }
    leave_folder(&judge->file);
}

int digests_read(struct digest_arenas arenas, struct digest *const *digests, size_t count,
                 const struct reading *reading, struct error *err) {
    size_t threads = workers_count(0, 1 + count / FILES_FOR_A_THREAD);
    struct work work = {
        .digests = digests, .count = count, .judges = ARENA_NEW(arenas.records, struct judge, threads)};
    int rc = 0;
    for (struct judge *judge = work.judges; judge < work.judges + threads && rc == 0; judge++) {
        judge->file.window.arena = judge->found.arena = &judge->scratch;
        judge->file.kept = &judge->files;
        judge->file.room = arenas.files ? MOST_BYTES_KEPT / threads : 0;
        if (reading && !(judge->reader = output_reader_open(&judge->scratch, reading, err))) rc = -1;
    }
    if (rc == 0) workers_run(threads, read_files, NULL, &work);
    for (struct judge *judge = work.judges; judge < work.judges + threads; judge++) {
        if (rc == 0 && judge->err.message) rc = error_set(err, "%s", judge->err.message);
        error_clear(&judge->err);
        output_reader_close(judge->reader);
        arena_free(&judge->scratch);
        arena_adopt(arenas.results, &judge->results);
        arena_adopt(arenas.records, &judge->records);
        if (arenas.files) arena_adopt(arenas.files, &judge->files);
    }
    return rc;
}
