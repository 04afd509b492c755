-- Bridge, the commands that TGCC and CCRT put in front of Slurm.
local clusters = require "site.cluster"
local directives = require "scheduler.directives"
local replies = require "scheduler.replies"
local slurm = require "schedulers.slurm"
local slurm_listings = require "schedulers.slurm.listings"
local slurm_options = require "schedulers.slurm.options"

local count = replies.count

local bridge = {
  flags = { has_queue = true, allocates = true, multi_node = true, arrays = true, gpus_follow_cores = true },
  submit_command = "ccc_msub",
  precedence = 2,
  saved_listings = "ccc_mpinfo",
  job_variables = { "^BRIDGE_" },
  deciding_variables = slurm.deciding_variables,
  step_variable = slurm.step_variable,
  keys = slurm.keys,
  causes = slurm.causes,
  check_hints = {
    cpus_variable = slurm.check_hints.cpus_variable,
    gpus_advice = ", or correct cores, which bring the GPUs",
    mpi_settings = slurm.check_hints.mpi_settings,
  },
  read_submit = slurm.read_submit,
  read_queue = slurm.read_queue,
  read_cancel = slurm.read_cancel,
  read_nodes = slurm.read_nodes,
}

local LETTERS = {
  r = "--job-name", o = "--output", e = "--error", N = "--nodes", n = "--ntasks", c = "--cpus-per-task",
  T = "--time", q = "--partition",
}

---ccc_msub ignores what it does not know, and drops every directive over one that its shell cannot evaluate.
---@param text string
---@return string line
---@return string? problem
local function check_directive(text)
  local extra = text:match('^%-E%s+"(.*)"$') or text:match("^%-E%s+(.*)$") or text:match("^%-%-.*$")
  if (extra or text):find("[^%w_.,:/@=+%% -]") then
    return text, "ccc_msub would mangle it; use only letters, digits and _.,:/@=+%-"
  elseif extra then
    return ('-E "%s"'):format(extra), slurm_options.taken_among(extra)
  end
  local problem = slurm_options.taken(LETTERS[text:match("^%-(%a)")])
  if not problem and not text:find("^%-[xwW]$") and not text:find("^%-[AQmMaSL@] +%S+$") then
    problem = 'expected one option and its value, as in "-Q long", or an sbatch option, as in "--constraint=a100"'
  end
  return text, problem
end

---@param site table
---@param place Place
function bridge.complete_site(site, place)
  directives.prepare(site, place,
    { prefix = "#MSUB", example = "--constraint=a100", check = check_directive, deciding = slurm_options.deciding })
  slurm_options.find_clusters(site)
end

