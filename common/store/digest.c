#include "common/store/digest.h"

#include "common/base/workers.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

enum { FILES_FOR_A_THREAD = 32 };

struct judge {
    struct arena results, scratch;
    struct output_reader *reader; /* NULL without a reading */
    struct attempt_file file;
    struct digest *digest;
    int read_failure;
    struct error err;
};

struct work {
    struct digest *const *digests;
    size_t count;
    atomic_size_t next;
    struct judge *judges;
};

/* The end of stderr usually has the cause, but for launchers' own lines and mpirun's ruled boxes. */
static struct text last_words(struct text err) {
    enum { LONGEST = 200 };
    struct text words = {"", 0}, in_box = words;
    for (bool boxed = false; err.length;) {
        struct text line = text_trim(text_cut(&err, '\n')), probe = line;
        if (text_skip(&probe, "----------"))
            boxed = !boxed;
        else if (boxed || text_skip(&probe, "srun:"))
            in_box = in_box.length ? in_box : line;
        else if (line.length)
            words = line;
    }
    if (!words.length) words = in_box;
    return (struct text){words.data, words.length < LONGEST ? words.length : LONGEST};
}

static struct text end_of_stderr(const struct point_output *output, char *space, size_t size) {
    size_t length = output->err.text.length < size ? output->err.text.length : size,
           start = output->err.text.length - length;
    if (output->err.text.data) return (struct text){output->err.text.data + start, length};
    ssize_t got = pread(output->descriptor, space, length, (off_t)(output->err.offset + start));
    return (struct text){space, got < 0 ? 0 : (size_t)got};
}

static const char *failure_of(struct judge *judge, const struct record *record) {
    if (record->ending == ENDING_EXITED_0) {
        const char *failure = judge->reader ? output_judge(judge->reader, &record->output) : NULL;
        /* Otherwise a passing fault of the file system would have the point run again. */
        if (failure && !judge->read_failure) judge->read_failure = output_read_failure(judge->reader);
        return failure ? arena_strdup(&judge->results, failure) : NULL;
    }
    char tail[4096];
    struct text words = last_words(end_of_stderr(&record->output, tail, sizeof tail));
    return arena_printf(&judge->results, "%.*s%s%.*s", TEXT_ARGS(record->reason), words.length ? ": " : "",
                        TEXT_ARGS(words));
}

static void take_record(void *context, const struct record *record) {
    struct judge *judge = context;
    struct digest *digest = judge->digest;
    if (record->row >= UINT32_MAX) return;
    const struct judged_record judged = {.offset = record->offset,
                                         .facts = record->facts,
                                         .failure = failure_of(judge, record),
                                         .row = (uint32_t)record->row,
                                         .ending = (uint8_t)record->ending};
    *ARENA_PUSH(&judge->results, digest->records, digest->record_count) = judged;
    if (!record->start_us) return;
    if (!digest->first_us) digest->first_us = record->start_us;
    digest->last_us = record->start_us + record->elapsed_us;
}

static void read_files(void *context, size_t number) {
    struct work *work = context;
    struct judge *judge = &work->judges[number];
    for (size_t i; !judge->err.message && (i = atomic_fetch_add(&work->next, 1)) < work->count;) {
        struct attempt *attempt = work->digests[i]->attempt;
        judge->digest = work->digests[i];
        if (attempt_scan(&judge->results, &judge->file, attempt, take_record, judge, &judge->err) < 0) return;
        errno = judge->read_failure;
        if (errno) error_system(&judge->err, "read", attempt->path);
    }
}

int digests_read(struct arena *arena, struct digest *const *digests, size_t count,
                 const struct reading *reading, struct error *err) {
    size_t threads = workers_count(0, 1 + count / FILES_FOR_A_THREAD);
    struct work work = {
        .digests = digests, .count = count, .judges = ARENA_NEW(arena, struct judge, threads)};
    int rc = 0;
    for (struct judge *judge = work.judges; judge < work.judges + threads && rc == 0; judge++) {
        judge->file.window.arena = &judge->scratch;
        if (reading && !(judge->reader = output_reader_open(&judge->scratch, reading, err))) rc = -1;
    }
    if (rc == 0) workers_run(threads, read_files, NULL, &work);
    for (struct judge *judge = work.judges; judge < work.judges + threads; judge++) {
        if (rc == 0 && judge->err.message) rc = error_set(err, "%s", judge->err.message);
        error_clear(&judge->err);
        output_reader_close(judge->reader);
        arena_free(&judge->scratch);
        arena_adopt(arena, &judge->results);
    }
    return rc;
}
