-- Makes a submission's sweep file, site files and options fit to travel: with no secret, and no path of this machine.
local mistakes = require "mistakes"
local sandbox = require "sandbox"
local secrets = require "export.secrets"

local files = {}

---The file's table; an empty one if it does not load here, as when it asks for a variable that is not set.
---@param text string
---@return table
local function evaluate(text)
  return sandbox.evaluate("file", text) or {}
end

---Visits the variables of every `env` in a sweep or a site.
---@param value table
---@param visit fun(name: string, value: string)
---@param depth? integer
local function each_variable(value, visit, depth)
  for _, key in ipairs((depth or 0) < 8 and mistakes.sorted_keys(value) or {}) do
    local inner = value[key]
    if type(inner) == "table" and key == "env" then
      for _, name in ipairs(mistakes.sorted_keys(inner)) do
        visit(tostring(name), tostring(inner[name]))
      end
    elseif type(inner) == "table" then
      each_variable(inner, visit, (depth or 0) + 1)
    end
  end
end

---The file, with one key set from outside, since it may compute that key in any way.
---@param text string
---@param key string
---@param value string in Lua
---@return string
local function override(text, key, value)
  local body = sandbox.lua_text(text)
  return ("local function as_written()\n%s\nend\n\n-- Added by qsweep export, for the files in this folder.\n"
    .. "local exported = as_written()\nexported.%s = %s\nreturn exported\n"):format((body:gsub("\n$", "")), key, value)
end

---@param listed any a sweep's `sources`
---@param names string[] of the files in the snapshot
---@return boolean
local function finds_its_sources(listed, names)
  local all = "\n" .. table.concat(names, "/\n") .. "/"
  for _, entry in ipairs(type(listed) == "table" and listed or { listed }) do
    local path = tostring(entry):gsub("^%./", ""):gsub("/+$", "")
    if path ~= "." and not all:find("\n" .. path .. "/", 1, true) then
      return false
    end
  end
  return listed ~= nil or #names == 0
end

---In an export the sources lie beside the sweep file, under the names that they have in $SRC.
---@param text string
---@param names string[]
---@return string
local function with_sources_beside(text, names)
  if finds_its_sources(evaluate(text).sources, names) then
    return text
  end
  local tops = {}
  for _, name in ipairs(names) do
    tops[("%q"):format(name:match("^[^/]*"))] = true
  end
  return override(text, "sources", "{ " .. table.concat(mistakes.sorted_keys(tops), ", ") .. " }")
end

---@param text string
---@param base string the path from this file to the one that it extends
---@return string
local function extending(text, base)
  local edited, count = text:gsub("(%f[%w_]extends%s*=%s*)(['\"])[^\n]-%2", function(before)
    return before .. ("%q"):format(base)
  end)
  return count == 1 and evaluate(edited).extends == base and edited or override(text, "extends", ("%q"):format(base))
end

---@param texts string[]
---@return string[]
local function variables_read(texts)
  local names = {}
  for name in table.concat(texts, "\n"):gmatch("getenv%s*%(?%s*['\"]([%w_]+)") do
    names[name] = true
  end
  return mistakes.sorted_keys(names)
end

---@param value string
---@param variables string[]
---@return boolean
local function comes_from_environment(value, variables)
  for _, name in ipairs(variables) do
    local own = os.getenv(name) or ""
    if own ~= "" and value:find(own, 1, true) then
      return true
    end
  end
  return false
end

---Takes the secrets out of `texts`.
---@param redactor Redactor
---@param texts string[]
---@param paths string[] for messages
---@param variables string[]
local function redact(redactor, texts, paths, variables)
  for _, name in ipairs(variables) do
    if secrets.is_secret(name, os.getenv(name) or "") then
      redactor:add(name, os.getenv(name) --[[@as string]])
    end
  end
  for i, text in ipairs(texts) do
    each_variable(evaluate(text), function(name, value)
      if secrets.is_secret(name, value) then
        redactor:add(name, value)
      end
    end)
    texts[i] = redactor:scan(text)
  end
  for i, text in ipairs(texts) do
    texts[i] = redactor:replace_known(text)
    each_variable(evaluate(texts[i]), function(name, value)
      local is_hidden = value:find("${", 1, true) or comes_from_environment(value, variables)
      if secrets.is_secret(name, value) and not is_hidden and redactor:add(name, value) then
        error(('%s: env.%s looks like a secret, and export cannot take it out of this file. Write %s = os.getenv("%s") '
          .. "and submit again, or give --include %s if it is no secret"):format(paths[i], name, name, name, name), 0)
      end
    end)
  end
end

---@class ExportRequest
---@field texts string[] the sweep file's, then the site files'
---@field paths string[] where they were
---@field bases string[] for each, the new path to the file that it extends, or ""
---@field sources string[] the names in the snapshot
---@field options string[] the values of the commands' options
---@field include string[]

---@param request ExportRequest
---@return table
function files.rewrite(request)
  local texts, options = request.texts, request.options
  local redactor = secrets.redactor(request.include)
  local variables = variables_read(texts)
  for i, value in ipairs(options) do
    options[i] = redactor:scan(value)
  end
  redact(redactor, texts, request.paths, variables)
  for i, value in ipairs(options) do
    options[i] = redactor:replace_known(value)
  end
  local external = evaluate(texts[1]).external
  texts[1] = with_sources_beside(texts[1], request.sources)
  for i, base in ipairs(request.bases) do
    texts[i] = base ~= "" and extending(texts[i], base) or texts[i]
  end
  return { texts = texts, options = options, variables = variables, secrets = redactor.found,
    distinctive = redactor:distinctive(), external = type(external) == "string" and { external } or external }
end

return files