---@param site table
---@param job Job
---@param states_memory boolean
---@return string[]
local function without_overruled(site, job, states_memory)
  local kept = {}
  for _, line in ipairs(site.directives) do
    local extra = line:match('^%-E "(.*)"$')
    if extra then
      extra = slurm_options.without_overruled({ extra }, job, site, states_memory)[1]
      kept[#kept + 1] = extra and ('-E "%s"'):format(extra)
    elseif not (states_memory and line:find("^%-M ") or site.account_is_given and line:find("^%-A ")) then
      kept[#kept + 1] = line
    end
  end
  return kept
end

---@param job Job
---@param site table
---@return string[]
function bridge.directives(job, site)
  local per_node, per_core = slurm_options.memory_of(job, site, site.memory_request or "core")
  return directives.lines("#MSUB ", {
    { "-r %s", job.name },
    { "-q %s", site.partition },
    { "-A %s", site.account },
    { "-Q %s", site.qos },
    { "-m %s", table.concat(site.filesystems or {}, ",") },
    { "-N %d", job.nodes },
    { "-n %d", job.tasks },
    { "-c %d", job.cpus_per_task },
    { "-M %d", per_core },
    { "-x", job.exclusive },
    { "-T %d", job.time_s },
    { "-o %s", slurm_options.log_path(job) },
    { "-e %s", slurm_options.log_path(job) },
    { "-W", true }, -- a centre may make jobs of one name wait for each other
    { '-E "--ntasks-per-node=%d --open-mode=append"', job.tasks_per_node },
    { '-E "--array=0-%d"', job.array_size and job.array_size - 1 },
    { '-E "--nodelist=%s"', job.node },
    { '-E "--mem=%dM"', per_node },
  }, without_overruled(site, job, (per_node or per_core) ~= nil))
end

---With -K, ccc_mprun passes on no option of Slurm's, and so none of the site's directives.
---@param job Job
---@param site table
---@return string[]
function bridge.interactive(job, site)
  local _, per_core = slurm_options.memory_of(job, site, site.memory_request == "none" and "none" or "core")
  local options = directives.lines("", {
    { "-p%s", site.partition },
    { "-A%s", site.account },
    { "-Q%s", site.qos },
    { "-m%s", table.concat(site.filesystems or {}, ",") },
    { "-N%d", job.nodes },
    { "-n%d", job.nodes }, -- one wide task on each, or the nodes would get unequal shares
    { "-c%d", job.tasks_per_node * job.cpus_per_task },
    { "-M%d", per_core },
    { "-x", job.exclusive },
    { "-T%d", job.time_s },
  })
  return slurm_options.on_first_node(job, { "ccc_mprun", "-K", table.unpack(options) })
end

---@param cluster Cluster
---@param row table<string, string> of ccc_mpinfo, where the second of two columns named TOTAL counts nodes
local function read_partition_row(cluster, row)
  local cores, per_core = count(row.CPN), count(row.MPC)
  if cores then
    local partition = clusters.partition(cluster, row.PARTITION)
    slurm_listings.set_state(partition, row.STATUS)
    clusters.add_nodes(partition, { name = "all", count = count(row.TOTAL) or 0, cpus = cores,
      memory_mib = per_core and per_core * cores, gpus = count(row.GPN) })
  end
end

---ccc_mqinfo leaves cells empty, and aligns them to the right.
---@param limits table<string, { max_time: integer?, max_jobs: integer? }> of the QoS normal, by partition or "*"
---@param header string
---@param line string
local function read_qos_row(limits, header, line)
  local partition, time = line:match("^%s*normal%s+(%S+)%s.*%s(%S+)%s*$")
  local _, last = header:upper():find("MAXSUB")
  if partition then
    local max_jobs = count(line:sub(1, last):match("%d*$"))
    limits[partition] = { max_time = slurm_listings.seconds(time), max_jobs = max_jobs ~= 0 and max_jobs or nil }
  end
end

---@param texts string[] output of ccc_mpinfo, ccc_mqinfo and `scontrol show config`, in any mix
---@return Cluster
function bridge.read_saved(texts)
  local cluster, limits = clusters.new(), {}
  for _, text in ipairs(texts) do
    slurm_listings.each_row(text, function(row, header, line)
      if header:upper():find("MAXSUB") then
        read_qos_row(limits, header, line)
      else
        read_partition_row(cluster, row)
      end
    end)
    slurm_listings.read_config(cluster, text)
  end
  for _, partition in ipairs(cluster.partitions) do
    local own = limits[partition.name] or limits["*"] or {}
    partition.max_time, partition.max_jobs = own.max_time, own.max_jobs
  end
  cluster.qos, cluster.max_jobs = next(limits) and "normal", (limits["*"] or {}).max_jobs
  return cluster
end

---@param text string
---@return string?
function bridge.explain_saved(text)
  return text:find("BATCHID") and "it lists jobs, not partitions" or nil
end

---Bridge counts cores in its own way, so Slurm's listing only fills in the time limits and the default.
---@param probe Probe
---@return Cluster
function bridge.read_cluster(probe)
  local told = probe.told
  if not told.ccc_mpinfo then
    return slurm.read_cluster(probe)
  end
  local cluster = bridge.read_saved({ told.ccc_mpinfo, told.ccc_mqinfo or "", told.config or "" })
  for _, listed in ipairs(slurm.read_saved({ told.partitions }).partitions) do
    local partition = cluster.by_name[listed.name]
    if partition then
      partition.is_default = listed.is_default
      if listed.max_time and listed.max_time < (partition.max_time or math.maxinteger) then
        partition.max_time = listed.max_time
      end
    end
  end
  return cluster
end

---@param out Page
function bridge.write_site(out)
  out:not_found('the file systems that jobs need: filesystems = { "scratch", "work" },')
end

return bridge
