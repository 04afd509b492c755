-- The lines of a new site file that describe a cluster's queue and partitions.
local clusters = require "site.cluster"
local mistakes = require "mistakes"
local schema = require "schema"
local units = require "units"

local partitions = {}

local MOST_KINDS_SHOWN = 4

---@param partition Partition
---@return string?
local function why_left_out(partition)
  local is_word = schema.word.check(partition.name, { file = "" }) ~= nil
  pcall(mistakes.raise)
  return partition.closed or not is_word and "no directive can hold its name" or nil
end

---@param cluster Cluster
---@return Partition[]
function partitions.usable(cluster)
  local usable = {}
  for _, partition in ipairs(cluster.partitions) do
    usable[#usable + 1] = not why_left_out(partition) and partition or nil
  end
  return usable
end

---@param out Page
---@param partition Partition
---@param offer Offer
local function write_remarks(out, partition, offer)
  local kinds = {}
  for i, kind in ipairs(partition.kinds) do
    kinds[i] = ("%d with %s cores and %s GPUs"):format(kind.count, kind.cores or "?", kind.gpus or "?")
  end
  if #kinds > 1 then
    out:comment("Its nodes differ: %s%s. This is the commonest working kind.",
      table.concat(kinds, ", ", 1, math.min(#kinds, MOST_KINDS_SHOWN)), #kinds > MOST_KINDS_SHOWN and ", ..." or "")
  end
  if partition.accounts then
    out:comment("Only for the accounts %s.", partition.accounts)
  end
  local missing = {}
  for _, key in ipairs({ "cores", "gpus", "memory_mib" }) do
    missing[#missing + 1] = not offer[key] and key:gsub("_mib", "") or nil
  end
  missing[#missing + 1] = not partition.max_time and not partition.is_endless and "max_time" or nil
  if #missing > 0 then
    local total = not offer.cores and partition.total_cpus
    local gpus = partition.total_gpus and (" and %d GPUs"):format(partition.total_gpus) or ""
    out:not_found("%s of %s%s.", table.concat(missing, ", "), partition.name,
      total and (", which has %d CPUs%s in all"):format(total, gpus) or "")
  end
end

---@param out Page
---@param partition Partition
---@param scheduler Scheduler
---@param max_jobs integer? the site's
local function write_partition(out, partition, scheduler, max_jobs)
  local offer = clusters.offer(partition)
  write_remarks(out, partition, offer)
  local own = scheduler.partition_fields and scheduler.partition_fields(out, partition, offer) or {}
  local fields = {
    "cores", offer.cores or false,
    "gpus", offer.gpus ~= 0 and offer.gpus or false,
    "memory", offer.memory_mib and units.size_text(offer.memory_mib << 20) or false,
    "nodes", offer.nodes or false,
    "max_time", partition.max_time and units.duration_text(partition.max_time) or false,
    "limits", { "max_jobs", partition.max_jobs ~= max_jobs and partition.max_jobs or false },
    keep_empty = true,
  }
  out:set(partition.name, table.move(own, 1, #own, #fields + 1, fields))
end

---@param out Page
---@param cluster Cluster
---@param scheduler Scheduler
local function write_queue(out, cluster, scheduler)
  local max_jobs = cluster.max_jobs
  out:set("qos", cluster.qos or false, "the time and job limits are this one's")
  out:not_found('whether jobs must name a project: account = "PROJECT",')
  out:set("limits", { "max_jobs", max_jobs or false, "max_array", cluster.max_array or false,
    "poll", scheduler.poll or "60s" })
  local knows_arrays = cluster.max_array or not scheduler.flags.arrays
  if not max_jobs or not knows_arrays then
    out:not_found("limits.%s. qsweep backs off when the scheduler refuses.",
      max_jobs and "max_array" or knows_arrays and "max_jobs" or "max_jobs and max_array")
  end
end

---@param out Page
---@param cluster Cluster with a usable partition
---@param scheduler Scheduler
function partitions.write(out, cluster, scheduler)
  write_queue(out, cluster, scheduler)
  local usable = partitions.usable(cluster)
  local default = usable[1]
  for _, partition in ipairs(usable) do
    default = partition.is_default and partition or default
  end
  out:set("default_partition", default.name, not default.is_default and "NOT FOUND, so the first that is listed" or nil)
  out:block("partitions = { -- cores, GPUs and memory are those of one node", "},", function()
    for _, partition in ipairs(cluster.partitions) do
      local reason = why_left_out(partition)
      if reason then
        out:comment("Left out: %s, because %s.", partition.name, reason)
      else
        write_partition(out, partition, scheduler, cluster.max_jobs)
      end
    end
  end)
end

return partitions
