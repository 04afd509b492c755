-- `site check`: the partitions and toolchains to check, and how each compares with the scheduler's own listing.
local clusters = require "site.cluster"
local files = require "site.files"
local layers = require "site.layers"
local mistakes = require "mistakes"
local probe = require "site.probe"
local schedulers = require "scheduler.all"
local units = require "units"

local choices = {}

---@param option string?
---@param layer_map table?
---@return (string|false)[]
local function names_to_try(option, layer_map)
  local names = option and { option } or mistakes.sorted_keys(layer_map or {})
  return #names > 0 and names or { false }
end

---What the file itself asks for must work; a default or a detected value only may.
---@param loaded LoadedSite
---@param site table
---@return string
local function named_in_file(loaded, site)
  local keys, named = loaded.keys, {}
  for _, layer in pairs({ keys, (keys.partitions or {})[site.partition], (keys.toolchains or {})[site.toolchain] }) do
    for _, variables in ipairs({ layers.compiler_variables, layers.optional_compiler_variables }) do
      for key, variable in pairs(variables) do
        named[key] = named[key] or (layer.compilers or {})[key] or (layer.env or {})[variable]
      end
    end
    named.nvcc = named.nvcc or layer.cuda and (layer.cuda.arch or site.gpus > 0 and layer.cuda.path) or nil
  end
  return "named:" .. table.concat(mistakes.sorted_keys(named), ":") .. ":"
end

---@alias Finding { result: string, key: string, detail: string, advice: string }

---A scheduler may accept a job that is too long or too wide for its partition, and let it wait for ever.
---@param site table
---@param partition Partition
---@return Finding[]
local function compare(site, partition)
  local findings, offer = {}, clusters.offer(partition)
  ---@param result string
  ---@param key string
  ---@param listed any
  ---@param written any
  local function differ(result, key, listed, written)
    findings[#findings + 1] = { result = result, key = key, advice = ("write %s = %s"):format(key, listed),
      detail = ("the scheduler lists %s, and the file says %s"):format(listed, written) }
  end
  if site.max_time and partition.max_time and site.max_time > partition.max_time then
    differ("failed", "max_time", mistakes.quote(units.duration_text(partition.max_time)),
      mistakes.quote(units.duration_text(site.max_time)))
  end
  if site.nodes and offer.nodes and site.nodes > offer.nodes then
    differ("failed", "nodes", offer.nodes, site.nodes)
  end
  if #partition.kinds == 1 and site.cores and offer.cores and site.cores < offer.cores then
    differ("warning", "cores", offer.cores, site.cores)
  end
  if #partition.kinds == 1 and site.gpus > 0 and offer.gpus and site.gpus < offer.gpus and not site.gpu_type then
    differ("warning", "gpus", offer.gpus, site.gpus)
  end
  return findings
end

---@param options Options with the scheduler's listings as `answers`, which may be empty
---@return { partition: string, toolchain: string, named: string, findings: Finding[] }[]
function choices.list(options)
  local loaded = files.select(options.site)
  if not loaded then
    return mistakes.raise() --[[@as table]]
  end
  local keys, list = loaded.keys, {}
  local read_cluster = schedulers.get(keys.scheduler).read_cluster
  local cluster = read_cluster and read_cluster(probe.read(options.answers)) or clusters.new()
  local partitions = names_to_try(options.partition, keys.partitions)
  layers.apply(loaded, {}, { partition = not keys.default_partition and partitions[1] or nil }) -- the defaults
  for _, partition in ipairs(partitions) do
    for _, toolchain in ipairs(names_to_try(options.toolchain, keys.toolchains)) do
      local chosen = { partition = partition or nil, toolchain = toolchain or nil, account = options.account }
      local site = layers.apply(loaded, {}, chosen)
      layers.prepare_for_jobs(site, chosen)
      -- The limits may have been read for one QoS, and the directives may name another cluster.
      local listed = site.clusters == "" and (not cluster.qos or (site.qos or cluster.qos) == cluster.qos)
        and cluster.by_name[site.partition]
      list[#list + 1] = { partition = site.partition, toolchain = site.toolchain, named = named_in_file(loaded, site),
        findings = listed and compare(site, listed) or {} }
    end
  end
  mistakes.raise()
  return list
end

return choices
