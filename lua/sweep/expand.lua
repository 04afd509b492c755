-- Walks a sweep's combinations and hands each one that it keeps to the C side.
local classes = require "sweep.classes"
local keys = require "sweep.keys"
local mistakes = require "mistakes"
local native = require "native"
local sandbox = require "sandbox"
local units = require "units"

local expand = {}

local MOST_COMBINATIONS = 20000000 -- before `where`
local MOST_TO_CHOOSE_FROM = 1e18 -- for a search or a sample, which give each combination a number
local MOST_CELLS_KEPT = 100000
local RESOURCE_COLUMNS = { nodes = true, tasks = true, cpus_per_task = true, gpus = true }
local STOP = {} -- ends the walk after a mistake that every further combination would repeat
local math_type = math.type

---@param value any
---@return string|integer
local function cell(value)
  return math_type(value) == "integer" and value or units.value_text(value)
end

---The `p` of a sweep's functions. It derives a value when it is first read, so that one may use another.
---@param sweep table
---@param site table
---@param names string[]
---@return table
local function new_point(sweep, site, names)
  local deriving = {}
  return setmetatable({}, {
    __index = function(p, name)
      local derive = sweep.derive[name]
      if not derive then
        error(("p.%s is not a parameter; %s"):format(tostring(name), mistakes.suggest(tostring(name), names)), 2)
      elseif deriving[name] then
        error(("derive.%s depends on itself"):format(name), 2)
      end
      deriving[name] = true
      local value = derive(p, site)
      deriving[name] = nil
      if math_type(value) ~= "integer" then
        value = keys.value.check(value, { file = sweep.path, path = "derive." .. name })
      end
      if value == nil then
        error(STOP)
      end
      p[name] = value
      return value
    end,
  })
end

---@param sweep table
---@param axes Axis[]
local function check_size(sweep, axes)
  local count, place = 1.0, { file = sweep.path }
  for _, axis in ipairs(axes) do
    count = count * axis.length
  end
  local chosen = sweep.search and sweep.search.budget or sweep.sample
  local points = math.min(count, chosen or count) * sweep.repeats
  if (chosen or not sweep.where) and points > native.most_points then
    mistakes.fatal(place, "%.0f points, and the limit is %d; split the sweep, or use search or sample", points,
      native.most_points)
  elseif chosen and count > MOST_TO_CHOOSE_FROM then
    mistakes.fatal(place, "%.3g combinations to choose from, and the limit is %.0g", count, MOST_TO_CHOOSE_FROM)
  elseif not chosen and count > MOST_COMBINATIONS then
    mistakes.fatal(place, "%.0f combinations for where to choose from, and the limit is %d; "
      .. "split the sweep, or use cases", count, MOST_COMBINATIONS)
  end
end

---A combination's number counts through the axes, the last one fastest, from 0.
---@class Expansion
---@field names string[] the build's parameters, the others, then the derived ones
---@field classes Resources[] those of the combinations so far
---@field add_all fun() hands over every combination that `where` keeps
---@field add_numbered fun(numbers: string[]) hands over these
---@field keeps fun(numbers: string[]): string a 1 or a 0 for each, as `where` keeps it or not

---@param sweep table
---@param site table
---@param axes Axis[]
---@return Expansion
function expand.new(sweep, site, axes)
  check_size(sweep, axes)
  local names, class_list, cells, mirrored, offsets = {}, {}, {}, {}, {}
  for depth, axis in ipairs(axes) do
    offsets[depth] = #names
    table.move(axis.names, 1, #axis.names, #names + 1, names)
  end
  local given = #names
  local derived = mistakes.sorted_keys(sweep.derive)
  table.move(derived, 1, #derived, given + 1, names)
  for _, name in ipairs(names) do
    mirrored[#mirrored + 1] = RESOURCE_COLUMNS[name] and name
  end
  local p, class_of = new_point(sweep, site, names), classes.classifier(sweep, site, class_list)
  local values, kept = {}, 0
  local known_cells, known_count = {}, 0 -- a float takes long to write

  ---@param depth integer
  ---@param step integer
  local function turn_axis(depth, step)
    local axis, offset = axes[depth], offsets[depth]
    for n = 1, #axis.names do
      local value = axis.values[n][step]
      local text = known_cells[value]
      if not text then
        text, known_count = cell(value), known_count + 1
        known_cells[value] = known_count <= MOST_CELLS_KEPT and text or nil
      end
      values[offset + n], cells[offset + n] = value, text
    end
  end

  ---@param text string
  local function turn_to(text)
    local number = math.tointeger(tonumber(text)) or 0
    math.randomseed(number) -- a function that draws numbers gets the same ones in every round
    for depth = #axes, 1, -1 do
      turn_axis(depth, number % axes[depth].length + 1)
      number = number // axes[depth].length
    end
  end

  ---@return boolean
  local function is_kept()
    for i = 1, #names do
      p[names[i]] = values[i] -- also undoes what the last combination's functions wrote or derived
    end
    local answer = not sweep.where or sweep.where(p, site)
    if answer == 0 then
      mistakes.fatal({ file = sweep.path, path = "where" },
        "it returned 0, which Lua takes for true; return a comparison, as in p.n %% 2 == 1")
    end
    return answer and true or false
  end

  local function visit_combination()
    if not is_kept() then
      return native.add_combination()
    end
    for i = given + 1, #names do
      cells[i] = cell(p[names[i]])
    end
    local class = class_of(p) or error(STOP)
    for _, name in ipairs(mirrored) do
      if tonumber(p[name]) ~= class_list[class][name] then
        mistakes.add({ file = sweep.path, path = "resources." .. name }, "it is %d where the parameter %s is %s; "
          .. "write resources = function(p) return { %s = p.%s } end", class_list[class][name], name, p[name], name,
          name)
        error(STOP)
      end
    end
    kept = kept + sweep.repeats
    if kept > native.most_points then
      mistakes.add({ file = sweep.path }, "more points than the limit of %d; split the sweep", native.most_points)
      error(STOP)
    end
    native.add_combination(class, cells)
  end

  ---@param depth integer
  local function walk(depth)
    if not axes[depth] then
      return visit_combination()
    end
    for step = 1, axes[depth].length do
      turn_axis(depth, step)
      walk(depth + 1)
    end
  end

  ---Runs what calls the sweep's functions, and raises their mistakes.
  ---@param work fun()
  local function guarded(work)
    native.working_on(sweep.path)
    kept = 0
    local ran, problem = pcall(work)
    if not ran and problem ~= STOP then
      local at = {}
      for i = 1, given do
        at[i] = ("%s=%s"):format(names[i], cells[i])
      end
      local point = given > 0 and (" (at %s)"):format(table.concat(at, " ")) or ""
      mistakes.add_text(sandbox.explain(sweep.path, problem) .. point)
    end
    mistakes.raise()
  end

  return {
    names = names,
    classes = class_list,
    add_all = function()
      guarded(function()
        walk(1)
      end)
    end,
    add_numbered = function(numbers)
      guarded(function()
        for _, number in ipairs(numbers) do
          turn_to(number)
          visit_combination()
        end
      end)
    end,
    keeps = function(numbers)
      local answers = {}
      guarded(function()
        for i, number in ipairs(numbers) do
          turn_to(number)
          answers[i] = is_kept() and "1" or "0"
          native.add_combination()
        end
      end)
      return table.concat(answers)
    end,
  }
end

return expand
