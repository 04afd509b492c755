-- The keys of a sweep that say how its output is parsed.
local mistakes = require "mistakes"
local native = require "native"
local schema = require "schema"

local reading = {}

local lines = schema.list(schema.line, true)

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

local patterns = schema.list(pattern_with(0), true)

local layout = schema.record("qsweep.Layout", {
  { key = "start", kind = pattern_with(0), doc = "a pattern for the table's header line" },
  { key = "stop", kind = pattern_with(0), doc = "a pattern for the line that ends the table" },
  { key = "skip", kind = patterns, doc = "patterns for lines that are no rows" },
  { key = "separator", kind = schema.line, doc = "what parts the cells: a character, `tab` or `spaces`" },
  { key = "columns", kind = lines, doc = "the names of the columns, for a table with no header" },
  { key = "decimal", kind = schema.one_of({ ".", "," }),
    doc = "the decimal mark, where numbers such as 1,024 leave a doubt; it also applies to `extract`" },
  { key = "rows", kind = schema.line, doc = "in JSON, the dotted path of the array of rows" },
})

local ways = schema.one_of({ "min", "max", "sum", "mean", "median", "first", "last" })

---@type Row[]
reading.rows = {
  { key = "results", kind = schema.matching('"stdout" or the name of a file that the run writes', "^[^/%c][^%c]*$"),
    doc = "`stdout`, or the file that the run writes in its folder: a table or JSON. `rank_*.csv` takes every match" },
  { key = "layout", kind = layout, doc = "says where the table is, in output that leaves a doubt" },
  { key = "context", kind = schema.map(schema.line, pattern_with(1)),
    doc = "`{ NAME = PATTERN }` for a key column that holds the last match above each row" },
  { key = "units", kind = schema.map(schema.line, schema.line),
    doc = "`{ NAME = UNIT }` converts a column whose unit changes, as from us to ms, before `reduce` and `compute`" },
  { key = "reduce", kind = schema.map(schema.line, ways),
    doc = "makes one value of a column from a point's rows of equal `keys`, or from a pattern's matches" },
  { key = "compute", kind = schema.map(schema.line, schema.line),
    doc = "`{ NAME = EXPRESSION }` for a column from a Lua expression over the row's columns and the parameters" },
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
}

---@param map table<string, string>?
---@return string[] names
---@return string[] values
local function unzip(map)
  local names, values = mistakes.sorted_keys(map or {}), {}
  for i, name in ipairs(names) do
    values[i] = map and map[name]
  end
  return names, values
end

---The keys, and the contexts, which tell rows apart too.
---@param keys string[]?
---@param contexts string[]
---@return string[]
local function with_contexts(keys, contexts)
  local all, seen = {}, {}
  for _, names in ipairs({ contexts, keys or {} }) do
    for _, name in ipairs(names) do
      all[#all + 1] = not seen[name] and name or nil
      seen[name] = true
    end
  end
  return all
end

---The reading as common/readers/reading.c names its parts.
---@param sweep table
---@return table<string, string|string[]>
function reading.flatten(sweep)
  local extracted = sweep.extract or {}
  local flat = {
    results = sweep.results, row_pattern = extracted.row_pattern, extract_names = extracted.names,
    extract_patterns = extracted.patterns, expect = sweep.expect, reject = sweep.reject, work = sweep.work,
  }
  flat.metrics, flat.metric_directions = unzip(sweep.metrics)
  flat.context_names, flat.context_patterns = unzip(sweep.context)
  flat.unit_names, flat.unit_values = unzip(sweep.units)
  flat.reduce_names, flat.reduce_ways = unzip(sweep.reduce)
  flat.compute_names, flat.compute_expressions = unzip(sweep.compute)
  flat.keys = with_contexts(sweep.keys, flat.context_names)
  for key, value in pairs(sweep.layout or {}) do
    flat["layout_" .. key] = value
  end
  return flat
end

return reading
