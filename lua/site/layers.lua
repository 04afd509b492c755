-- Lays a site's partition and toolchain, a sweep's overrides and the command line over the site.
local keys = require "site.keys"
local mistakes = require "mistakes"
local native = require "native"
local page = require "site.page"
local schedulers = require "scheduler.all"
local schema = require "schema"

local layers = {}

layers.compiler_variables = { cc = "CC", cxx = "CXX", mpicc = "MPICC", nvcc = "NVCC", sycl = "SYCLCC" }
---Where a site does not name these, a job keeps what its modules set, and else looks on the PATH.
layers.optional_compiler_variables = { fc = "FC", mpicxx = "MPICXX", mpifc = "MPIFC" }
local OPTIONAL_COMPILERS = {
  fc = { "gfortran", "ifx", "ifort", "nvfortran", "flang" }, mpicxx = { "mpicxx" }, mpifc = { "mpifort", "mpif90" },
}

---The command line's options, by name. `set` is a list.
---@alias Options table<string, any>

---@param what "partition"|"toolchain"
---@param site table
---@param path string
---@param option string?
---@return string name "" for none
local function choose(what, site, path, option)
  local names = mistakes.sorted_keys(site[what .. "s"] or {})
  local name = option or site["default_" .. what] or #names == 1 and names[1] or nil
  local place = option and { file = "--" .. what } or { file = path, path = "default_" .. what }
  if not name then
    if #names > 0 and what == "partition" then
      mistakes.add({ file = path }, "there is no default_partition; choose with --partition among %s",
        table.concat(names, ", "))
    end
    return ""
  end
  -- A site that lists no partitions takes any that its scheduler may have.
  if #names == 0 and what == "partition" and schedulers.get(site.scheduler).flags.has_queue then
    return schema.word.check(name, place) or ""
  elseif not (site[what .. "s"] or {})[name] then
    mistakes.add(place, 'unknown %s "%s" for %s; %s', what, name, path, mistakes.suggest(name, names))
  end
  return name
end

---@param variable string names the user's own choice
---@param ... string
---@return string?
local function first_program(variable, ...)
  if (os.getenv(variable) or "") ~= "" then
    return os.getenv(variable)
  end
  for _, name in ipairs({ ... }) do
    if native.find_program(name) then
      return name
    end
  end
end

---@type Machine? asked once, since `site check` applies the layers for each choice
local probed

---@return table
local function detected_layer()
  local machine = probed or native.machine()
  probed = machine
  local nvcc = native.find_program("nvcc") or native.find_program("/usr/local/cuda/bin/nvcc")
  local toolkit = nvcc and nvcc:match("^(.*)/bin/nvcc$")
  if toolkit and not native.resolve(toolkit .. "/include/cuda_runtime.h") then
    toolkit = nil -- a wrapper, which the job asks
  end
  return {
    cores = machine.cores, memory = machine.memory, gpus = machine.gpus, gpu_memory = machine.gpu_memory,
    compilers = { cc = first_program("CC", "gcc", "clang"), cxx = first_program("CXX", "g++", "clang++") },
    cuda = { arch = machine.cuda_arch, path = toolkit },
  }
end

