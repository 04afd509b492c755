-- Flux.
local clusters = require "site.cluster"
local common = require "scheduler.common"
local directives = require "scheduler.directives"
local node_names = require "scheduler.node_names"
local replies = require "scheduler.replies"

local count = replies.count

local NO_QUEUE = "anonymous" -- the partition of an instance that has no named queues

local flux = {
  flags = { has_queue = true, allocates = true, multi_node = true, no_memory = true },
  submit_command = "flux",
  precedence = 5, -- it counts as installed only where it answers, and may run inside another scheduler's job
  poll = "15s",
  job_variables = { "^FLUX_" },
  causes = {
    { words = "bank", key = "account", advice = 'give one of your banks with account = "BANK" or --account' },
    { words = "invalid queue", key = "partitions" },
    { words = "exceeds policy limit", key = "partitions", advice = "lower its figures to those of `flux queue list`" },
  },
}

-- A site and its resources

---@type SiteRules
local RULES = {
  title = "Flux", prefix = "#flux:", example = "--requires=mi300a", lacks = { "qos", "gpu_type", "filesystems" },
  deciding = { "%-%-requires", "%-%-conf", "%-%-setopt", "%-%-setattr", "%-[oS]", "%-%-exclusive", "%-x" },
  taken = {
    { "%s%-%-job%-name", "--job-name", "" }, { "%s%-%-output", "--output", "" }, { "%s%-%-error", "--output", "" },
    { "%s%-%-wrap", "the script", "" }, { "%s%-%-quiet", "how flux batch is called", "" },
    { "%s%-%-dry%-run", "how flux batch is called", "" }, { "%s%-%-resources%-", "the resources", "resources" },
    { "%s%-N", "--nodes", "resources.nodes" }, { "%s%-%-nodes", "--nodes", "resources.nodes" },
    { "%s%-n", "--nslots", "resources.tasks" }, { "%s%-%-nslots", "--nslots", "resources.tasks" },
    { "%s%-c", "--cores-per-slot", "resources.cpus_per_task" },
    { "%s%-%-cores", "--cores-per-slot", "resources.cpus_per_task" },
    { "%s%-g", "--gpus-per-slot", "resources.gpus" }, { "%s%-%-gpus", "--gpus-per-slot", "resources.gpus" },
    { "%s%-t", "--time-limit", "resources.time" }, { "%s%-%-time", "--time-limit", "resources.time" },
    { "%s%-q", "--queue", "partitions" }, { "%s%-%-queue", "--queue", "partitions" },
  },
}

---@param site table
---@param place Place
function flux.complete_site(site, place)
  common.check_site(site, place, RULES)
end

---@param need Resources
---@param place Place
function flux.check_resources(need, _, place)
  common.refuse_memory(need, place, "Flux")
end

-- A job's directives

---A slot is a node's share, since GPUs need not divide among the ranks.
---@param job Job
---@param site table
---@param prefix string
---@return string[]
local function resource_options(job, site, prefix)
  return directives.lines(prefix, {
    { "--job-name=%s", job.name },
    { "--queue=%s", site.partition ~= NO_QUEUE and site.partition },
    { "--setattr=system.bank=%s", site.account },
    { "--nodes=%d", job.nodes },
    { "--nslots=%d", job.nodes },
    { "--cores-per-slot=%d", job.tasks_per_node * job.cpus_per_task },
    { "--gpus-per-slot=%d", job.gpus },
    { "--requires=host:%s", job.node },
    { "--exclusive", job.exclusive },
    { "--time-limit=%ds", job.time_s },
  }, site.directives)
end

