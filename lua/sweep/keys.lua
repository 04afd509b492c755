-- Every key of a sweep file. Checking, the reference and editors' completion read these rows.
local mistakes = require "mistakes"
local native = require "native"
local schema = require "schema"
local site_keys = require "site.keys"

local keys = {}

local LONGEST_VALUE = 60000 -- Linux takes 128 KiB in one variable or argument
local TAG_COLUMNS = {
  sweep = true, site = true, partition = true, toolchain = true, label = true, revision = true, host = true,
  gpu = true, job_id = true, ["repeat"] = true,
}

local lines = schema.list(schema.line, true)
local name_form = schema.matching("a name of a-z, 0-9 and _ that starts with a letter", "^%l[%l%d_]*$")

---@type Kind
local parameter_name = {
  annotation = "string",
  check = function(name, place)
    if TAG_COLUMNS[name] then
      return mistakes.add(place, '"%s" is a column that qsweep fills in; choose another name', name)
    end
    return name_form.check(name, place)
  end,
}

keys.value = schema.simple("a string (up to 60,000 bytes, no NUL), a finite number or a boolean",
  "string|number|boolean", function(value)
    if type(value) == "number" then
      return value - value == 0 and (math.tointeger(value) or value) or nil
    elseif type(value) == "boolean" or type(value) == "string" and #value <= LONGEST_VALUE and not value:find("\0") then
      return value
    end
  end)
keys.values = schema.list(keys.value, true)

local shell = schema.simple("bash commands in a string of up to 60,000 bytes", "string", function(value)
  return type(value) == "string" and #value <= LONGEST_VALUE and value:find("^%Z*$") and value:find("%S") and value
    or nil
end)

---@param groups integer how many the pattern needs at least
---@return Kind
local function pattern_with(groups)
  return {
    annotation = "string",
    check = function(pattern, place)
      if not schema.line.check(pattern, place) then
        return nil
      end
      local found, problem = native.pattern_groups(pattern)
      local foreign = pattern:gsub("\\\\", ""):match("\\[dD]") or pattern:match("%%[dsw][+*]")
      if foreign or not found then
        problem = foreign and ("it has %s; write a class such as [0-9] or [[:space:]]"):format(foreign) or problem
        return mistakes.add(place, "%s is not a POSIX extended pattern: %s", mistakes.quote(pattern), problem)
      elseif found < groups then
        return mistakes.add(place, "%s needs parentheses round the value to take", mistakes.quote(pattern))
      end
      return pattern
    end,
  }
end

local extract_columns = schema.map(schema.line, pattern_with(1))
local extract_rows = schema.record("qsweep.ExtractRows", {
  { key = "pattern", kind = pattern_with(1), doc = "gives a row for each line that matches" },
  { key = "columns", kind = lines, doc = "a name for each pair of parentheses" },
})

---@type Kind
local extract = {
  annotation = "table<string, string>|{ pattern: string, columns: string[] }",
  check = function(value, place)
    if type(value) ~= "table" or value.pattern == nil or value.columns == nil then
      local patterns = extract_columns.check(value, place) or {}
      local names, list = mistakes.sorted_keys(patterns), {}
      for i, name in ipairs(names) do
        list[i] = patterns[name]
      end
      return { names = names, patterns = list }
    end
    local rows = extract_rows.check(value, place)
    local groups = rows.pattern and rows.columns and native.pattern_groups(rows.pattern)
    if groups and groups ~= #rows.columns then
      mistakes.add(place, "the pattern has %d pairs of parentheses, but columns names %d", groups, #rows.columns)
    end
    return { row_pattern = rows.pattern, names = rows.columns }
  end,
}

keys.resources = schema.record("qsweep.Resources", {
  { key = "nodes", kind = schema.positive, default = 1, doc = "nodes" },
  { key = "tasks", kind = schema.positive, doc = "ranks in all, spread evenly; by default one per GPU, else per node" },
  { key = "cpus_per_task", kind = schema.positive, doc = "by default 1, or with GPUs the rank's share of their cores" },
  { key = "gpus", kind = schema.count, default = 0, doc = "GPUs per node" },
  { key = "memory", kind = schema.memory, doc = "memory per node" },
  { key = "exclusive", kind = schema.boolean, default = false, doc = "share the nodes with no other job" },
  { key = "time", kind = schema.duration, default = "10m", doc = "kills one point, while its job goes on" },
})

local parameters = schema.map(parameter_name, schema.or_function(keys.values, "site: table"))
local patterns = schema.list(pattern_with(0), true)

keys.sweep = schema.record("qsweep.Sweep", {
  { key = "run", kind = shell, doc = "the commands of one point, and the only required key" },
  { key = "description", kind = schema.line, doc = "one line for `sweep list`" },
  { key = "sources", kind = lines, default = {},
    doc = "files and folders, from this file, that are copied to `$SRC` when submitted" },
  { key = "external", kind = schema.list(schema.path, true), default = {},
    doc = "programs and large inputs that are used in place; their size and time enter the setup" },
  { key = "build", kind = shell, doc = "the commands that build, in `$BUILD`" },
  { key = "build_params", kind = parameters, default = {}, doc = "like `params`, with one build per combination" },
  { key = "build_time", kind = schema.duration, default = "30m", doc = "kills one build" },
  { key = "params", kind = parameters, default = {},
    doc = "each name's values, or a `function(site)` that returns them; all combinations are run" },
  { key = "cases", kind = schema.list(schema.map(parameter_name, keys.value)),
    doc = "values that go together, crossed with `params`" },
  { key = "derive", kind = schema.map(parameter_name, schema.callback), default = {},
    doc = "more values, each from a `function(p, site)`; one may use another" },
  { key = "where", kind = schema.callback, doc = "a `function(p, site)` that keeps a combination or not" },
  { key = "repeats", kind = schema.positive, default = 1, doc = "how often each combination is run" },
  { key = "resources", kind = schema.or_function(keys.resources, "p: table, site: table"), default = {},
    doc = "what a point needs, or a `function(p, site)` that returns it" },
  { key = "results", kind = schema.matching('"stdout" or the name of a file that the run writes', "^[^/%c][^%c]*$"),
    doc = "`stdout`, or the CSV file that the run writes in its folder" },
  { key = "extract", kind = extract,
    doc = "`{ NAME = PATTERN }` for a column from each last match, or `{ pattern, columns }` for a row per line" },
  { key = "expect", kind = patterns,
    doc = "patterns that must each match a line of stdout, stderr or the results file" },
  { key = "reject", kind = patterns, doc = "patterns that must match no such line" },
  { key = "keys", kind = lines, doc = "result columns that tell a point's rows apart" },
  { key = "metrics", kind = schema.map(schema.line, schema.one_of({ "higher", "lower" })), default = {},
    doc = "the result columns that summaries show, and which way is better" },
  { key = "work", kind = schema.line,
    doc = "for weak scaling, the parameter or resource that a point's work is proportional to, such as `tasks`" },
  { key = "keep", kind = lines, doc = "patterns of the files to save from a point's folder" },
  { key = "sites", kind = schema.map(schema.line, site_keys.override), default = {},
    doc = "settings for a site, and for those that extend it, over the site's own" },
})

return keys
