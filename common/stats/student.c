#include "common/stats/student.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The regularised incomplete beta function as a continued fraction (DLMF 8.17.22), by Lentz's method.
 * It converges quickly for x < (a + 1) / (a + b + 2). */
static double beta_part(double x, double a, double b) {
    double fraction = 1, numerators = 1, denominators = 0;
    for (int step = 1; step < 10000; step++) {
        double m = floor(step / 2.0);
        double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                               : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominators = 1 / (1 + term * denominators);
        numerators = 1 + term / numerators;
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-14) break;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

static double tail_beyond(double t, double freedom) {
    double a = freedom / 2, x = freedom / (freedom + t * t);
    if (x < (a + 1) / (a + 2.5)) return beta_part(x, a, 0.5) / 2;
    return (1 - beta_part(t * t / (freedom + t * t), 0.5, a)) / 2;
}

static double density(double t, double freedom) {
    return exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - (freedom + 1) / 2 * log1p(t * t / freedom)) /
           sqrt(freedom * M_PI);
}

/* Newton's method on the logarithms of t and of its tail. That curve is concave, so the steps cannot diverge.
 */
static double search_critical(double tail, double freedom) {
    double t = sqrt(-2 * log(tail));
    for (int step = 0; step < 100; step++) {
        double beyond = tail_beyond(t, freedom);
        double change = log(beyond / tail) * beyond / (t * density(t, freedom));
        t *= exp(change);
        if (fabs(change) < 1e-8) break;
    }
    return t;
}

double student_critical(double tail, size_t freedom) {
    enum { SLOTS = 2048, AS_GOOD_AS_NORMAL = 1000000 };
    /* A table of many groups asks for the same few values again and again. */
    static _Thread_local struct {
        double tail, critical;
        size_t freedom; /* 0 in a free slot */
    } known[SLOTS];
    static _Thread_local size_t known_count;
    if (freedom > AS_GOOD_AS_NORMAL) freedom = AS_GOOD_AS_NORMAL;
    if (known_count == SLOTS / 2) {
        memset(known, 0, sizeof known);
        known_count = 0;
    }
    uint64_t bits;
    memcpy(&bits, &tail, sizeof bits);
    size_t slot = ((bits + freedom) * 0x9e3779b97f4a7c15U >> 40) % SLOTS;
    for (; known[slot].freedom; slot = (slot + 1) % SLOTS)
        if (known[slot].tail == tail && known[slot].freedom == freedom) return known[slot].critical;
    known_count++;
    known[slot].tail = tail;
    known[slot].freedom = freedom;
    known[slot].critical = search_critical(tail, (double)freedom);
    return known[slot].critical;
}
