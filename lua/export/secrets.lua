-- Finds passwords and tokens in the text of sweep files, site files and command lines.
local secrets = {}

---A secret, and the variable that stands for it in an export.
---@class Secret
---@field name string
---@field value string

local SHORTEST_UNIQUE = 6 -- a shorter value may well stand elsewhere for something else

local SECRET_ENDINGS = { "token", "secret", "password", "passwd", "passphrase", "apikey", "credential", "credentials" }
local SECRET_WORDS = { pass = true, pwd = true, pw = true, auth = true, pat = true, cookie = true }
local KEY_WORDS = { key = true, license = true, licence = true }
-- A key is often just what a program sorts by.
local HARMLESS_KEYS = { sort = true, primary = true, public = true, cache = true, hash = true, size = true }

---Each pattern captures what stands before the secret, and the secret.
local SHAPES = {
  { name = "URL_PASSWORD", pattern = "(://[^%s/:@]*:)([^%s/@]+)%f[@]" },
  { name = "AUTH_TOKEN", pattern = "([Bb]earer +)([%w._~+/=-]+)" },
  { name = "AUTH_TOKEN", pattern = "([Aa]uthorization: *%a+ +)([%w._~+/=-]+)" },
  { name = "GITHUB_TOKEN", pattern = "%f[%w]()(gh[pousr]_" .. ("%w"):rep(16) .. "+)" },
  { name = "GITHUB_TOKEN", pattern = "%f[%w]()(github_pat_[%w_]+)" },
  { name = "GITLAB_TOKEN", pattern = "%f[%w]()(glpat%-[%w_-]+)" },
  { name = "HF_TOKEN", pattern = "%f[%w]()(hf_" .. ("%w"):rep(30) .. "+)" },
  { name = "AWS_ACCESS_KEY_ID", pattern = "%f[%w]()(AKIA" .. ("[%u%d]"):rep(16) .. ")" },
  { name = "API_KEY", pattern = "%f[%w]()(sk%-" .. ("[%w_-]"):rep(20) .. "+)" },
  { name = "SLACK_TOKEN", pattern = "%f[%w]()(xox%l%-[%w-]+)" },
  { name = "SLACK_WEBHOOK", pattern = "(hooks%.slack%.com/services/)([%w/]+)" },
  { name = "WEB_TOKEN", pattern = "%f[%w]()(eyJ[%w_-]+%.[%w_-]+%.[%w_-]+)" },
  { name = "PRIVATE_KEY", pattern = "(%-BEGIN [%u ]*PRIVATE KEY%-+)([^-]+)" },
}

---Each pattern captures what stands before the value, with the name inside it, and the value.
local ASSIGNMENTS = {
  "%f[%w_](([%a_][%w_-]*)['\"]?%]?%s*[=:]%s*{?%s*\\?\")([^\"\n]*[^\"\n\\])",
  "%f[%w_](([%a_][%w_-]*)['\"]?%]?%s*[=:]%s*{?%s*')([^'\n]+)",
  "%f[%w_](([%a_][%w_-]*)['\"]?%]?%s*=%s*%[=*%[)([^%]\n]+)",
  "%f[%w_](([%a_][%w_-]*)%s*=%s*)(%d+)%f[^%w_.]",
  "%f[%w_](([%a_][%w_-]*)=)([^%s'\"%[%]{}();&|,\\]+)%f[%s'\"%]);&|\0]",
  "%f[%w_](([%a_][%w_-]*): +)([^%s'\"%[%]{}();&|,\\]*%d[^%s'\"%[%]{}();&|,\\]*)",
  "(%-%-(%a[%w_-]*) +['\"]?)([^%s'\"%[%];&|\\-][^%s'\"%];&|\\]*)",
}

