-- Helps a scheduler to write its directives, and to check those of a site.
local mistakes = require "mistakes"

local directives = {}

---A line for each row that has a value. A row is a format and its value, where true stands for no text.
---@param prefix string
---@param rows { [1]: string, [2]: string|integer|boolean|nil }[]
---@param more string[]? options that follow as they are
---@return string[]
function directives.lines(prefix, rows, more)
  local lines = {}
  for _, row in ipairs(rows) do
    if row[2] and row[2] ~= "" then
      lines[#lines + 1] = prefix .. row[1]:format(row[2])
    end
  end
  for _, option in ipairs(more or {}) do
    lines[#lines + 1] = prefix .. option
  end
  return lines
end

---@param seconds integer
---@return string
function directives.clock(seconds)
  return ("%02d:%02d:%02d"):format(seconds // 3600, seconds // 60 % 60, seconds % 60)
end

---@param total integer
---@param parts integer
---@return integer share rounded up
function directives.share(total, parts)
  return (total + parts - 1) // parts
end

---The mistake of a directive that would make a job differ from its plan.
---@param option string
---@param key string the key that does its work, or ""
---@return string
function directives.taken(option, key)
  return ("qsweep sets %s itself%s"):format(option, key ~= "" and "; use " .. key or "")
end

---@param text string
---@param patterns string[]
---@return boolean
function directives.matches(text, patterns)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern) then
      return true
    end
  end
  return false
end

---@class DirectiveRules
---@field prefix string which a user may have copied along
---@field example string
---@field check fun(text: string): string, string? the option as it must be written, and what is wrong with it
---@field deciding string[] patterns of the options that choose or tune the hardware, and so belong to the setup

---Checks and rewrites `site.directives`, and fills `site.deciding_directives`.
---@param site table
---@param place Place
---@param rules DirectiveRules
function directives.prepare(site, place, rules)
  local written = site.directives
  site.directives, site.deciding_directives = {}, {}
  for i, text in ipairs(written) do
    local bare = text:match("^%s*(.-)%s*$")
    if bare:sub(1, #rules.prefix) == rules.prefix then
      bare = bare:sub(#rules.prefix + 1):match("^%s*(.*)$")
    end
    local line, problem = rules.check(bare)
    if problem or not line:find("^%-") then
      mistakes.add(mistakes.at(place, "directives"), "%s: %s", mistakes.quote(text),
        problem or ('expected an option such as "%s"'):format(rules.example))
    end
    site.directives[i] = line
    if directives.matches(line, rules.deciding) then
      table.insert(site.deciding_directives, line)
    end
  end
end

return directives
