-- Grid Engine.
local clusters = require "site.cluster"
local common = require "scheduler.common"
local dates = require "scheduler.dates"
local directives = require "scheduler.directives"
local mistakes = require "mistakes"
local replies = require "scheduler.replies"
local schema = require "schema"
local units = require "units"

local count = replies.count

local ONE_NODE = "one_node"
local NAME_PREFIX = "q" -- a job's name must not start with a digit

local sge = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true, forgets_ended_jobs = true },
  submit_command = "qconf",
  poll = "30s",
  job_variables = { "^SGE_[^RCQE]", "^SGE_CWD", "^SGE_RSH", "^JOB_ID$", "^JOB_NAME$", "^JOB_SCRIPT$", "^PE_HOSTFILE$",
    "^NSLOTS$", "^NHOSTS$", "^NQUEUES$" },
  keys = {
    { key = "parallel_environments", kind = schema.map(schema.word, schema.or_word(schema.positive, ONE_NODE)),
      doc = "under Grid Engine, the slots that each parallel environment gives on a node, or `one_node`" },
    common.gpu_resource,
    { key = "memory_resource", kind = common.gpu_resource.kind,
      doc = "under Grid Engine, the resource that counts memory, as in `h_vmem/slot`" },
    { key = "exclusive_resource", kind = schema.matching("a resource's name", "^%a[%w_]*$"),
      doc = "under Grid Engine, the resource that reserves whole nodes" },
  },
  causes = {
    { words = "project", key = "account" },
    { words = "unknown queue", key = "partitions" },
    { words = "parallel environment", key = "parallel_environments", advice = "`qconf -spl` lists them" },
  },
}

-- A site and its resources

---@type SiteRules
local RULES = {
  title = "Grid Engine", prefix = "#$", example = "-l arch=lx-amd64", lacks = { "qos", "gpu_type", "filesystems" },
  deciding = { "%-l%s", "%-binding", "%-masterq" },
  taken = {
    { "%s%-N%s", "-N", "" }, { "%s%-[oej]%s", "-o, -e and -j", "" }, { "%s%-t%s", "-t", "" }, { "%s%-S%s", "-S", "" },
    { "%s%-c?wd%s", "-cwd", "" }, { "%s%-sync%s", "-sync", "" }, { "%s%-b%s", "-b", "" }, { "%s%-C%s", "-C", "" },
    { "%s%-clear%s", "the options that -clear drops", "" },
    { "%s%-pe%s", "-pe", "parallel_environments" }, { "%s%-q%s", "-q", "partitions" },
    { "[%s,]h_rt=", "h_rt", "resources.time" },
  },
}

---@param resource string as in "gpu/slot"
---@return string name
---@return string counted_by
local function split_resource(resource)
  local name, counted_by = resource:match("^([^/]*)/?(.*)$")
  return name, counted_by ~= "" and counted_by or "slot"
end

---@param site table
---@param place Place
function sge.complete_site(site, place)
  common.check_site(site, place, RULES)
  for _, key in ipairs({ "gpu_resource", "memory_resource" }) do
    local _, counted_by = split_resource(site[key] or "")
    if counted_by ~= "slot" and counted_by ~= "node" and counted_by ~= "job" then
      mistakes.add(mistakes.at(place, key), "expected NAME/slot, NAME/node or NAME/job, found %s",
        mistakes.quote(site[key]))
    end
  end
  site.flags = { no_memory = not site.memory_resource }
  for flag, value in pairs(sge.flags) do
    site.flags[flag] = value
  end
  local gpus = site.gpu_resource and "[%s,]" .. split_resource(site.gpu_resource) .. "="
  if gpus and table.concat(site.directives, " "):find(gpus) then
    mistakes.add(mistakes.at(place, "directives"), "qsweep asks for GPUs itself; use resources.gpus")
  end
end

---Grid Engine has no count of nodes, so only a parallel environment can fix a job's layout. The one that wastes the
---fewest slots is taken.
---@param site table
---@param nodes integer
---@param cores integer on each node
---@return string? name nil if none is needed
---@return integer? slots on each node; nil if no environment fits
local function environment_for(site, nodes, cores)
  if nodes == 1 and cores == 1 then
    return nil, 1
  end
  local best, fewest
  for _, name in ipairs(mistakes.sorted_keys(site.parallel_environments or {})) do
    local slots = site.parallel_environments[name]
    if slots == ONE_NODE then
      slots = nodes == 1 and cores or 0
    end
    if slots >= cores and (not fewest or slots < fewest) then
      best, fewest = name, slots
    end
  end
  return best, fewest
