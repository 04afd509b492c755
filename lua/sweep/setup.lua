-- A setup: all that decides a sweep's results on a site, beside its code.
local inherited = require "sweep.inherited"
local layers = require "site.layers"
local mistakes = require "mistakes"

local setup = {}

local FIRST_COMPILERS = { "cc", "cxx", "mpicc", "nvcc", "sycl" }

---A Makefile may call any of these without the sweep naming it.
local BUILD_TOOLS = {
  "cc", "c++", "gcc", "g++", "clang", "clang++", "icx", "icpx", "nvc", "nvc++", "f77", "f95", "gfortran", "flang",
  "ifx", "ifort", "nvfortran", "mpicc", "mpicxx", "mpic++", "mpif90", "mpifort", "nvcc", "hipcc", "ld",
}

---Words that another command follows.
local PREFIXES = " launch exec env time command nice timeout taskset numactl mpirun mpiexec if then elif else "
  .. "while until do ! { "

---@param map table<string, any>?
---@return table<string, any>?
local function first_compilers(map)
  local kept = {}
  for _, key in ipairs(FIRST_COMPILERS) do
    kept[key] = (map or {})[key]
  end
  return map and kept
end

---The part of the setup that every store format has hashed alike. Never change it: add to `parts`.
---@param sweep table
---@param site table
---@return table[] each with one key
function setup.deciding_keys(sweep, site)
  local keys = {}
  local special = { compilers = first_compilers(site.compilers),
    inherited_compilers = first_compilers(sweep.build and layers.inherited_compilers(site) or nil) }
  for _, key in ipairs({ "scheduler", "modules", "scripts", "env", "compilers", "cuda", "launcher", "gpu_type",
    "profiler", "deciding_directives", "inherited_compilers" }) do
    local value = special[key] or site[key]
    keys[#keys + 1] = value and { [key] = value } or nil
  end
  return keys
end

---The versions that built-in sites named in stores of format 1.
local ONCE_PINNED = { gnu = "gnu/11", ["mpi/openmpi"] = "mpi/openmpi/4.1.4", cuda = "cuda/11.7", nvhpc = "nvhpc/20.9" }

---The same keys as such a store has them for this site. Tables still refuse to mix two versions of a module.
---@param sweep table
---@param site table
---@return table[]
function setup.deciding_keys_of_format_1(sweep, site)
  local keys = setup.deciding_keys(sweep, site)
  for _, key in ipairs((site.files[1] or ""):find("^built%-in:") and keys or {}) do
    local pinned = {}
    for i, module in ipairs(key.modules or {}) do
      pinned[i] = ONCE_PINNED[module] or module
    end
    key.modules = key.modules and pinned
  end
  return keys
end

---@param sweep table
---@return string
local function commands_of(sweep)
  return table.concat({ sweep.run, sweep.build or "", sweep.prepare and sweep.prepare.run or "" }, "\n")
end

---The programs that the sweep may take from the PATH.
---@param sweep table
---@return string[]
function setup.programs(sweep)
  local found = {}
  for command in commands_of(sweep):gmatch("[^\n;|&(`]+") do
    for word in command:gmatch("[^%s)]+") do
      found[word] = word:find("^%a[%w_.+-]*$") and true or nil
      if not PREFIXES:find(" " .. word .. " ", 1, true) and not word:find("^[%d-]") and not word:find("^[%w_]+=") then
        break
      end
    end
  end
  found.mpirun = found.mpirun or found.launch
  for _, tool in ipairs(sweep.build and BUILD_TOOLS or {}) do
    found[tool] = true
  end
  return mistakes.sorted_keys(found)
end

---@param text string
---@param names table<string, boolean> gets those of the variables that it reads
local function add_named(text, names)
  for name in text:gmatch("%${?[#!]?([%a_][%w_]*)") do
    names[name] = true
  end
  for arithmetic in text:gmatch("%(%b()%)") do
    for name in arithmetic:gmatch("[%a_][%w_]*") do
      names[name] = true
    end
  end
end

---@param sweep table
---@param site table
---@param value_names string[]
---@param environment string[]
---@return Inherited[]
local function inherited_variables(sweep, site, value_names, environment)
  local named, named_by_site, replaced = {}, {}, {}
  add_named(commands_of(sweep), named)
  for _, list in ipairs({ site.env_values, site.compiler_commands, site.launcher or {} }) do
    for _, text in ipairs(list) do
      add_named(text, named)
      add_named(text, named_by_site)
    end
  end
  for _, list in ipairs({ site.env_names, site.compiler_variables, value_names, { site.cuda.path and "CUDA_PATH" } }) do
    for _, name in ipairs(list) do
      replaced[name] = not named_by_site[name]
    end
  end
  return inherited.deciding(environment, named, replaced, site)
end

---How points run, where all of a sweep's points share it.
---@param sweep table
---@param classes Resources[]
---@return table<string, any>
local function conditions(sweep, classes)
  local found = { monitor = sweep.monitor or nil }
  if type(sweep.resources) == "table" then
    local need = classes[1]
    found.bind, found.share_gpus = need.bind ~= "cores" and need.bind or nil, need.share_gpus or nil
    found.at_once = need.at_once > 1 and need.at_once or nil
  else
    for _, need in ipairs(classes) do
      found.at_once = found.at_once or need.at_once > 1 and "more than 1" or nil
    end
  end
  return found
end

---@class SetupPart
---@field name string
---@field value string
---@field is_private boolean? only its hash may be stored
---@field is_hashed_already boolean? by `deciding_keys`, and listed here to tell users what has changed

---@alias SetupParts { parts: SetupPart[], exported_names: string[], exported_values: string[], clearable: string[] }

---@param value any
---@return string
local function text_of(value)
  return type(value) == "table" and table.concat(value, " ") or tostring(value)
end

---@param sweep table
---@param site table
---@param expansion Expansion
---@param environment string[] NAME=VALUE, as a job would inherit them
---@return SetupParts
function setup.parts(sweep, site, expansion, environment)
  local parts, names, values = {}, {}, {}
  ---@param prefix string
  ---@param map table<string, any>
  ---@param is_hashed_already? boolean
  ---@param is_private? boolean
  local function add(prefix, map, is_hashed_already, is_private)
    for _, key in ipairs(mistakes.sorted_keys(map)) do
      parts[#parts + 1] = text_of(map[key]) ~= "" and { name = prefix .. key, value = text_of(map[key]),
        is_hashed_already = is_hashed_already, is_private = is_private } or nil
    end
  end
  add("", { scheduler = site.scheduler, modules = site.modules, scripts = site.scripts, launcher = site.launcher,
    gpu_type = site.gpu_type, directives = site.deciding_directives, ["cuda.path"] = site.cuda.path,
    ["cuda.arch"] = site.cuda.arch }, true)
  add("site env ", site.env, true, true)
  add("path of ", sweep.build and layers.inherited_compilers(site) or {}, true)
  add("compilers.", site.compilers)
  add("", site.deciding or {})
  add("", conditions(sweep, expansion.classes))
  for _, variable in ipairs(inherited_variables(sweep, site, expansion.names, environment)) do
    parts[#parts + 1] = { name = "env " .. variable.name, value = variable.value,
      is_private = not variable.is_known or inherited.names_secret(variable.value) }
    if variable.is_known then
      names[#names + 1], values[#values + 1] = variable.name, variable.value
    end
  end
  return { parts = parts, exported_names = names, exported_values = values, clearable = inherited.clearable }
end

return setup
