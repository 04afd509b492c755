#include "aggregate/views/names.h"

#include "aggregate/views/summary_writer.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

static bool is_listed(struct text word, const char *words) {
    for (struct text rest = text_of(words); rest.length;) {
        struct text listed = text_cut(&rest, ' ');
        if (listed.length == word.length && !strncasecmp(listed.data, word.data, word.length)) return true;
    }
    return false;
}

bool name_is_one_of(const char *name, const char *words) {
    return is_listed(text_of(name), words);
}

bool name_has_word(const char *name, const char *words) {
    for (size_t length; *name; name += length ? length : 1) {
        for (length = 0; isalpha((unsigned char)name[length]) || name[length] & 0x80;) length++;
        if (is_listed((struct text){name, length}, words)) return true;
    }
    return false;
}

static bool has_stem_and_ending(const char *name, const char *ending) {
    return strlen(name) > strlen(ending) && same(name + strlen(name) - strlen(ending), ending);
}

bool name_is_phase(const char *name) {
    return !strncmp(name, "t_", 2) && has_stem_and_ending(name + 2, "_us");
}

bool name_counts_bytes(const char *name, double largest) {
    if (name_has_word(name, "kb kib mb mib gb gib per")) return false;
    if (name_has_word(name, "bytes nbytes")) return true;
    /* Small sizes, and those of blocks and grids, count threads or cells. */
    return name_has_word(name, "size") && !name_has_word(name, "block grid batch problem matrix mesh") &&
           largest >= 16384 && fmod(largest, 1024) == 0;
}

const char *name_with_unit(struct arena *arena, const char *name, const char *unit) {
    static const char *const endings[][2] = {
        {"_gb_per_s", "GB/s"}, {"_mb_per_s", "MB/s"}, {"_us", "µs"}, {"_ms", "ms"}, {"_ns", "ns"}};
    if (*unit && !name_has_word(name, unit))
        return strpbrk(name, "[(") ? name : arena_printf(arena, "%s (%s)", name, unit);
    /* Not any ending in _s, which may be that of gb_s. */
    if (name_is_one_of(name, "elapsed_s time_s runtime_s wall_s"))
        return arena_printf(arena, "%.*s (s)", (int)strlen(name) - 2, name);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (same(name, endings[i][0] + 1)) return endings[i][1];
        if (!has_stem_and_ending(name, endings[i][0])) continue;
        char *stem = arena_copy(arena, name, strlen(name) - strlen(endings[i][0]));
        for (char *at = stem; (at = strchr(at, '_'));) *at = ' ';
        return arena_printf(arena, "%s (%s)", stem + (name_is_phase(name) ? 2 : 0), endings[i][1]);
    }
    return name;
}

const char *number_label(struct arena *arena, double value) {
    char space[NUMBER_SIZE];
    return text_string(arena, summary_writer_rounded(value, space));
}

const char *interval_label(struct arena *arena, double low, double high) {
    return isnan(low) ? ""
                      : arena_printf(arena, "%s to %s", number_label(arena, low), number_label(arena, high));
}

const char *bytes_label(struct arena *arena, double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && bytes >= 1024 && fmod(bytes, 256) == 0; unit++) bytes /= 1024;
    char space[NUMBER_SIZE];
    return arena_printf(arena, "%.*s %s", TEXT_ARGS(number_format(bytes, space)), units[unit]);
}

const char *list_some(struct arena *arena, struct strings list) {
    enum { MOST_LISTED = 12 };
    if (list.count <= MOST_LISTED) return strings_join(arena, list, ", ");
    return arena_printf(arena, "%s, ...",
                        strings_join(arena, (struct strings){list.items, MOST_LISTED}, ", "));
}
