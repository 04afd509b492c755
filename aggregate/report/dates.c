#include "aggregate/report/dates.h"

#include <math.h>
#include <time.h>

enum { FIRST_YEAR = 1900, LAST_YEAR = 2999 };

bool date_read(const char *text, double *day) {
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (!rest || rest - text != (long)strlen("2026-03-14")) return false;
    if (parts.tm_year < 0 || parts.tm_year > LAST_YEAR - FIRST_YEAR) return false;
    if (*rest) {
        if (*rest != 'T' && *rest != ' ') return false;
        rest = strptime(rest + 1, "%H:%M", &parts);
        if (!rest) return false;
        if (*rest == ':' && !strptime(rest + 1, "%S", &parts)) return false;
    }
    *day = (double)timegm(&parts) / DAY_S;
    return true;
}

static struct tm parts_of(double day) {
    time_t seconds = (time_t)floor(day) * DAY_S;
    struct tm parts = {0};
    gmtime_r(&seconds, &parts);
    return parts;
}

const char *date_label(struct arena *arena, double day) {
    struct tm parts = parts_of(day);
    return arena_printf(arena, "%d-%02d-%02d", FIRST_YEAR + parts.tm_year, parts.tm_mon + 1, parts.tm_mday);
}

long date_month(double day) {
    struct tm parts = parts_of(day);
    return 12L * (FIRST_YEAR + parts.tm_year) + parts.tm_mon;
}

double date_of_month(long month) {
    struct tm parts = {.tm_year = (int)(month / 12 - FIRST_YEAR), .tm_mon = (int)(month % 12), .tm_mday = 1};
    return (double)timegm(&parts) / DAY_S;
}
