#include "runner/host/store_size.h"

int store_size(struct arena *arena, const struct store_place *place, uint64_t *bytes, struct error *err) {
    struct text kib;
    if (host_do(arena, place->host, "store_size", STRINGS(place->home_path), &kib, err) < 0) return -1;
    *bytes = 0;
    if (kib.length && !text_to_count(text_trim(kib), bytes)) return host_failure(place->host, kib, err);
    *bytes *= 1024;
    return 0;
}

const char *size_in_words(struct arena *arena, uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++) amount /= 1024;
    return arena_printf(arena, "%.*f %s", unit && amount < 10 ? 1 : 0, amount, units[unit]);
}
