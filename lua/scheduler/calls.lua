-- What runner/scheduler calls. Every argument arrives as text.
local all = require "scheduler.all"
local native = require "native"

local calls = {}

local USUAL_ADVICE = {
  account = 'give one of your projects with account = "PROJECT" or --account',
  partitions = "correct its name, or remove it",
}

---@param text string?
---@return integer?
local function integer(text)
  return math.tointeger(tonumber(text or ""))
end

---@param call table<string, string>
---@return table
local function site_of(call)
  return assert(load("return " .. call.site, "=site", "t", {}))()
end

---@param call table<string, string>
---@return Job
local function job_of(call)
  local job = {}
  job.name, job.log_stem, job.node = call.name, call.log_stem, call.node
  job.all_memory, job.exclusive = call.all_memory ~= nil, call.exclusive ~= nil
  job.has_terminal = call.has_terminal ~= nil
  for _, key in ipairs({ "array_size", "nodes", "tasks", "cpus_per_task", "gpus", "memory_mib", "time_s" }) do
    rawset(job, key, integer(call[key]))
  end
  job.tasks_per_node = job.tasks // job.nodes
  return job
end

---@param call table<string, string>
---@return string[]
function calls.directives(call)
  return all.get(call.scheduler).directives(job_of(call), site_of(call))
end

---@param call table<string, string>
---@return string[]
function calls.interactive(call)
  local interactive = all.get(call.scheduler).interactive
  return interactive and interactive(job_of(call), site_of(call)) or {}
end

---@param call table<string, string>
---@return table
function calls.read_submit(call)
  local scheduler = all.get(call.scheduler)
  local reply = scheduler.read_submit(integer(call.status) or 1, call.output) --[[@as table]]
  for _, cause in ipairs(scheduler.causes or {}) do
    if not reply.cause and call.output:lower():find(cause.words:lower(), 1, true) then
      reply.cause = { key = cause.key, advice = cause.advice or USUAL_ADVICE[cause.key] }
    end
  end
  return reply
end

---An entry is one line of fields, since a table for each would take ten times the memory.
---@param call table<string, string>
---@return { entries: string[], silence: string? }
function calls.read_queue(call)
  local lines = {}
  local silence = all.get(call.scheduler).read_queue(call.output, function(entry)
    native.note_progress()
    local first = entry.first_task or 0
    lines[#lines + 1] = ("%s\31%d\31%d\31%d\31%d\31%s\31%s\31%s\31%s\31%s"):format(entry.phase, first,
      entry.last_task or first, entry.submitted_s or 0, math.max(entry.ended_s_ago or 0, 0),
      entry.started and "started" or "", entry.id, entry.state, entry.reason or "", entry.name)
  end)
  return { entries = lines, silence = silence }
end

---@param call table<string, string>
---@return { is_cancelled: boolean }
function calls.read_cancel(call)
  local read, status = all.get(call.scheduler).read_cancel, integer(call.status) or 1
  if read then
    return { is_cancelled = read(status, call.output) }
  end
  return { is_cancelled = status == 0 }
end

---@param call table<string, string>
---@return Node[]
function calls.read_nodes(call)
  return all.get(call.scheduler).read_nodes(call.output, site_of(call))
end

return calls
