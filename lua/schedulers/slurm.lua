-- Slurm.
local clusters = require "site.cluster"
local directives = require "scheduler.directives"
local mistakes = require "mistakes"
local page = require "site.page"
local replies = require "scheduler.replies"
local schema = require "schema"
local units = require "units"

local count = replies.count

local slurm = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true },
  submit_command = "sbatch",
  precedence = 1,
  poll = "15s",
  job_variables = { "^SLURMD?_", "^SRUN_", "^SBATCH_", "^SALLOC_" },
  deciding_variables = { "SLURM_MPI_TYPE" },
  step_variable = "SLURM_STEP_ID",
  saved_listings = "`scontrol show partition; scontrol show node`",
  keys = {
    { key = "memory_request", kind = schema.one_of({ "node", "core", "none" }),
      doc = "under Slurm, how a job asks for memory: for a `node` with `--mem`, for a `core` with `--mem-per-cpu`, "
        .. "or `none` where the centre forbids both" },
  },
  causes = {
    { words = "invalid account", key = "account",
      advice = 'give one of your projects with account = "PROJECT" or --account' },
    { words = "invalid partition", key = "partitions", advice = "correct its name, or remove it" },
    { words = "invalid qos", key = "qos", advice = "correct qos, or remove it" },
    { words = "drained or reserved", advice = "that should pass, so try again later" },
  },
  check_hints = {
    cpus_variable = "SLURM_CPUS_ON_NODE",
    threads_advice = ", and remove any directive that asks for threads",
    mpi_settings = "SLURM_MPI_TYPE=pmix SLURM_MPI_TYPE=pmi2",
  },
}

-- A site's directives

---Options that would make a job differ from its plan, with the key that does their work.
local TAKEN = {
  ["--job-name"] = "", ["--output"] = "", ["--error"] = "", ["--array"] = "", ["--wrap"] = "", ["--wait"] = "",
  ["--nodes"] = "resources.nodes", ["--ntasks"] = "resources.tasks", ["--ntasks-per-node"] = "resources.tasks",
  ["--tasks-per-node"] = "resources.tasks", ["--ntasks-per-gpu"] = "resources.tasks",
  ["--cpus-per-task"] = "resources.cpus_per_task", ["--cpus-per-gpu"] = "resources.cpus_per_task",
  ["--overcommit"] = "resources.cpus_per_task", ["--time"] = "resources.time", ["--partition"] = "partitions",
}
local LETTERS = {
  J = "--job-name", o = "--output", e = "--error", a = "--array", N = "--nodes", n = "--ntasks",
  c = "--cpus-per-task", t = "--time", p = "--partition", W = "--wait", O = "--overcommit",
}

slurm.deciding = {
  "%-%-constraint", "^%-C", "%-%-nodelist", "^%-w%s*%S", "%-%-gres", "%-%-gpu", "%-%-exclusive", "^%-x$", "%-%-hint",
  "%-%-cpu%-freq", "%-%-threads%-per%-core", "%-%-distribution", "%-%-switches", "%-%-cluster",
}

