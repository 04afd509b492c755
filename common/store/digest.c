#include "common/store/digest.h"

#include "common/store/cause.h"

static void judge_output(struct digester *digester, const struct record *record,
                         struct judged_record *judged) {
    const struct point_list *list = digester->list;
    if (digester->needs_tasks)
        output_set_tasks(digester->reader, record->row < list->row_count
                                               ? point_count(list->rows[record->row], POINT_TASKS)
                                               : 1);
    const char *failure = output_judge(digester->reader, &record->output);
    if (!failure) return;
    judged->failure = arena_strdup(&digester->results, failure);
    judged->needs_setting = output_needs_setting(digester->reader);
    /* Otherwise a passing fault of the file system would have the point run again. */
    if (!digester->read_failure) digester->read_failure = output_read_failure(digester->reader);
}

static void take_record(void *context, const struct record *record) {
    struct digester *digester = context;
    struct digest *digest = digester->digest;
    if (record->row >= UINT32_MAX) return;
    struct judged_record *judged = (void *)buffer_reserve(&digester->found, sizeof *judged);
    digester->found.length += sizeof *judged;
    *judged = (struct judged_record){.offset = record->offset,
                                     .facts = record->facts,
                                     .row = (uint32_t)record->row,
                                     .ending = (uint8_t)record->ending};
    if (record->ending != ENDING_EXITED_0)
        judged->failure = record_failure(&digester->results, record);
    else if (digester->reader)
        judge_output(digester, record, judged);
    if (!record->start_us) return;
    if (!digest->first_us) digest->first_us = record->start_us;
    digest->last_us = record->start_us + record->elapsed_us;
}

int digester_open(struct digester *digester, const struct reading *reading, size_t room, struct error *err) {
    *digester = (struct digester){
        .file = {.window.arena = &digester->scratch, .kept = &digester->files, .room = room},
        .needs_tasks = reading && reading->extract_names.count,
        .found.arena = &digester->scratch};
    if (reading) digester->reader = output_reader_open(&digester->scratch, reading, err);
    return reading && !digester->reader ? -1 : 0;
}

int digester_read(struct digester *digester, struct arena *arena, const struct point_list *list,
                  struct digest *digest, struct error *err) {
    digester->digest = digest;
    digester->list = list;
    digester->found.length = 0;
    if (attempt_scan(&digester->results, &digester->file, digest->attempt, take_record, digester, err) < 0)
        return -1;
    if (digester->read_failure) return attempt_read_error(digest->attempt, digester->read_failure, err);
    digest->record_bytes = digester->file.disk_bytes;
    digest->record_count = digester->found.length / sizeof *digest->records;
    digest->records = (void *)text_string(arena, buffer_text(&digester->found));
    return 0;
}

void digester_close(struct digester *digester) {
    output_reader_close(digester->reader);
    arena_free(&digester->scratch);
}
