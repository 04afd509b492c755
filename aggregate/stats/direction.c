#include "aggregate/stats/direction.h"

#include <strings.h>

static bool is_a_time(const char *name, const char *unit) {
    static const char *words[] = {"time",    "runtime", "walltime", "elapsed", "duration", "latency",
                                  "seconds", "s",       "ms",       "us",      "ns"};
    struct strings known = {words, COUNT_OF(words)};
    if (*unit) return strings_find(known, unit) >= 0;
    if (strchr(name, '/') || strcasestr(name, "per")) return false;
    for (const char *at = name; *at; at += strspn(at, "_ .()[]")) {
        size_t length = strcspn(at, "_ .()[]");
        /* A lone s may be the end of gb_s. */
        for (size_t i = 0; i < known.count; i++)
            if (length > 1 && strlen(words[i]) == length && !strncasecmp(at, words[i], length)) return true;
        at += length;
    }
    return false;
}

enum direction row_direction(const struct summary *summary, const struct summary_row *row) {
    if (row->direction) return row->direction;
    return is_a_time(summary->metrics[row->metric].name, summary_unit(summary, row)) ? DIRECTION_LOWER
                                                                                     : DIRECTION_UNKNOWN;
}

int directions_check(const struct summary *summary, const char *option, struct error *err) {
    for (size_t i = 0; i < summary->row_count; i++) {
        const struct summary_row *row = &summary->rows[i];
        const char *name = summary->metrics[row->metric].name;
        if (row_is_judged(summary, row) && !row_direction(summary, row))
            return error_mistake(err, "%s: say which way %s is better, with --metric %s=higher or %s=lower",
                                 option, name, name, name);
    }
    return 0;
}

struct difference rows_difference(const struct summary *summary, const struct summary_row *old,
                                  const struct summary_row *new) {
    return (struct difference){.old = old->sample,
                               .new = new->sample,
                               .old_factor = 1,
                               .tick = summary->metrics[new->metric].smallest_gap,
                               .higher_is_better = row_direction(summary, new) == DIRECTION_HIGHER};
}
