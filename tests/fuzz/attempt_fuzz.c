/* Reads any bytes as a job's results file, and judges each record as a table and by patterns. */
#include "common/base/files.h"
#include "common/store/record.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct judges {
    struct output_reader *readers[4];
    struct attempt attempt;
    struct attempt_file file;
};

static void judge(void *context, const struct record *record) {
    struct judges *judges = context;
    struct record again;
    struct error err = {0};
    if (attempt_fetch(&judges->file, &judges->attempt, record->offset, &again, &err) < 0 ||
        again.row != record->row)
        abort();
    for (size_t i = 0; i < COUNT_OF(judges->readers); i++)
        if (!output_judge(judges->readers[i], &record->output) !=
            !output_judge(judges->readers[i], &again.output))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *names[] = {"a", "b"}, *patterns[] = {"^a: ([0-9.]+)", "b=(.*)"}, *ways[] = {"median"};
    static const struct reading readings[] = {
        {.results = "stdout", .row_pattern = "", .reject = {patterns, 1}},
        {.results = "out.csv", .row_pattern = "^([0-9]+),(x)?", .extract_names = {names, 2}},
        {.results = "", .row_pattern = "", .extract_names = {names, 2}, .extract_patterns = {patterns, 2}},
        {.results = "*.csv", .row_pattern = "", .reduce_names = {names, 1}, .reduce_ways = {ways, 1}},
    };
    static struct arena lasting;
    static struct judges judges = {.file.window.arena = &lasting};
    struct arena arena = {0};
    struct error err = {0};
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        if (!judges.readers[i]) judges.readers[i] = output_reader_open(&lasting, &readings[i], &err);
    int descriptor = memfd_create("attempt", 0);
    if (write_all(descriptor, (struct text){(const char *)data, size}) < 0) abort();
    judges.attempt =
        (struct attempt){.folder = "/proc/self/fd", .name = arena_printf(&arena, "%d", descriptor)};
    if (attempt_read(&arena, &judges.attempt, judge, &judges, &err) < 0) abort();
    attempt_file_close(&judges.file);
    close(descriptor);
    arena_free(&arena);
    return 0;
}
