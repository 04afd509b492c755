-- The kinds of value that keys take. Checking returns the value in its one normal form, or nil after
-- adding a mistake.
local mistakes = require "mistakes"
local native = require "native"
local units = require "units"

local schema = {}

---@class Kind
---@field check fun(value: any, place: Place): any
---@field annotation string its type for editors
---@field rows Row[]? the keys of a record
---@field add (fun(row: Row))? gives a record one more key
---@field complete (fun())? a record calls it at an unknown key, since it may add that key
---@field element Kind? of a list or map
---@field is_map boolean?
---@field show (fun(value: any): string)? the normal form as a user would write it

---@class Row
---@field key string
---@field kind Kind
---@field doc string
---@field default any as a user would write it
---@field appends boolean? a later layer adds to it

---@param expected string
---@param annotation string
---@param convert fun(value: any): any nil where the value will not do
---@return Kind
function schema.simple(expected, annotation, convert)
  return {
    annotation = annotation,
    check = function(value, place)
      local normal = convert(value)
      if normal == nil then
        mistakes.add(place, "expected %s, found %s", expected, mistakes.describe(value))
      end
      return normal
    end,
  }
end

---@param expected string
---@param pattern string
---@return Kind
function schema.matching(expected, pattern)
  return schema.simple(expected, "string", function(value)
    return type(value) == "string" and not value:find("\0", 1, true) and value:find(pattern) and value or nil
  end)
end

---@param expected string
---@param least integer
---@return Kind
local function integer_from(expected, least)
  return schema.simple(expected, "integer", function(value)
    local integer = type(value) == "number" and math.tointeger(value)
    return integer and integer >= least and integer < 1 << 31 and integer or nil
  end)
end

schema.text = schema.matching("a string", "")
schema.line = schema.matching("a string of one line", "^[^\r\n]+$")
schema.positive = integer_from("a positive integer", 1)
schema.count = integer_from("an integer of 0 or more", 0)
-- ccc_msub evaluates directives, and no quoting protects any other character.
schema.word = schema.matching("a name of letters, digits and _.,:/@=+-", "^[%w_][%w_.,:/@=+-]*$")

---A path that a shell will expand. A relative one starts at the file that gives it.
---@type Kind
schema.path = {
  annotation = "string",
  check = function(value, place)
    local path = schema.line.check(value, place)
    local folder = path and not path:find("^[/~$]") and native.resolve(place.file:match("^.*/") or ".")
    return folder and folder:gsub("%$", "\\$") .. "/" .. path or path
  end,
}

schema.boolean = schema.simple("true or false", "boolean", function(value)
  if type(value) == "boolean" then
    return value
  end
end)

schema.callback = schema.simple("a function(p, site)", "fun(p: table, site: table): any", function(value)
  return type(value) == "function" and value or nil
end)

---@param least_s integer
---@return Kind
function schema.duration_from(least_s)
  local expected = (least_s > 0 and "a positive" or "a") .. ' duration such as "90s", "1h30m" or "HH:MM:SS"'
  local kind = schema.simple(expected, "string", function(value)
    local seconds = type(value) == "string" and units.duration(value)
    return seconds and seconds >= least_s and seconds or nil
  end)
  kind.show = units.duration_text
  return kind
end
schema.duration = schema.duration_from(1)

-- A small bare number is refused, since Slurm would read it as megabytes and size() as bytes.
schema.memory = schema.simple('a size of 1MiB or more, such as "16GiB"', "string|integer", function(value)
  local bytes = type(value) == "string" and units.size(value) or value
  return type(bytes) == "number" and bytes >= 1 << 20 and bytes < 1 << 60 and math.ceil(bytes) or nil
end)
schema.memory.show = units.size_text

---@param choices string[]
---@return Kind
function schema.one_of(choices)
  local quoted = '"' .. table.concat(choices, '", "') .. '"'
  return schema.simple("one of " .. quoted, (quoted:gsub(", ", "|")), function(value)
    for _, choice in ipairs(choices) do
      if value == choice then
        return value
      end
    end
  end)
end

---@param value table
---@return boolean
local function is_list(value)
  local count = 0
  for _ in pairs(value) do
    count = count + 1
  end
  for i = 1, count do
    if value[i] == nil then
      return false
    end
  end
  return true
end

