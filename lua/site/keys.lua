-- Every key of a site file. Checking, layering, `site show`, the reference and editors' completion read these rows.
local schedulers = require "scheduler.all"
local schema = require "schema"
local units = require "units"

local keys = {}

local lines = schema.list(schema.line, true)
local command = schema.list(schema.line)
local variable = schema.matching("a variable's name", "^[%a_][%w_]*$")
local ssh_host = schema.matching("a host's name or user@host", "^[%w_][%w_.@:,%%%[%]-]*$")
local cuda_arch = schema.matching('an architecture such as "sm_70"', "^%l[%w_-]*$")
local env_value = schema.simple("a string or a number", "string|number", function(value)
  local plain = type(value) == "number" or type(value) == "boolean" or type(value) == "string" and not value:find("\0")
  return plain and units.value_text(value) or nil
end)

local compilers = schema.record("qsweep.Compilers", {
  { key = "cc", kind = schema.line, default = "cc", doc = "`$CC`" },
  { key = "cxx", kind = schema.line, default = "c++", doc = "`$CXX`" },
  { key = "mpicc", kind = schema.line, default = "mpicc", doc = "`$MPICC`" },
  { key = "fc", kind = schema.line, doc = "`$FC`; by default the one that a module names, or the first on `PATH`" },
  { key = "mpicxx", kind = schema.line, doc = "`$MPICXX`; by default the one that a module names, or `mpicxx`" },
  { key = "mpifc", kind = schema.line, doc = "`$MPIFC`; by default the one that a module names, or `mpifort`" },
  { key = "nvcc", kind = schema.line, default = "nvcc", doc = "`$NVCC`; by default the one in `cuda.path`" },
  { key = "sycl", kind = schema.line, doc = "`$SYCLCC`, with its options, as in `icpx -fsycl`" },
})

local cuda = schema.record("qsweep.Cuda", {
  { key = "path", kind = schema.line, doc = "`$CUDA_PATH`; without it, the toolkit of the node's nvcc" },
  { key = "arch", kind = cuda_arch, doc = "`$CUDA_ARCH`; without it, that of the node's GPU, else `native`" },
})

local limits = schema.record("qsweep.Limits", {
  { key = "max_jobs", kind = schema.positive, default = 300,
    doc = "the most jobs to have in the queue; each array task and your other jobs count" },
  { key = "max_array", kind = schema.positive, default = 1000, doc = "the most tasks in one array; 1 means no arrays" },
  { key = "job_time", kind = schema.duration, default = "1h",
    doc = "points are packed into a job until their `time` limits add up to this" },
  { key = "poll", kind = schema.duration, default = "60s", doc = "the time between two queries of the queue" },
  { key = "file_lag", kind = schema.duration_from(0), default = "30s",
    doc = "how long to wait for the files of a job that has gone without a last word" },
})

local ssh = schema.record("qsweep.Ssh", {
  { key = "host", kind = ssh_host, doc = "the machine, as you would give it to ssh" },
  { key = "jump", kind = ssh_host, doc = "a gateway, as for `ssh -J`" },
  { key = "dir", kind = schema.line, default = "qsweep-runs", doc = "the stores' folder there, from your home" },
})

