#include "runner/status/reasons.h"

#include "common/store/fields.h"

enum { MOST_REASONS = 8 };

void note_reasons(const struct ledger *ledger, size_t count, const char *prefix) {
    struct {
        struct verdict verdict;
        const struct entry *first;
        size_t count;
    } reasons[MOST_REASONS];
    size_t reason_count = 0, others = 0;
    struct arena arena = {0};
    for (const struct entry *entry = ledger->entries; entry < ledger->entries + count; entry++) {
        if (entry->done) continue;
        struct verdict verdict = state_of(&arena, ledger, entry);
        if (!*verdict.reason || entry->ruled_out) continue;
        size_t i = 0;
        while (i < reason_count && !(reasons[i].verdict.state == verdict.state &&
                                     same(reasons[i].verdict.reason, verdict.reason)))
            i++;
        if (i == reason_count && i < MOST_REASONS) {
            reasons[i].verdict = verdict;
            reasons[i].first = entry;
            reasons[i].count = 0;
            reason_count++;
        }
        ++*(i < MOST_REASONS ? &reasons[i].count : &others);
    }
    for (size_t i = 0; i < reason_count; i++) {
        bool names_point = reasons[i].verdict.state == STATE_FAILED;
        const char *point = arena_printf(&arena, " (%s%s)", reasons[i].count > 1 ? "first " : "",
                                         describe_point(&arena, reasons[i].first));
        note("%s%zu %s%s: %s", prefix, reasons[i].count, state_names[reasons[i].verdict.state],
             names_point ? point : "", reasons[i].verdict.reason);
    }
    if (others) note("%s%zu more for other reasons, which status --points lists", prefix, others);
    arena_free(&arena);
}
