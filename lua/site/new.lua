-- `site new`: from what a machine told, to the text of its site file.
local clusters = require "site.cluster"
local files = require "site.files"
local keys = require "site.keys"
local mistakes = require "mistakes"
local page = require "site.page"
local partitions = require "site.partitions"
local probe = require "site.probe"
local schedulers = require "scheduler.all"
local software = require "site.software"
local units = require "units"

local new = {}

---Checks the options before any machine is asked.
---@param options Options
function new.request(options)
  keys.site.check({ scheduler = options.scheduler, ssh = { host = options.ssh, jump = options.jump } },
    { file = "site new" })
  if options.jump and not options.ssh then
    mistakes.add({ file = "--jump" }, "it needs --ssh HOST")
  end
  mistakes.raise()
  if #options.from > 0 and options.scheduler and not schedulers.get(options.scheduler).read_saved then
    mistakes.fatal({ file = "--from" }, "a site with --scheduler %s has no %s to read", options.scheduler,
      schedulers.get(options.scheduler).flags.has_queue and "saved listings" or "partitions")
  end
end

---The scheduler that was named, or else those that are installed, the likeliest first.
---@param options Options with the machine's answers as `answers`
---@return string[]
function new.schedulers(options)
  local told, names = probe.read(options.answers).told, { options.scheduler }
  for _, name in ipairs(options.scheduler and {} or schedulers.for_sites()) do
    names[#names + 1] = told["installed_" .. name] and name or nil
  end
  return #names > 0 and names or { schedulers.without_queue() }
end

---@param cluster Cluster
---@return boolean
local function is_empty(cluster)
  return #cluster.partitions == 0 and not cluster.max_array and not cluster.qos
end

---@param readers string[] the schedulers that read saved listings
---@param text string
---@return string? problem
local function why_unreadable(readers, text)
  local why, commands = nil, {}
  for i, name in ipairs(readers) do
    local scheduler = schedulers.get(name)
    if not is_empty(scheduler.read_saved({ text })) then
      return nil
    end
    why = why or scheduler.explain_saved and scheduler.explain_saved(text)
    commands[#readers + 1 - i] = scheduler.saved_listings
  end
  return ("%s; save the output of %s"):format(why or "it lists no partition", table.concat(commands, ", or of "))
end

---The listings tell the scheduler too, where none is named.
---@param answers Probe
---@param options Options
---@return string? scheduler
---@return Cluster? cluster
---@return string? problem
local function read_saved(answers, options)
  local texts, readers = {}, {}
  for _, name in ipairs(schedulers.for_sites()) do
    readers[#readers + 1] = schedulers.get(name).read_saved and name or nil
  end
  for i, path in ipairs(options.from) do
    texts[i] = answers.told["saved" .. i]
    local problem = why_unreadable(readers, texts[i])
    if problem then
      return nil, nil, path .. ": " .. problem
    end
  end
  table.insert(readers, 1, options.scheduler or readers[1])
  for _, name in ipairs(readers) do
    local cluster = schedulers.get(name).read_saved(texts)
    if #cluster.partitions > 0 then
      return options.scheduler or name, cluster
    end
  end
  return nil, nil, "no file of --from lists a partition"
end

---@param answers Probe
---@param cluster Cluster
---@param scheduler string
---@return string
local function why_no_partition(answers, cluster, scheduler)
  local first, words = cluster.partitions[1], answers.first_failure
  if first then
    return ("no partition can take a job: %s is left out because %s"):format(first.name, first.closed or "of its name")
  end
  return ("%s lists no partition%s\nif this machine is no cluster's login node, add --scheduler %s"):format(scheduler,
    words and ": " .. (words:sub(-300):match("([^\n]+)%s*$") or "its command failed") or "", schedulers.without_queue())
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
    not told.gpus and told.gpu_tool and "NOT FOUND: the GPU maker's tool shows no card; see `qsweep gpus`" or nil)
  out:set("gpu_memory", whole_size(told.gpu_memory))
end

---@param cluster Cluster
---@return boolean
local function may_have_gpus(cluster)
  for _, partition in ipairs(partitions.usable(cluster)) do
    if clusters.offer(partition).gpus ~= 0 then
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
    })
  end
  if cluster then
    local write_own = schedulers.get(scheduler).write_site
    if write_own then
      write_own(out, cluster, #options.from > 0 and {} or told)
    end
    partitions.write(out, cluster, schedulers.get(scheduler))
  end
end

---@param options Options with the machine's answers as `answers`
---@return { text: string?, summary: string?, problem: string? }
function new.site(options)
  local answers = probe.read(options.answers)
  local scheduler, cluster, problem = options.scheduler, nil, nil ---@type any, Cluster?, string?
  if #options.from > 0 then
    scheduler, cluster, problem = read_saved(answers, options)
  elseif schedulers.get(scheduler).flags.has_queue then
    cluster = schedulers.get(scheduler).read_cluster(answers)
  end
  local usable = cluster and #partitions.usable(cluster)
  if problem or cluster and usable == 0 then
    return { problem = problem or why_no_partition(answers, cluster --[[@as Cluster]], scheduler) }
  end

  local out = page.new()
  out:comment("Written by `qsweep site new`. After any change, check it with `qsweep site check %s --run`.",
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
