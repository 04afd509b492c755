/* student.h: Student's t distribution. */
#ifndef QSWEEP_STATS_STUDENT_H
#define QSWEEP_STATS_STUDENT_H

#include <stddef.h>

/* The value that t exceeds with the chance `tail`, which is below one half. `freedom` is at least 1. */
double student_critical(double tail, size_t freedom);

#endif
