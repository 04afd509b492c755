/* plan.h: one numbered folder of a store: what was submitted, and what the scheduler said. */
#ifndef QSWEEP_STORE_PLAN_H
#define QSWEEP_STORE_PLAN_H

#include "common/readers/reading.h"

/* Points are done or not within one series, and results of different series are never mixed unasked. */
struct series_key {
    const char *partition, *toolchain, *label, *profile, *revision, *setup;
};

/* What came of handing a script to the scheduler. */
enum outcome {
    OUTCOME_NONE,      /* not handed over, or not recorded */
    OUTCOME_ACCEPTED,  /* the reply is the job's id */
    OUTCOME_REFUSED,   /* for good; the reply says why */
    OUTCOME_DEFERRED,  /* over a limit of the queue */
    OUTCOME_UNCERTAIN, /* it may be queued all the same */
};
extern const char *const outcome_names[];

/* The points of one job, as rows of the plan's point list. */
struct pack {
    uint32_t *rows;
    size_t row_count;
};

/* A job, or an array with a task for each pack. One that builds or prepares has no pack. */
struct script {
    const char *name;
    struct pack *packs;
    size_t pack_count;
    struct strings builds, prepares; /* the keys of what it makes for other jobs */
    enum outcome outcome;
    const char *reply;
    bool withdrawn; /* tasks that have not started will run nothing */
};

static inline size_t script_job_count(const struct script *script) {
    return script->pack_count ? script->pack_count : 1;
}

/* Such a script is never submitted. Its points' build or prepare step has failed, as its reply says. */
#define UNPREPARED_SCRIPT "unprepared"

static inline bool script_is_unprepared(const struct script *script) {
    return same(script->name, UNPREPARED_SCRIPT);
}

/* What a scheduler can do. Plans record it, so that no reader of a store needs to know a scheduler. */
struct scheduler_flags {
    bool has_queue; /* jobs wait in a queue, which is polled, and outlive the command */
    bool allocates; /* a job gets the resources that it asks for; otherwise one job runs every point */
    bool per_host;  /* jobs run on the machine that submits them, and can be seen only there */
    bool per_store; /* its queue lists only the jobs of one store */
    bool forgets_ended_jobs; /* at once, so the time of a job's end cannot be told */
    bool multi_node;         /* a job can have several nodes */
    bool arrays;
};

struct plan {
    uint64_t number;
    const char *path;
    const char *name;    /* unique; a job is named NAME.SCRIPT */
    const char *created; /* UTC, in ISO 8601 with microseconds, so that it sorts as text */
    const char *format;  /* of the store, as it was when the plan was written; "" for 1 */
    const char *purpose; /* "submit", "render", or for a plan that only voids points, "redo" or "forget" */
    const char *home_host, *home_path, *home_inode; /* of the store, when the plan was made */
    const char *submitter_host, *submitter_process;
    const char *scheduler, *file_lag_s;
    struct scheduler_flags flags;
    const char *user;     /* whose jobs they are; "" in format 1 */
    const char *clusters; /* that the jobs were sent to by name, or "" */
    const char *cluster;  /* that runs them; "" if it could not be told */
    const char *project;  /* the folder of the sweep file, as HOST:PATH */
    const char *commit;   /* of the sources' git repository, with "+" behind it if they had changes; or "" */
    struct strings command;    /* the words of the command line, without the program */
    const char *sweep_file;    /* the name that it had; its text is in the plan's folder as sweep.lua */
    struct strings site_files; /* likewise site-1.lua and so on, each extended by the next */
    const char *files_hash;    /* of their texts */
    const char *snapshot;      /* the folder in src/, or "" */
    struct strings build_keys, prepare_keys;  /* what its points use, in build/ and prepared/ */
    struct strings setup_names, setup_values; /* the parts of the setup, with no secret */
    const char *setup_hash; /* of all those parts; "" in format 1, whose setups have fewer */
    struct series_key series;
    const char *point_source; /* "grid", "sample", "adaptive" or "search" */
    const char *scope;        /* "whole", or "narrowed" by --set or --repeats */
    const char *points;       /* the name of its point list */
    struct strings derived;   /* the names in it that the sweep derives from the others */
    struct reading reading;
    struct script *scripts;
    size_t script_count;
    struct strings voided;      /* the ids of the points whose records in earlier plans no longer count */
    struct strings files;       /* the folder's names in any order, once plan_list_files has run */
    struct strings other_files; /* those of them that jobs_list has given to no job */
    bool has_records;           /* set for a rendered plan, whose scripts may have been submitted by hand */
    bool is_closed;             /* every job has had its last word, so `files` need not be listed again */
};

/* The text of the file `plan`. */
struct text plan_format(struct arena *arena, const struct plan *plan);
/* The lines of it that hold this reading. */
struct text plan_format_reading(struct arena *arena, const struct reading *reading);
/* Reads `plan` and `ids` in the folder `path`. On failure errno is ENOENT only if `plan` is not there. */
int plan_read(struct arena *arena, const char *path, struct plan *plan, struct error *err);
/* Lists the folder. This is apart from plan_read because the queue is asked between the two. */
int plan_list_files(struct arena *arena, struct plan *plan, struct error *err);

/* The script with this name, or NULL. */
struct script *plan_find_script(const struct plan *plan, struct text name);
const char *plan_job_name(struct arena *arena, const struct plan *plan, const struct script *script);
/* The name of the inherited variable that this part of the setup holds, or NULL for any other part. */
const char *plan_setup_variable(const struct plan *plan, size_t part);
bool plan_is_rendered_only(const struct plan *plan);
bool plan_only_voids(const struct plan *plan);
/* Seconds since 1970. */
int64_t plan_created_s(const struct plan *plan);
/* True if the two would be read alike: the same series, points and reading. */
bool plan_same_request(struct arena *arena, const struct plan *a, const struct plan *b);
/* True if the reading of the later one holds for both, since the same code prints the same kind of output. */
bool plans_read_alike(const struct plan *a, const struct plan *b);
/* True if the later of the two takes the place of the other's results. Workstations or clusters that share a
 * store and run the same code stand side by side. */
bool plans_compete(const struct plan *a, const struct plan *b);

bool series_key_equal(const struct series_key *a, const struct series_key *b);
/* True if the two differ at most in revision and setup. */
bool series_key_competes(const struct series_key *a, const struct series_key *b);

#endif
