-- For --here: jobs run inside an allocation of another scheduler. Its name is here:OTHER, as in a plan.
local mistakes = require "mistakes"
local replies = require "scheduler.replies"

local here = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true, per_store = true },
  is_internal = true,
}

---@class Allocation
---@field job string
---@field nodes { name: string, cores: integer, gpus: integer }[]
---@field partition string?
---@field memory_mib integer? the least on any node
---@field is_shared boolean? other jobs may run on its nodes

---@param output string of describe_allocation
---@return Allocation?
function here.read_allocation(output)
  local allocation = { nodes = {} }
  for line in replies.lines(output) do
    local name, cores, gpus = line:match("^node (%S+) (%d+) (%d+)$")
    if name then
      table.insert(allocation.nodes, { name = name, cores = replies.count(cores), gpus = replies.count(gpus) })
    end
    local memory_mib = replies.count(line:match("^memory (%d+)$"))
    if memory_mib and memory_mib > 0 then
      allocation.memory_mib = math.min(memory_mib, allocation.memory_mib or memory_mib)
    end
    allocation.job = line:match("^job (%S+)$") or allocation.job
    allocation.partition = line:match("^partition (%S+)$") or allocation.partition
    allocation.is_shared = allocation.is_shared or line == "shared"
  end
  return allocation.job and #allocation.nodes > 0 and allocation or nil
end

---A point may run on any of the nodes, so it must fit the smallest.
---@param site table
---@param allocation Allocation
function here.confine(site, allocation)
  site.cores, site.gpus, site.nodes = math.maxinteger, math.maxinteger, #allocation.nodes
  for _, node in ipairs(allocation.nodes) do
    site.cores, site.gpus = math.min(site.cores, node.cores), math.min(site.gpus, node.gpus)
  end
  site.memory = allocation.memory_mib and allocation.memory_mib << 20 or site.memory
  site.allocation = { job = allocation.job, is_shared = allocation.is_shared }
  -- These say how to get an allocation.
  site.directives, site.gpu_type, site.needs_account, site.max_time = {}, nil, nil, nil
  site.limits = { max_jobs = 100000, poll = 1, file_lag = (site.limits or {}).file_lag, min_jobs = #allocation.nodes }
end

---@param need Resources
---@param site table
---@param place Place
function here.check_resources(need, site, place)
  if need.exclusive and site.allocation.is_shared then
    mistakes.add(mistakes.at(place, "exclusive"),
      "allocation %s has only a part of its nodes; ask for whole nodes, or set exclusive = false", site.allocation.job)
  end
end

---@param job Job
---@return string[]
function here.directives(job)
  return { ("#HERE %s %d %d"):format(job.name, job.nodes, job.array_size or 1), job.node and "#HERE-ON " .. job.node }
end

---@param status integer
---@param output string
---@return SubmitReply
function here.read_submit(status, output)
  return replies.to_submit(status, output, output:match("id=(%S+)"), {})
end

---@param output string
---@return Node[]
function here.read_nodes(output)
  return (here.read_allocation(output) or {}).nodes or {}
end

---Each dispatcher has the lines "job HOST PROCESS ALLOCATION TASKS NAME", then "start TASK" and "end TASK".
---@param output string
---@return table[]
local function read_dispatchers(output)
  local dispatchers, is_elsewhere = {}, false
  for line in replies.lines(output) do
    local host, process, allocation, tasks, name = line:match("^job (%S+) (%d+):%d+ (%S+) (%d+) (%S+)$")
    local event, task = line:match("^(%l+) (%d+)$")
    if host then
      dispatchers[#dispatchers + 1] = { id = host .. ":" .. process, name = name, tasks = replies.count(tasks),
        allocation = is_elsewhere and allocation, events = {} }
    elseif event and #dispatchers > 0 then
      dispatchers[#dispatchers].events[replies.count(task)] = event
    end
    is_elsewhere = line == "elsewhere"
  end
  return dispatchers
end

---@param enclosing Scheduler
---@param output string
---@param add fun(entry: QueueEntry)
---@return string? silence
local function read_queue(enclosing, output, add)
  local own, listing = output:match("^(.-)#enclosing\n(.*)$")
  local is_live = {}
  local silence = listing and enclosing.read_queue(listing, function(entry)
    is_live[entry.id] = is_live[entry.id] or entry.phase ~= "ended"
  end)
  for _, dispatcher in ipairs(read_dispatchers(own or output)) do
    local has_ended = dispatcher.allocation and not is_live[dispatcher.allocation:match("^[^_]*")]
    local tasks = has_ended and 0 or dispatcher.tasks
    for task = 0, tasks - 1 do
      local entry = { id = dispatcher.id, name = dispatcher.name, first_task = task, phase = "running",
        state = "RUNNING", started = true }
      if not dispatcher.events[task] then
        entry.phase, entry.state, entry.started, entry.reason = "pending", "PENDING", false, "its nodes are busy"
      end
      if dispatcher.events[task] ~= "end" then
        add(entry)
      end
    end
  end
  return silence
end

---@param enclosing Scheduler
---@return Scheduler
function here.within(enclosing)
  return setmetatable({
    deciding_variables = enclosing.deciding_variables,
    step_variable = enclosing.step_variable,
    read_queue = function(output, add)
      return read_queue(enclosing, output, add)
    end,
  }, { __index = here })
end

return here
