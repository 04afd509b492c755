#include "aggregate/views/unsure.h"

#include "aggregate/stats/row_statistics.h"

void unsure_add(struct unsure *unsure, const struct difference *difference) {
    if (difference->verdict != CHANGE_UNSURE) return;
    unsure->count++;
    unsure->looks_changed |= difference->low > 1 || difference->high < 1;
    unsure->too_few += difference->has_too_few;
    unsure->too_close += !difference->repeats_needed;
    if (difference->repeats_needed > unsure->most_repeats) unsure->most_repeats = difference->repeats_needed;
}

void unsure_remark(struct dataset *data, const struct unsure *unsure, size_t total) {
    if (!unsure->count) return;
    struct buffer words = {.arena = data->arena};
    size_t noisy = unsure->count - unsure->too_few - unsure->too_close;
    buffer_printf(&words, "%zu of %zu verdict%s unsure", unsure->count, total,
                  total == 1           ? " is"
                  : unsure->count == 1 ? "s is"
                                       : "s are");
    if (unsure->counts_labels) {
        dataset_remark(data,
                       "%s; each label counts as one value, and judging takes at least %d earlier ones, or "
                       "more where they differ",
                       buffer_string(&words), FEWEST_REPEATS);
        return;
    }
    if (unsure->too_few)
        buffer_printf(&words, "; telling a change from noise needs %d repeats%s", FEWEST_REPEATS,
                      dataset_pools_jobs(data) ? ", and those in one scheduler job count as one" : "");
    if (noisy)
        buffer_printf(&words, "; about %zu repeats would settle %s", unsure->most_repeats,
                      noisy < unsure->count ? arena_printf(data->arena, "%zu of them", noisy)
                      : noisy == 1          ? "it"
                                            : "them");
    if (unsure->too_close)
        buffer_printf(&words, "; %zu %s too near the threshold for more repeats to help", unsure->too_close,
                      unsure->too_close == 1 ? "is" : "are");
    dataset_remark(data, "%s", buffer_string(&words));
    if (unsure->looks_changed)
        dataset_remark(data, "an interval without 1 is not yet a verdict: one in ten misses by chance, and a "
                             "change must also pass the threshold");
}