---With `bare`, a single value stands for a list of one.
---@param element Kind
---@param bare? boolean
---@return Kind
function schema.list(element, bare)
  return {
    annotation = ("(%s)[]"):format(element.annotation) .. (bare and "|" .. element.annotation or ""),
    element = element,
    check = function(value, place)
      if type(value) ~= "table" and bare then
        local only = element.check(value, place)
        return only ~= nil and { only } or nil
      elseif type(value) ~= "table" then
        return mistakes.add(place, "expected a list in braces, found %s", mistakes.describe(value))
      elseif not is_list(value) then
        return mistakes.add(place, "expected a list, found a table with named keys or a nil among its values")
      end
      local normal = {}
      for i, item in ipairs(value) do
        normal[#normal + 1] = element.check(item, mistakes.at(place, i))
      end
      return #normal == #value and normal or nil
    end,
  }
end

---@param value any
---@param place Place
---@return boolean
local function is_named_table(value, place)
  if type(value) == "table" and value[1] == nil then
    return true
  end
  mistakes.add(place, "expected a table of name = value, found %s", mistakes.describe(value))
  return false
end

---@param name Kind
---@param element Kind
---@return Kind
function schema.map(name, element)
  return {
    annotation = ("table<string, %s>"):format(element.annotation),
    element = element,
    is_map = true,
    check = function(value, place)
      if not is_named_table(value, place) then
        return nil
      end
      local normal = {}
      for key, item in pairs(value) do
        if name.check(key, place) then
          normal[key] = element.check(item, mistakes.at(place, key))
        end
      end
      return normal
    end,
  }
end

---The first of the rows whose own table has this key.
---@param key any
---@param rows Row[]
---@return string?
local function holder_of(key, rows)
  for _, row in ipairs(rows) do
    for _, inner in ipairs(row.kind.rows or not row.kind.is_map and row.kind.element and row.kind.element.rows or {}) do
      if inner.key == key then
        return row.key
      end
    end
  end
end

---@param class string its name for editors
---@param ... Row[]
---@return Kind
function schema.record(class, ...)
  local rows, by_key = {}, {}
  local record = { annotation = class, rows = rows }
  function record.add(row)
    rows[#rows + 1], by_key[row.key] = row, row
  end
  function record.check(value, place)
    if not is_named_table(value, place) then
      return nil
    end
    local normal = {}
    for key, item in pairs(value) do
      if not by_key[key] and record.complete then
        record.complete()
      end
      if by_key[key] then
        normal[key] = by_key[key].kind.check(item, mistakes.at(place, key))
      else
        local holder = holder_of(key, rows)
        local hint = holder and ("it belongs in %s = { ... }"):format(holder)
          or mistakes.suggest(tostring(key), mistakes.sorted_keys(by_key))
        mistakes.add(place, 'unknown key "%s"; %s', tostring(key), hint)
      end
    end
    return normal
  end
  for _, group in ipairs({ ... }) do
    for _, row in ipairs(group) do
      record.add(row)
    end
  end
  return record
end

---The same kind, or a function that is called later and must return one.
---@param kind Kind
---@param parameters string
---@return Kind
function schema.or_function(kind, parameters)
  return {
    annotation = ("%s|(fun(%s): %s)"):format(kind.annotation, parameters, kind.annotation),
    element = kind,
    check = function(value, place)
      return type(value) == "function" and value or kind.check(value, place)
    end,
  }
end

---The same kind, or one word.
---@param kind Kind
---@param word string
---@return Kind
function schema.or_word(kind, word)
  return {
    annotation = ('%s|"%s"'):format(kind.annotation, word),
    check = function(value, place)
      return value == word and word or kind.check(value, place)
    end,
  }
end

---@param kind Kind a record
---@param value table
---@return table value
function schema.fill_defaults(kind, value)
  for _, row in ipairs(kind.rows) do
    if value[row.key] == nil and row.default ~= nil then
      value[row.key] = row.kind.check(row.default, { file = "defaults" })
    end
    if row.kind.rows and value[row.key] then
      schema.fill_defaults(row.kind, value[row.key])
    end
  end
  return value
end

---Lays `upper` over `lower` and changes neither: appending lists append, tables merge, the rest replaces.
---@param kind Kind
---@param lower any
---@param upper any
---@param appends? boolean
---@return any
function schema.merge(kind, lower, upper, appends)
  if upper == nil then
    return lower
  elseif lower == nil then
    return upper
  elseif appends then
    return table.move(upper, 1, #upper, #lower + 1, table.move(lower, 1, #lower, 1, {}))
  end
  local merged = {}
  if kind.rows then
    for _, row in ipairs(kind.rows) do
      merged[row.key] = schema.merge(row.kind, lower[row.key], upper[row.key], row.appends)
    end
  elseif kind.is_map then
    for _, side in ipairs({ lower, upper }) do
      for key in pairs(side) do
        merged[key] = schema.merge(kind.element, lower[key], upper[key])
      end
    end
  else
    return upper
  end
  return merged
end

return schema
