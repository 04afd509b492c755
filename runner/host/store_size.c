#include "runner/host/store_size.h"

#include "common/base/files.h"

#include <sys/stat.h>

enum { JOB_FILES_PER_OTHER = 8 };

static void add_other_files(struct arena *arena, struct counted_files *counted, const struct plan *plan) {
    const char *number = path_name(plan->path);
    struct stat status;
    strings_add(arena, &counted->names, number);
    if (lstat(plan->path, &status) == 0) counted->bytes += disk_bytes(&status);
    for (size_t i = 0; i < plan->other_files.count; i++) {
        const char *name = plan->other_files.items[i];
        if (lstat(path_join(arena, plan->path, name), &status) != 0) continue;
        if (S_ISDIR(status.st_mode))
            strings_add(arena, &counted->names, path_join(arena, number, name));
        else
            counted->bytes += disk_bytes(&status);
    }
}

void counted_files_add(struct arena *arena, struct counted_files *counted, const struct ledger *ledger) {
    for (const struct job *job = ledger->jobs, *end = job + ledger->job_count; job < end;) {
        const struct plan *plan = job->plan;
        uint64_t bytes = 0;
        for (; job < end && job->plan == plan; job++) bytes += job->disk_bytes;
        /* The other files are looked up each time, while the host remembers a whole folder at rest. */
        if (plan->other_files.count * JOB_FILES_PER_OTHER > plan->files.count) continue;
        counted->bytes += bytes;
        add_other_files(arena, counted, plan);
    }
}

uint64_t store_size(struct arena *arena, const struct store_place *place,
                    const struct counted_files *counted) {
    struct strings words = {0};
    strings_add(arena, &words, place->home_path);
    strings_add_all(arena, &words, counted->names);
    struct error err = {0};
    struct answer answer;
    uint64_t kib;
    bool is_measured = host_run(arena, place->host, "store_size", words, &answer, &err) == 0 &&
                       answer.status == 0 && text_to_count(text_trim(answer.output), &kib);
    error_clear(&err);
    return is_measured ? kib * 1024 + counted->bytes : 0;
}

const char *size_in_words(struct arena *arena, uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++) amount /= 1024;
    return arena_printf(arena, "%.*f %s", unit && amount < 10 ? 1 : 0, amount, units[unit]);
}
