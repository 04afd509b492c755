#!/bin/bash
#SBATCH --job-name=@job_name@
#SBATCH --partition=@partition@
#SBATCH --account=@account@
#SBATCH --qos=@qos@
#SBATCH --nodes=@nodes@
#SBATCH --ntasks=@tasks@
#SBATCH --ntasks-per-node=@tasks_per_node@
#SBATCH --cpus-per-task=@reserved_cpus@
#SBATCH --gres=gpu:@gpus@
#SBATCH --mem=@memory_mib@M
#SBATCH --exclusive@exclusive@
#SBATCH --time=@time@
#SBATCH --array=@array@
#SBATCH --output=@log@
#SBATCH --open-mode=append
#SBATCH @directives@
#@settings@

#@include slurm_job.sh@

# Some releases of srun do not inherit --cpus-per-task from the job.
start_tasks() {
    srun --nodes="$NODES" --ntasks="$TASKS" --cpus-per-task="$CPUS_PER_TASK" --kill-on-bad-exit=1 \
        --export=ALL "$@"
}

#@include job.sh@