end

---Without a resource for it, a job has a node to itself by taking all its slots.
---@param asked Resources|Job
---@param site table
---@return integer
local function cores_on_node(asked, site)
  return asked.exclusive and not site.exclusive_resource and site.cores
    or math.max(asked.tasks // asked.nodes, 1) * asked.cpus_per_task
end

---@param need Resources
---@param site table
---@param place Place
function sge.check_resources(need, site, place)
  local cores = cores_on_node(need, site)
  local _, slots = environment_for(site, need.nodes, cores)
  if not slots then
    mistakes.add(mistakes.at(place, need.nodes > 1 and "nodes" or "tasks"),
      "Grid Engine needs a parallel environment that gives %d slots on each node, and parallel_environments in %s has "
      .. "none; `qsweep site new` finds them", cores, site.path)
  end
  ---@param asked string
  ---@param key string
  local function needs_resource(asked, key)
    if not site[key] then
      mistakes.add(mistakes.at(place, asked), "each Grid Engine has its own name for this; give %s in %s", key,
        site.path)
    elseif need.nodes > 1 and select(2, split_resource(site[key])) == "job" then
      mistakes.add(mistakes.at(place, asked), "%s reserves on a job's first node only, so nodes must be 1", site[key])
    end
  end
  if need.gpus > 0 then
    needs_resource("gpus", "gpu_resource")
  end
  if need.memory or need.all_memory and not need.exclusive then
    needs_resource("memory", "memory_resource")
  end
  if need.exclusive and not site.cores then
    needs_resource("exclusive", "exclusive_resource")
  end
  common.check_all_memory(need, site, place)
end

-- A job's directives

---@param resource string?
---@param amount integer? on each node
---@param slots integer on each node
---@param unit string
---@return string? request
local function request_for(resource, amount, slots, unit)
  if not resource or not amount then
    return nil
  end
  local name, counted_by = split_resource(resource)
  local parts = counted_by == "slot" and slots or 1
  if unit ~= "" or amount % parts == 0 then
    return ("%s=%d%s"):format(name, directives.share(amount, parts), unit)
  end
  -- Rounded down, or the shares of a node's last GPU would add up to more than it has.
  local millionths = amount * 1000000 // parts
  return ("%s=%d.%06d"):format(name, millionths // 1000000, millionths % 1000000)
end

---@param job Job
---@param site table
---@return string[]
function sge.directives(job, site)
  local environment, slots = environment_for(site, job.nodes, cores_on_node(job, site))
  slots = slots or 1
  -- The site's come first, since the later of two requests for one resource wins.
  local lines = directives.lines("#$ ", {}, site.directives)
  local own = directives.lines("#$ ", {
    { "-N %s", NAME_PREFIX .. job.name },
    { "-S /bin/bash", true },
    { "-cwd", true },
    { "-q %s", site.partition },
    { "-P %s", site.account },
    { "-pe %s", environment and ("%s %d"):format(environment, job.nodes * slots) },
    { "-l hostname=%s", job.node },
    { "-l %s", request_for(site.gpu_resource, job.gpus, slots, "") },
    { "-l %s", request_for(site.memory_resource, common.memory_of(job, site), slots, "M") },
    { "-l %s=true", job.exclusive and site.exclusive_resource },
    { "-l h_rt=%s", directives.clock(job.time_s) },
    { "-t 1-%d", job.array_size },
    { "-o %s", common.log_path(job, true) },
    { "-j y", true },
  })
  return table.move(own, 1, #own, #lines + 1, lines)
end

-- Replies

local SUBMIT_PHRASES = {
  array_too_large = { "submit a job with more than" },
  over_limit = { "jobs are allowed per", "current job count" },
  no_answer = { "commlib error", "unable to send message", "unable to contact qmaster", "failed receiving gdi",
    "got no answer", "got no response" },
}

---@param status integer
---@param output string
---@return SubmitReply
function sge.read_submit(status, output)
  local id = replies.last_match(output, { "^(%d+)%s*$", "^(%d+)%.%d+%-%d+:%d+%s*$", "^Your job%S* (%d+)" })
  return replies.to_submit(status, output, id, SUBMIT_PHRASES)
end

---@param state string letters, as in "hqw"
---@return string phase
local function phase_of(state)
  if state:find("qw") or state == "Rq" or state == "hRq" or state == "ERq" then
    return state:find("E") and "stuck" or "pending"
  end
  return "running"
end

---@param record string
---@param reasons table<string, string> by id
---@return QueueEntry?
local function entry_of(record, reasons)
  local id, name, state = record:match("<JB_job_number>(%d+)<"), record:match("<JB_name>([^<]*)<"),
    record:match("<state>([^<]*)<")
  if not (id and name and state) then
    return nil
  end
  local phase = phase_of(state)
  local task = count(record:match("<tasks>(%d+)<"))
  return {
    id = id, name = name:match("^" .. NAME_PREFIX .. "(.*)$") or name, state = state, phase = phase,
    first_task = task and task - 1, started = phase == "running",
    reason = phase == "stuck" and (reasons[id] or "it is in an error state") or state:find("h") and "held" or nil,
    -- The listing does not tell when a running job was submitted, so its id alone must do.
    submitted_s = dates.seconds(record:match("<JB_submission_time>(%d+)%-(%d+)%-(%d+)T(%d+:%d+:%d+)")) or 1,
  }
end

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
---@return string? silence
function sge.read_queue(output, add)
  local listing, rest = output:match("(<job_info.*</job_info>)(.*)$")
  if not listing then
    return ""
  end
  local reasons = {}
  for id, reason in rest:gmatch("\nreason (%d+) ([^\n]*)") do
    reasons[id] = reason:match("%]: (.*)$") or reason
  end
  for record in listing:gmatch("<job_list(.-)</job_list>") do
    local entry = entry_of(record, reasons)
    if not entry then
      return "qstat lists a job without its number, name or state"
    end
    add(entry)
  end
end

---@param status integer
---@param output string
---@return boolean
function sge.read_cancel(status, output)
  return common.is_cancelled(status, output, { "does not exist", "has deleted job", "for deletion", "in deletion" })
end

-- Listings

---@param text string? as qconf prints an object
---@return table<string, string>
local function fields_of(text)
  local fields = {}
  for line in replies.lines(((text or ""):gsub("%s*\\\n%s*", " "))) do
    local key, value = line:match("^(%S+)%s+(.-)%s*$")
    fields[key or ""] = value
  end
  return fields
end

---@param text string? qconf's objects, one after another
---@param key string the first of each
---@return table<string, string>[]
local function objects_of(text, key)
  local objects = {}
  for object in ("\n" .. (text or "")):gsub("\n" .. key .. " ", "\0" .. key .. " "):gmatch("\0([^\0]*)") do
    objects[#objects + 1] = fields_of(object)
  end
  return objects
end

local COUNTED_BY = { YES = "slot", JOB = "job", HOST = "node" }
local GPU_NAMES = { "gpu", "gpus", "ngpus", "gpu_card", "cuda" }
local MEMORY_NAMES = { "m_mem_free", "mem_free", "h_rss", "h_vmem", "h_data", "virtual_free", "mem", "memory" }

---@param text string? of qconf -sc
---@return table<string, string?> keys of the site
local function resources_in(text)
  local consumables, found = {}, {}
  for line in replies.lines(text or "") do
    local name, operator, requestable, consumable = line:match("^([%w_]+)%s+%S+%s+%S+%s+(%S+)%s+(%S+)%s+(%S+)")
    if operator == "EXCL" and requestable ~= "NO" then
      found.exclusive_resource = name
    elseif COUNTED_BY[consumable] and requestable ~= "NO" then
      consumables[name] = name .. "/" .. COUNTED_BY[consumable]
    end
  end
  for key, names in pairs({ gpu_resource = GPU_NAMES, memory_resource = MEMORY_NAMES }) do
    for _, name in ipairs(names) do
      found[key] = found[key] or consumables[name]
    end
  end
  return found
end

---@param text string? of qconf -sp for each
---@return table<string, string|integer> slots on a node, for those that fix them
local function environments_in(text)
  local environments = {}
  for _, fields in ipairs(objects_of(text, "pe_name")) do
    local starts_ranks = (fields.control_slaves or ""):upper() == "TRUE"
    environments[fields.pe_name] = fields.allocation_rule == "$pe_slots" and ONE_NODE
      or starts_ranks and count(fields.allocation_rule) or nil
  end
  return environments
end

---@class SgeInstance a queue on one host
---@field queue string
---@field host string
---@field slots integer?
---@field state string
---@field memory_mib integer?
---@field gpus integer

---@param text string of list_nodes
---@param site { gpu_resource: string?, memory_resource: string? }
---@return SgeInstance[]
local function instances_in(text, site)
  local instances, gpus, memory = {}, {}, {}
  for _, fields in ipairs(objects_of(text, "hostname")) do
    local totals = {}
    for name, value in (fields.complex_values or ""):gmatch("([%w_]+)=([^,%s(]+)") do
      totals[name] = value
    end
    gpus[fields.hostname] = count(totals[split_resource(site.gpu_resource or "")])
    memory[fields.hostname] = common.mib_of(totals[split_resource(site.memory_resource or "")])
  end
  for host, record in text:gmatch("<host name='([^']*)'>(.-)</host>") do
    for queue, values in record:gmatch("<queue name='([^']*)'>(.-)</queue>") do
      instances[#instances + 1] = {
        queue = queue, host = host, slots = count(values:match("name='slots'>(%d+)")), gpus = gpus[host] or 0,
        state = values:match("name='state_string'>([^<]*)") or "",
        memory_mib = memory[host] or common.mib_of(record:match("name='mem_total'>([^<]*)")),
      }
    end
  end
  return instances
end

local OUT_STATES = "[cdouDE]"

---@type table<Partition, Fields> the parallel environments of the queues that were read
local environments_of = {}

---@param probe Probe
---@return Cluster
function sge.read_cluster(probe)
  local told, cluster = probe.told, clusters.new()
  local config, environments = fields_of(told.config), environments_in(told.environments)
  cluster.max_array = count(config.max_aj_tasks) ~= 0 and count(config.max_aj_tasks) or nil
  cluster.max_jobs = count(config.max_u_jobs) ~= 0 and count(config.max_u_jobs) or nil
  cluster.own = resources_in(told.resources)
  for _, queue in ipairs(objects_of(told.queues, "qname")) do
    local partition = clusters.partition(cluster, queue.qname)
    local limit = (queue.h_rt or ""):match("^[^,]*")
    partition.max_time = count(limit) or units.duration(limit)
    partition.is_endless = limit == "INFINITY"
    partition.closed = not (queue.qtype or ""):find("BATCH") and "it takes no batch jobs" or nil
    local offered = {}
    for name in (queue.pe_list or ""):match("^[^%[]*"):gmatch("[^%s,]+") do
      offered[#offered + 1] = name
      offered[#offered + 1] = environments[name] or false
    end
    environments_of[partition] = offered
  end
  for _, instance in ipairs(instances_in(told.hosts or "", cluster.own)) do
    clusters.add_nodes(clusters.partition(cluster, instance.queue), {
      name = instance.host, cpus = instance.slots, gpus = instance.gpus, memory_mib = instance.memory_mib,
      is_out = instance.state:find(OUT_STATES) ~= nil,
    })
  end
  for _, partition in ipairs(cluster.partitions) do
    partition.closed = partition.closed or #partition.kinds == 0 and "it has no nodes" or nil
  end
  return cluster
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function sge.read_nodes(output, site)
  local nodes, seen = {}, {}
  for _, instance in ipairs(instances_in(output, site)) do
    if not seen[instance.host] and (site.partition == "" or instance.queue == site.partition) then
      seen[instance.host] = true
      nodes[#nodes + 1] = { name = instance.host, gpus = instance.gpus,
        problem = instance.state:find(OUT_STATES) and "its state is " .. instance.state or nil }
    end
  end
  return nodes
end

---@param out Page
---@param cluster Cluster
function sge.write_site(out, cluster)
  for _, key in ipairs({ "gpu_resource", "memory_resource" }) do
    out:set(key, cluster.own[key] or false)
    if not cluster.own[key] then
      out:not_found("%s, without which a sweep cannot ask for that. `qconf -sc` lists the resources.", key)
    end
  end
  out:set("exclusive_resource", cluster.own.exclusive_resource or false)
end

---@param _ Page
---@param partition Partition
---@return Fields
function sge.partition_fields(_, partition)
  return { "parallel_environments", environments_of[partition] or false }
end

return sge
