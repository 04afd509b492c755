-- Finds a key that is written twice in one table. Lua keeps the last without a word, so only the text shows it.
local mistakes = require "mistakes"
local native = require "native"

local repeated_keys = {}

local OPENS = { ["{"] = true, ["function"] = true, ["do"] = true, ["if"] = true, ["repeat"] = true }
local CLOSES = { ["}"] = true, ["end"] = true, ["until"] = true }

---Where the long string or comment ends whose bracket opens at `first`; nil if none opens there.
---@param text string
---@param first integer
---@return integer?
local function long_bracket_end(text, first)
  local level = text:match("^%[(=*)%[", first)
  return level and select(2, text:find("]" .. level .. "]", first, true))
end

---@param text string
---@param first integer the position of the opening quote
---@return integer
local function quote_end(text, first)
  local stops = "[\\" .. text:sub(first, first) .. "]()"
  local after = text:match(stops, first + 1)
  while text:sub(after - 1, after - 1) == "\\" do
    after = text:match(stops, after + 1)
  end
  return after - 1
end

---@param text string
---@param first integer
---@return integer
local function token_end(text, first)
  if text:find("^[\"']", first) then
    return quote_end(text, first)
  elseif text:find("^%-%-", first) then
    return long_bracket_end(text, first + 2) or text:match("^[^\r\n]*()", first) - 1
  end
  local after = text:match("^[%a_][%w_]*()", first) or text:match("^%d[%x.xX]*()", first)
    or text:match("^[=~<>]=()", first)
  return after and after - 1 or long_bracket_end(text, first) or first
end

---The key that the three tokens before an = give: `name`, `["text"]` or `[1]`. A computed one gives nil.
---@param third string?
---@param second string?
---@param last string
---@return string|number|nil
local function written_key(third, second, last)
  if last ~= "]" then
    return last
  end
  local literal = third == "[" and second and second:find("^[\"'%d[]") and load("return " .. second, "=key", "t", {})
  return literal and literal() or nil
end

---@param text string
---@param position integer
---@return integer
local function line_of(text, position)
  return select(2, text:sub(1, position):gsub("\n", "")) + 1
end

---Adds a mistake for the first such key. In a table, and outside its functions, = can only follow a key.
---@param file string
---@param text string it must be valid Lua
function repeated_keys.check(file, text)
  local scopes = {} -- for an open table, the positions of its keys; false for a block
  local third, second, last
  local position = text:find("%S")
  while position do
    local finish = token_end(text, position)
    local token, keys = text:sub(position, finish), scopes[#scopes]
    local key = token == "=" and keys and written_key(third, second, last)
    if key and keys[key] then
      return mistakes.add_text(("%s:%d: the key %s is written twice in one table, first on line %d; remove one"):format(
        file, line_of(text, position), mistakes.quote(tostring(key)), line_of(text, keys[key])))
    elseif key then
      keys[key] = position
    elseif OPENS[token] then
      scopes[#scopes + 1] = token == "{" and {}
    elseif CLOSES[token] then
      scopes[#scopes] = nil
    end
    if not token:find("^%-%-") then
      third, second, last = second, last, token
    end
    native.note_progress()
    position = text:find("%S", finish + 1)
  end
end

return repeated_keys
