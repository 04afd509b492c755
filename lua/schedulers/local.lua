-- No scheduler: a job is a process of this machine, and jobs take turns.
local replies = require "scheduler.replies"

local machine = { flags = { per_host = true } }

---@param site table
function machine.complete_site(site)
  site.directives = {}
end

---@return string[]
function machine.directives()
  return {}
end

---@param status integer
---@param output string
---@return SubmitReply
function machine.read_submit(status, output)
  return replies.to_submit(status, output, output:match("%f[%w](%d+)%s*$"), {})
end

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
function machine.read_queue(output, add)
  for line in replies.lines(output) do
    local id, state, reason, name = line:match("^(%d+)|([^|]*)| ?([^|]*)|(.*)$")
    if id then
      local phase = state == "PENDING" and "pending" or "running"
      add({ id = id, name = name, state = state, reason = reason, phase = phase })
    end
  end
end

---@param output string the host's name
---@param site table
---@return Node[]
function machine.read_nodes(output, site)
  return { { name = output:match("^[^.%s]*"), gpus = site.gpus } }
end

return machine
