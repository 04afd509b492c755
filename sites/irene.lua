-- Not checked on the machine itself: all of this comes from published listings and job scripts.
-- Compare the partitions with ccc_mpinfo, the limits with ccc_mqinfo, and the modules with `module avail`.
-- The modules name no version, since a centre removes old ones. docs/tgcc.md shows how to choose one.

---@param cores integer
---@param gpus integer
---@return table
local function with_v100(cores, gpus)
  -- 16 GiB is the least that any V100 has.
  return { cores = cores, gpus = gpus, gpu_memory = "16GiB", modules = { "cuda" }, cuda = { arch = "sm_70" } }
end

return {
  description = "TGCC Irene",
  hosts = { "irene*" },
  scheduler = "ccc_msub",
  needs_account = true,
  qos = "normal",
  max_time = "24h",
  filesystems = { "scratch", "work" },
  modules = { "gnu", "mpi/openmpi" },
  env = { OMP_PROC_BIND = "true" },
  compilers = { cc = "gcc", cxx = "g++", mpicc = "mpicc" },
  limits = { max_jobs = 300, max_array = 1000, job_time = "1h", poll = "60s" },
  default_partition = "rome",
  partitions = {
    rome = { cores = 128 },
    skylake = { cores = 48 }, -- only in older listings
    v100 = with_v100(40, 4),
    v100l = with_v100(36, 1),
    v100xl = with_v100(72, 1),
    xlarge = { cores = 112, gpus = 1, modules = { "cuda" } }, -- its card is not listed, so the job asks it
  },
}
