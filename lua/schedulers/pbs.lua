-- OpenPBS and PBS Professional.
local clusters = require "site.cluster"
local common = require "scheduler.common"
local dates = require "scheduler.dates"
local directives = require "scheduler.directives"
local mistakes = require "mistakes"
local replies = require "scheduler.replies"
local schema = require "schema"
local units = require "units"

local count = replies.count

local pbs = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true, forgets_ended_jobs = true },
  submit_command = "qselect",
  poll = "30s",
  job_variables = { "^PBS_", "^NCPUS$" },
  keys = {
    common.gpu_resource,
    { key = "node_resources", appends = true,
      kind = schema.list(schema.matching('a resource as in "model=rome"', "^[%w_]+=[%w_.-]+$"), true),
      doc = "under PBS, more resources for each node of `-l select`, as in `model=rome`" },
  },
  causes = {
    { words = "account", key = "account" },
    { words = "unknown queue", key = "partitions" },
    { words = "violates queue", key = "partitions", advice = "lower its figures to the limits in `qstat -Qf`" },
  },
}

-- A site and its resources

---@type SiteRules
local RULES = {
  title = "PBS", prefix = "#PBS", example = "-l filesystems=home", lacks = { "qos", "gpu_type", "filesystems" },
  deciding = { "%-l" },
  taken = {
    { "%s%-N", "-N", "" }, { "%s%-[oej]", "-o, -e and -j", "" }, { "%s%-J", "-J", "" }, { "%s%-S", "-S", "" },
    { "%s%-[IzC]%s", "how qsub is called", "" }, { "[%s,W]block=", "how qsub is called", "" },
    { "[%s,W]depend=", "depend", "" }, { "%s%-q", "-q", "partitions" },
    { "[%s,l]select=", "select", "resources, and node_resources for more" },
    { "[%s,l]nodes=", "select", "resources.nodes" }, { "[%s,l]ncpus=", "select", "resources.cpus_per_task" },
    { "[%s,l]mem=", "select", "resources.memory" }, { "[%s,l]ngpus=", "select", "resources.gpus" },
    { "[%s,l]place=", "place", "resources.exclusive" }, { "[%s,l]walltime=", "walltime", "resources.time" },
  },
}

---@param site table
---@param place Place
function pbs.complete_site(site, place)
  common.check_site(site, place, RULES)
  common.check_plain_gpu_resource(site, place)
  local own = { ncpus = true, mpiprocs = true, ompthreads = true, mem = true, [site.gpu_resource or "ngpus"] = true }
  for _, resource in ipairs(site.node_resources or {}) do
    local name = resource:match("^[^=]*")
    if own[name] then
      mistakes.add(mistakes.at(place, "node_resources"), "%s", directives.taken(name, "resources"))
    end
    table.insert(site.deciding_directives, resource)
  end
end

pbs.check_resources = common.check_all_memory

-- A job's directives

---@param job Job
---@param site table
---@return string
local function chunks(job, site)
  local memory = job.memory_mib or job.all_memory and site.memory and site.memory >> 20
  return job.nodes .. table.concat(directives.lines(":", {
    { "ncpus=%d", job.tasks_per_node * job.cpus_per_task },
    { "mpiprocs=%d", job.tasks_per_node },
    { "ompthreads=%d", job.cpus_per_task },
    { (site.gpu_resource or "ngpus") .. "=%d", job.gpus },
    { "mem=%dmb", memory },
    { "host=%s", job.node },
  }, site.node_resources))
end

---@param job Job
---@param site table
---@return string[]
function pbs.directives(job, site)
  -- PBS replaces a log when its job ends, so each task needs a file apart from the one that the job writes.
  local log = common.log_path(job, false)
  if job.array_size and job.log_stem then
    log = job.log_stem .. ".^array_index^.scheduler.log"
  end
  return directives.lines("#PBS ", {
    { "-N %s", job.name },
    { "-S /bin/bash", true },
    { "-q %s", site.partition },
    { "-A %s", site.account },
    { "-l select=%s", chunks(job, site) },
    { "-l place=%s", job.exclusive and "scatter:exclhost" or job.nodes > 1 and "scatter" }, -- or chunks share a node
    { "-l walltime=%s", directives.clock(job.time_s) },
    { "-J 0-%d", job.array_size and job.array_size - 1 },
    { "-r y", job.array_size ~= nil },
    { "-o %s", log },
    { "-j oe", true },
  }, site.directives)
