-- Checks a site's own directives, and writes them so that the scheduler reads what the user meant.
local mistakes = require "mistakes"

local directives = {}

---Options that would make a job differ from its plan, with the key that does their work.
local TAKEN = {
  ["--job-name"] = "", ["--output"] = "", ["--error"] = "", ["--array"] = "", ["--wrap"] = "", ["--wait"] = "",
  ["--nodes"] = "resources.nodes", ["--ntasks"] = "resources.tasks", ["--ntasks-per-node"] = "resources.tasks",
  ["--cpus-per-task"] = "resources.cpus_per_task", ["--time"] = "resources.time", ["--partition"] = "partitions",
}
local SLURM_LETTERS = {
  J = "--job-name", o = "--output", e = "--error", a = "--array", N = "--nodes", n = "--ntasks",
  c = "--cpus-per-task", t = "--time", p = "--partition", W = "--wait",
}
local BRIDGE_LETTERS = {
  r = "--job-name", o = "--output", e = "--error", N = "--nodes", n = "--ntasks", c = "--cpus-per-task",
  T = "--time", q = "--partition",
}
local DECIDING = {
  "%-%-constraint", "^%-C", "%-%-nodelist", "^%-w%s*%S", "%-%-gres", "%-%-gpu", "%-%-exclusive", "^%-x$", "%-%-hint",
  "%-%-cpu%-freq", "%-%-threads%-per%-core", "%-%-distribution", "%-%-switches", "%-%-cluster",
}

---@param option string?
---@return string? problem
local function taken(option)
  for _, name in ipairs(option and mistakes.sorted_keys(TAKEN) or {}) do
    if name:sub(1, #option) == option then -- sbatch takes any unambiguous start of a name
      return ("qsweep sets %s itself%s"):format(name, TAKEN[name] ~= "" and "; use " .. TAKEN[name] or "")
    end
  end
end

---@param text string
---@return string? problem
local function taken_in_sbatch_options(text)
  for word in text:gsub('%b""', ""):gsub("%b''", ""):gmatch("%S+") do
    local problem = taken(word:match("^%-%-[%w-]+") or SLURM_LETTERS[word:match("^%-(%a)")])
    if problem then
      return problem
    end
  end
end

---@type table<string, fun(text: string): string, string?>
local dialects = {}

dialects["#SBATCH"] = function(text)
  local option, value = text:match("^(%-%-[%w-]+)=(.*)$")
  local quoted_already = value and (value:find('^".*"$') or value:find("^'.*'$"))
  if value and not quoted_already and value:find("[%s#\"'\\]") and not value:find("%s%-") then
    text = ('%s="%s"'):format(option, (value:gsub('["\\]', "\\%0")))
  end
  if text:find("^%-%-gres[= ]%S*gpu") or text:find("^%-%-gpus") or text:find("^%-G") then
    return text, "qsweep asks for GPUs itself; use resources.gpus, and gpu_type for their type"
  end
  return text, taken_in_sbatch_options(text)
end

-- ccc_msub ignores what it does not know, and drops every directive over one that its shell cannot evaluate.
dialects["#MSUB"] = function(text)
  local extra = text:match('^%-E%s+"(.*)"$') or text:match("^%-E%s+(.*)$") or text:match("^%-%-.*$")
  if (extra or text):find("[^%w_.,:/@=+%% -]") then
    return text, "ccc_msub would mangle it; use only letters, digits and _.,:/@=+%-"
  elseif extra then
    return ('-E "%s"'):format(extra), taken_in_sbatch_options(extra)
  end
  local problem = taken(BRIDGE_LETTERS[text:match("^%-(%a)")])
  if not problem and not text:find("^%-[xwW]$") and not text:find("^%-[AQmMaSL@] +%S+$") then
    problem = 'expected one option and its value, as in "-Q long", or an sbatch option, as in "--constraint=a100"'
  end
  return text, problem
end

---Those that choose or tune the hardware, and so belong to the setup. A mail address does not.
---@param lines string[]
---@return string[]
function directives.deciding(lines)
  local deciding = {}
  for _, line in ipairs(lines) do
    for _, pattern in ipairs(DECIDING) do
      if line:find(pattern) then
        deciding[#deciding + 1] = line
        break
      end
    end
  end
  return deciding
end

---@param written string[]
---@param prefix string the scheduler's, or "" if it has no directives
---@param place Place
---@return string[] lines without the prefix
---@return string clusters what they give to --clusters, or ""
function directives.prepare(written, prefix, place)
  local lines, clusters = {}, ""
  for _, text in ipairs(prefix ~= "" and written or {}) do
    local line, problem = dialects[prefix]((text:gsub("^%s*" .. prefix, ""):match("^%s*(.-)%s*$")))
    if problem or not line:find("^%-") then
      mistakes.add(place, "%s: %s", mistakes.quote(text), problem or 'expected an option such as "--constraint=a100"')
    end
    lines[#lines + 1] = line
    clusters = line:match("%-%-clusters?[= ]([%w_.,-]+)") or prefix == "#SBATCH" and line:match("^%-M ?([%w_.,-]+)")
      or clusters
  end
  return lines, clusters
end

return directives
