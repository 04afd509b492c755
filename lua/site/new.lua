-- `site new`: from what a machine told, to the text of its site file.
local files = require "site.files"
local keys = require "site.keys"
local listings = require "site.listings"
local mistakes = require "mistakes"
local page = require "site.page"
local partitions = require "site.partitions"
local software = require "site.software"
local survey = require "site.probe"
local units = require "units"

local new = {}

---Checks the options before any machine is asked.
---@param options Options
---@return { may_have_queue: boolean }
function new.request(options)
  keys.site.check({ scheduler = options.scheduler, ssh = { host = options.ssh, jump = options.jump } },
    { file = "site new" })
  if options.jump and not options.ssh then
    mistakes.add({ file = "--jump" }, "it needs --ssh HOST")
  end
  if #options.from > 0 and options.scheduler == "local" then
    mistakes.add({ file = "--from" }, "a site with --scheduler local has no partitions to read")
  end
  mistakes.raise()
  return { may_have_queue = options.scheduler ~= "local" }
end

---@param answers Survey
---@return string
local function scheduler_of(answers)
  local told = answers.told
  local has_bridge = told.ccc_msub and (told.ccc_mpinfo or answers.failed.ccc_mpinfo or not told.sbatch)
  return has_bridge and "ccc_msub" or told.sbatch and "slurm" or "local"
end

---@param answers Survey
---@param paths string[]
---@return Cluster? cluster
---@return string? problem
local function read_saved(answers, paths)
  local texts = {}
  for i, path in ipairs(paths) do
    texts[i] = answers.told["saved" .. i]
    local alone = listings.read({ texts[i] })
    if #alone.partitions == 0 and not alone.max_array and not next(alone.normal_qos) then
      return nil, ("%s: %s; save the output of `scontrol show partition; scontrol show node`, or of ccc_mpinfo")
        :format(path, listings.explain(texts[i]))
    end
  end
  return listings.read(texts)
end

---@param answers Survey
---@param cluster Cluster
---@param scheduler string
---@return string
local function why_no_partition(answers, cluster, scheduler)
  local first, failed = cluster.partitions[1], answers.failed
  if first then
    return ("no partition can take a job: %s is left out because %s"):format(first.name, first.closed or "of its name")
  end
  local words = failed.ccc_mpinfo or failed.partitions or failed.config or failed.sinfo
  return ("%s lists no partition%s\nif this machine is no cluster's login node, add --scheduler local")
    :format(scheduler, words and ": " .. (words:sub(-300):match("([^\n]+)%s*$") or "its command failed") or "")
end

---Two sites that list one host would make every command without --site fail.
---@return string?
local function site_with_this_host()
  for _, file in ipairs(files.visible()) do
    local site = file.folder == 1 and files.load(file.name, { file = file.path })
    pcall(mistakes.raise) -- another file's mistakes are not this command's
    if site and files.claims_this_host(site) then
      return file.path
    end
  end
end

---@param out Page
---@param host string?
---@param is_cluster boolean
local function write_hosts(out, host, is_cluster)
  local taken = site_with_this_host()
  if not host or not host:find("^[%w_][%w_.-]*$") or host:find("^localhost") then
    out:not_found('a name for this host: hosts = { "PATTERN" }, selects this site without --site.')
  elseif taken then
    out:comment("No hosts, since %s lists this one.", taken)
  else
    local stem, domain = host:match("^([^.]-[^.%d])%d+(%..*)$")
    stem = stem or host:match("^([^.]-[^.%d])%d+$")
    local pattern = is_cluster and stem and stem .. "[0-9]*" .. (domain or "") or host
    out:set("hosts", page.list({ pattern }), "selects this site without --site")
  end
end

---@param bytes string?
---@return string|false
local function whole_size(bytes)
  local number = math.tointeger(tonumber(bytes or "0")) or 0
  local unit = number >= 1 << 34 and 1 << 30 or 1 << 20
  return number >= unit and units.size_text(number // unit * unit)
end

---@param out Page
---@param told table<string, string>
local function write_machine(out, told)
  out:set("cores", math.tointeger(tonumber(told.cores or "")) or false, "physical ones")
  out:set("memory", whole_size(told.memory))
  out:set("gpus", math.tointeger(tonumber(told.gpus or "0")),
    not told.gpus and told.nvidia_smi and "NOT FOUND: nvidia-smi shows no card; see `qsweep gpus`" or nil)
  out:set("gpu_memory", whole_size(told.gpu_memory))
end

---@param cluster Cluster
---@return boolean
local function may_have_gpus(cluster)
  for _, partition in ipairs(partitions.usable(cluster)) do
    if survey.offer(partition).gpus ~= 0 then
      return true
    end
  end
  return false
end

---@param out Page
---@param options Options
---@param told table<string, string>
---@param scheduler string
---@param cluster Cluster?
local function write_site(out, options, told, scheduler, cluster)
  local where = cluster and cluster.name or told.host
  out:set("description", where and (cluster and "Cluster " or "Machine ") .. where:gsub("%c", " ") or false)
  out:set("ssh", { "host", options.ssh or false, "jump", options.jump or false })
  if not options.ssh then
    write_hosts(out, told.host, cluster ~= nil)
  end
  out:set("scheduler", scheduler)
  if not cluster then
    write_machine(out, told)
  end
  if #options.from > 0 then
    out:not_found("modules, compilers, MPI and CUDA, which no listing shows.")
  else
    software.write(out, told, {
      may_have_gpus = cluster and may_have_gpus(cluster) or not cluster and (told.gpus or told.nvcc) ~= nil,
      arch = not cluster and told.cuda_arch or nil, -- a login node's card says nothing of the others
      srun_cluster = scheduler == "slurm" and cluster or nil,
    })
  end
  if cluster then
    partitions.write(out, cluster, scheduler)
  end
end

---@param options Options with the machine's answers as `survey`
---@return { text: string?, summary: string?, problem: string? }
function new.site(options)
  local answers = survey.read(options.survey)
  local scheduler, cluster, problem = options.scheduler or scheduler_of(answers), nil, nil
  if #options.from > 0 then
    cluster, problem = read_saved(answers, options.from)
    scheduler = options.scheduler or cluster and cluster.is_bridge and "ccc_msub" or "slurm"
  elseif scheduler ~= "local" then
    cluster = survey.cluster(answers, scheduler)
  end
  local usable = cluster and #partitions.usable(cluster)
  if problem or cluster and usable == 0 then
    return { problem = problem or why_no_partition(answers, cluster --[[@as Cluster]], scheduler) }
  end

  local out = page.new()
  out:comment("Written by `qsweep site new`. After any change, prove it with `qsweep site check %s --run`.",
    (options.name:gsub("%.lua$", "")))
  out:block("return {", "}", function()
    write_site(out, options, answers.told, scheduler, cluster)
  end)
  local found = usable and ("%s with %d partition%s"):format(scheduler, usable, usable == 1 and "" or "s")
    or "a machine with no scheduler"
  return {
    text = table.concat(out.lines, "\n") .. "\n",
    summary = "found " .. found .. (out.missing > 0 and "; the file marks what was NOT FOUND" or ""),
  }
end

return new