end

-- Replies

local SUBMIT_PHRASES = {
  array_too_large = { "Array job exceeds" },
  over_limit = { "Maximum number of jobs", "would exceed" },
  no_answer = { "annot connect", "Connection re", "ommunication failure", "End of File", "timed out", "Protocol",
    "protocol", "System error", "nternal server error", "Server shutting down" },
}

---@param status integer
---@param output string
---@return SubmitReply
function pbs.read_submit(status, output)
  local id = replies.last_match(output, { "^(%d+%[?%]?%.[%w_][%w_.-]*)%s*$" })
  -- The status of a refusal is an error's number, which may look like that of a signal.
  local gives_cause = status > 128 and output:find("qsub: ", 1, true)
  return replies.to_submit(gives_cause and 1 or status, output, id, SUBMIT_PHRASES)
end

local PHASES = { Q = "pending", H = "pending", W = "pending", T = "pending" }
local GONE = { "Unknown Job Id", "Job has finished" }

---A job stays held for ever if one that it waits for is deleted before it has started.
---@param line string
---@param listed table<string, boolean> by number
---@return string? reason
local function why_stuck(line, listed)
  for id in (line:match("|depend=afterany(:[^|,]*)") or ""):gmatch(":(%d+)") do
    if not listed[id] then
      return ("it waits for job %s, which was deleted"):format(id)
    end
  end
  if line:find("|comment=job held, too many failed attempts", 1, true) then
    return "PBS failed to start it too often"
  end
end

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
---@return string? silence
function pbs.read_queue(output, add)
  local listed, parent = {}, {}
  for number in output:gmatch("Job Id: (%d+)") do
    listed[number] = true
  end
  for line in replies.lines(output) do
    local number, index, server = line:match("^Job Id: (%d+)(%[?%d*%]?)([^|]*)|")
    local name, state = line:match("|Job_Name=([^|]*)"), line:match("|job_state=([^|]*)")
    if number and name and state then
      local stuck = state == "H" and why_stuck(line, listed) or nil
      local task = count(index:match("%d+"))
      local month, day, clock, year = line:match("|ctime=%a+ (%a+) +(%d+) (%S+) (%d+)")
      local entry = { id = number .. (index ~= "" and "[]" or "") .. server, name = name, state = state,
        phase = stuck and "stuck" or PHASES[state] or "running", first_task = task, started = not PHASES[state],
        reason = stuck or state == "H" and "held" or PHASES[state] and line:match("|comment=([^|]*)") or nil,
        submitted_s = dates.seconds(year, month, day, clock) }
      -- An array comes before its tasks, which show Q while it is held. X is a task that has ended.
      if index == "[]" then
        parent = entry
      elseif state ~= "X" then
        if task and parent.id == entry.id and parent.state == "H" then
          entry.phase, entry.state, entry.reason = parent.phase, parent.state, parent.reason
        end
        add(entry)
      end
    elseif line:find("^Job Id") or line:find("^qstat:") and not replies.mentions(line, GONE) then
      return ""
    end
  end
  -- A job that qselect names is either described, or said to have ended.
  if output:find("^selected") and not next(listed) and not replies.mentions(output, GONE) then
    return ""
  end
end

---@param status integer
---@param output string
---@return boolean
function pbs.read_cancel(status, output)
  return common.is_cancelled(status, output, { "Unknown Job Id", "Job has finished", "invalid for state of job" })
end

-- Listings