---@param name string
---@return "secret"|"key"|nil
local function kind_of_name(name)
  local kind
  for word in name:gsub("(%l)(%u)", "%1_%2"):lower():gmatch("%a+") do
    if HARMLESS_KEYS[word] then
      return nil
    end
    kind = SECRET_WORDS[word] and "secret" or kind or KEY_WORDS[word] and "key" or nil
    for _, ending in ipairs(SECRET_ENDINGS) do
      kind = word:sub(-#ending) == ending and "secret" or kind
    end
  end
  return kind
end

---True if a variable of this name and value is taken for a secret. A path or another variable only points to one.
---@param name string
---@param value string
---@return boolean
function secrets.is_secret(name, value)
  local kind = kind_of_name(name)
  if not kind or value:find("^[/~$]") or value:find("^%.%.?/") or value:find("^%s*$") then
    return false
  end
  local is_setting = value == "true" or value == "false" or #value < 4 or tonumber(value) and #value < SHORTEST_UNIQUE
  return not is_setting and (kind == "secret" or #value >= SHORTEST_UNIQUE)
end

---@class Redactor
---@field found Secret[]
---@field harmless table<string, boolean> names that the user vouches for
local Redactor = {}
Redactor.__index = Redactor

---@param harmless string[]
---@return Redactor
function secrets.redactor(harmless)
  local names = {}
  for _, name in ipairs(harmless) do
    names[name] = true
  end
  return setmetatable({ found = {}, harmless = names }, Redactor)
end

---Notes a secret, and returns the text that stands for it; nil if the user vouches for it.
---@param written string its name
---@param value string
---@return string?
function Redactor:add(written, value)
  local name = written:gsub("%W", "_"):upper()
  if self.harmless[name] or self.harmless[written] then
    return nil
  end
  for _, secret in ipairs(self.found) do
    if secret.value == value then
      return "${" .. secret.name .. "}"
    end
  end
  self.found[#self.found + 1] = { name = name, value = value }
  return "${" .. name .. "}"
end

---The search goes on inside a harmless value, which may hold another assignment, as --set=token=abc does.
---@param text string
---@param pattern string
---@return string
function Redactor:replace_assigned(text, pattern)
  local pieces, position = {}, 1
  while true do
    local first, last, before, name, value = text:find(pattern, position)
    if not first then
      return table.concat(pieces) .. text:sub(position)
    end
    local stand_in = secrets.is_secret(name, value) and self:add(name, value)
    pieces[#pieces + 1] = text:sub(position, first + #before - 1)
    if stand_in and before:find("=%s*$") and tonumber(value) then
      stand_in = '"' .. stand_in .. '"' -- a bare number in Lua becomes a string, and the quotes do no harm in bash
    end
    pieces[#pieces + 1] = stand_in or ""
    position = stand_in and last + 1 or first + #before
  end
end

---Replaces the secrets that the text itself gives away, by their name or by their shape.
---@param text string
---@return string
function Redactor:scan(text)
  for _, pattern in ipairs(ASSIGNMENTS) do
    text = self:replace_assigned(text, pattern)
  end
  for _, shape in ipairs(SHAPES) do
    text = text:gsub(shape.pattern, function(before, value)
      local is_word = value:find("^%$") or shape.name == "AUTH_TOKEN" and #value < SHORTEST_UNIQUE
      local stand_in = not is_word and self:add(shape.name, value)
      return stand_in and (type(before) == "string" and before or "") .. stand_in
    end)
  end
  return text
end

---The secrets that are long enough to be known wherever they stand.
---@return Secret[]
function Redactor:distinctive()
  local list = {}
  for _, secret in ipairs(self.found) do
    list[#list + 1] = #secret.value >= SHORTEST_UNIQUE and secret or nil
  end
  return list
end

---Replaces the secrets that were found anywhere.
---@param text string
---@return string
function Redactor:replace_known(text)
  for _, secret in ipairs(self:distinctive()) do
    text = text:gsub(secret.value:gsub("%p", "%%%0"), "${" .. secret.name .. "}")
  end
  return text
end

return secrets
