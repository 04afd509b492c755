#include "runner/scheduler/scheduler.h"

const struct scheduler schedulers[] = {
    {.name = "local",
     .template_file = "schedulers/local.sh",
     .directive_prefix = "",
     .submit = "start_local_job",
     .ask = "ask_local",
     .cancel = "cancel_local_jobs"},
    {.name = "slurm",
     .template_file = "schedulers/slurm.sh",
     .directive_prefix = "#SBATCH",
     .queued = true,
     .submit = "timeout 300 sbatch --parsable",
     .test = "timeout 120 sbatch --test-only",
     .ask = "ask_slurm",
     .cancel = "timeout 120 scancel",
     .after_option = "--dependency=afterany:",
     .after_separator = ":"},
    /* Bridge needs squeue itself. Its own listings hide an array's tasks and exit 0 when they fail, and
     * ccc_mdel without -k only sends TERM. */
    {.name = "ccc_msub",
     .template_file = "schedulers/ccc_msub.sh",
     .directive_prefix = "#MSUB",
     .queued = true,
     .gpus_follow_cores = true,
     .submit = "timeout 300 ccc_msub",
     .test = "test_ccc_msub",
     .ask = "ask_slurm",
     .cancel = "timeout 300 ccc_mdel -k",
     .after_option = "-a ",
     .after_separator = ","},
    {0},
};

const struct scheduler *scheduler_find(const char *name) {
    for (const struct scheduler *scheduler = schedulers; scheduler->name; scheduler++)
        if (same(scheduler->name, name)) return scheduler;
    return NULL;
}