---Keys that any layer may set.
---@type Row[]
local settings = {
  { key = "cores", kind = schema.positive, doc = "cores per node" },
  { key = "gpus", kind = schema.count, doc = "GPUs per node; where `cores` is given, none unless stated" },
  { key = "nodes", kind = schema.positive, doc = "the most nodes that a job can have" },
  { key = "memory", kind = schema.memory, doc = "memory per node" },
  { key = "gpu_memory", kind = schema.memory, doc = "memory per GPU" },
  { key = "max_time", kind = schema.duration, doc = "the longest job that the partition and the QoS allow" },
  { key = "account", kind = schema.word, doc = "the project to charge" },
  { key = "qos", kind = schema.word, doc = "the quality of service" },
  { key = "filesystems", kind = schema.list(schema.word, true), doc = "the file systems that a job must name" },
  { key = "gpu_type", kind = schema.word, doc = "the scheduler's name for the kind of GPU to ask for" },
  { key = "directives", kind = lines, default = {}, appends = true,
    doc = "more scheduler options, one each, as in `--constraint=a100`" },
  { key = "modules", kind = schema.list(schema.matching("one module's name", "^%-?[^%s-]%S*$"), true), default = {},
    appends = true, doc = "modules to load, in order; `-gnu` drops an earlier layer's `gnu/11`" },
  { key = "purge_modules", kind = schema.boolean, default = true,
    doc = "where `modules` lists any, first unload those that the job inherits" },
  { key = "scripts", kind = schema.list(schema.path, true), default = {}, appends = true,
    doc = "files to source after the modules, such as oneAPI's setvars.sh" },
  { key = "env", kind = schema.map(variable, env_value), default = {}, doc = "variables to export after the scripts" },
  { key = "compilers", kind = compilers, default = {}, doc = "the compilers that builds see" },
  { key = "cuda", kind = cuda, default = {}, doc = "the CUDA Toolkit" },
  { key = "launcher", kind = command, doc = "replaces the scheduler's launcher, and gets `-n TASKS`" },
  { key = "profilers", kind = schema.map(schema.word, command), default = {},
    doc = "commands for `--profile`, beside nsys, nvprof and ncu; `$PROFILE` is the rank's file, without an ending" },
  { key = "build_on", kind = schema.one_of({ "compute", "login" }), default = "compute",
    doc = "`login` builds before submitting, for nodes without compilers" },
  { key = "scratch", kind = schema.path, doc = "where points run; by default inside the store" },
  { key = "limits", kind = limits, default = {}, doc = "how hard to press the queue" },
}

---@return string[] sorted
function keys.scheduler_names()
  local names = schedulers.for_sites()
  table.sort(names)
  return names
end

---@type Kind
local scheduler = {
  annotation = "string",
  check = function(value, place)
    return schedulers.is_for_sites(value) and value or schema.one_of(keys.scheduler_names()).check(value, place)
  end,
}

local layer = schema.record("qsweep.Layer", settings, {
  { key = "description", kind = schema.line, doc = "one line for `site list`" },
})

---Keys that choose layers, which a sweep's own `sites` may also set.
---@type Row[]
local choices = {
  { key = "partitions", kind = schema.map(schema.word, layer), doc = "settings for each partition" },
  { key = "default_partition", kind = schema.word, doc = "the one to use without `--partition`" },
  { key = "toolchains", kind = schema.map(schema.word, layer), doc = "settings for each toolchain" },
  { key = "default_toolchain", kind = schema.word, doc = "the one to use without `--toolchain`" },
}

---@type Row[]
local identity = {
  { key = "scheduler", kind = scheduler, doc = "the only required key" },
  { key = "description", kind = schema.line, doc = "one line for `site list`" },
  { key = "extends", kind = schema.line, doc = "a site to start from, by name or by a path from this file" },
  { key = "hosts", kind = lines, doc = "patterns of the login hosts that select this site" },
  { key = "ssh", kind = ssh, doc = "makes the site remote" },
  { key = "needs_account", kind = schema.boolean, doc = "refuse to submit without an `account`" },
  { key = "detect", kind = schema.boolean,
    doc = "take cores, memory, GPUs, compilers and CUDA from this machine where the file is silent" },
}

keys.site = schema.record("qsweep.Site", identity, choices, settings)
keys.override = schema.record("qsweep.SiteOverride", choices, settings)

---The schedulers that have each of the keys that are not common to all; nil until `keys.complete` has run.
---@type table<string, string[]>?
keys.schedulers_with = nil

---Adds what only the schedulers' files know. Loading them all would slow every command, so this waits until a file
---has a key that is not common to all.
function keys.complete()
  if keys.schedulers_with then
    return
  end
  local with = {}
  for _, name in ipairs(schedulers.names) do
    for _, row in ipairs(schedulers.get(name).keys or {}) do
      if not with[row.key] then
        with[row.key] = {}
        keys.site.add(row)
        keys.override.add(row)
        layer.add(row)
      end
      table.insert(with[row.key], name)
    end
  end
  keys.schedulers_with = with
  scheduler.annotation = schema.one_of(keys.scheduler_names()).annotation
end
keys.site.complete, keys.override.complete, layer.complete = keys.complete, keys.complete, keys.complete

keys.profilers = {
  nsys = { "nsys", "profile", "--force-overwrite", "true", "-o", "$PROFILE" },
  nvprof = { "nvprof", "--print-api-trace", "--print-gpu-trace", "--normalized-time-unit", "col",
    "--log-file", "$PROFILE.log" },
  ncu = { "ncu", "--force-overwrite", "--log-file", "$PROFILE.log", "-o", "$PROFILE" },
}

return keys