---@param job Job
---@param site table
---@return string[]
function flux.directives(job, site)
  local lines = resource_options(job, site, "#flux: ")
  lines[#lines + 1] = "#flux: --output=" .. common.log_path(job, true)
  lines[#lines + 1] = "#flux: --setopt=output.mode=append"
  return lines
end

-- Replies

local SUBMIT_PHRASES = {
  over_limit = { "max active jobs", "max_active_jobs" },
  no_answer = { "Unable to connect", "Connection re", "timed out", "Broken pipe", "No route to host",
    "Function not implemented", "submission is disabled" },
}

---An id starts with f or with ƒ, as the locale allows.
---@param text string
---@return string?
local function id_in(text)
  local digits = text:match("^f(%w+)%s*$") or text:match("^ƒ(%w+)%s*$")
  return digits and "f" .. digits
end

---@param status integer
---@param output string
---@return SubmitReply
function flux.read_submit(status, output)
  local id
  for line in replies.lines(output) do
    id = id_in(line) or id
  end
  return replies.to_submit(status, output, id, SUBMIT_PHRASES)
end

local PHASES = { NEW = "pending", DEPEND = "pending", PRIORITY = "pending", SCHED = "pending", INACTIVE = "ended" }

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
---@return string? silence
function flux.read_queue(output, add)
  local now = count(output:sub(-40):match("now=(%d+)%s*$"))
  if not now then
    return ""
  end
  for line in replies.lines(output) do
    local listed, state, status, submitted, ended, nodes, name, note =
      line:match("^([^|]*)|([^|]*)|([^|]*)|(%d*)|(%d*)|([^|]*)|([^|]*)|?(.*)$")
    local id = listed and id_in(listed)
    if id then
      -- A job that can never fit is accepted and fails at once, with no log. Only its note tells why.
      local was_refused = status == "FAILED" and nodes == "" and note ~= ""
      add({ id = id, name = name, state = was_refused and status .. ": " .. note or status, started = nodes ~= "",
        phase = PHASES[state] or "running", reason = state == "DEPEND" and "it waits for another job" or nil,
        submitted_s = count(submitted), ended_s_ago = now - (count(ended) or now) })
    elseif id_in(line:match("^[^|;%s]*")) then
      return ""
    end
  end
end

---@param status integer
---@param output string
---@return boolean
function flux.read_cancel(status, output)
  return common.is_cancelled(status, output, { "inactive", "unknown job id", "not found" })
end

-- Listings

---@class FluxNode: NodeRow
---@field queues string between commas

---Nodes that differ are on one line where they share a state and a queue, so the line's own list tells them apart.
---@param text string? of list_nodes
---@return FluxNode[]
local function nodes_in(text)
  local nodes = {}
  for line in replies.lines(text or "") do
    local state, queues, hosts, ranks, resources = line:match("^(%a+)|([^|]*)|([^|]+)|([^|]+)|(.*)$")
    local names = hosts and node_names.expand(hosts) or {}
    local name_of = {}
    for i, rank in ipairs(ranks and node_names.expand("[" .. ranks .. "]") or {}) do
      name_of[rank] = names[i]
    end
    for group, children in (resources or ""):gmatch("rank([%d%[%],-]+)/(%S+)") do
      ---@param kind string
      ---@return integer
      local function number_of(kind)
        local ids = children:match(kind .. "%[([%d,-]+)%]") or children:match(kind .. "(%d+)")
        return ids and #(node_names.expand("[" .. ids .. "]") or {}) or 0
      end
      local cores, gpus = number_of("core"), number_of("gpu")
      for _, rank in ipairs(node_names.expand("[" .. group:gsub("[%[%]]", "") .. "]") or {}) do
        nodes[#nodes + 1] = { name = name_of[rank], cpus = cores, gpus = gpus, is_out = state ~= "up",
          queues = "," .. queues .. "," }
      end
    end
  end
  return nodes
end

---@param probe Probe
---@return Cluster
function flux.read_cluster(probe)
  local cluster = clusters.new()
  for line in replies.lines(probe.told.queues or "") do
    local name, star, limit, submission = line:match("^([^|*]*)(%*?)|([^|]*)|(%a*)")
    if name then
      local partition = clusters.partition(cluster, name ~= "" and name or NO_QUEUE)
      partition.is_default = star ~= "" or name == ""
      partition.max_time, partition.is_endless = count(limit:match("^%d*")), limit == "inf"
      partition.closed = submission ~= "enabled" and "it takes no jobs" or nil
    end
  end
  for _, node in ipairs(nodes_in(probe.told.nodes)) do
    for _, partition in ipairs(cluster.partitions) do
      if node.queues == ",," or node.queues:find("," .. partition.name .. ",", 1, true) then
        clusters.add_nodes(partition, node)
      end
    end
  end
  return cluster
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function flux.read_nodes(output, site)
  local nodes = {}
  for _, node in ipairs(nodes_in(output)) do
    if site.partition == "" or node.queues == ",," or node.queues:find("," .. site.partition .. ",", 1, true) then
      nodes[#nodes + 1] = { name = node.name, gpus = node.gpus, problem = node.is_out and "down" or nil }
    end
  end
  return nodes
end

return flux
