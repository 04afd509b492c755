-- Reads the partitions and nodes that scontrol and sinfo list.
local clusters = require "site.cluster"
local directives = require "scheduler.directives"
local replies = require "scheduler.replies"
local units = require "units"

local count = replies.count

local listings = {}

---@param text string?
---@return integer?
function listings.seconds(text)
  local duration = text and units.duration((text:gsub("^(%d?)(%d:%d%d)$", function(tens, rest)
    return "0:" .. (tens == "" and "0" or tens) .. rest
  end)))
  return duration ~= 0 and duration or nil
end

---@param cluster Cluster
---@param listed string with a star if it is the default
---@return Partition
local function partition_named(cluster, listed)
  local name, star = listed:match("^(.-)(%*?)$")
  local partition = clusters.partition(cluster, name)
  partition.is_default = partition.is_default or star ~= ""
  return partition
end

---@param partition Partition
---@param state string?
---@param time string?
function listings.set_state(partition, state, time)
  if state and state:lower() ~= "up" then
    partition.closed = "its state is " .. state
  end
  partition.max_time = listings.seconds(time) or partition.max_time
  partition.is_endless = partition.is_endless or time == "UNLIMITED" or time == "infinite"
end

---The GPUs in "cpu:amd:1,gpu:a100:4(S:0,1)".
---@param gres string?
---@return integer? count
---@return string[] types
local function gpus_in(gres)
  local total, types = 0, {}
  for entry in (gres or ""):gsub("%b()", ""):gsub(":no_consume", ""):gmatch("[^,]+") do
    local rest = (entry:gsub("^gres[:/]", "") .. ":"):match("^gpu:(.*)$")
    local model, number = (":" .. (rest or "")):match("^:?(.-):(%d+):$")
    total = total + (count(number) or rest and 1 or 0)
    types[#types + 1] = model ~= "" and model or nil
  end
  return gres and total, types
end

---@param state string?
---@return boolean
local function is_out(state)
  return directives.matches((state or ""):lower():gsub("power%w*_down", ""), { "down", "dra?i?n", "fail", "inval" })
end

---@param cluster Cluster
---@param fields table<string, string>
local function read_node(cluster, fields)
  local cpus, memory = count(fields.CPUTot), count(fields.RealMemory)
  local sockets, per_socket = count(fields.Sockets), count(fields.CoresPerSocket)
  local physical = sockets and per_socket and sockets * per_socket
  local kept_back = (count(fields.CoreSpecCount) or 0) * (cpus and physical and cpus // math.max(physical, 1) or 1)
  local gpus, gpu_types = gpus_in(fields.Gres)
  for name in (fields.Partitions or ""):gmatch("[^,]+") do
    clusters.add_nodes(partition_named(cluster, name), {
      name = fields.NodeName, is_out = is_out(fields.State), gpus = gpus, gpu_types = gpu_types,
      cpus = cpus, usable_cpus = count(fields.CPUEfctv) or cpus and cpus - kept_back, physical_cores = physical,
      memory_mib = memory and memory - (count(fields.MemSpecLimit) or 0),
    })
  end
end

local JOB_LIMITS = {
  nodes = "MaxNodes", cpus = "MaxCPUsPerNode", memory_mib = "MaxMemPerNode", memory_mib_per_cpu = "MaxMemPerCPU",
}

---@param cluster Cluster
---@param fields table<string, string>
local function read_partition(cluster, fields)
  local partition = partition_named(cluster, fields.PartitionName)
  partition.is_default = partition.is_default or fields.Default == "YES"
  partition.total_nodes, partition.total_cpus = count(fields.TotalNodes), count(fields.TotalCPUs)
  partition.total_gpus = count((fields.TRES or ""):match("gres/gpu=(%d+)"))
  partition.accounts = fields.AllowAccounts ~= "ALL" and fields.AllowAccounts or nil
  for limit, key in pairs(JOB_LIMITS) do
    partition.limits[limit] = count(fields[key]) ~= 0 and count(fields[key]) or nil
  end
  partition.closed = partition.total_nodes == 0 and "it has no nodes"
    or fields.RootOnly == "YES" and "only root may submit to it"
    or fields.ReqResv == "YES" and "it needs a reservation"
    or (count(fields.MinNodes) or 0) > 1 and ("its jobs need %s nodes or more"):format(fields.MinNodes)
    or nil
  listings.set_state(partition, fields.State, fields.MaxTime)
end

---A record of scontrol takes one line, or several up to the next record.
---@param cluster Cluster
---@param text string
local function read_records(cluster, text)
  local fields = {}
  local function finish()
    if fields.NodeName or fields.PartitionName then
      (fields.NodeName and read_node or read_partition)(cluster, fields)
    end
    fields = {}
  end
  for line in replies.lines(text) do
    if line:find("^%s*NodeName=") or line:find("^%s*PartitionName=") then
      finish()
    end
    for key, value in (" " .. line):gmatch("%s(%a+)=(%S*)") do
      fields[key] = fields[key] or value -- free text, such as a Reason, comes later
    end
  end
  finish()
end

---@param line string
---@param has_bars boolean
---@return string[]
local function cells_of(line, has_bars)
  local cells = {}
  for cell in (has_bars and line .. "|" or line):gmatch(has_bars and "([^|]*)|" or "%S+") do
    cells[#cells + 1] = cell:match("^%s*(.*%S)") or ""
  end
  return cells
end

---Visits the rows of the tables that have a column of partitions. A row's keys are in capitals.
---@param text string
---@param visit fun(row: table<string, string>, header: string, line: string)
function listings.each_row(text, visit)
  local header, columns = "", {}
  for line in replies.lines(text) do
    if line:find("%f[%w]P[Aa][Rr][Tt][Ii][Tt][Ii][Oo][Nn]%f[%W]") and not line:find("%d") then
      header, columns = line, cells_of(line:upper(), line:find("|") ~= nil)
    elseif #columns > 0 then
      local row = {}
      for i, cell in ipairs(cells_of(line, header:find("|") ~= nil)) do
        row[columns[i] or ""] = cell
      end
      if row.PARTITION then
        visit(row, header, line)
      end
    end
  end
end

---@param cluster Cluster
---@param row table<string, string>
local function read_sinfo_row(cluster, row)
  if not count(row.NODES or row.CPUS) then
    return
  end
  local partition = partition_named(cluster, row.PARTITION)
  local sockets_text, cores_text = (row["S:C:T"] or ""):match("^([%d+]+):([%d+]+):")
  local sockets, per_socket = count(sockets_text or row.SOCKETS), count(cores_text or row.CORES)
  local gpus, gpu_types = gpus_in(row.GRES)
  listings.set_state(partition, row.AVAIL, row.TIMELIMIT)
  clusters.add_nodes(partition, {
    name = row.NODELIST or row.HOSTNAMES, count = count(row.NODES), is_out = is_out(row.STATE),
    cpus = count(row.CPUS), physical_cores = sockets and per_socket and sockets * per_socket,
    memory_mib = count(row.MEMORY), gpus = gpus, gpu_types = gpu_types,
  })
end

---@param cluster Cluster
---@param text string
function listings.read_config(cluster, text)
  local settings = {}
  for key, value in ("\n" .. text):gmatch("\n(%a+) += (%S*)") do
    settings[key] = value
  end
  local size = count(settings.MaxArraySize)
  local tasks = count((settings.SchedulerParameters or ""):match("max_array_tasks=(%d+)"))
  cluster.max_array = size and math.max(math.min(size, tasks or size), 1) or cluster.max_array
  cluster.name = settings.ClusterName or cluster.name
  cluster.own.mpi_default = settings.MpiDefault or cluster.own.mpi_default
end

---@param texts string[] output of scontrol and sinfo, in any mix
---@return Cluster
function listings.read_saved(texts)
  local cluster = clusters.new()
  for _, text in ipairs(texts) do
    read_records(cluster, text)
    listings.each_row(text, function(row)
      read_sinfo_row(cluster, row)
    end)
    listings.read_config(cluster, text)
  end
  return cluster
end

---Why a text from which `read_saved` takes nothing is of no use.
---@param text string
---@return string?
function listings.explain_saved(text)
  if text:find("JOBID") then
    return "it lists jobs, not partitions"
  elseif text:find("gpu:") or text:find("%(null%)") then
    return "it has no header line, so its columns cannot be told apart"
  end
end

---@param probe Probe
---@return Cluster
function listings.read_cluster(probe)
  local told = probe.told
  return listings.read_saved({ told.partitions or "", told.nodes or "", told.sinfo or "", told.config or "" })
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function listings.read_nodes(output, site)
  local nodes, seen = {}, {}
  for line in replies.lines(output) do
    local partition, name, state, gres, reason = line:match("^([^|]*)|([^|]*)|([^|]*)|([^|]*)|(.*)$")
    if name and not seen[name] and (site.partition ~= "" or partition:find("%*$")) then
      seen[name] = true
      local is_usable = not is_out(state) and not directives.matches(state, { "%*", "maint", "reserved", "future" })
      local problem = state .. (reason ~= "none" and reason ~= "" and " (" .. reason .. ")" or "")
      nodes[#nodes + 1] = { name = name, gpus = gpus_in(gres), problem = not is_usable and problem or nil }
    end
  end
  return nodes
end

return listings
