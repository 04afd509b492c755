-- Walks a sweep's combinations and hands each one that it keeps to the C side.
local keys = require "sweep.keys"
local mistakes = require "mistakes"
local native = require "native"
local resources = require "sweep.resources"
local sandbox = require "sandbox"
local units = require "units"

local expand = {}

local MOST_COMBINATIONS = 20000000 -- before `where`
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

---Returns a function from a point to the position of its resources in `classes`.
---@param sweep table
---@param site table
---@param classes Resources[]
---@return fun(p: table): integer
local function classifier(sweep, site, classes)
  local place = { file = sweep.path, path = "resources" }
  if type(sweep.resources) == "table" then
    classes[1] = resources.complete(sweep.resources, site, place)
    return function()
      return 1
    end
  end
  -- A tree by key and value, so that each distinct request is checked once and no string is built for it.
  local tree, CLASS = {}, {}
  return function(p)
    local asked = sweep.resources(p, site)
    local node = tree
    if type(asked) ~= "table" then
      keys.resources.check(asked, place)
      error(STOP)
    end
    for key, value in pairs(asked) do
      node[key] = node[key] or {}
      node = node[key]
      node[value] = node[value] or {}
      node = node[value]
    end
    if not node[CLASS] then
      classes[#classes + 1] = resources.complete(keys.resources.check(asked, place) or {}, site, place)
      node[CLASS] = #classes
    end
    return node[CLASS]
  end
end

---@param sweep table
---@param axes Axis[]
local function check_size(sweep, axes)
  local count = 1.0
  for _, axis in ipairs(axes) do
    count = count * axis.length
  end
  if not sweep.where and count * sweep.repeats > native.most_points then
    mistakes.fatal({ file = sweep.path }, "%.0f points, and the limit is %d; split the sweep", count * sweep.repeats,
      native.most_points)
  elseif count > MOST_COMBINATIONS then
    mistakes.fatal({ file = sweep.path }, "%.0f combinations for where to choose from, and the limit is %d; "
      .. "split the sweep, or use cases", count, MOST_COMBINATIONS)
  end
end

---@class Expansion
---@field names string[] the build's parameters, the others, then the derived ones
---@field classes Resources[]

---@param sweep table
---@param site table
---@param axes Axis[]
---@return Expansion
function expand.points(sweep, site, axes)
  local was_sound = not mistakes.any()
  check_size(sweep, axes)
  local names, classes, cells, mirrored = {}, {}, {}, {}
  for _, axis in ipairs(axes) do
    table.move(axis.names, 1, #axis.names, #names + 1, names)
  end
  local given = #names
  local derived = mistakes.sorted_keys(sweep.derive)
  table.move(derived, 1, #derived, given + 1, names)
  for _, name in ipairs(names) do
    mirrored[#mirrored + 1] = RESOURCE_COLUMNS[name] and name
  end
  local p, class_of = new_point(sweep, site, names), classifier(sweep, site, classes)
  local values, kept = {}, 0

  local function visit_combination()
    for i = 1, #names do
      p[names[i]] = values[i] -- also undoes what the last combination's functions wrote or derived
    end
    if sweep.where and not sweep.where(p, site) then
      return native.add_combination()
    end
    for i = given + 1, #names do
      cells[i] = cell(p[names[i]])
    end
    local class = class_of(p)
    for _, name in ipairs(mirrored) do
      if tonumber(p[name]) ~= classes[class][name] then
        mistakes.add({ file = sweep.path, path = "resources." .. name }, "it is %d where the parameter %s is %s; "
          .. "write resources = function(p) return { %s = p.%s } end", classes[class][name], name, p[name], name, name)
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
  ---@param offset integer how many names the outer axes have
  local function walk(depth, offset)
    local axis = axes[depth]
    if not axis then
      return visit_combination()
    end
    for i = 1, axis.length do
      for n = 1, #axis.names do
        local value = axis.values[n][i]
        values[offset + n], cells[offset + n] = value, cell(value)
      end
      walk(depth + 1, offset + #axis.names)
    end
  end

  -- After a mistake the sweep lacks keys, and calling its functions would only add false ones.
  if not was_sound then
    return { names = names, classes = classes }
  end
  native.working_on(sweep.path)
  local ran, problem = pcall(walk, 1, 0)
  if not ran and problem ~= STOP then
    local at = {}
    for i = 1, given do
      at[i] = ("%s=%s"):format(names[i], cells[i])
    end
    local point = given > 0 and (" (at %s)"):format(table.concat(at, " ")) or ""
    mistakes.add_text(sandbox.explain(sweep.path, problem) .. point)
  elseif ran and kept == 0 and sweep.where then
    mistakes.add({ file = sweep.path, path = "where" }, "it keeps no combination on %s, so the sweep has no points",
      site.name)
  end
  return { names = names, classes = classes }
end

return expand
