-- Writes Lua source in which a machine's text stays text.
local page = {}

local KEYWORDS = " and break do else elseif end false for function goto if in local nil not or repeat return then "
  .. "true until while "

---A table's entries, in order: key, value, key, value... A value that is false is left out with its key.
---@alias Fields (string|integer|boolean|table)[]

---@param text string
---@return string
local function quote(text)
  return '"' .. text:gsub('["\\]', "\\%0"):gsub("%c", function(byte)
    return ("\\%03d"):format(byte:byte())
  end) .. '"'
end

---Source that gives the value back, without its functions.
---@param value any
---@return string
function page.literal(value)
  if type(value) ~= "table" then
    return type(value) == "string" and quote(value) or type(value) == "function" and "nil" or tostring(value)
  end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = ("[%s]=%s"):format(page.literal(key), page.literal(item))
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

---For a key whose value a job would expand.
---@param text string?
---@return string|false
function page.unexpanded(text)
  return text and (text:gsub("%$", "\\$")) or false
end

---@param items string[]
---@return table
function page.list(items)
  return { list = items }
end

---@param key string
---@param value any a string, an integer, a `page.list` or Fields
---@return string? nil if there is nothing to write
local function entry(key, value)
  local text, parts = type(value) == "string" and quote(value) or tostring(value), {}
  if type(value) == "table" then
    for i, item in ipairs(value.list or {}) do
      parts[i] = quote(item)
    end
    for i = 1, #value, 2 do
      parts[#parts + 1] = entry(value[i], value[i + 1])
    end
    text = #parts > 0 and "{ " .. table.concat(parts, ", ") .. " }" or "{}"
  end
  local is_bare = key:find("^[%a_][%w_]*$") and not KEYWORDS:find(" " .. key .. " ", 1, true)
  return value and (#parts > 0 or text ~= "{}" or value.keep_empty)
    and (is_bare and key or "[" .. quote(key) .. "]") .. " = " .. text or nil
end

---@class Page
---@field lines string[]
---@field indent string
---@field missing integer how many lines say NOT FOUND
local Page = {}
Page.__index = Page

---@return Page
function page.new()
  return setmetatable({ lines = {}, indent = "", missing = 0 }, Page)
end

---@param line string
function Page:add(line)
  self.lines[#self.lines + 1] = self.indent .. line
end

---@param format string
---@param ... any
function Page:comment(format, ...)
  self:add("-- " .. format:format(...):gsub("%c", " "))
end

---@param format string
---@param ... any
function Page:not_found(format, ...)
  self.missing = self.missing + 1
  self:comment("NOT FOUND: " .. format, ...)
end

---@param key string
---@param value any
---@param remark? string
function Page:set(key, value, remark)
  local line = entry(key, value)
  if line then
    self:add(line .. "," .. (remark and " -- " .. remark:gsub("%c", " ") or ""))
  end
end

---@param opening string
---@param closing string
---@param fill fun()
function Page:block(opening, closing, fill)
  local outer = self.indent
  self:add(opening)
  self.indent = outer .. "  "
  fill()
  self.indent = outer
  self:add(closing)
end

return page
