-- The lines of a new site file that name its modules, compilers, CUDA and MPI.
local page = require "site.page"

local software = {}

---@param out Page
---@param told table<string, string>
local function write_modules(out, told)
  local names = {}
  for name in (told.modules or ""):gmatch("[^:]+") do
    if name:find("^[^%s-]%S*$") then
      names[#names + 1] = name
    else
      out:comment("Left out: the loaded module %s, whose name a site cannot hold.", name)
    end
  end
  out:set("modules", page.list(names), "those that were loaded")
  if #names == 0 then
    out:comment('No module was loaded. Jobs load those that you list: modules = { "NAME/VERSION" },')
  end
end

---@param out Page
---@param told table<string, string>
local function write_compilers(out, told)
  local fields = {}
  for _, key in ipairs({ "cc", "cxx", "mpicc" }) do
    local command = told[key] and not told[key]:find("%c") and told[key] or nil
    fields[#fields + 1], fields[#fields + 2] = key, page.unexpanded(command)
    if not command then
      out:not_found("compilers.%s. Add the module that has it.", key)
    end
  end
  out:set("compilers", fields)
  if told.sycl then
    out:comment('To build kernels with SYCL, add sycl = "%s" to the compilers.', told.sycl)
  end
end

---@param out Page
---@param told table<string, string>
---@param may_have_gpus boolean
---@param arch string? of the cards that jobs get
local function write_cuda(out, told, may_have_gpus, arch)
  local path = told.cuda_path and told.cuda_path:match("^/%C*$")
  if not may_have_gpus then
    return
  end
  out:set("cuda", { "path", page.unexpanded(path), "arch", arch or false })
  if not told.nvcc then
    out:not_found("nvcc. Add its module, or give cuda.path.")
  elseif not path then
    out:comment("cuda.path is left out: each job asks the nvcc on its PATH where its toolkit is.")
  end
  if not arch then
    out:not_found("cuda.arch, so each job asks its card.")
  end
end

---How srun must start the MPI that is loaded. With the wrong plugin, each rank may take itself for the only one.
---@param told table<string, string>
---@param default string
---@return string? plugin
---@return boolean? needs_mpirun
local function plugin_for(told, default)
  local version, parts, offered = told.mpi_version or "", told.open_mpi_parts or "", told.srun_plugins or ""
  local open_mpi = tonumber(version:match("%(Open MPI%) (%d+)") or version:match("%(OpenRTE%) (%d+)") or "")
  if open_mpi then
    local speaks_pmix = open_mpi >= 5 or parts:find("mca:pmix:ext%d") or parts:find("mca:pmix:pmix%d")
    if speaks_pmix and (default:find("^pmix") or offered:find("pmix")) then
      return default:find("^pmix") and default or "pmix"
    elseif parts:find("mca:pmix:s2") and offered:find("pmi2") then
      return "pmi2"
    end
  end
  -- Only the build of an MPICH tells which plugin it takes, while its own launcher always works.
  return nil, open_mpi ~= nil or version:find("HYDRA") ~= nil or version:find("Intel") ~= nil
end

---@param out Page
---@param told table<string, string>
---@param cluster Cluster
local function write_launcher(out, told, cluster)
  local default = cluster.mpi_default or "not known"
  local plugin, needs_mpirun = plugin_for(told, default)
  if told.mpi_type then
    out:set("env", { "SLURM_MPI_TYPE", page.unexpanded(told.mpi_type) }, "as in your environment")
  elseif plugin and plugin ~= default then
    out:set("env", { "SLURM_MPI_TYPE", plugin }, "this Open MPI needs it, and MpiDefault is " .. default)
  elseif needs_mpirun then
    local words = { "mpirun", "--bind-to", "none" } -- it would bind all of a rank's threads to one core
    out:set("launcher", page.list(told.mpi_version:find("Intel") and { "mpirun" } or words),
      "srun is not known to start this MPI")
  elseif not plugin then
    out:not_found("the plugin that srun needs for your MPI; MpiDefault is %s. `site check --run` tries it.", default)
  end
end

---@param out Page
---@param told table<string, string>
---@param facts { may_have_gpus: boolean, arch: string?, srun_cluster: Cluster? }
function software.write(out, told, facts)
  write_modules(out, told)
  write_compilers(out, told)
  write_cuda(out, told, facts.may_have_gpus, facts.arch)
  if facts.srun_cluster then
    write_launcher(out, told, facts.srun_cluster)
  end
end

return software
