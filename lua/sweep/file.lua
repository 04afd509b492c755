-- Finds and loads a sweep file.
local keys = require "sweep.keys"
local mistakes = require "mistakes"
local native = require "native"
local sandbox = require "sandbox"
local schema = require "schema"

local file = {}

---@return string[]
function file.kernels()
  local names = {}
  for _, name in ipairs(native.list("built-in:kernels")) do
    names[#names + 1] = native.read("built-in:kernels/" .. name .. "/sweep.lua") and name or nil
  end
  return names
end

---@param wanted string a file, its folder, or a kernel's name
---@return string? path
---@return string? source
local function find(wanted)
  local bare = wanted:gsub("(.)/+$", "%1")
  local as_typed = native.is_folder(bare) and bare .. "/sweep.lua" or bare
  local source, problem = native.read(as_typed)
  if source then
    return as_typed, source
  end
  for _, path in ipairs({ bare .. ".lua", "built-in:kernels/" .. bare .. "/sweep.lua" }) do
    source = not native.resolve(as_typed) and native.read(path) or nil
    if source then
      return path, source
    end
  end
  if wanted:find("[/.]") or native.resolve(as_typed) then
    return mistakes.add_text(problem --[[@as string]])
  end
  mistakes.add({ file = wanted }, "no such sweep file or kernel; %s", mistakes.suggest(wanted, file.kernels()))
end

---@param sweep table
---@return table<string, string> the group of each name
local function check_names_are_distinct(sweep)
  local home = {}
  local groups = { build_params = sweep.build_params, params = sweep.params, derive = sweep.derive }
  groups.cases = (sweep.cases or {})[1] or {}
  for _, group in ipairs(mistakes.sorted_keys(groups)) do
    for name in pairs(groups[group]) do
      if home[name] then
        mistakes.add({ file = sweep.path, path = group }, '"%s" is in %s too; give it in one place', name, home[name])
      end
      home[name] = group
    end
  end
  local first = table.concat(mistakes.sorted_keys(groups.cases), ", ")
  for i, case in ipairs(sweep.cases or {}) do
    local names = table.concat(mistakes.sorted_keys(case), ", ")
    if names ~= first then
      mistakes.add({ file = sweep.path, path = ("cases[%d]"):format(i) },
        "expected the names of the first case (%s), found %s", first, names == "" and "none" or names)
    end
  end
  return home
end

---@param sweep table
---@param names table<string, string>
local function check_work(sweep, names)
  local known = { "nodes", "tasks", "cpus_per_task", "gpus", table.unpack(mistakes.sorted_keys(names)) }
  for _, name in ipairs(known) do
    if name == sweep.work then
      return
    end
  end
  mistakes.add({ file = sweep.path, path = "work" }, '"%s" is no parameter or resource; %s', sweep.work,
    mistakes.suggest(sweep.work, known))
end

---The checked sweep, with `name`, `path` and `folder`; nil after adding a mistake.
---@param wanted string
---@return table?
function file.load(wanted)
  local path, source = find(wanted)
  local written = path and source and sandbox.run(path, source)
  local sweep = written and keys.sweep.check(written, { file = path --[[@as string]] })
  if not path or not written or not sweep then
    return nil
  end
  if written.run == nil then
    mistakes.add({ file = path }, "run is missing; write run = [[COMMANDS]]")
  end
  if written.build == nil and next(sweep.build_params or {}) then
    mistakes.add({ file = path, path = "build_params" }, "there is no build; add one, or move these to params")
  end
  if sweep.prepare and written.prepare.run == nil then
    mistakes.add({ file = path, path = "prepare" }, "run is missing; write run = [[COMMANDS]]")
  end
  sweep.text = source
  sweep.path, sweep.folder = path, path:match("^(.+)/") or path:match("^/") or "."
  sweep.name = path:match("[^/]*$"):gsub("%.lua$", "")
  if sweep.name == "sweep" then
    sweep.name = (native.resolve(sweep.folder) or sweep.folder):match("[^/]+$") or "sweep"
  end
  sweep.name = sweep.name:gsub("^%.+", "_") -- a hidden store would be passed over
  local names = check_names_are_distinct(schema.fill_defaults(keys.sweep, sweep))
  for _, name in ipairs(sweep.prepare and sweep.prepare.params or {}) do
    if not names[name] then
      mistakes.add({ file = path, path = "prepare.params" }, '"%s" is no parameter; %s', name,
        mistakes.suggest(name, mistakes.sorted_keys(names)))
    end
  end
  if sweep.work then
    check_work(sweep, names)
  end
  return sweep
end

return file
