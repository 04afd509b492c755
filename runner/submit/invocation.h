/* invocation.h: a campaign and the store that it goes into, for the length of one command. */
#ifndef QSWEEP_SUBMIT_INVOCATION_H
#define QSWEEP_SUBMIT_INVOCATION_H

#include "runner/points/point_source.h"
#include "runner/points/setup.h"
#include "runner/submit/provenance.h"

enum purpose { PURPOSE_COUNT, PURPOSE_RENDER, PURPOSE_SUBMIT };

struct invocation {
    struct arena *arena; /* lasts as long as it does */
    struct strings command;
    struct campaign campaign;
    struct point_source source;
    struct host host;
    struct store_place place;
    enum purpose purpose;
    bool offline;        /* the site is remote, and only submitting connects to it */
    const char *user;    /* on the store's host; NULL unless this command writes plans there */
    const char *project; /* HOST:PATH of the sweep's folder */
    struct setup setup;
    struct series_key key;
    struct strings build_keys, prepare_keys;
    struct saved_files files;
    /* Optional: what follow_campaign does on a signal, in place of letting queued jobs go on. */
    void (*abandon)(struct arena *arena, struct invocation *invocation);

    /* What need not be read again, for a command that polls: */
    bool remembers;
    struct known_plans known_plans;
    struct digest_cache digests;

    /* Learnt on the way: */
    const struct store *old_store; /* as it was found; NULL once it has this release's format */
    const char *commit;            /* NULL until a plan needs it */
    char shell_process[48];        /* which this command's plans name as their submitter */
    uint64_t last_earlier_plan;    /* what failed in a later plan has had its one try */
    size_t max_array, most_jobs_at_once;
    size_t vanished_jobs;
    int64_t vanished_at;
    struct id_map tidied; /* the builds and prepare steps whose earlier failure has been removed */
    bool has_new_reading; /* so points that it refuses are shown, and not run again at once */
    bool has_asked, has_tidied_folders, has_published_sources;
    bool is_refused; /* for good, and no point has failed by it */
};

/* Writes no plan. Close the invocation even if this fails. */
int invocation_open(struct arena *arena, const struct campaign_request *request, enum purpose purpose,
                    struct invocation *invocation, struct error *err);
/* Names the series, the builds and the prepare steps again, after the campaign or its points have changed. */
void invocation_rename(struct invocation *invocation);
void invocation_close(struct invocation *invocation);

#endif
