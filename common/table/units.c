#include "common/table/units.h"

#include "common/table/number.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

/* Scales count in 10^-9, so that the ratio of two is exact. */
#define ONE 1e9

struct unit {
    const char *base;
    struct text per; /* what follows the slash */
    double scale;
};

static const struct {
    const char *spelling, *base;
} bases[] = {{"s", "s"},         {"sec", "s"},  {"second", "s"}, {"seconds", "s"},
             {"B", "B"},         {"byte", "B"}, {"bytes", "B"},  {"flop", "flop"},
             {"flops", "flops"}, {"Hz", "Hz"},  {"W", "W"},      {"J", "J"}};

static const char *base_spelt(struct text text) {
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        if (strlen(bases[i].spelling) == text.length &&
            !strncasecmp(bases[i].spelling, text.data, text.length))
            return bases[i].base;
    return NULL;
}

/* 1 for k, 2 for m, and so on, in either letter case; else 0. */
static int power_of(char prefix) {
    static const char prefixes[] = "kmgtp";
    const char *found = prefix ? strchr(prefixes, tolower((unsigned char)prefix)) : NULL;
    return found ? (int)(found - prefixes) + 1 : 0;
}

static bool unit_read(struct text text, struct unit *unit) {
    struct text own = text_cut(&text, '/');
    *unit = (struct unit){.base = base_spelt(own), .per = text, .scale = ONE};
    if (unit->base || own.length < 2) return unit->base;

    char prefix = own.data[0];
    if (text_skip(&own, "\xc2\xb5") || text_skip(&own, "\xce\xbc"))
        prefix = 'u';
    else
        own = (struct text){own.data + 1, own.length - 1};
    bool is_binary = text_skip(&own, "i");
    unit->base = base_spelt(own);
    if (!unit->base) return false;

    /* There is no millibyte and no megasecond, so mb is a size and Ms is nothing. */
    bool is_bytes = same(unit->base, "B");
    if (!is_bytes && !is_binary && strchr("pnum", prefix)) {
        unit->scale = prefix == 'p' ? 1e-3 : prefix == 'n' ? 1 : prefix == 'u' ? 1e3 : 1e6;
        return true;
    }
    unit->scale *= pow(is_binary ? 1024 : 1000, power_of(prefix));
    return power_of(prefix) && !same(unit->base, "s");
}

bool size_read(struct text cell, double *size) {
    struct number number;
    if (!number_read(cell, &number) || number.labelled) return false;
    *size = number.value;
    if (!number.unit.length) return number.mark != MARK_COMMA || !memchr(cell.data, '.', cell.length);
    if (number.unit.length == 1 && power_of(number.unit.data[0])) {
        *size *= pow(1024, power_of(number.unit.data[0]));
        return true;
    }
    struct unit unit;
    if (!unit_read(number.unit, &unit) || unit.per.length) return false;
    *size = unit.scale < ONE ? *size / (ONE / unit.scale) : *size * (unit.scale / ONE);
    return same(unit.base, "B") || same(unit.base, "s");
}

/* Gb/s counts bits, and GB/s bytes. */
static bool unit_converts(const char *text, struct unit *unit) {
    size_t length = strcspn(text, "/");
    return unit_read(text_of(text), unit) && !(length && text[length - 1] == 'b');
}

double unit_ratio(const char *from, const char *to) {
    struct unit own, other;
    if (same(from, to)) return 1;
    if (!unit_converts(from, &own) || !unit_converts(to, &other)) return NAN;
    return same(own.base, other.base) && text_equal(own.per, other.per) ? own.scale / other.scale : NAN;
}

const char *unit_family(struct arena *arena, const char *text) {
    struct unit unit;
    if (!unit_converts(text, &unit)) return text;
    return unit.per.length ? arena_printf(arena, "%s/%.*s", unit.base, TEXT_ARGS(unit.per)) : unit.base;
}
