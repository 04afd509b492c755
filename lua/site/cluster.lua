-- A cluster as its scheduler lists it, and what a job can have in each of its partitions.
local mistakes = require "mistakes"

local clusters = {}

---Nodes that offer a job the same cores and GPUs. A field is nil where the listing does not tell.
---@class NodeKind
---@field cores integer?
---@field threads integer the scheduler's CPUs to a core
---@field gpus integer?
---@field gpu_types table<string, boolean>
---@field memory_mib integer? the least among them
---@field count integer
---@field working integer

---@class Partition
---@field name string
---@field is_default boolean?
---@field closed string? why a one-node job cannot run there
---@field accounts string? the only ones allowed
---@field max_time integer?
---@field is_endless boolean?
---@field max_jobs integer?
---@field total_nodes integer?
---@field total_cpus integer?
---@field total_gpus integer?
---@field limits { nodes: integer?, cpus: integer?, memory_mib: integer?, memory_mib_per_cpu: integer? } on one job
---@field kinds NodeKind[]
---@field seen table<string, NodeKind|boolean> its kinds and the names of its nodes

---@class Cluster
---@field partitions Partition[] in the listings' order
---@field by_name table<string, Partition>
---@field max_jobs integer?
---@field qos string? the one whose limits were read
---@field name string?
---@field max_array integer?
---@field own table what only its scheduler reads

---@return Cluster
function clusters.new()
  return { partitions = {}, by_name = {}, own = {} }
end

---Adds the partition if it is new.
---@param cluster Cluster
---@param name string
---@return Partition
function clusters.partition(cluster, name)
  if not cluster.by_name[name] then
    cluster.by_name[name] = { name = name, limits = {}, kinds = {}, seen = {} }
    table.insert(cluster.partitions, cluster.by_name[name])
  end
  return cluster.by_name[name]
end

---One node, or several that are alike.
---@class NodeRow
---@field name string? a name that comes again is counted once
---@field count integer? 1 by default
---@field is_out boolean? down or drained
---@field cpus integer? as the scheduler counts them
---@field usable_cpus integer? without those that the system keeps
---@field physical_cores integer?
---@field memory_mib integer?
---@field gpus integer?
---@field gpu_types string[]?

---@param partition Partition
---@param node NodeRow
function clusters.add_nodes(partition, node)
  if node.name and partition.seen[node.name] then
    return
  end
  partition.seen[node.name or ""] = true
  local threads = node.cpus and node.physical_cores and node.cpus // math.max(node.physical_cores, 1) or 1
  threads = math.max(threads, 1)
  local cores = node.cpus and node.cpus > 0 and math.max((node.usable_cpus or node.cpus) // threads, 1) or nil
  local key = ("%s %d %s"):format(cores, threads, node.gpus)
  local kind = partition.seen[key] --[[@as NodeKind?]]
  if not kind then
    kind = { cores = cores, threads = threads, gpus = node.gpus, gpu_types = {}, count = 0, working = 0 }
    partition.seen[key] = kind
    table.insert(partition.kinds, kind)
  end
  kind.count = kind.count + (node.count or 1)
  kind.working = kind.working + (node.is_out and 0 or node.count or 1)
  kind.memory_mib = node.memory_mib and math.min(node.memory_mib, kind.memory_mib or node.memory_mib) or kind.memory_mib
  for _, model in ipairs(node.gpu_types or {}) do
    kind.gpu_types[model] = true
  end
end

---@param partition Partition
---@return string[]
function clusters.gpu_types(partition)
  local types = {}
  for _, kind in ipairs(partition.kinds) do
    for model in pairs(kind.gpu_types) do
      types[model] = true
    end
  end
  return mistakes.sorted_keys(types)
end

---A saved listing without a byte order mark, a web page's no-break spaces, and colours.
---@param saved string
---@return string
function clusters.plain_text(saved)
  return (saved:gsub("^\239\187\191", ""):gsub("\194\160", " "):gsub("\27%[[%d;]*m", ""))
end

---@param ... integer|false|nil
---@return integer?
local function least(...)
  local found
  for _, value in pairs({ ... }) do
    found = value and math.min(value, found or value) or found
  end
  return found
end

---What one job can ask of a node. A field is nil where the listings do not tell.
---@class Offer
---@field kind NodeKind?
---@field cores integer?
---@field gpus integer?
---@field memory_mib integer?
---@field nodes integer?

---It describes the commonest kind of working node, since the largest figures may belong to no one node.
---@param partition Partition
---@return Offer
function clusters.offer(partition)
  local kind, listed = partition.kinds[1], 0
  for _, other in ipairs(partition.kinds) do
    listed = listed + other.count
    if other.working > kind.working or other.working == kind.working and other.count > kind.count then
      kind = other
    end
  end
  local limits = partition.limits
  local offer = { kind = kind, nodes = least(limits.nodes, partition.total_nodes or listed > 0 and listed) }
  if kind and kind.cores then
    offer.cores = least(kind.cores, limits.cpus and math.max(limits.cpus // kind.threads, 1))
    -- A scheduler may say 1 MiB for a node whose memory it was never told.
    local by_cores = limits.memory_mib_per_cpu and limits.memory_mib_per_cpu * offer.cores
    offer.memory_mib = (kind.memory_mib or 0) > 1 and least(kind.memory_mib, limits.memory_mib, by_cores) or nil
  end
  offer.gpus = kind and kind.gpus
  return offer
end

return clusters
