/* invocation.h: a campaign and the store that it goes into, for the length of one command. */
#ifndef QSWEEP_SUBMIT_INVOCATION_H
#define QSWEEP_SUBMIT_INVOCATION_H

#include "runner/points/setup.h"

enum purpose { PURPOSE_COUNT, PURPOSE_RENDER, PURPOSE_SUBMIT };

struct invocation {
    enum purpose purpose;
    struct campaign campaign;
    struct host host;
    struct store_place place;
    bool offline;     /* the site is remote, and only submitting connects to it */
    const char *user; /* on the store's host; NULL unless this command writes plans there */
    struct series_key key;
    struct watched watched;
    struct strings build_keys, prepare_keys;
    /* Optional: what follow_campaign does on a signal, in place of letting queued jobs go on. */
    void (*abandon)(struct arena *arena, struct invocation *invocation);

    /* Learnt on the way: */
    char shell_process[48]; /* which this command's plans name as their submitter */
    bool has_asked;
    uint64_t last_earlier_plan; /* what failed in a later plan has had its one try */
    size_t max_array, most_at_once;
    size_t vanished_jobs;
    int64_t vanished_at;
    bool has_new_reading; /* so points that it refuses are shown, and not run again at once */
    bool has_tidied;
    bool is_refused; /* for good, and no point has failed by it */
};

/* Writes nothing. Close the invocation even if this fails. */
int invocation_open(struct arena *arena, const struct campaign_request *request, enum purpose purpose,
                    struct invocation *invocation, struct error *err);
void invocation_close(struct invocation *invocation);

#endif