---Records that start at the margin, with indented lines of KEY = VALUE.
---@param text string?
---@return table<string, string>[]
local function records_in(text)
  local records = {}
  for line in replies.lines(((text or ""):gsub("\n\t", ""))) do
    local key, value = line:match("^%s+(%S+) = (.-)%s*$")
    if line:find("^%S") then
      records[#records + 1] = { title = line:match("(%S+)%s*$") }
    elseif key and #records > 0 then
      records[#records][key] = value
    end
  end
  return records
end

---@param size string? as in "16gb"
---@return integer?
local function mib_of(size)
  local number, unit = (size or ""):lower():match("^(%d+)([kmgt]?)b$")
  local shift = { [""] = -20, k = -10, m = 0, g = 10, t = 20 }
  return count(number) and count(number) << shift[unit] or nil
end

---@class PbsHost: NodeRow
---@field queues string those that may use it, between commas; "" for any
---@field state string

---A host's resources may be spread over several virtual nodes.
---@param text string? of pbsnodes -av
---@param gpu_resource string
---@return PbsHost[]
local function hosts_in(text, gpu_resource)
  local hosts, by_name = {}, {}
  for _, node in ipairs(records_in(text)) do
    local name = node["resources_available.host"] or node.title
    if not by_name[name] then
      by_name[name] = { name = name, cpus = 0, gpus = 0, queues = "", state = "" }
      hosts[#hosts + 1] = by_name[name]
    end
    local host, memory = by_name[name], mib_of(node["resources_available.mem"])
    local queues = node.queue or node["resources_available.Qlist"] or node["resources_available.qlist"]
    host.cpus = host.cpus + (count(node["resources_available.ncpus"]) or 0)
    host.gpus = host.gpus + (count(node["resources_available." .. gpu_resource]) or 0)
    host.memory_mib = memory and (host.memory_mib or 0) + memory or host.memory_mib
    host.queues = queues and "," .. queues .. "," or host.queues
    if replies.mentions(node.state or "", { "down", "offline", "unknown", "stale", "maintenance" }) then
      host.is_out, host.state = true, node.state
    end
  end
  return hosts
end

---A queue that has nodes of its own uses no others.
---@param hosts PbsHost[]
---@param queue string
---@return PbsHost[]
local function hosts_of(hosts, queue)
  local own, open = {}, {}
  for _, host in ipairs(hosts) do
    own[#own + 1] = host.queues:find("," .. queue .. ",", 1, true) and host or nil
    open[#open + 1] = host.queues == "" and host or nil
  end
  return #own > 0 and own or #open > 0 and open or hosts
end

---@param probe Probe
---@return Cluster
function pbs.read_cluster(probe)
  local told, cluster = probe.told, clusters.new()
  local server, hosts = records_in(told.server)[1] or {}, hosts_in(told.nodes, "ngpus")
  cluster.name, cluster.max_array = server.title, count(server.max_array_size)
  cluster.max_jobs = count((server.max_queued or ""):match("u:PBS_GENERIC=(%d+)"))
  for _, queue in ipairs(records_in(told.queues)) do
    local partition = clusters.partition(cluster, queue.title)
    local limit = queue["resources_max.walltime"] or server["resources_max.walltime"]
    partition.is_default = queue.title == server.default_queue
    partition.max_time = limit and units.duration(limit)
    partition.is_endless = not limit and queue.queue_type ~= "Route"
    partition.max_jobs = count((queue.max_queued or ""):match("u:PBS_GENERIC=(%d+)")) or cluster.max_jobs
    partition.limits.nodes = count(queue["resources_max.nodect"])
    partition.limits.cpus = count(queue["resources_max.ncpus"])
    partition.closed = queue.enabled ~= "True" and "it is not enabled"
      or queue.from_route_only == "True" and "only a routing queue may feed it"
      or (count(queue["resources_min.nodect"]) or 0) > 1 and "its jobs need several nodes"
      or queue.title:find("^[RSM]%d+$") and "it is a reservation" or nil
    for _, host in ipairs(hosts_of(hosts, queue.title)) do
      clusters.add_nodes(partition, host)
    end
  end
  return cluster
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function pbs.read_nodes(output, site)
  local nodes = {}
  for i, host in ipairs(hosts_of(hosts_in(output, site.gpu_resource or "ngpus"), site.partition)) do
    nodes[i] = { name = host.name, gpus = host.gpus, problem = host.is_out and host.state or nil }
  end
  return nodes
end

return pbs
