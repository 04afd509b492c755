/* difference.h: whether two samples really differ. docs/answers.md explains the rule. */
#ifndef QSWEEP_STATS_DIFFERENCE_H
#define QSWEEP_STATS_DIFFERENCE_H

#include "common/stats/sample.h"

#define DEFAULT_THRESHOLD 0.05
enum { FEWEST_REPEATS = 3, MOST_REPEATS_ADVISED = 1000 };

enum change { CHANGE_SAME, CHANGE_BETTER, CHANGE_WORSE, CHANGE_UNSURE, CHANGE_COUNT };
extern const char *const change_names[CHANGE_COUNT];

/* What two medians say by themselves, which is never CHANGE_UNSURE. `threshold` is a fraction of `old`. */
enum change change_of_medians(double old, double new, bool higher_is_better, double threshold);

struct difference {
    /* Set by the caller: */
    const struct sample *old, *new;
    double old_factor; /* brings the old values to the new ones' unit and amount of work */
    double tick;       /* the smallest gap within any sample of this metric, which shows a coarse timer */
    bool higher_is_better;
    bool may_drift; /* each side was measured in one go, at another time than the other */

    /* Set by differences_judge: */
    double ratio;                /* of the medians, new over old; NaN if there is none */
    double low, high;            /* its 90% interval, or NaN */
    size_t old_count, new_count; /* the values that count as independent */
    enum change verdict;
    enum change of_medians;
    bool has_too_few;      /* so that the noise is not known, and the verdict is CHANGE_UNSURE */
    bool is_told_apart;    /* the difference is not noise, however small it is */
    size_t repeats_needed; /* on each side, to settle CHANGE_UNSURE; 0 if no likely number would */
};

/* Judges them together: the chance of any false `worse` among them is about 5%, however many they are. */
void differences_judge(struct difference *differences, size_t count, double threshold);

/* Keeps a group whose few values happen to agree from seeming quieter than its fellows. `typical` is the
 * median variance of all groups, and counts as one more degree of freedom. */
double variance_with_floor(double variance, size_t freedom, double typical);

#endif
