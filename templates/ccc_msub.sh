#!/bin/bash
#MSUB -r @job_name@
#MSUB -q @partition@
#MSUB -A @account@
#MSUB -Q @qos@
#MSUB -m @filesystems@
#MSUB -N @nodes@
#MSUB -n @tasks@
#MSUB -c @reserved_cpus@
#MSUB -M @memory_mib_per_cpu@
#MSUB -x@exclusive@
#MSUB -T @time_s@
#MSUB -o @log@
#MSUB -e @log@
#MSUB -W
#MSUB -E "--ntasks-per-node=@tasks_per_node@ --open-mode=append"
#MSUB -E "--array=@array@"
#MSUB @directives@
#@settings@

#@include slurm_job.sh@

start_tasks() { ccc_mprun -N "$NODES" -n "$TASKS" -c "$CPUS_PER_TASK" "$@"; }

#@include job.sh@
