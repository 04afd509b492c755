-- Reads what sbatch, squeue and scancel reply.
local replies = require "scheduler.replies"

local count = replies.count

local queue = {}

local SUBMIT_PHRASES = {
  array_too_large = { "Invalid job array specification" },
  over_limit = { "MaxSubmitJob", "GrpSubmitJob", "Resource temporarily unavailable", "MaxJobCount limit" },
  no_answer = { "timed out", "Unable to contact", "Zero Bytes", "Connection re", "connection error",
    "temporarily unable", "Communication ", "standby mode", "Rate limit", "temporarily disabled" },
}

---The id is in "123", in "123;cluster", or in a sentence of sbatch or of a wrapper around it.
---@param status integer
---@param output string
---@return SubmitReply
function queue.read_submit(status, output)
  local id = replies.last_match(output, { "^%s*(%d+)%s*$", "^%s*(%d+);", "^%s*Submitted %a+ %a+ (%d+)" })
  return replies.to_submit(status, output, id, SUBMIT_PHRASES)
end

---Any other state is live, so that one which Slurm adds later makes no point run twice.
local PHASES = {
  COMPLETED = "ended", FAILED = "ended", CANCELLED = "ended", TIMEOUT = "ended", OUT_OF_MEMORY = "ended",
  NODE_FAIL = "ended", BOOT_FAIL = "ended", DEADLINE = "ended", PREEMPTED = "ended",
  PENDING = "pending", REQUEUED = "pending", REQUEUE_HOLD = "pending", REQUEUE_FED = "pending",
}
local MOST_TASKS = 4000001 -- the highest MaxArraySize

---@param entry QueueEntry
---@param tasks string as in "3" and "[4-9,12-20:4%2]"
---@param add fun(entry: QueueEntry)
local function add_tasks(entry, tasks, add)
  for range in tasks:match("^%[?([^%]%%]*)"):gmatch("[^,]+") do
    local from, to, by = range:match("^(%d+)%-?(%d*):?(%d*)$")
    local first, step = count(from), count(by) or 1
    local last = count(to) or first
    if not first or step == 0 or first > last or last > MOST_TASKS then
      first, last, step = 0, MOST_TASKS, 1 -- cut short, so any task may be meant
    end
    for task = first, step == 1 and first or last, step do
      entry.first_task, entry.last_task = task, step == 1 and last or task
      add(entry)
    end
  end
end

---@param id string
---@param tasks string "" outside an array
---@param fields string the rest of its line
---@param now integer
---@param add fun(entry: QueueEntry)
local function add_job(id, tasks, fields, now, add)
  local state, submitted, ended, nodes, reason, name = fields:match("^([^|]*)|([^|]*)|([^|]*)|([^|]*)|([^|]*)|(.*)$")
  if not state then
    return
  end
  local entry = { id = id, name = name, state = state, phase = PHASES[state] or "running",
    reason = reason ~= "None" and reason or nil, started = nodes ~= "",
    submitted_s = count(submitted), ended_s_ago = now - (count(ended) or now) }
  if tasks == "" then
    add(entry)
  else
    add_tasks(entry, tasks, add)
  end
end

---@param output string the lines of list_jobs
---@param add fun(entry: QueueEntry)
---@return string? silence
function queue.read_queue(output, add)
  local now = count(output:sub(-40):match("now=(%d+)%s*$"))
  local hidden_user = output:sub(-300):match("%f[%w]hidden=([^|%s]+)%s*$")
  if hidden_user then
    return ("this cluster does not show you the jobs of %s (PrivateData)"):format(hidden_user)
  elseif not now or replies.mentions(output, { "slurm_load_jobs error", "error: Invalid user" }) then
    return ""
  end
  -- An array's waiting tasks differ only in their numbers, so a run of them is read once.
  local run_id, run_fields, first, last
  local function end_run()
    if run_id then
      add_job(run_id, first .. "-" .. last, run_fields, now, add)
    end
    run_id = nil
  end
  for line in replies.lines(output) do
    local id, tasks, fields = line:match("^%s*(%d[^_|]*)_?([^|]*)|(.*)$")
    local task = count(tasks)
    if task and id == run_id and fields == run_fields and task == last + 1 then
      last = task
    elseif task then
      end_run()
      run_id, run_fields, first, last = id, fields, task, task
    elseif id then
      add_job(id, tasks, fields, now, add)
    end
  end
  end_run()
end

---Some releases of scancel exit 0 after a refusal. A job that has ended needs no cancelling.
---@param status integer
---@param output string
---@return boolean
function queue.read_cancel(status, output)
  local has_ended = false
  for line in replies.lines(output) do
    if replies.mentions(line, { "already completing or completed", "Invalid job id specified" }) then
      has_ended = true
    elseif line:find("error") then
      return false
    end
  end
  return status == 0 or has_ended
end

return queue
