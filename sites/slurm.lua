-- Any Slurm cluster, on its default partition or the one that --partition names.
-- `qsweep site new NAME` writes a site that also knows the partitions' cores, GPUs and limits.
return {
  description = "Any Slurm cluster",
  scheduler = "slurm",
  limits = { poll = "15s" },
}
