-- Reads the partitions in the output of scontrol, sinfo, ccc_mpinfo and ccc_mqinfo, or in any mix of them.
local native = require "native"
local units = require "units"

local listings = {}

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
---@field limits table<string, integer> on one job, by scontrol's names
---@field kinds NodeKind[]
---@field seen table<string, NodeKind|boolean> its kinds and the names of its nodes

---@class Cluster
---@field partitions Partition[] in the listings' order
---@field by_name table<string, Partition>
---@field is_bridge boolean?
---@field normal_qos table<string, { max_time: integer?, max_jobs: integer? }> by partition, or "*"
---@field name string?
---@field max_array integer?
---@field mpi_default string?

---@param text string?
---@return integer?
local function count(text)
  local digits = text and text:match("^(%d+)%+?$")
  return digits and #digits < 10 and math.tointeger(tonumber(digits)) or nil
end

---@param text string?
---@return integer?
local function seconds(text)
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
  local partition = cluster.by_name[name]
  if not partition then
    partition = { name = name, limits = {}, kinds = {}, seen = {} }
    cluster.by_name[name], cluster.partitions[#cluster.partitions + 1] = partition, partition
  end
  partition.is_default = partition.is_default or star ~= ""
  return partition
end

---@param partition Partition
---@param state string?
---@param time string?
local function set_state(partition, state, time)
  if state and state:lower() ~= "up" then
    partition.closed = "its state is " .. state
  end
  partition.max_time = seconds(time) or partition.max_time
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

---@class NodeRow
---@field name string?
---@field count integer
---@field state string?
---@field cpus integer?
---@field usable_cpus integer?
---@field physical_cores integer?
---@field memory_mib integer?
---@field gres string?

---@param partition Partition
---@param node NodeRow
local function add_nodes(partition, node)
  if node.name and partition.seen[node.name] then
    return
  end
  partition.seen[node.name or ""] = true
  local threads = node.cpus and node.physical_cores and node.cpus // math.max(node.physical_cores, 1) or 1
  threads = math.max(threads, 1)
  local cores = node.cpus and node.cpus > 0 and math.max((node.usable_cpus or node.cpus) // threads, 1) or nil
  local gpus, types = gpus_in(node.gres)
  local key = ("%s %d %s"):format(cores, threads, gpus)
  local kind = partition.seen[key] --[[@as NodeKind?]]
  if not kind then
    kind = { cores = cores, threads = threads, gpus = gpus, gpu_types = {}, count = 0, working = 0 }
    partition.seen[key], partition.kinds[#partition.kinds + 1] = kind, kind
  end
  local state = (node.state or ""):lower():gsub("power%w*_down", "")
  local is_out = state:find("down") or state:find("dra?i?n") or state:find("fail") or state:find("inval")
  kind.count, kind.working = kind.count + node.count, kind.working + (is_out and 0 or node.count)
  kind.memory_mib = node.memory_mib and math.min(node.memory_mib, kind.memory_mib or node.memory_mib) or kind.memory_mib
  for _, model in ipairs(types) do
    kind.gpu_types[model] = true
  end
end

---@param cluster Cluster
---@param fields table<string, string>
local function read_node(cluster, fields)
  local cpus, memory = count(fields.CPUTot), count(fields.RealMemory)
  local sockets, per_socket = count(fields.Sockets), count(fields.CoresPerSocket)
  local physical = sockets and per_socket and sockets * per_socket
  local kept_back = (count(fields.CoreSpecCount) or 0) * (cpus and physical and cpus // math.max(physical, 1) or 1)
  for name in (fields.Partitions or ""):gmatch("[^,]+") do
    add_nodes(partition_named(cluster, name), {
      name = fields.NodeName, count = 1, state = fields.State, gres = fields.Gres,
      cpus = cpus, usable_cpus = count(fields.CPUEfctv) or cpus and cpus - kept_back, physical_cores = physical,
      memory_mib = memory and memory - (count(fields.MemSpecLimit) or 0),
    })
  end
end

---@param cluster Cluster
---@param fields table<string, string>
local function read_partition(cluster, fields)
  local partition = partition_named(cluster, fields.PartitionName)
  partition.is_default = partition.is_default or fields.Default == "YES"
  partition.total_nodes, partition.total_cpus = count(fields.TotalNodes), count(fields.TotalCPUs)
  partition.total_gpus = count((fields.TRES or ""):match("gres/gpu=(%d+)"))
  partition.accounts = fields.AllowAccounts ~= "ALL" and fields.AllowAccounts or nil
  for _, key in ipairs({ "MaxNodes", "MaxCPUsPerNode", "MaxMemPerNode", "MaxMemPerCPU" }) do
    partition.limits[key] = count(fields[key]) ~= 0 and count(fields[key]) or nil
  end
  partition.closed = partition.total_nodes == 0 and "it has no nodes"
    or fields.RootOnly == "YES" and "only root may submit to it"
    or fields.ReqResv == "YES" and "it needs a reservation"
    or (count(fields.MinNodes) or 0) > 1 and ("its jobs need %s nodes or more"):format(fields.MinNodes)
    or nil
  set_state(partition, fields.State, fields.MaxTime)
end

---A record of scontrol takes one line, or several up to the next record.
---@param cluster Cluster
---@param lines string[]
local function read_records(cluster, lines)
  local fields = {}
  local function finish()
    native.add_combination() -- thousands of nodes are no endless loop
    if fields.NodeName or fields.PartitionName then
      (fields.NodeName and read_node or read_partition)(cluster, fields)
    end
    fields = {}
  end
  for _, line in ipairs(lines) do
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

---@param cluster Cluster
---@param row table<string, string>
local function read_bridge_row(cluster, row)
  local cores, per_core = count(row.CPN), count(row.MPC)
  if cores then
    local partition = partition_named(cluster, row.PARTITION)
    cluster.is_bridge = true
    set_state(partition, row.STATUS)
    add_nodes(partition, { name = "all", count = count(row.TOTAL) or 0, cpus = cores,
      memory_mib = per_core and per_core * cores, gres = count(row.GPN) and "gpu:" .. row.GPN })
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
  set_state(partition, row.AVAIL, row.TIMELIMIT)
  add_nodes(partition, {
    name = row.NODELIST or row.HOSTNAMES, count = count(row.NODES) or 1, state = row.STATE, gres = row.GRES,
    cpus = count(row.CPUS), physical_cores = sockets and per_socket and sockets * per_socket,
    memory_mib = count(row.MEMORY),
  })
end

---ccc_mqinfo leaves cells empty, and aligns them to the right.
---@param cluster Cluster
---@param header string
---@param line string
local function read_qos_row(cluster, header, line)
  local partition, time = line:match("^%s*normal%s+(%S+)%s.*%s(%S+)%s*$")
  local _, last = header:upper():find("MAXSUB")
  if partition then
    local max_jobs = count(line:sub(1, last):match("%d*$"))
    cluster.normal_qos[partition] = { max_time = seconds(time), max_jobs = max_jobs ~= 0 and max_jobs or nil }
  end
end

---@param cluster Cluster
---@param lines string[]
local function read_tables(cluster, lines)
  local header, columns = "", {}
  for _, line in ipairs(lines) do
    native.add_combination()
    if line:find("%f[%w]P[Aa][Rr][Tt][Ii][Tt][Ii][Oo][Nn]%f[%W]") and not line:find("%d") then
      header, columns = line, cells_of(line:upper(), line:find("|") ~= nil)
    elseif header:upper():find("MAXSUB") then
      read_qos_row(cluster, header, line)
    elseif #columns > 0 then
      local row = {}
      for i, cell in ipairs(cells_of(line, header:find("|") ~= nil)) do
        row[columns[i] or ""] = cell -- of two columns named TOTAL, the second counts nodes
      end
      if row.PARTITION then
        (row.CPN and read_bridge_row or read_sinfo_row)(cluster, row)
      end
    end
  end
end

---@param cluster Cluster
---@param text string
local function read_config(cluster, text)
  local settings = {}
  for key, value in ("\n" .. text):gmatch("\n(%a+) += (%S*)") do
    settings[key] = value
  end
  local size = count(settings.MaxArraySize)
  local tasks = count((settings.SchedulerParameters or ""):match("max_array_tasks=(%d+)"))
  cluster.max_array = size and math.max(math.min(size, tasks or size), 1) or cluster.max_array
  cluster.name, cluster.mpi_default = settings.ClusterName or cluster.name, settings.MpiDefault or cluster.mpi_default
end

---@param texts string[]
---@return Cluster
function listings.read(texts)
  local cluster = { partitions = {}, by_name = {}, normal_qos = {} } ---@type Cluster
  for _, saved in ipairs(texts) do
    -- A byte order mark, no-break spaces from a web page, and colours.
    local text, lines = saved:gsub("^\239\187\191", ""):gsub("\194\160", " "):gsub("\27%[[%d;]*m", ""), {}
    for line in text:gmatch("[^\r\n]+") do
      lines[#lines + 1] = line
    end
    read_records(cluster, lines)
    read_tables(cluster, lines)
    read_config(cluster, text)
  end
  for _, partition in ipairs(cluster.partitions) do
    local qos = cluster.normal_qos[partition.name] or cluster.normal_qos["*"] or {}
    partition.max_time, partition.max_jobs = qos.max_time or partition.max_time, qos.max_jobs
  end
  return cluster
end

---Why a text from which `read` takes nothing is of no use.
---@param text string
---@return string
function listings.explain(text)
  if text:find("BATCHID") or text:find("JOBID") then
    return "it lists jobs, not partitions"
  elseif text:find("gpu:") or text:find("%(null%)") then
    return "it has no header line, so its columns cannot be told apart"
  end
  return "it lists no partition"
end

return listings
