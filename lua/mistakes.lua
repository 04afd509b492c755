-- Collects what is wrong in users' files, so that all of it is reported together.
local native = require "native"

local mistakes = {}

local MOST_SHOWN = 40

---@type table<string, boolean>
local found = {}

---A file and a key's path in it.
---@class Place
---@field file string
---@field path string?

---@param place Place
---@param key string|integer
---@return Place
function mistakes.at(place, key)
  local step = math.type(key) == "integer" and ("[%d]"):format(key) or (place.path and "." or "") .. tostring(key)
  return { file = place.file, path = (place.path or "") .. step }
end

---@param text string
function mistakes.add_text(text)
  found[text] = true
end

---@param place Place
---@param format string
---@param ... any
function mistakes.add(place, format, ...)
  mistakes.add_text(place.file .. ": " .. (place.path and place.path .. ": " or "") .. format:format(...))
end

---@generic K
---@param map table<K, any>
---@return K[]
function mistakes.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return keys
end

---@return boolean
function mistakes.any()
  return next(found) ~= nil
end

---Raises what was found, if anything.
function mistakes.raise()
  local lines = mistakes.sorted_keys(found)
  found = {}
  if #lines > MOST_SHOWN then
    lines[MOST_SHOWN] = ("and %d more"):format(#lines - MOST_SHOWN + 1)
  end
  if #lines > 0 then
    error(table.concat(lines, "\n", 1, math.min(#lines, MOST_SHOWN)), 0)
  end
end

---For a mistake after which nothing more can be checked.
---@param place Place
---@param format string
---@param ... any
function mistakes.fatal(place, format, ...)
  mistakes.add(place, format, ...)
  mistakes.raise()
end

---@param text string
---@return string
function mistakes.quote(text)
  local shown = #text > 60 and text:sub(1, 57) .. "..." or text
  return (("%q"):format(shown):gsub("\\\n", "\\n"))
end

---@param value any
---@return string
function mistakes.describe(value)
  local kind = type(value)
  if kind == "string" then
    return "the string " .. mistakes.quote(value)
  elseif kind == "number" then
    return "the number " .. tostring(value)
  elseif kind == "table" then
    return next(value) == nil and "an empty table" or value[1] ~= nil and "a list" or "a table"
  end
  return kind == "function" and "a function" or tostring(value)
end

---The nearest of `known`, or else all of them.
---@param word string
---@param known string[]
---@return string
function mistakes.suggest(word, known)
  local nearest = native.nearest(word, known)
  if nearest then
    return ('did you mean "%s"?'):format(nearest)
  end
  return #known > 0 and "the choices are " .. table.concat(known, ", ") or "there are none"
end

return mistakes