---@param option string?
---@return string? problem
function slurm.taken(option)
  for _, name in ipairs(option and mistakes.sorted_keys(TAKEN) or {}) do
    if name:sub(1, #option) == option then -- sbatch takes any unambiguous start of a name
      return directives.taken(name, TAKEN[name])
    end
  end
end

---@param text string options of sbatch
---@return string? problem
function slurm.taken_among(text)
  for word in text:gsub('%b""', ""):gsub("%b''", ""):gmatch("%S+") do
    local problem = slurm.taken(word:match("^%-%-[%w-]+") or LETTERS[word:match("^%-(%a)")])
    if problem then
      return problem
    end
  end
end

---@param text string
---@return string line
---@return string? problem
local function check_directive(text)
  local option, value = text:match("^(%-%-[%w-]+)=(.*)$")
  local quoted_already = value and (value:find('^".*"$') or value:find("^'.*'$"))
  if value and not quoted_already and value:find("[%s#\"'\\]") and not value:find("%s%-") then
    text = ('%s="%s"'):format(option, (value:gsub('["\\]', "\\%0")))
  end
  if directives.matches(" " .. text, { "%s%-%-gres[= ]%S*gpu", "%s%-%-gpus", "%s%-G" }) then
    return text, "qsweep asks for GPUs itself; use resources.gpus, and gpu_type for their type"
  end
  return text, slurm.taken_among(text)
end

---Sets `site.clusters`. The variable counts like the option, and the option wins.
---@param site table
---@param short string? a pattern for the option's short form
function slurm.find_clusters(site, short)
  site.clusters = not site.ssh and os.getenv("SLURM_CLUSTERS") or ""
  for _, line in ipairs(site.directives) do
    site.clusters = line:match("%-%-clusters?[= ]([%w_.,-]+)") or short and line:match(short) or site.clusters
  end
end

---@param site table
---@param place Place
function slurm.complete_site(site, place)
  directives.prepare(site, place,
    { prefix = "#SBATCH", example = "--constraint=a100", check = check_directive, deciding = slurm.deciding })
  slurm.find_clusters(site, "^%-M ?([%w_.,-]+)")
  local inherited_account = not site.ssh and os.getenv("SBATCH_ACCOUNT") or ""
  if not site.account and inherited_account ~= "" then
    site.account = schema.word.check(inherited_account, { file = "SBATCH_ACCOUNT" })
  end
end

-- A job's directives

local THREAD_OPTIONS = { "%s%-%-hint", "%s%-%-threads", "%s%-%-ntasks%-per%-c", "%s%-B", "%s%-%-extra%-n" }

---@param site table
---@param patterns string[]
---@return boolean
local function site_gives(site, patterns)
  return directives.matches(" " .. table.concat(site.directives, " "), patterns)
end

---What a job asks for, in MiB. In either form, 0 means all that the node has.
---@param job Job
---@param site table
---@param request "node"|"core"|"none"
---@return integer? per_node
---@return integer? per_core
function slurm.memory_of(job, site, request)
  local cores = job.tasks_per_node * job.cpus_per_task
  if request == "none" then
    return nil, nil
  elseif job.memory_mib and request == "node" then
    return job.memory_mib, nil
  elseif job.memory_mib then
    return nil, directives.share(job.memory_mib, cores)
  elseif not job.all_memory then
    return nil, nil
  end
  if request == "node" then
    return 0, nil
  end
  -- A centre may refuse more than a core's share, and Slurm counts every core of a node that it gives whole.
  return nil, job.exclusive and site.memory and site.cores and (site.memory >> 20) // site.cores or 0
end

---A site's directives are defaults: they give way to what the plan states.
---@param lines string[]
---@param job Job
---@param site table
---@param states_memory boolean
---@return string[]
function slurm.without_overruled(lines, job, site, states_memory)
  local overruled = {}
  if states_memory then
    overruled = { "%-%-mem[= ]+%w+", "%-%-mem%-per%-[cg]%a*[= ]+%w+" }
  end
  if site.account_is_given then
    table.move({ "%-%-account[= ]+%S+", "%-A *%S+" }, 1, 2, #overruled + 1, overruled)
  end
  if job.exclusive then
    table.move({ "%-%-overs%a*", "%-s", "%-%-exclusive=%a+" }, 1, 3, #overruled + 1, overruled)
  end
  if job.node then
    table.move({ "%-%-nodelist[= ]+%S+", "%-w *%S+" }, 1, 2, #overruled + 1, overruled)
  end
  local kept = {}
  for _, line in ipairs(lines) do
    local rest = " " .. line .. " "
    for _, pattern in ipairs(overruled) do
      rest = rest:gsub("%s" .. pattern .. "%f[%s]", "")
    end
    kept[#kept + 1] = rest:match("^%s*(.*%S)")
  end
  return kept
end

---@param job Job
---@param site table
---@param prefix string
---@return string[] lines the job's resources, as options of sbatch and salloc
local function resource_options(job, site, prefix)
  local request = site.memory_request or site_gives(site, { "%s%-%-mem%-per%-c" }) and "core" or "node"
  local per_node, per_core = slurm.memory_of(job, site, request)
  return directives.lines(prefix, {
    { "--job-name=%s", job.name },
    { "--partition=%s", site.partition },
    { "--account=%s", site.account },
    { "--qos=%s", site.qos },
    { "--nodes=%d", job.nodes },
    { "--nodelist=%s", job.node },
    { "--ntasks=%d", job.tasks },
    { "--ntasks-per-node=%d", job.tasks_per_node },
    { "--cpus-per-task=%d", job.cpus_per_task },
    { "--threads-per-core=1", not site_gives(site, THREAD_OPTIONS) }, -- or a CPU would be a hardware thread
    { "--gres=gpu:%s", job.gpus and (site.gpu_type and site.gpu_type .. ":" or "") .. job.gpus },
    { "--mem=%dM", per_node },
    { "--mem-per-cpu=%dM", per_core },
    { "--exclusive", job.exclusive },
    { "--time=%s", directives.clock(job.time_s) },
  }, slurm.without_overruled(site.directives, job, site, (per_node or per_core) ~= nil))
end

---No directive can hold some paths. The job writes its log itself, so only Slurm's own words are then lost.
---@param job Job
---@return string
function slurm.log_path(job)
  return job.log_stem and job.log_stem .. (job.array_size and ".%a.log" or ".0.log") or "/dev/null"
end

---@param job Job
---@param site table
---@return string[]
function slurm.directives(job, site)
  local lines = resource_options(job, site, "#SBATCH ")
  local more = directives.lines("#SBATCH ", {
    { "--array=0-%d", job.array_size and job.array_size - 1 },
    { "--output=%s", slurm.log_path(job) },
    { "--open-mode=append", true },
  })
  return table.move(more, 1, #more, #lines + 1, lines)
end

---Options that only a batch job takes.
local BATCH_ONLY = { "^%-%-requeue", "^%-%-no%-requeue", "^%-%-export", "^%-%-open%-mode", "^%-%-ignore%-pbs",
  "^%-%-propagate", "^%-%-batch", "^%-%-input", "^%-%-get%-user%-env" }

---Splits a directive as sbatch does.
---@param line string
---@param words string[]
local function add_words(line, words)
  local word, quote, is_escaped = nil, nil, false
  for character in line:gmatch(".") do
    if not is_escaped and character == "\\" then
      is_escaped = true
    elseif not is_escaped and (character == quote or not quote and character:find("[\"']")) then
      word, quote = word or "", not quote and character or nil
    elseif not is_escaped and not quote and character:find("%s") then
      words[#words + 1], word = word, nil
    else
      word, is_escaped = (word or "") .. character, false
    end
  end
  words[#words + 1] = word
end

---An interactive step takes none of the job's resources, so the steps of `launch` can have them.
---@param job Job
---@param words string[] of a command that runs the words after it in an allocation
---@return string[] words
function slurm.on_first_node(job, words)
  add_words("srun --interactive --preserve-env" .. (job.has_terminal and " --pty" or ""), words)
  add_words("env -u SLURM_STEP_ID -u SLURM_STEPID", words) -- or an MPI program would take itself for a rank of it
  return words
end

---@param job Job
---@param site table
---@return string[]
function slurm.interactive(job, site)
  local words = { "salloc" }
  for _, line in ipairs(resource_options(job, site, "")) do
    if not directives.matches(line, BATCH_ONLY) then
      add_words(line, words)
    end
  end
  return slurm.on_first_node(job, words)
end

-- Replies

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
function slurm.read_submit(status, output)
  local id
  for line in replies.lines(output) do
    id = line:match("^%s*(%d+)%s*$") or line:match("^%s*(%d+);") or line:match("^%s*Submitted %a+ %a+ (%d+)") or id
  end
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
function slurm.read_queue(output, add)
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
function slurm.read_cancel(status, output)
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

-- Listings of scontrol and sinfo

---@param text string?
---@return integer?
function slurm.seconds(text)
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
function slurm.set_state(partition, state, time)
  if state and state:lower() ~= "up" then
    partition.closed = "its state is " .. state
  end
  partition.max_time = slurm.seconds(time) or partition.max_time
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
  slurm.set_state(partition, fields.State, fields.MaxTime)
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
function slurm.each_row(text, visit)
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
  slurm.set_state(partition, row.AVAIL, row.TIMELIMIT)
  clusters.add_nodes(partition, {
    name = row.NODELIST or row.HOSTNAMES, count = count(row.NODES), is_out = is_out(row.STATE),
    cpus = count(row.CPUS), physical_cores = sockets and per_socket and sockets * per_socket,
    memory_mib = count(row.MEMORY), gpus = gpus, gpu_types = gpu_types,
  })
end

---@param cluster Cluster
---@param text string
function slurm.read_config(cluster, text)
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
function slurm.read_saved(texts)
  local cluster = clusters.new()
  for _, text in ipairs(texts) do
    read_records(cluster, text)
    slurm.each_row(text, function(row)
      read_sinfo_row(cluster, row)
    end)
    slurm.read_config(cluster, text)
  end
  return cluster
end

---Why a text from which `read_saved` takes nothing is of no use.
---@param text string
---@return string?
function slurm.explain_saved(text)
  if text:find("JOBID") then
    return "it lists jobs, not partitions"
  elseif text:find("gpu:") or text:find("%(null%)") then
    return "it has no header line, so its columns cannot be told apart"
  end
end

---@param probe Probe
---@return Cluster
function slurm.read_cluster(probe)
  local told = probe.told
  return slurm.read_saved({ told.partitions or "", told.nodes or "", told.sinfo or "", told.config or "" })
end

---@param output string the lines of list_nodes
---@param site table
---@return Node[]
function slurm.read_nodes(output, site)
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

-- The lines of a new site

---How srun must start the MPI that is loaded. With the wrong plugin, each rank may take itself for the only one.
---@param told table<string, string>
---@param default string
---@return string? plugin
---@return boolean? needs_mpirun
local function plugin_for(told, default)
  local version, parts, offered = told.mpi_version or "", told.open_mpi_parts or "", told.srun_plugins or ""
  local open_mpi = tonumber(version:match("%(Open MPI%) (%d+)") or version:match("%(OpenRTE%) (%d+)") or "")
  if open_mpi then
    local speaks_pmix = open_mpi >= 5 or parts:find("mca:pmix:ext%d") or parts:find("mca:pmix:pmix%d")
    if speaks_pmix and (default:find("^pmix") or offered:find("pmix")) then
      return default:find("^pmix") and default or "pmix"
    elseif parts:find("mca:pmix:s2") and offered:find("pmi2") then
      return "pmi2"
    end
  end
  -- Only the build of an MPICH tells which plugin it takes, while its own launcher always works.
  return nil, open_mpi ~= nil or version:find("HYDRA") ~= nil or version:find("Intel") ~= nil
end

---@param out Page
---@param cluster Cluster
---@param told table<string, string> empty where the listings come from files
function slurm.write_site(out, cluster, told)
  if not next(told) then
    return
  end
  local default = cluster.own.mpi_default or "not known"
  local plugin, needs_mpirun = plugin_for(told, default)
  if told.mpi_type then
    out:set("env", { "SLURM_MPI_TYPE", page.unexpanded(told.mpi_type) }, "as in your environment")
  elseif plugin and plugin ~= default then
    out:set("env", { "SLURM_MPI_TYPE", plugin }, "this Open MPI needs it, and MpiDefault is " .. default)
  elseif needs_mpirun then
    out:set("launcher", page.list({ "mpirun" }), "srun is not known to start this MPI")
  elseif not plugin then
    out:not_found("the plugin that srun needs for your MPI; MpiDefault is %s. `site check --run` tries it.", default)
  end
end

---@param out Page
---@param partition Partition
---@return Fields
function slurm.partition_fields(out, partition)
  local models = clusters.gpu_types(partition)
  if #models > 1 then
    out:comment("Its GPUs differ; gpu_type chooses among %s.", table.concat(models, ", "))
  end
  return {}
end

return slurm
