/* unit.h: a test is a function named as a claim. main runs each with RUN and returns unit_finish(). */
#ifndef QSWEEP_UNIT_H
#define QSWEEP_UNIT_H

#include <stdio.h>

static int unit_count, unit_failed_checks;

static inline void unit_check(int holds, const char *claim, const char *file, int line) {
    if (!holds && unit_failed_checks++ < 20) printf("# %s:%d: %s\n", file, line, claim);
}

static inline void unit_run(void (*test)(void), const char *name) {
    int before = unit_failed_checks;
    test();
    printf("%sok %d %s\n", unit_failed_checks == before ? "" : "not ", ++unit_count, name);
}

static inline int unit_finish(void) {
    printf("1..%d\n", unit_count);
    return unit_failed_checks != 0;
}

#define CHECK(claim) unit_check(!!(claim), #claim, __FILE__, __LINE__)
#define RUN(test) unit_run(test, #test)

#endif
