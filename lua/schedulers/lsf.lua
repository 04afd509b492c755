-- IBM Spectrum LSF, and the forks of its old free release.
local clusters = require "site.cluster"
local common = require "scheduler.common"
local dates = require "scheduler.dates"
local directives = require "scheduler.directives"
local replies = require "scheduler.replies"
local schema = require "schema"

local count = replies.count

local lsf = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true, forgets_ended_jobs = true },
  submit_command = "bsub",
  poll = "30s",
  job_variables = { "^LSB_", "^LS_", "^LSF_", "^LSFUSER$" },
  keys = {
    { key = "memory_unit", kind = schema.one_of({ "KB", "MB", "GB" }),
      doc = "under an LSF before 10.1.0.9, which takes no unit in a request, the unit of `rusage[mem=N]`" },
  },
  causes = {
    { words = "project", key = "account" },
    { words = "no such queue", key = "partitions" },
    { words = "does not accept exclusive", key = "partitions", advice = "choose a queue that gives whole nodes" },
    { words = "RUNLIMIT", key = "max_time", advice = "lower it to the RUNLIMIT of `bqueues -l`" },
    { words = "bad resource requirement", key = "memory_unit", advice = "an LSF before 10.1.0.9 needs this key" },
  },
}

-- A site and its resources

---@type SiteRules
local RULES = {
  title = "LSF", prefix = "#BSUB", example = "-R select[avx512]", lacks = { "qos", "filesystems" },
  deciding = { "%-R", "%-m%s", "%-x", "%-app", "%-alloc_flags", "%-freq" },
  taken = {
    { "%s%-J%s", "-J", "" }, { "%s%-[oe]o?%s", "-o", "" }, { "%s%-[KI]%a?%s", "how bsub is called", "" },
    { "%s%-w%s", "-w", "" }, { "%s%-n%s", "-n", "resources.tasks" }, { "%s%-nnodes%s", "the nodes", "resources.nodes" },
    { "span%[", "span", "resources.nodes" }, { "%s%-W%s", "-W", "resources.time" }, { "%s%-q%s", "-q", "partitions" },
    { "%s%-gpu%s", "-gpu", "resources.gpus, and gpu_type for their model" },
  },
}

---@param site table
---@param place Place
function lsf.complete_site(site, place)
  common.check_site(site, place, RULES)
end

lsf.check_resources = common.check_all_memory

-- A job's directives

local MIB_IN = { KB = 1 / 1024, MB = 1, GB = 1024 }

