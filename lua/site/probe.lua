-- What a machine told of itself, through `ask` and `tell` of templates/probes/site.sh.
local clusters = require "site.cluster"

local probe = {}

---@class Probe
---@field told table<string, string> the answers, by name
---@field failed table<string, string> what the commands that failed said
---@field first_failure string? the first of those

---@param text string
---@return Probe
function probe.read(text)
  local answers, start = { told = {}, failed = {} }, 1
  for before, name, status, after in text:gmatch("()\n#qsweep (%S+) (%d+)()") do
    local answer = clusters.plain_text((text:sub(start, before - 1):gsub("^\n+", "")))
    answers[status == "0" and "told" or "failed"][name] = answer
    answers.first_failure = answers.first_failure or status ~= "0" and answer or nil
    start = after
  end
  return answers
end

return probe
