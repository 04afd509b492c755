/* known_columns.h: every column that qsweep itself fills in, listed once.
 * To add a recorded fact to the tables, add a row to KNOWN_COLUMNS. */
#ifndef QSWEEP_TABLE_KNOWN_COLUMNS_H
#define QSWEEP_TABLE_KNOWN_COLUMNS_H

#include "common/base/text.h"

enum role { ROLE_TAG, ROLE_PARAMETER, ROLE_RESOURCE, ROLE_KEY, ROLE_RESULT };
enum direction { DIRECTION_UNKNOWN, DIRECTION_HIGHER, DIRECTION_LOWER };
enum column_type { COLUMN_TEXT, COLUMN_NUMBER };

/* When a table of results has the column. --where, --by and --metric can name it in any case. */
enum column_shown {
    SHOWN_ALWAYS,
    SHOWN_WITH,      /* --with adds it */
    SHOWN_MONITORED, /* likewise, and it is there unasked once a job has run with `monitor` */
    SHOWN_FOR_FILES,
};

enum column_source {
    FROM_SERIES,  /* the store and the series' key */
    FROM_PLAN,    /* the plan of the point's job */
    FROM_POINT,   /* the point list */
    FROM_FACT,    /* the point's fact named `fact`, else the job's */
    FROM_LISTING, /* the job's listing of GPUs, narrowed to those that the point saw */
    FROM_RECORD,  /* the record's times */
    FROM_FILE,    /* a plain file */
};

/* Tables have them in this order, with the parameters before the resources. */
// clang-format off
#define KNOWN_COLUMNS(X) \
    X(SWEEP,         "sweep",          FROM_SERIES,  .groups = true) \
    X(SITE,          "site",           FROM_SERIES,  .groups = true) \
    X(PARTITION,     "partition",      FROM_SERIES,  .groups = true) \
    X(TOOLCHAIN,     "toolchain",      FROM_SERIES,  .groups = true) \
    X(LABEL,         "label",          FROM_SERIES,  .groups = true) \
    X(REVISION,      "revision",       FROM_SERIES,  .groups = true) \
    X(HOST,          "host",           FROM_FACT,    .fact = "host") \
    X(GPU,           "gpu",            FROM_LISTING, .groups = true) \
    X(JOB_ID,        "job_id",         FROM_FACT,    .fact = "job_id") \
    X(REPEAT,        "repeat",         FROM_POINT,   .type = COLUMN_NUMBER) \
    X(SETUP,         "setup",          FROM_SERIES,  .shown = SHOWN_WITH) \
    X(NODE_LIST,     "node_list",      FROM_FACT,    .shown = SHOWN_WITH, .fact = "nodes") \
    X(GPU_UUID,      "gpu_uuid",       FROM_LISTING, .shown = SHOWN_WITH) \
    X(GPU_MEMORY,    "gpu_memory_mib", FROM_LISTING, .shown = SHOWN_WITH, .type = COLUMN_NUMBER) \
    X(DRIVER,        "driver",         FROM_LISTING, .shown = SHOWN_WITH) \
    X(CUDA,          "cuda",           FROM_FACT,    .shown = SHOWN_WITH, .fact = "cuda") \
    X(COMPILER,      "compiler",       FROM_FACT,    .shown = SHOWN_WITH, .fact = "compiler") \
    X(MODULES,       "modules",        FROM_FACT,    .shown = SHOWN_WITH, .fact = "modules") \
    X(CPU,           "cpu",            FROM_FACT,    .shown = SHOWN_WITH, .fact = "cpu") \
    X(START_TIME,    "start_time",     FROM_RECORD,  .shown = SHOWN_WITH) \
    X(ELAPSED,       "elapsed_s",      FROM_RECORD,  .shown = SHOWN_WITH, .type = COLUMN_NUMBER, \
                                                     .direction = DIRECTION_LOWER) \
    X(COMMIT,        "commit",         FROM_PLAN,    .shown = SHOWN_WITH) \
    X(CLUSTER,       "cluster",        FROM_PLAN,    .shown = SHOWN_WITH) \
    X(ENVIRONMENT,   "environment",    FROM_PLAN,    .shown = SHOWN_WITH) \
    X(CPU_LIST,      "cpu_list",       FROM_FACT,    .shown = SHOWN_WITH, .fact = "cpu_list") \
    X(NODE_SHARED,   "node_shared",    FROM_FACT,    .shown = SHOWN_WITH, .fact = "node_shared") \
    X(GPU_THROTTLED, "gpu_throttled",  FROM_FACT,    .shown = SHOWN_WITH, .fact = "gpu_throttled") \
    X(KEPT_IN,       "kept_in",        FROM_PLAN,    .shown = SHOWN_WITH) \
    X(GPU_ENERGY,    "gpu_energy_j",   FROM_FACT,    .shown = SHOWN_MONITORED, .type = COLUMN_NUMBER, \
                                                     .fact = "gpu_energy_j", .direction = DIRECTION_LOWER) \
    X(GPU_POWER,     "gpu_power_w",    FROM_FACT,    .shown = SHOWN_MONITORED, .type = COLUMN_NUMBER, \
                                                     .fact = "gpu_power_w") \
    X(GPU_CLOCK,     "gpu_clock_mhz",  FROM_FACT,    .shown = SHOWN_MONITORED, .type = COLUMN_NUMBER, \
                                                     .fact = "gpu_clock_mhz") \
    X(CPU_ENERGY,    "cpu_energy_j",   FROM_FACT,    .shown = SHOWN_MONITORED, .type = COLUMN_NUMBER, \
                                                     .fact = "cpu_energy_j", .direction = DIRECTION_LOWER) \
    X(NODES,         "nodes",          FROM_POINT,   .role = ROLE_RESOURCE, .type = COLUMN_NUMBER, .groups = true) \
    X(TASKS,         "tasks",          FROM_POINT,   .role = ROLE_RESOURCE, .type = COLUMN_NUMBER, .groups = true) \
    X(CPUS_PER_TASK, "cpus_per_task",  FROM_POINT,   .role = ROLE_RESOURCE, .type = COLUMN_NUMBER, .groups = true) \
    X(GPUS,          "gpus",           FROM_POINT,   .role = ROLE_RESOURCE, .type = COLUMN_NUMBER, .groups = true) \
    X(SOURCE,        "source",         FROM_FILE,    .shown = SHOWN_FOR_FILES)

#define AS_FIELD(id, ...) FIELD_##id,
enum field { KNOWN_COLUMNS(AS_FIELD) FIELD_COUNT };
#undef AS_FIELD
// clang-format on

struct known_column {
    const char *name;
    const char *fact;
    enum column_source source;
    enum role role;
    enum column_type type;
    enum column_shown shown;
    enum direction direction; /* as a metric */
    bool groups;              /* summaries group by it unless told otherwise */
};
extern const struct known_column known_columns[FIELD_COUNT];
extern const char *const field_names[FIELD_COUNT];

/* FIELD_COUNT for any other name. */
enum field field_named(const char *name);
/* A tag that every table has, so that no parameter may take its name. The other columns give way to a
 * parameter, as record_NAME. */
bool column_name_is_reserved(const char *name);
/* The names that --with takes. */
struct strings columns_to_add(struct arena *arena);

#endif
