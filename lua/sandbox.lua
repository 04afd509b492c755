-- Runs a site or sweep file among a few listed names. This catches accidents and is no security boundary.
local helpers = require "helpers"
local mistakes = require "mistakes"
local native = require "native"
local repeated_keys = require "repeated_keys"

local sandbox = {}

local BASICS = {
  assert = assert, error = error, ipairs = ipairs, next = next, pairs = pairs, select = select,
  tonumber = tonumber, tostring = tostring, type = type,
  range = helpers.range, pow2 = helpers.pow2, size = helpers.size,
}
local WITHHELD = { io = true, require = true, dofile = true, loadfile = true, load = true, print = true, pcall = true }

---@param from table
---@return table
local function copy(from)
  local to = {}
  for key, value in pairs(from) do
    to[key] = value
  end
  return to
end

---@param _ table
---@param name string
local function unknown_name(_, name)
  if WITHHELD[name] then
    error(("%s is not available here; a file has string, table, math, os.getenv, range, pow2 and size"):format(name), 2)
  end
  local nearest = native.nearest(name, mistakes.sorted_keys(BASICS))
  local hint = nearest and ("did you mean %s?"):format(nearest) or ('for a string, write "%s"'):format(name)
  error(("unknown name %s; %s"):format(name, hint), 2)
end

---@return table
local function new_environment()
  local environment = copy(BASICS)
  environment.string, environment.table, environment.math = copy(string), copy(table), copy(math)
  environment.os = { getenv = os.getenv, date = os.date }
  math.randomseed(0) -- a sweep must give the same points every time
  return setmetatable(environment, { __index = unknown_name })
end

---Lua's message, with the file's whole name where Lua has cut or left it out.
---@param file string
---@param problem any
---@return string
function sandbox.explain(file, problem)
  local message = tostring(problem)
  if message == "not enough memory" then
    return file .. ": it takes more memory than the limit of 400 MiB"
  end
  local line, cause = message:match("^[^\n]-:(%d+): (.*)$")
  return line and ("%s:%s: %s"):format(file, line, cause) or file .. ": " .. message
end

---Two common causes of a syntax error, which Lua's own message does not name.
---@param text string
---@return string
local function syntax_hint(text)
  if text:find("%f[%w_]repeat%s*=") then
    return "; repeat is a word of Lua, and the key is repeats"
  end
  for inside in text:gmatch("%[%[(.-)%]%]") do
    if inside:gsub("%b[]", ""):find("[", 1, true) then
      return "; the shell's ]] ends a Lua [[ string, so write the string as [=[ ... ]=]"
    end
  end
  return ""
end

---The text without a byte order mark or a first line for the shell, which `load` would refuse.
---@param source string
---@return string
function sandbox.lua_text(source)
  return (source:gsub("^\239\187\191", ""):gsub("^#![^\n]*", ""))
end

---The table that the file returns; nil after adding a mistake.
---@param file string
---@param source string
---@return table?
function sandbox.evaluate(file, source)
  native.working_on(file)
  local text = sandbox.lua_text(source)
  local chunk, problem = load(text, "=file", "t", new_environment())
  local ran, result = false, problem
  if chunk then
    ran, result = pcall(chunk)
  end
  if not ran then
    mistakes.add_text(sandbox.explain(file, result) .. (chunk and "" or syntax_hint(text)))
  elseif type(result) ~= "table" then
    mistakes.add({ file = file }, "expected it to end in return { ... }, but it returns %s", mistakes.describe(result))
  else
    return result
  end
end

---The same, and a key that is written twice is a mistake too.
---@param file string
---@param source string
---@return table?
function sandbox.run(file, source)
  local result = sandbox.evaluate(file, source)
  if result then
    repeated_keys.check(file, sandbox.lua_text(source))
  end
  return result
end

return sandbox
