#include "runner/host/store_size.h"

bool store_size_start(struct arena *arena, const struct store_place *place) {
    struct error err = {0};
    int rc = host_start(arena, place->host, "store_size", STRINGS(place->home_path), &err);
    error_clear(&err);
    return rc == 0;
}

uint64_t store_size_receive(struct arena *arena, const struct store_place *place) {
    struct error err = {0};
    struct answer answer;
    uint64_t kib = 0;
    if (host_receive(arena, place->host, &answer, &err) == 0 && answer.status == 0)
        text_to_count(text_trim(answer.output), &kib);
    error_clear(&err);
    return kib * 1024;
}

const char *size_in_words(struct arena *arena, uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++) amount /= 1024;
    return arena_printf(arena, "%.*f %s", unit && amount < 10 ? 1 : 0, amount, units[unit]);
}
