-- Finds the schedulers in lua/schedulers, and says what one is. docs/adding-a-scheduler.md has the whole contract.
local native = require "native"

local all = {}

---@class SchedulerFlags
---@field has_queue boolean? jobs wait in a queue, which is polled, and outlive the command
---@field allocates boolean? a job gets the resources that it asks for
---@field per_host boolean? jobs run on the machine that submits them, and can be seen only there
---@field multi_node boolean?
---@field arrays boolean?
---@field no_memory boolean? a job cannot ask for memory
---@field forgets_ended_jobs boolean? its queue lists no job that has ended
---@field per_store boolean? its queue lists the jobs of one store only
---@field gpus_follow_cores boolean? a job gets GPUs by reserving their share of the cores

---All that one job asks for. What it does not ask for is nil.
---@class Job
---@field name string letters, digits and ._-
---@field array_size integer? 2 or more
---@field log_stem string? task N, from 0, logs to LOG_STEM.N.log; nil if no directive could hold the path
---@field nodes integer
---@field tasks integer on all nodes
---@field tasks_per_node integer
---@field cpus_per_task integer
---@field gpus integer? on each node
---@field memory_mib integer? on each node
---@field all_memory boolean?
---@field exclusive boolean?
---@field time_s integer
---@field node string? the one node to run on
---@field has_terminal boolean? for `interactive`

---@class SubmitReply
---@field outcome "accepted"|"refused"|"deferred"|"uncertain"
---@field id string? of an accepted job, or of its whole array
---@field array_too_large boolean?

---@class QueueEntry
---@field id string as in SubmitReply
---@field name string as in Job
---@field phase "pending"|"running"|"ended"|"stuck"
---@field state string in the scheduler's words
---@field reason string?
---@field first_task integer? from 0
---@field last_task integer?
---@field started boolean? it was given nodes
---@field submitted_s integer? since 1970
---@field ended_s_ago integer?

---@class Node
---@field name string
---@field gpus integer?
---@field problem string? why it takes no job

---Words of a refusal, with the site key to blame. Without a key, the refusal passes by itself.
---A cause that blames `account` or `partitions` needs no advice of its own.
---@alias Cause { words: string, key: string?, advice: string? }

---For `site check --run`.
---@class CheckHints
---@field cpus_variable string? holds how many CPUs the job has on its node
---@field threads_advice string? how to get cores in place of hardware threads
---@field gpus_advice string?
---@field mpi_settings string? NAME=VALUE words, each of which may let the launcher start an MPI

---@class Scheduler
---@field flags SchedulerFlags
---@field keys Row[]? site keys of its own
---@field submit_command string? on PATH, it shows that this machine is a login node
---@field precedence integer? of two that are installed, the higher is meant; 0 by default
---@field is_internal boolean? no site file may name it
---@field complete_site fun(site: table, place: Place)?
---@field check_resources fun(need: Resources, site: table, place: Place)?
---@field directives fun(job: Job, site: table): string[]
---@field interactive (fun(job: Job, site: table): string[])?
---@field read_submit fun(status: integer, output: string): SubmitReply
---@field read_queue fun(output: string, add: fun(entry: QueueEntry)): string?
---@field read_cancel (fun(status: integer, output: string): boolean)?
---@field read_nodes (fun(output: string, site: table): Node[])?
---@field read_cluster (fun(probe: Probe): Cluster)?
---@field read_saved (fun(texts: string[]): Cluster)?
---@field saved_listings string? the commands whose output `read_saved` takes
---@field explain_saved (fun(text: string): string?)?
---@field write_site fun(out: Page, cluster: Cluster, told: table<string, string>)?
---@field partition_fields (fun(out: Page, partition: Partition, offer: Offer): Fields)?
---@field job_variables string[]? patterns of the variables that it sets in jobs
---@field deciding_variables string[]? those among them that change results
---@field step_variable? string where this is set, the launcher has set those, and they are removed
---@field poll string? `limits.poll` for a new site
---@field causes Cause[]?
---@field check_hints CheckHints?

---@type string[] sorted
all.names = {}
for _, file in ipairs(native.list("built-in:lua/schedulers")) do
  all.names[#all.names + 1] = file:match("^(.*)%.lua$")
end

---@param name string one of `names`, or INNER:OUTER for one that runs inside the jobs of another
---@return Scheduler
function all.get(name)
  local inner, outer = name:match("^(.*):(.*)$")
  if inner then
    return require("schedulers." .. inner).within(all.get(outer))
  end
  return require("schedulers." .. name)
end

---@param name any
---@return boolean
function all.is_for_sites(name)
  for _, known in ipairs(all.names) do
    if name == known then
      return not all.get(name).is_internal
    end
  end
  return false
end

---True if any scheduler sets this variable in its jobs. qsweep itself may run in a job of any.
---@param variable string
---@return boolean
function all.sets_in_jobs(variable)
  for _, name in ipairs(all.names) do
    for _, pattern in ipairs(all.get(name).job_variables or {}) do
      if variable:find(pattern) then
        return true
      end
    end
  end
  return false
end

---The names that a site file may give, the highest precedence first.
---@return string[]
function all.for_sites()
  local names = {}
  for _, name in ipairs(all.names) do
    names[#names + 1] = all.is_for_sites(name) and name or nil
  end
  table.sort(names, function(a, b)
    local first, second = all.get(a).precedence or 0, all.get(b).precedence or 0
    return first > second or first == second and a < b
  end)
  return names
end

---The scheduler of a machine that has none installed.
---@return string
function all.without_queue()
  for _, name in ipairs(all.for_sites()) do
    if not all.get(name).flags.has_queue then
      return name
    end
  end
  error("every scheduler has a queue")
end

return all
