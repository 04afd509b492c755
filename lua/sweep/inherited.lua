-- Which of the variables that a job inherits can change a result.
local schedulers = require "scheduler.all"

local inherited = {}

---Shell patterns. No scheduler sets these in a job, so a script that is submitted by hand can clear them.
inherited.clearable = {
  -- compilers and build tools
  "CFLAGS", "CXXFLAGS", "CPPFLAGS", "FFLAGS", "FCFLAGS", "F90FLAGS", "LDFLAGS", "LDLIBS", "LIBS", "F77", "F90", "CPATH",
  "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "PKG_CONFIG_PATH",
  "CMAKE_*", "CUDAFLAGS", "CUDACXX", "CUDAHOSTCXX", "CUDAARCHS", "NVCC_*", "NVCCFLAGS", "HIPCC_*", "RUSTFLAGS",
  -- loaders, allocators and language runtimes
  "LD_*", "GLIBC_TUNABLES", "MALLOC_*", "GFORTRAN_*", "PYTHONPATH", "PYTHONHOME", "JULIA_NUM_THREADS",
  -- threads and libraries of mathematics
  "OMP_*", "GOMP_*", "KMP_*", "MKL_*", "OPENBLAS_*", "GOTO_*", "BLIS_*", "KOKKOS_*", "ACC_*",
}

---A scheduler or a centre's prologue may set these, so no job clears them.
local OF_MPI_AND_GPUS = {
  "OMPI_*", "OPAL_*", "PMIX_MCA_*", "PRTE_MCA_*", "I_MPI_*", "MPICH_*", "MPIR_CVAR_*", "HYDRA_*", "MV2_*", "MVP_*",
  "UCX_*", "UCC_*", "FI_*", "HCOLL_*", "PSM2_*", "PSM3_*", "CUDA_*", "CUBLAS_*", "CUDNN_*", "NCCL_*", "NVSHMEM_*",
  "NVIDIA_TF32_OVERRIDE", "HIP_*", "HSA_*", "RCCL_*", "ROCBLAS_*", "GPU_MAX_HW_QUEUES", "ZE_*", "SYCL_*",
  "ONEAPI_DEVICE_SELECTOR", "ACPP_*", "HIPSYCL_*",
}

---Those that qsweep sets itself, that differ from one login to the next, or that only say where files go.
local IGNORED = {
  "SRC", "BUILD", "PREPARED", "BUILD_CORES", "NODES", "TASKS", "CPUS_PER_TASK", "GPUS", "REPEAT", "PROFILE", "QSWEEP*",
  "OMP_NUM_THREADS", "CUDA_ARCH", "CUDA_DEVICE_ORDER", "*_VISIBLE_DEVICES", "ZE_AFFINITY_MASK", "CUDA_CACHE_PATH",
  "OMPI_ALLOW_RUN_AS_ROOT*", "OMPI_COMM_WORLD_*", "*_modshare", "_*", "PATH", "PWD", "OLDPWD", "SHLVL", "SHELL", "USER",
  "LOGNAME", "HOSTNAME", "TERM", "DISPLAY", "TMPDIR", "SSH_*", "XDG_*", "BASH*", "LOADEDMODULES",
}

---A new token is no new setup, and no trace of one is stored.
local SECRETS = { "*TOKEN*", "*SECRET*", "*PASSWORD*", "*PASSWD*", "*CREDENTIAL*", "*_KEY", "*APIKEY*" }

---Shell patterns as Lua's, each made when it is first needed.
local translated = setmetatable({}, {
  __index = function(known, pattern)
    known[pattern] = "^" .. pattern:gsub("%*", ".*") .. "$"
    return known[pattern]
  end,
})

---@param name string
---@param patterns string[] of letters, digits, _ and *
---@return boolean
local function matches(name, patterns)
  for i = 1, #patterns do
    if name:find(translated[patterns[i]]) then
      return true
    end
  end
  return false
end

---@param text string a variable's name, or its value, as in `-DTOKEN=...`
---@return boolean
function inherited.names_secret(text)
  for word in text:upper():gmatch("[%w_]+") do
    if matches(word, SECRETS) then
      return true
    end
  end
  return false
end

---A profile that is read twice adds its folders twice.
---@param name string
---@param value string
---@return string
local function normal_value(name, value)
  if not name:find("PATH$") then
    return value
  end
  local folders, seen = {}, {}
  for folder in value:gmatch("[^:]+") do
    folders[#folders + 1] = not seen[folder] and folder or nil
    seen[folder] = true
  end
  return table.concat(folders, ":")
end

---@class Inherited
---@field name string
---@field value string
---@field is_known boolean of a kind that holds no secret; otherwise only the sweep or the site names it

---@param environment string[] NAME=VALUE
---@param named table<string, boolean> by the sweep's commands or the site's values
---@param replaced table<string, boolean> by the job, before anything reads them
---@param site table
---@return Inherited[] sorted by name
function inherited.deciding(environment, named, replaced, site)
  local found, of_scheduler = {}, {}
  local in_step = false
  for _, line in ipairs(environment) do
    in_step = in_step or line:match("^[^=]*") == site.step_variable
  end
  for _, name in ipairs(site.deciding_variables or {}) do
    of_scheduler[name] = not in_step
  end
  for _, line in ipairs(environment) do
    local name, value = line:match("^([%a_][%w_]*)=(.*)$")
    local is_known = name
      and (of_scheduler[name] or matches(name, inherited.clearable) or matches(name, OF_MPI_AND_GPUS))
    local counts = (is_known or named[name]) and not replaced[name] and not matches(name, IGNORED)
      and not inherited.names_secret(name) and (is_known or not schedulers.sets_in_jobs(name))
    if counts and (normal_value(name, value) ~= "" or not is_known) then
      found[#found + 1] = { name = name, value = normal_value(name, value), is_known = is_known }
    end
  end
  table.sort(found, function(a, b)
    return a.name < b.name
  end)
  return found
end

return inherited
