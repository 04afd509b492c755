-- OAR.
local clusters = require "site.cluster"
local common = require "scheduler.common"
local directives = require "scheduler.directives"
local mistakes = require "mistakes"
local replies = require "scheduler.replies"
local schema = require "schema"

local count = replies.count

local oar = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true, no_memory = true },
  submit_command = "oarsub",
  poll = "30s",
  job_variables = { "^OAR" },
  keys = {
    { key = "core_resource", kind = schema.matching("a resource's name", "^%a[%w_]*$"),
      doc = "under OAR, the name of the resource that counts cores; `core` by default" },
    common.gpu_resource,
  },
  causes = {
    { words = "project", key = "account" },
    { words = "does not exist", key = "partitions", advice = "correct the queue's name, or remove it" },
    { words = "not enough resources", key = "partitions", advice = "lower cores, gpus or nodes to what exists" },
  },
}

-- A site and its resources

---@type SiteRules
local RULES = {
  title = "OAR", prefix = "#OAR", example = "-p cluster='dahu'", lacks = { "qos", "gpu_type", "filesystems" },
  deciding = { "^%-p", "^%-%-property", "^%-t", "^%-%-type" },
  taken = {
    { "^ %-l", "-l", "resources, and -p to choose nodes" }, { "^ %-%-resource", "-l", "resources" },
    { "^ %-q", "-q", "partitions" }, { "^ %-%-queue", "-q", "partitions" }, { "^ %-%-project", "--project", "account" },
    { "^ %-n", "-n", "" }, { "^ %-%-name", "-n", "" },
    { "^ %-[OE]", "-O and -E", "" }, { "^ %-%-std", "-O and -E", "" },
    { "^ %-d", "-d", "" }, { "^ %-%-directory", "-d", "" }, { "^ %-%-array", "--array", "" },
  },
}