---An old LSF keeps only the last -R, so the site's become part of the job's.
---@param job Job
---@param site table
---@param memory_mib integer?
---@return string requirement
---@return string[] other_directives
local function requirement_for(job, site, memory_mib)
  local parts, others = {}, {}
  for _, line in ipairs(site.directives) do
    local part = line:match('^%-R%s*"([^"]*)"$') or line:match("^%-R%s*'([^'\"]*)'$") or line:match('^%-R%s*([^"%s]+)$')
    if not (part and memory_mib and part:find("^rusage%[mem=[^:,]*%]$")) then -- a default gives way to the sweep's
      table.insert(part and parts or others, part or line)
    end
  end
  parts[#parts + 1] = job.nodes == 1 and "span[hosts=1]"
    or ("span[ptile=%d]"):format(job.tasks_per_node * job.cpus_per_task)
  if memory_mib then
    parts[#parts + 1] = site.memory_unit and ("rusage[mem=%d]"):format(math.ceil(memory_mib / MIB_IN[site.memory_unit]))
      or ("rusage[mem=%dMB/host]"):format(memory_mib)
  end
  return table.concat(parts, " "), others
end

---@param job Job
---@param site table
---@return string[]
function lsf.directives(job, site)
  local memory_mib = common.memory_of(job, site)
  local requirement, others = requirement_for(job, site, memory_mib)
  local model = site.gpu_type and ":gmodel=" .. site.gpu_type or ""
  return directives.lines("#BSUB ", {
    { '-J "%s"', job.name .. (job.array_size and ("[1-%d]"):format(job.array_size) or "") },
    { "-q %s", site.partition },
    { "-P %s", site.account },
    { "-n %d", job.tasks * job.cpus_per_task },
    { '-R "%s"', requirement },
    { "-M %dMB", not site.memory_unit and memory_mib },
    { '-gpu "%s"', job.gpus and ("num=%d:j_exclusive=yes%s"):format(job.gpus, model) },
    { "-m %s", job.node },
    { "-x", job.exclusive },
    { "-W %d", directives.share(job.time_s, 60) },
    { "-o %s", common.log_path(job, false) }, -- its report holds a copy of the script
  }, others)
end

-- Replies

local SUBMIT_PHRASES = {
  array_too_large = { "Job array index too large" },
  over_limit = { "threshold reached" },
  no_answer = { "is down", "not responding", "daemon", "imeout", "imed out", "library call", "annot connect",
    "Connection re", "Cannot locate master", "try later" },
}

---@param status integer
---@param output string
---@return SubmitReply
function lsf.read_submit(status, output)
  return replies.to_submit(status, output, output:match("Job <(%d+)> is submitted"), SUBMIT_PHRASES)
end

---Any other state is live. UNKWN, for one, means only that its node does not answer.
local PHASES = { PEND = "pending", PSUSP = "pending", WAIT = "pending", PROV = "pending" }

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
---@return string? silence
function lsf.read_queue(output, add)
  local now, year = output:sub(-40):match("now=(%d+) (%d+)%s*$")
  if not now or not (output:find("JOBID%s+USER%s+STAT") or output:find("No unfinished job found", 1, true)) then
    return ""
  end
  for line in replies.lines(output) do
    local id, state = line:match("^(%d+)%s+%S+%s+(%u+)%s")
    if id then
      local name, month, day, clock = line:match("(%S+)%s+(%u%l%l)%s+(%d+)%s+(%d+:%d%d)[%d:%s]*$")
      if not name then
        return "bjobs prints a line that qsweep cannot read: " .. line
      end
      local array, index = name:match("^(.*)%[(%d+)%]$")
      local submitted_s = dates.seconds(year, month, day, clock)
      if submitted_s and submitted_s > count(now) + 86400 then
        submitted_s = dates.seconds(count(year) - 1, month, day, clock)
      end
      add({ id = id, name = array or name, state = state, phase = PHASES[state] or "running",
        first_task = math.max((count(index) or 1) - 1, 0), reason = state == "PSUSP" and "held" or nil,
        started = not PHASES[state], submitted_s = submitted_s })
    end
  end
end

---@param status integer
---@param output string
---@return boolean
function lsf.read_cancel(status, output)
  return common.is_cancelled(status, output,
    { "being terminated", "already finished", "No matching job", "Operation is in progress" })
end

-- Listings

---The rows of a table whose columns are set apart by blanks.
---@param text string?
---@param first string the name of its first column
---@return table<string, string>[]
local function rows_in(text, first)
  local rows, columns = {}, nil
  for line in replies.lines(text or "") do
    local cells = {}
    for cell in line:gmatch("%S+") do
      cells[#cells + 1] = cell
    end
    if cells[1] == first then
      columns = cells
    elseif columns then
      local row = {}
      for i, column in ipairs(columns) do
        row[column] = cells[i]
      end
      rows[#rows + 1] = row
    end
  end
  return rows
end

---@class LsfHost: NodeRow
---@field state string

---@param told table<string, string>
---@return LsfHost[] hosts those that take jobs
local function hosts_in(told)
  local hosts, memory, gpus, last = {}, {}, {}, nil
  for _, row in ipairs(rows_in(told.machines, "HOST_NAME")) do
    memory[row.HOST_NAME] = common.mib_of(row.maxmem)
  end
  -- bhosts -gpu has a line for each GPU, and names the host on its first.
  for line in replies.lines(told.gpus or "") do
    local host = line:match("^(%S*)%s+%d+%s")
    last = host ~= "" and host or host and last
    if last then
      gpus[last] = (gpus[last] or 0) + 1
    end
  end
  for _, row in ipairs(rows_in(told.hosts, "HOST_NAME")) do
    if count(row.MAX) ~= 0 then
      hosts[#hosts + 1] = { name = row.HOST_NAME, cpus = count(row.MAX), gpus = gpus[row.HOST_NAME] or 0,
        memory_mib = memory[row.HOST_NAME], state = row.STATUS,
        is_out = replies.mentions(row.STATUS or "", { "unavail", "unreach", "closed_Adm", "closed_LIM" }) }
    end
  end
  return hosts
end

---@param told table<string, string>
---@param record string a queue's, from bqueues -l
---@return LsfHost[]
local function hosts_of(told, record)
  local groups, named, hosts = {}, {}, {}
  for line in replies.lines(told.groups or "") do
    local group, members = line:match("^(%S+)%s+(.*)$")
    groups[group or ""] = members
  end
  for word in (record:match("\nHOSTS:([^\n]*)") or "all"):gmatch("%S+") do
    local name = word:match("^[^/+]*")
    for member in (groups[name] or name):gmatch("%S+") do
      named[member] = true
    end
  end
  for _, host in ipairs(hosts_in(told)) do
    hosts[#hosts + 1] = (named.all or named[host.name]) and host or nil
  end
  return hosts
end

---@param text string? of bqueues -l
---@return fun(): string?, string?
local function each_queue(text)
  return ("\n" .. (text or "")):gsub("\nQUEUE: ", "\0"):gmatch("\0(%S+)([^\0]*)")
end

---@param probe Probe
---@return Cluster
function lsf.read_cluster(probe)
  local told, cluster = probe.told, clusters.new()
  local release, fix = (told.cluster or ""):match("LSF[%a ]* (%d+)%.%d+%.%d+%.(%d+)")
  cluster.name = (told.cluster or ""):match("My cluster name is (%S+)")
  cluster.max_array = count((told.parameters or ""):match("MAX_JOB_ARRAY_SIZE = (%d+)"))
  local takes_units = release and (count(release) > 10 or count(release) == 10 and count(fix) >= 9)
  cluster.own.memory_unit = not takes_units and ((told.unit or ""):upper():match("^[KMG]") or "M") .. "B" or nil
  for name, record in each_queue(told.queues) do
    local partition = clusters.partition(cluster, name)
    -- The default limits come first.
    local minutes = (record:match("MAXIMUM LIMITS:(.*)$") or record:gsub("DEFAULT LIMITS:.*", ""))
      :match("RUNLIMIT%s+([%d.]+) min")
    partition.max_time, partition.is_endless = minutes and math.floor(tonumber(minutes) * 60), not minutes
    partition.is_default = record:find("default queue", 1, true) ~= nil
    partition.closed = record:find("Closed:", 1, true) and "it is closed"
      or record:find("ONLY_INTERACTIVE", 1, true) and "it takes only interactive jobs" or nil
    for _, host in ipairs(hosts_of(told, record)) do
      clusters.add_nodes(partition, host)
    end
  end
  return cluster
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function lsf.read_nodes(output, site)
  local told, nodes = {}, {}
  for name, text in output:gsub("\n#part ", "\0"):gmatch("\0(%a+)([^\0]*)") do
    told[name] = text
  end
  for name, record in each_queue(told.queues) do
    if name == site.partition or site.partition == "" and #nodes == 0 and record:find("default queue", 1, true) then
      for i, host in ipairs(hosts_of(told, record)) do
        nodes[i] = { name = host.name, gpus = host.gpus, problem = host.is_out and host.state or nil }
      end
    end
  end
  return nodes
end

---@param out Page
---@param cluster Cluster
function lsf.write_site(out, cluster)
  out:set("memory_unit", cluster.own.memory_unit or false, "this LSF takes no unit in a request")
end

return lsf
