-- A sweep's axes: its parameters and cases, as the site and --set leave them.
local keys = require "sweep.keys"
local mistakes = require "mistakes"
local sandbox = require "sandbox"
local units = require "units"

local axes = {}

local SIZE = "^[%d.]+[KMGT]iB$"

---Names that vary together: `values[n][i]` is the value of `names[n]` at step i.
---@class Axis
---@field names string[]
---@field values any[][]
---@field length integer

---Splits at commas, except those written as \, and drops the blanks beside them.
---@param text string
---@return string[]
local function split(text)
  local parts = {}
  for part in (text:gsub("\\,", "\0") .. ","):gmatch("([^,]*),") do
    parts[#parts + 1] = part:gsub("%z", ",")
  end
  for i, part in ipairs(#parts > 1 and parts or {}) do
    parts[i] = part:match("^%s*(.-)%s*$")
  end
  return parts
end

---Reads a value as the kind that the sweep gives this name, so that "007" stays a string among strings.
---@param text string
---@param declared any[]
---@return any
local function typed(text, declared)
  local kinds = {}
  for _, value in ipairs(declared) do
    if units.value_text(value) == text then
      return value
    end
    kinds[type(value)] = true
    kinds.size_as_text = kinds.size_as_text or type(value) == "string" and value:find(SIZE)
  end
  if kinds.boolean and (text:lower() == "true" or text:lower() == "false") then
    return text:lower() == "true"
  elseif kinds.string and not kinds.number and (kinds.size_as_text or not text:find(SIZE)) then
    return text
  end
  return tonumber(text) or units.size(text) or text
end

---@param axis Axis
---@param column integer
---@param texts string[]
---@param place Place
local function pick_cases(axis, column, texts, place)
  local wanted, kept = {}, {}
  local known = {}
  for _, value in ipairs(axis.values[column]) do
    known[units.value_text(value)] = true
  end
  for _, text in ipairs(texts) do
    local value = units.value_text(typed(text, axis.values[column]))
    wanted[value] = true
    if not known[value] then
      mistakes.add(place, 'it picks among the cases, and none has "%s"; %s', text,
        mistakes.suggest(text, mistakes.sorted_keys(known)))
    end
  end
  for n, values in ipairs(axis.values) do
    kept[n] = {}
    for i, value in ipairs(values) do
      if wanted[units.value_text(axis.values[column][i])] then
        table.insert(kept[n], value)
      end
    end
  end
  axis.values, axis.length = kept, #kept[1]
end

---@param values any[]
---@param kind type
---@return boolean
local function all_are(values, kind)
  for _, value in ipairs(values) do
    if type(value) ~= kind then
      return false
    end
  end
  return true
end

---@param axis Axis
---@param texts string[]
---@param place Place
local function replace_values(axis, texts, place)
  local values = {}
  for i, text in ipairs(texts) do
    values[i] = typed(text, axis.values[1])
    if text == "" and type(axis.values[1][1]) ~= "string" then
      mistakes.add(place, "a value is empty; write NAME=V1,V2")
    elseif type(values[i]) == "string" and text:find("^%d") and all_are(axis.values[1], "number") then
      mistakes.add(place, "%s is neither a number nor a size such as 64KiB; write NAME=V1,V2", mistakes.quote(text))
    elseif type(values[i]) ~= "boolean" and all_are(axis.values[1], "boolean") then
      mistakes.add(place, "%s is neither true nor false", mistakes.quote(text)) -- Lua takes 0 and "no" for true
    end
  end
  axis.values[1] = keys.values.check(values, place) or values
  axis.length = #values
end

---@param list Axis[]
---@param settings string[]
---@param sweep table
local function apply_settings(list, settings, sweep)
  local homes, given = {}, {}
  for _, axis in ipairs(list) do
    for column, name in ipairs(axis.names) do
      homes[name] = { axis = axis, column = column }
    end
  end
  for _, setting in ipairs(settings) do
    local name, text = setting:match("^([^=]+)=(.*)$")
    local place, home = { file = "--set " .. (name or setting) }, homes[name]
    if not name then
      mistakes.add(place, "expected NAME=V1,V2")
    elseif given[name] then
      mistakes.add(place, "it is given twice; list the values once, as %s=V1,V2", name)
    elseif sweep.derive[name] then
      mistakes.add(place, "%s derives it; set what it is derived from", sweep.path)
    elseif not home then
      mistakes.add(place, '%s has no parameter "%s"; %s', sweep.path, name,
        mistakes.suggest(name, mistakes.sorted_keys(homes)))
    elseif #home.axis.names > 1 then
      pick_cases(home.axis, home.column, split(text), place)
    else
      replace_values(home.axis, split(text), place)
    end
    given[name or ""] = true
  end
end

---@param sweep table
---@param site table
---@param group "params"|"build_params"
---@param list Axis[]
local function add_parameters(sweep, site, group, list)
  for _, name in ipairs(mistakes.sorted_keys(sweep[group])) do
    local values = sweep[group][name]
    if type(values) == "function" then
      local ran, result = pcall(values, site)
      values = ran and keys.values.check(result, { file = sweep.path, path = group .. "." .. name }) or nil
      if not ran then
        mistakes.add_text(sandbox.explain(sweep.path, result))
      end
    end
    list[#list + 1] = { names = { name }, values = { values or { 0 } }, length = values and #values or 1 }
  end
end

---@param cases table[]
---@return Axis
local function axis_of_cases(cases)
  local axis = { names = mistakes.sorted_keys(cases[1] or {}), values = {}, length = #cases }
  for n, name in ipairs(axis.names) do
    axis.values[n] = {}
    for i, case in ipairs(cases) do
      axis.values[n][i] = case[name]
    end
  end
  return axis
end

---The build's axes come first, and the last axis varies fastest.
---@param sweep table
---@param site table
---@param settings string[] the values of --set
---@return Axis[]
function axes.of(sweep, site, settings)
  local list = {}
  add_parameters(sweep, site, "build_params", list)
  list[#list + 1] = sweep.cases and axis_of_cases(sweep.cases)
  add_parameters(sweep, site, "params", list)
  apply_settings(list, settings, sweep)
  for _, axis in ipairs(list) do
    local name = axis.names[1]
    local path = sweep.params[name] and "params." .. name or sweep.build_params[name] and "build_params." .. name
    if axis.length == 0 and (path or not name) then
      mistakes.add({ file = sweep.path, path = path or "cases" }, "the list is empty, so the sweep has no points")
    end
  end
  return list
end

return axes