---In a script, oarsub takes the rest of the line as it stands: an = or the shell's quotes would be part of the value.
---It also keeps only the last -p.
---@param written string[]
---@return string[]
local function as_oarsub_reads(written)
  local lines, properties = {}, {}
  for _, line in ipairs(written) do
    local option, value = line:match("^(%-%-[%a-]+)[= ]%s*(.*)$")
    if not option then
      option, value = line:match("^(%-%a)%s*(.*)$")
    end
    value = value and (value:match('^"([^"]*)"$') or value)
    if option == "-p" or option == "--property" then
      properties[#properties + 1] = "(" .. value .. ")"
    else
      lines[#lines + 1] = option and value ~= "" and option .. " " .. value or line
    end
  end
  lines[#lines + 1] = #properties > 0 and "-p " .. table.concat(properties, " AND ") or nil
  return lines
end

---@param site table
---@param place Place
function oar.complete_site(site, place)
  common.check_site(site, place, RULES)
  common.check_plain_gpu_resource(site, place)
  site.directives = as_oarsub_reads(site.directives)
end

---@param need Resources
---@param site table
---@param place Place
function oar.check_resources(need, site, place)
  common.refuse_memory(need, place, "OAR")
  local has_none = site.gpus_known and site.gpus == 0 -- which is refused for every scheduler
  if need.gpus > 0 and not need.exclusive and not has_none and not site.cores then
    mistakes.add(mistakes.at(place, "gpus"), "cores come with GPUs under OAR, so %s must give both cores and gpus",
      site.path)
  end
end

-- A job's directives

---@param job Job
---@param site table
---@return string
local function hierarchy(job, site)
  local gpu, cores = site.gpu_resource or "gpu", job.tasks_per_node * job.cpus_per_task
  local filter = job.node and ("{network_address='%s'}"):format(job.node) or ""
  local nodes = ("%s/nodes=%d"):format(filter, job.nodes)
  if job.exclusive then
    -- Naming the GPUs keeps the job off nodes that have none.
    return job.gpus and site.gpus > 0 and ("%s/%s=%d"):format(nodes, gpu, site.gpus) or
      job.gpus and ("%s/%s=ALL"):format(nodes, gpu) or nodes
  elseif job.gpus then
    local for_cores = site.cores and directives.share(cores * site.gpus, site.cores) or 0
    return ("%s/%s=%d"):format(nodes, gpu, math.max(job.gpus, for_cores))
  end
  return ("%s/%s=%d"):format(nodes, site.core_resource or "core", cores)
end

---@param job Job
---@param site table
---@return string[]
function oar.directives(job, site)
  local log = common.log_path(job, true)
  return directives.lines("#OAR ", {
    { "-n %s", job.name },
    { "-q %s", site.partition },
    { "--project %s", site.account },
    { "-l %s", hierarchy(job, site) .. ",walltime=" .. directives.clock(job.time_s) },
    { "--array %d", job.array_size },
    { "-O %s", log },
    { "-E %s", log },
  }, site.directives)
end

-- Replies

local SUBMIT_PHRASES = {
  array_too_large = { "array job with more than" },
  over_limit = { "you cannot have more than", "too many jobs" },
  no_answer = { "Cannot connect", "cannot connect", "could not connect", "Can't connect", "DBI connect" },
}

---With its server down, oarsub prints an id and says that the job is killed. The job still runs later.
---@param status integer
---@param output string
---@return SubmitReply
function oar.read_submit(status, output)
  local id = output:match("OAR_ARRAY_ID=(%d+)") or output:match("OAR_JOB_ID=(%d+)")
  if id and status ~= 0 then
    return { outcome = "uncertain" }
  end
  return replies.to_submit(status, output, id, SUBMIT_PHRASES)
end

---Any other state is live.
local PHASES = { Waiting = "pending", Hold = "pending", toAckReservation = "pending", Terminated = "ended",
  Error = "ended" }

---Visits the objects of a listing in JSON, which has a line for each key. Values are text, and lists are left out.
---@param text string
---@param visit fun(fields: table<string, string>)
local function each_object(text, visit)
  local fields, indent
  for line in replies.lines(text) do
    local blanks, key, value = line:match('^(%s+)"([%w_]+)"%s*:%s*(.-),?%s*$')
    if not fields and value == "{" then
      fields, indent = {}, nil
    elseif fields and key and blanks == (indent or blanks) then
      indent = blanks
      fields[key] = value ~= "null" and (value:match('^"(.*)"$') or value) or nil
    elseif fields and indent and #(line:match("^(%s*)}") or indent) < #indent then
      visit(fields)
      fields = nil
    end
  end
end

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
---@return string? silence
function oar.read_queue(output, add)
  local now = count(output:sub(-40):match("now=(%d+)%s*$"))
  local listed, is_readable = 0, true
  each_object(output, function(job)
    listed = listed + 1
    if not (job.array_id and job.state and count(job.array_index)) then
      is_readable = false
      return
    end
    local phase = PHASES[job.state] or "running"
    add({
      id = job.array_id, name = job.name or "", state = job.state, phase = phase,
      first_task = math.max(count(job.array_index) - 1, 0), started = (count(job.startTime) or 0) > 0,
      reason = job.state == "Hold" and "held" or not (job.message or ""):find("^R=%d") and job.message or nil,
      submitted_s = count(job.submissionTime), ended_s_ago = now and now - (count(job.stopTime) or now),
    })
  end)
  -- With no jobs, oarstat prints nothing, or an empty object.
  local is_empty = output:find("^[%s{}]*now=")
  if not now or not is_readable or listed == 0 and not is_empty then
    return ""
  end
end

---@param status integer
---@param output string
---@return boolean
function oar.read_cancel(status, output)
  return common.is_cancelled(status, output,
    { "Deleting the job", "will be deleted", "already killed", "not a valid array job" })
end

-- Listings

---@class OarHost
---@field name string
---@field state string? that of a resource which is not Alive
---@field values table<string, table<string, boolean>> those of each property

---@param text string of oarnodes -J
---@return OarHost[]
local function hosts_in(text)
  local hosts, names = {}, {}
  each_object(text, function(resource)
    local name = resource.network_address
    if resource.type ~= "default" or (name or "") == "" then
      return
    end
    local host = hosts[name] or { name = name, values = {} }
    hosts[name] = host
    -- A node that sleeps to save power is Absent, and wakes for a job.
    local sleeps = resource.state == "Absent" and (count(resource.available_upto) or 0) > 0
    host.state = resource.state ~= "Alive" and not sleeps and resource.state or resource.drain == "YES" and "drained"
      or host.state
    for property, value in pairs(resource) do
      host.values[property] = host.values[property] or {}
      host.values[property][value] = true
    end
  end)
  for i, name in ipairs(mistakes.sorted_keys(hosts)) do
    names[i] = hosts[name]
  end
  return names
end

---@param host OarHost
---@param property string
---@return integer
local function number_of(host, property)
  local values = host.values[property] or {}
  return #mistakes.sorted_keys(values) - (values["0"] and not next(values, next(values)) and 1 or 0)
end

---OAR has no command that lists its queues to users, and every node serves each of them.
---@param probe Probe
---@return Cluster
function oar.read_cluster(probe)
  local cluster = clusters.new()
  for _, host in ipairs(hosts_in(probe.told.resources or "")) do
    local partition = clusters.partition(cluster, "default")
    partition.is_default = true
    cluster.own.core_resource = not host.values.core and "resource_id" or nil
    clusters.add_nodes(partition, { name = host.name, is_out = host.state ~= nil,
      cpus = number_of(host, cluster.own.core_resource or "core"), gpus = number_of(host, "gpu") })
  end
  return cluster
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function oar.read_nodes(output, site)
  local nodes = {}
  for i, host in ipairs(hosts_in(output)) do
    nodes[i] = { name = host.name, gpus = number_of(host, site.gpu_resource or "gpu"), problem = host.state }
  end
  return nodes
end

---@param out Page
---@param cluster Cluster
function oar.write_site(out, cluster)
  out:set("core_resource", cluster.own.core_resource or false, "the resources here have no property core")
end

return oar
