/* card.h: a GPU that copies can be measured on. */
#ifndef DEVICES_CARD_H
#define DEVICES_CARD_H

#include "common/nvidia.h"

struct card {
    int index;
    struct gpu gpu;
    void *context, *source, *destination;
    size_t bytes;
    const char *obstacle; /* Why it cannot be measured, or NULL. */
};

/* Gives a described card two buffers of `bytes` until the program ends. One that is full, or held by another
 * process, gets an obstacle instead: users run this to find such cards. */
void card_open(struct card *card, size_t bytes);

bool card_reaches(const struct card *card, const struct card *peer);

/* The rate of a verified copy, with peer access where there is any; NAN if either card has an obstacle.
 * `skip_copies` injects a fault. */
double card_copy_gb_per_s(const struct card *from, const struct card *to, bool skip_copies);

#endif
