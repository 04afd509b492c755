-- The lines that `site new` writes for Slurm alone.
local clusters = require "site.cluster"
local page = require "site.page"

local new_site = {}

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
---@param cluster Cluster
---@param told table<string, string> empty where the listings come from files
function new_site.write_site(out, cluster, told)
  if not next(told) then
    return
  end
  local default = cluster.own.mpi_default or "not known"
  local plugin, needs_mpirun = plugin_for(told, default)
  if told.mpi_type then
    out:set("env", { "SLURM_MPI_TYPE", page.unexpanded(told.mpi_type) }, "as in your environment")
  elseif plugin and plugin ~= default then
    out:set("env", { "SLURM_MPI_TYPE", plugin }, "this Open MPI needs it, and MpiDefault is " .. default)
  elseif needs_mpirun then
    out:set("launcher", page.list({ "mpirun" }), "srun is not known to start this MPI")
  elseif not plugin then
    out:not_found("the plugin that srun needs for your MPI; MpiDefault is %s. `site check --run` tries it.", default)
  end
end

---@param out Page
---@param partition Partition
---@return Fields
function new_site.partition_fields(out, partition)
  local models = clusters.gpu_types(partition)
  if #models > 1 then
    out:comment("Its GPUs differ; gpu_type chooses among %s.", table.concat(models, ", "))
  end
  return {}
end

return new_site
