-- What several schedulers do in the same way.
local directives = require "scheduler.directives"
local mistakes = require "mistakes"
local replies = require "scheduler.replies"
local schema = require "schema"

local common = {}

---The rows of keys that several schedulers have.
common.gpu_resource = { key = "gpu_resource", kind = schema.matching("a resource's name", "^%a[%w_]*/?%a*$"),
  doc = "the name of the resource that counts GPUs, where each centre chooses it" }

---An option that would make a job differ from its plan: a pattern, its name, and the key that does its work or "".
---The pattern is tried on the directive with a space on each side.
---@alias TakenOption { [1]: string, [2]: string, [3]: string }

---@class SiteRules
---@field title string the scheduler's name in messages
---@field prefix string
---@field example string
---@field taken TakenOption[]
---@field deciding string[]
---@field lacks string[] the common keys that it cannot express

---@param site table
---@param place Place
---@param rules SiteRules
function common.check_site(site, place, rules)
  for _, key in ipairs(rules.lacks) do
    if site[key] and (type(site[key]) ~= "table" or #site[key] > 0) then
      mistakes.add(mistakes.at(place, key), "qsweep cannot pass this to %s; remove it, and use directives instead",
        rules.title)
    end
  end
  ---@param text string
  ---@return string line
  ---@return string? problem
  local function check(text)
    local unquoted = " " .. text:gsub("[\"']", "") .. " "
    for _, option in ipairs(rules.taken) do
      if unquoted:find(option[1]) then
        return text, directives.taken(option[2], option[3])
      end
    end
    return text
  end
  directives.prepare(site, place,
    { prefix = rules.prefix, example = rules.example, check = check, deciding = rules.deciding })
end

---@param site table
---@param place Place
function common.check_plain_gpu_resource(site, place)
  if (site.gpu_resource or ""):find("/") then
    mistakes.add(mistakes.at(place, "gpu_resource"), "expected only a name, found %s",
      mistakes.quote(site.gpu_resource))
  end
end

---For a scheduler that hands out memory only with whole nodes.
---@param need Resources
---@param place Place
---@param title string
function common.refuse_memory(need, place, title)
  if (need.memory or need.all_memory) and not need.exclusive then
    mistakes.add(mistakes.at(place, "memory"),
      "%s cannot reserve memory; remove it, or ask for whole nodes with exclusive = true", title)
  end
end

---The memory to ask for on each node. A whole node brings all its memory without being asked.
---@param job Job
---@param site table
---@return integer? mib
function common.memory_of(job, site)
  return job.memory_mib or job.all_memory and not job.exclusive and site.memory and site.memory >> 20 or nil
end

---@param need Resources
---@param site table
---@param place Place
function common.check_all_memory(need, site, place)
  if need.all_memory and not need.exclusive and not site.memory then
    mistakes.add(mistakes.at(place, "memory"), '"all" needs exclusive = true, or the key memory in %s', site.path)
  end
end

local MIB_IN = { K = 1 / 1024, M = 1, G = 1024, T = 1024 * 1024 }

---@param size string? as a listing gives it: "24102M" or "23.5G"
---@return integer?
function common.mib_of(size)
  local digits, unit = (size or ""):match("^([%d.]+)([KMGT])")
  local number = tonumber(digits or "")
  return number and math.floor(number * MIB_IN[unit])
end

---The file for the scheduler's own words. A job writes its log itself, so only those are lost without a path.
---@param job Job
---@param may_share_log boolean the scheduler appends, and writes little
---@return string
function common.log_path(job, may_share_log)
  if not job.log_stem then
    return "/dev/null"
  end
  return job.log_stem .. (may_share_log and not job.array_size and ".0.log" or ".scheduler.log")
end

---A job that has ended needs no cancelling, though the command complains of it.
---@param status integer
---@param output string
---@param harmless string[] phrases of the lines that tell of no failure
---@return boolean
function common.is_cancelled(status, output, harmless)
  for line in replies.lines(output) do
    if not replies.mentions(line, harmless) then
      return status == 0
    end
  end
  return status == 0 or status ~= replies.TIMED_OUT and output:find("%S") ~= nil
end

return common
