-- The options of sbatch and salloc: those that a site gives, and those of a job.
local directives = require "scheduler.directives"
local mistakes = require "mistakes"
local schema = require "schema"

local options = {}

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

options.deciding = {
  "%-%-constraint", "^%-C", "%-%-nodelist", "^%-w%s*%S", "%-%-gres", "%-%-gpu", "%-%-exclusive", "^%-x$", "%-%-hint",
  "%-%-cpu%-freq", "%-%-threads%-per%-core", "%-%-distribution", "%-%-switches", "%-%-cluster",
}

---@param option string?
---@return string? problem
function options.taken(option)
  for _, name in ipairs(option and mistakes.sorted_keys(TAKEN) or {}) do
    if name:sub(1, #option) == option then -- sbatch takes any unambiguous start of a name
      return directives.taken(name, TAKEN[name])
    end
  end
end

---@param text string options of sbatch
---@return string? problem
function options.taken_among(text)
  for word in text:gsub('%b""', ""):gsub("%b''", ""):gmatch("%S+") do
    local problem = options.taken(word:match("^%-%-[%w-]+") or LETTERS[word:match("^%-(%a)")])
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
  return text, options.taken_among(text)
end

---Sets `site.clusters`. The variable counts like the option, and the option wins.
---@param site table
---@param short string? a pattern for the option's short form
function options.find_clusters(site, short)
  site.clusters = not site.ssh and os.getenv("SLURM_CLUSTERS") or ""
  for _, line in ipairs(site.directives) do
    site.clusters = line:match("%-%-clusters?[= ]([%w_.,-]+)") or short and line:match(short) or site.clusters
  end
end

---@param site table
---@param place Place
function options.complete_site(site, place)
  directives.prepare(site, place,
    { prefix = "#SBATCH", example = "--constraint=a100", check = check_directive, deciding = options.deciding })
  options.find_clusters(site, "^%-M ?([%w_.,-]+)")
  local inherited_account = not site.ssh and os.getenv("SBATCH_ACCOUNT") or ""
  if not site.account and inherited_account ~= "" then
    site.account = schema.word.check(inherited_account, { file = "SBATCH_ACCOUNT" })
  end
end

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
function options.memory_of(job, site, request)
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
function options.without_overruled(lines, job, site, states_memory)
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
  local per_node, per_core = options.memory_of(job, site, request)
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
  }, options.without_overruled(site.directives, job, site, (per_node or per_core) ~= nil))
end

---No directive can hold some paths. The job writes its log itself, so only Slurm's own words are then lost.
---@param job Job
---@return string
function options.log_path(job)
  return job.log_stem and job.log_stem .. (job.array_size and ".%a.log" or ".0.log") or "/dev/null"
end

---@param job Job
---@param site table
---@return string[]
function options.directives(job, site)
  local lines = resource_options(job, site, "#SBATCH ")
  local more = directives.lines("#SBATCH ", {
    { "--array=0-%d", job.array_size and job.array_size - 1 },
    { "--output=%s", options.log_path(job) },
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
function options.on_first_node(job, words)
  add_words("srun --interactive --preserve-env" .. (job.has_terminal and " --pty" or ""), words)
  add_words("env -u SLURM_STEP_ID -u SLURM_STEPID", words) -- or an MPI program would take itself for a rank of it
  return words
end

---@param job Job
---@param site table
---@return string[]
function options.interactive(job, site)
  local words = { "salloc" }
  for _, line in ipairs(resource_options(job, site, "")) do
    if not directives.matches(line, BATCH_ONLY) then
      add_words(line, words)
    end
  end
  return options.on_first_node(job, words)
end

return options
