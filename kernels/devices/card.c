#include "card.h"

#include <math.h>
#include <stdlib.h>

#include "common/support.h"

enum { SAMPLES = 5, COPIES_PER_SAMPLE = 4, IDLE_PERCENT = 10 };

static bool obstructed(struct card *card, int error, const char *call) {
    if (error == DRIVER_OUT_OF_MEMORY)
        card->obstacle = "has too little free memory";
    else if (error == DRIVER_DEVICE_UNAVAILABLE)
        card->obstacle = "is held by another process or prohibited";
    else
        driver_check(error, call);
    return card->obstacle != NULL;
}

static uint32_t pattern(const struct card *card, size_t word) {
    return scramble((uint64_t)card->index << 48 | word) | 1;
}

void card_open(struct card *card, size_t bytes) {
    card->bytes = bytes;
    if (obstructed(card, driver.cuDevicePrimaryCtxRetain(&card->context, card->gpu.handle), "opening a GPU"))
        return;
    DRIVER(cuCtxSetCurrent(card->context));
    if (obstructed(card, driver.cuMemAlloc(&card->source, 2 * bytes), "allocating GPU memory")) return;
    /* A desktop may have a process on the card too, but hardly loads it. */
    if (card->gpu.processes > 0 && !(card->gpu.busy_percent < IDLE_PERCENT)) {
        card->obstacle = "is busy with another process";
        return;
    }
    card->destination = (char *)card->source + bytes;

    uint32_t *words = allocate_zeroed(bytes, 1);
    for (size_t i = 0; i < bytes / sizeof *words; i++) words[i] = pattern(card, i);
    DRIVER(cuMemcpy(card->source, words, bytes));
    DRIVER(cuCtxSynchronize());
    free(words);
}

bool card_reaches(const struct card *card, const struct card *peer) {
    int reaches = 0;
    if (card != peer) DRIVER(cuDeviceCanAccessPeer(&reaches, card->gpu.handle, peer->gpu.handle));
    return reaches;
}

/* Access lasts for one pair, since a card may have only eight peers at a time. */
static void allow_access(const struct card *card, const struct card *peer, bool allowed) {
    if (!card_reaches(card, peer)) return;
    DRIVER(cuCtxSetCurrent(card->context));
    if (allowed)
        DRIVER(cuCtxEnablePeerAccess(peer->context, 0));
    else
        DRIVER(cuCtxDisablePeerAccess(peer->context));
}

static void finish(const struct card *card) {
    DRIVER(cuCtxSetCurrent(card->context));
    DRIVER(cuCtxSynchronize());
}

static double time_copies(const struct card *from, const struct card *to, int copies) {
    DRIVER(cuCtxSetCurrent(from->context));
    double start = now_s();
    for (int i = 0; i < copies; i++)
        DRIVER(cuMemcpyPeer(to->destination, to->context, from->source, from->context, from->bytes));
    finish(from);
    finish(to);
    return now_s() - start;
}

static void verify(const struct card *from, const struct card *to) {
    uint32_t *words = allocate_zeroed(from->bytes, 1);
    DRIVER(cuCtxSetCurrent(to->context));
    DRIVER(cuMemcpy(words, to->destination, from->bytes));
    for (size_t i = 0; i < from->bytes / sizeof *words; i++)
        if (words[i] != pattern(from, i))
            fail("wrong copy from GPU %d to GPU %d, first at byte %zu", from->index, to->index,
                 i * sizeof *words);
    free(words);
}

double card_copy_gb_per_s(const struct card *from, const struct card *to, bool skip_copies) {
    if (from->obstacle || to->obstacle) return NAN;
    allow_access(from, to, true);
    allow_access(to, from, true);
    time_copies(from, to, COPIES_PER_SAMPLE);
    DRIVER(cuMemsetD8(to->destination, 0, to->bytes)); /* So that the warm-up's result cannot pass. */
    finish(to);

    double samples_s[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples_s[i] = time_copies(from, to, skip_copies ? 0 : COPIES_PER_SAMPLE);
    verify(from, to);
    allow_access(from, to, false);
    allow_access(to, from, false);
    return COPIES_PER_SAMPLE * (double)from->bytes / median(samples_s, SAMPLES) / 1e9;
}
