/* site.h: a site with its layers applied. lua/site/keys.lua explains each member. */
#ifndef QSWEEP_CONFIG_SITE_H
#define QSWEEP_CONFIG_SITE_H

#include "common/store/plan.h"
#include "runner/config/fields.h"

/* What is not set is "", 0, false or empty. */
struct site {
    const char *name, *path, *partition, *toolchain;
    struct strings files; /* `path`, and the files that it extends */
    const char *scheduler;
    struct scheduler_flags flags;
    bool is_here;            /* jobs run in the allocation that qsweep was started in */
    const char *gpus_advice; /* the scheduler's, for a job that got too few */
    const char *clusters, *account;
    const char *for_scheduler; /* its keys as Lua source, to hand back to the scheduler's file */
    uint64_t cores, gpus, memory_bytes, max_time_s;
    bool may_oversubscribe;
    struct strings modules, scripts;
    bool purge_modules;
    struct strings env_names, env_values; /* each after those that its value uses */
    struct strings compiler_variables, compiler_commands;
    struct {
        const char *path, *arch;
    } cuda;
    struct strings launcher, profiler;
    const char *build_on, *scratch;
    struct {
        uint64_t max_jobs, max_array, job_time_s, poll_s, file_lag_s;
        uint64_t min_jobs; /* under --here, how many jobs it takes to use every node */
    } limits;
    struct {
        const char *host, *jump, *dir;
    } ssh;
};

extern const struct config_field site_fields[];

#endif
