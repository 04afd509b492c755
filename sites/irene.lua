-- Not checked on the machine itself: all of this comes from published listings and job scripts.
-- Compare the partitions with ccc_mpinfo, the limits with ccc_mqinfo, and the modules with `module avail`.
local function with_gpus(cores, gpus, arch)
  return { cores = cores, gpus = gpus, modules = { "cuda/11.7" }, cuda = { arch = arch } }
end

return {
  description = "TGCC Irene",
  hosts = { "irene*" },
  scheduler = "ccc_msub",
  needs_account = true,
  qos = "normal",
  max_time = "24h",
  filesystems = { "scratch", "work" },
  modules = { "gnu/11", "mpi/openmpi/4.1.4" },
  env = { OMP_PROC_BIND = "true" },
  compilers = { cc = "gcc", cxx = "g++", mpicc = "mpicc" },
  limits = { max_jobs = 300, max_array = 1000, job_time = "1h", poll = "60s" },
  default_partition = "rome",
  partitions = {
    rome = { cores = 128 },
    skylake = { cores = 48 }, -- only in older listings
    v100 = with_gpus(40, 4, "sm_70"),
    v100l = with_gpus(36, 1, "sm_70"),
    v100xl = with_gpus(72, 1, "sm_70"),
    xlarge = with_gpus(112, 1), -- the card's model is not listed, so the job asks the card
  },
}
