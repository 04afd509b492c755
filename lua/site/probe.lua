-- What a machine told of itself (templates/probes/site.sh), and what a job can have in each of its partitions.
local listings = require "site.listings"

local survey = {}

---@class Survey
---@field told table<string, string> the answers, by name
---@field failed table<string, string> what the commands that failed said

---@param text string
---@return Survey
function survey.read(text)
  local answers, start = { told = {}, failed = {} }, 1
  for before, name, status, after in text:gmatch("()\n#qsweep (%S+) (%d+)()") do
    local answer = text:sub(start, before - 1):gsub("^\n+", "")
    answers[status == "0" and "told" or "failed"][name] = answer
    start = after
  end
  return answers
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

---Bridge counts cores in its own way, so Slurm's listing only fills in the time limits and the default.
---@param answers Survey
---@param scheduler string
---@return Cluster
function survey.cluster(answers, scheduler)
  local told, texts = answers.told, {}
  local uses_bridge = scheduler == "ccc_msub" and told.ccc_mpinfo
  for _, name in ipairs(uses_bridge and { "ccc_mpinfo", "ccc_mqinfo" } or { "partitions", "nodes", "sinfo" }) do
    texts[#texts + 1] = told[name]
  end
  texts[#texts + 1] = told.config
  local cluster = listings.read(texts)
  for _, listed in ipairs(uses_bridge and listings.read({ told.partitions }).partitions or {}) do
    local partition = cluster.by_name[listed.name]
    if partition then
      partition.max_time, partition.is_default = least(partition.max_time, listed.max_time), listed.is_default
    end
  end
  return cluster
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
function survey.offer(partition)
  local kind, listed = partition.kinds[1], 0
  for _, other in ipairs(partition.kinds) do
    listed = listed + other.count
    if other.working > kind.working or other.working == kind.working and other.count > kind.count then
      kind = other
    end
  end
  local limits = partition.limits
  local offer = { kind = kind, nodes = least(limits.MaxNodes, partition.total_nodes or listed > 0 and listed) }
  if kind and kind.cores then
    offer.cores = least(kind.cores, limits.MaxCPUsPerNode and math.max(limits.MaxCPUsPerNode // kind.threads, 1))
    -- Slurm says 1 MiB for a node whose memory it was never told.
    offer.memory_mib = (kind.memory_mib or 0) > 1
      and least(kind.memory_mib, limits.MaxMemPerNode, limits.MaxMemPerCPU and limits.MaxMemPerCPU * offer.cores) or nil
  end
  offer.gpus = kind and kind.gpus
  return offer
end

return survey
