-- Not checked on the machine itself: all of this comes from published listings and job scripts.
-- Compare the partitions with ccc_mpinfo, the limits with ccc_mqinfo, and the modules with `module avail`.
-- The modules name no version, since a centre removes old ones. docs/tgcc.md shows how to choose one.
return {
  description = "CCRT Topaze",
  hosts = { "topaze*" },
  scheduler = "ccc_msub",
  needs_account = true,
  qos = "normal",
  max_time = "24h",
  filesystems = { "scratch", "work" },
  modules = { "gnu", "mpi/openmpi" },
  env = { OMP_PROC_BIND = "true" },
  compilers = { cc = "gcc", cxx = "g++", mpicc = "mpicc" },
  limits = { max_jobs = 300, max_array = 1000, job_time = "1h", poll = "60s" },
  default_partition = "milan",
  partitions = {
    milan = { cores = 128 },
    a100 = {
      cores = 128, gpus = 4, gpu_memory = "40GiB", -- the least that any A100 has
      modules = { "cuda" }, cuda = { arch = "sm_80" }, limits = { max_jobs = 100 },
    },
  },
}