---The names of `env`, each after those that its value uses.
---@param env table<string, string>
---@return string[]
local function export_order(env)
  local order, seen = {}, {}
  ---@param name string
  local function visit(name)
    if env[name] and not seen[name] then
      seen[name] = true
      for used in env[name]:gmatch("%${?([%a_][%w_]*)") do
        visit(used)
      end
      order[#order + 1] = name
    end
  end
  for _, name in ipairs(mistakes.sorted_keys(env)) do
    visit(name)
  end
  return order
end

---@param listed string[]
---@return string[]
local function without_dropped_modules(listed)
  local modules = {}
  for _, name in ipairs(listed) do
    local dropped = name:match("^%-(.*)")
    for i = dropped and #modules or 0, 1, -1 do
      local shorter = math.min(#modules[i], #dropped) + 1 -- either may lack the version
      if (modules[i] .. "/"):sub(1, shorter) == (dropped .. "/"):sub(1, shorter) then
        table.remove(modules, i)
      end
    end
    modules[#modules + 1] = not dropped and name or nil
  end
  return modules
end

---@param site table
local function let_env_name_compilers(site)
  local from_env = {}
  for key, variable in pairs(layers.compiler_variables) do
    from_env[key] = site.env and site.env[variable] and "$" .. variable
  end
  site.compilers = schema.merge(keys.site, { compilers = from_env }, { compilers = site.compilers }).compilers
end

---@param site table
local function list_compilers(site)
  site.compiler_variables, site.compiler_commands = {}, {}
  for _, variables in ipairs({ layers.compiler_variables, layers.optional_compiler_variables }) do
    for _, key in ipairs(mistakes.sorted_keys(variables)) do
      if site.compilers[key] or variables == layers.compiler_variables then
        table.insert(site.compiler_variables, variables[key])
        table.insert(site.compiler_commands, site.compilers[key] or "")
      end
    end
  end
end

---@param site table
---@param path string
local function refuse_other_schedulers_keys(site, path)
  for key, names in pairs(keys.schedulers_with or {}) do
    local is_own = (" " .. table.concat(names, " ") .. " "):find(" " .. site.scheduler .. " ", 1, true)
    if site[key] ~= nil and not is_own then
      mistakes.add({ file = path, path = key }, "it is a key of %s, and the scheduler here is %s",
        table.concat(names, " and "), site.scheduler)
    end
  end
end

---@param site table
---@param path string
local function hand_to_scheduler(site, path)
  local scheduler = schedulers.get(site.scheduler)
  site.flags, site.check_hints = scheduler.flags, scheduler.check_hints or {}
  site.clusters, site.deciding_directives = "", {}
  if scheduler.complete_site then
    scheduler.complete_site(site, { file = path })
  end
  local flat = {}
  for key, value in pairs(site) do
    flat[key] = value
  end
  flat.partitions, flat.toolchains = nil, nil
  site.for_scheduler = page.literal(flat)
  site.deciding_variables, site.step_variable = scheduler.deciding_variables or {}, scheduler.step_variable
end

---Fills in what follows from the rest.
---@param site table
---@param path string
local function complete(site, path)
  local flags = schedulers.get(site.scheduler).flags
  let_env_name_compilers(site)
  if site.detect and not site.ssh and not flags.has_queue then
    site.may_oversubscribe = site.cores == nil
    for key, value in pairs(schema.merge(keys.site, detected_layer(), site)) do
      site[key] = value
    end
  end
  site.gpus_known = site.gpus ~= nil or site.cores ~= nil
  site.gpus = site.gpus or 0
  site.nodes = not flags.multi_node and 1 or site.nodes
  schema.fill_defaults(keys.site, site)
  site.modules = without_dropped_modules(site.modules)
  site.env_names, site.env_values = export_order(site.env), {}
  for i, name in ipairs(site.env_names) do
    site.env_values[i] = site.env[name]
  end
  list_compilers(site)
  hand_to_scheduler(site, path)
  if site.ssh and not site.ssh.host then
    mistakes.add({ file = path, path = "ssh" }, 'host is missing; write ssh = { host = "NAME" }')
  end
end

---@param allocation Allocation
---@param options Options
---@return string?
local function partition_of(allocation, options)
  if options.partition and allocation.partition and options.partition ~= allocation.partition then
    mistakes.add({ file = "--partition" }, "with --here, jobs run on the allocation's partition, which is %s",
      allocation.partition)
  end
  return allocation.partition
end

---The merged site, with `name`, `partition` and `toolchain`.
---@param loaded LoadedSite
---@param overrides table<string, table> a sweep's `sites`
---@param options Options
---@return table
function layers.apply(loaded, overrides, options)
  local override, seen = {}, {}
  for _, name in ipairs(loaded.lineage) do
    override = schema.merge(keys.override, override, not seen[name] and overrides[name] or nil)
    seen[name] = true
  end
  local all_choices = schema.merge(keys.site, loaded.keys, override)
  local allocation = options.here and require("site.allocation").of_site(loaded)
  local partition = allocation and partition_of(allocation, options)
    or choose("partition", all_choices, loaded.path, options.partition)
  local toolchain = choose("toolchain", all_choices, loaded.path, options.toolchain)

  local site = {}
  for _, source in ipairs({ loaded.keys, override }) do
    site = schema.merge(keys.site, site, source)
    site = schema.merge(keys.site, site, (source.partitions or {})[partition])
    site = schema.merge(keys.site, site, (source.toolchains or {})[toolchain])
  end
  site.account = options.account and schema.word.check(options.account, { file = "--account" }) or site.account
  site.account_is_given = options.account ~= nil
  site.name, site.path, site.partition, site.toolchain = loaded.name, loaded.path, partition, toolchain
  site.files = loaded.files
  refuse_other_schedulers_keys(site, loaded.path)
  if allocation then
    require("site.allocation").apply(site, allocation)
  end
  complete(site, loaded.path)
  return site
end

---Refuses what the site's scheduler cannot express.
---@param need Resources
---@param site table
---@param place Place
function layers.check_resources(need, site, place)
  local check = schedulers.get(site.scheduler).check_resources
  if check then
    check(need, site, place)
  end
end

---Where the site does not set the PATH itself, the submitter's decides which compilers a build gets.
---@param site table
---@return table<string, string>? paths the real ones
---@return table<string, string>? optional_paths those of fc, mpicxx and mpifc where the site does not name them
function layers.inherited_compilers(site)
  if site.ssh or #site.modules > 0 or #site.scripts > 0 or site.env.PATH then
    return nil
  end
  local paths = {}
  for key, command in pairs(site.compilers) do
    local program = native.find_program(command:match("%S*"))
    if command == "nvcc" then
      program = not site.cuda.path and (program or native.find_program("/usr/local/cuda/bin/nvcc")) or nil
    end
    paths[key] = program and native.resolve(program) or nil
  end
  local optional_paths = {}
  for key, variable in pairs(layers.optional_compiler_variables) do
    local command = not site.compilers[key] and first_program(variable, table.unpack(OPTIONAL_COMPILERS[key]))
    local program = command and native.find_program(command:match("%S*"))
    optional_paths[key] = program and native.resolve(program) or nil
  end
  return paths, optional_paths
end

---Checks what only matters to a command that makes jobs, and sets `profiler`.
---@param site table
---@param options Options
function layers.prepare_for_jobs(site, options)
  if site.needs_account and not site.account and not options.account then
    mistakes.add({ file = site.path, path = "account" }, "%s needs the project to charge. Give --account PROJECT, "
      .. 'or write return { extends = "%s", account = "PROJECT" } in ~/.config/qsweep/sites/%s.lua',
      site.name, site.name, site.name)
  end
  if options.profile then
    local profilers = schema.merge(keys.site, { profilers = keys.profilers }, site).profilers
    site.profiler = profilers[options.profile]
    if not site.profiler then
      mistakes.add({ file = "--profile" }, 'unknown profiler "%s"; %s', options.profile,
        mistakes.suggest(options.profile, mistakes.sorted_keys(profilers)))
    end
  end
end

return layers
