-- What the C side calls. Each function takes the command line's options and returns plain data.
local axes = require "sweep.axes"
local expand = require "sweep.expand"
local layers = require "site.layers"
local mistakes = require "mistakes"
local schema = require "schema"
local site_files = require "site.files"
local site_keys = require "site.keys"
local sweep_file = require "sweep.file"

local main = {}

---@param options Options
local function check_label(options)
  local label = options.label
  if label and (label == "all" or label:find("[%c@]") or #label > 200) then
    mistakes.add({ file = "--label" }, 'PATH@LABEL could not select %s; avoid "all", @ and control characters',
      mistakes.quote(label))
  end
end

---The job cannot then tell which card a point used. Printing the variable does not count.
---@param commands string
---@return boolean
local function sets_visible_gpus(commands)
  local without_echoes = commands:gsub("CUDA_VISIBLE_DEVICES=[\"']?%${?CUDA_VISIBLE", "")
  return without_echoes:find("CUDA_VISIBLE_DEVICES=[^%%]") ~= nil
end

---Loads the sweep and its site, and hands over the combinations.
---@param options Options
---@return { site: table, sweep: table, expansion: Expansion }
function main.campaign(options)
  local sweep = sweep_file.load(options.operand)
  local loaded = site_files.select(options.site)
  local site = loaded and layers.apply(loaded, sweep and sweep.sites or {}, options)
  local repeats = options.repeats
    and schema.positive.check(tonumber(options.repeats) or options.repeats, { file = "--repeats" })
  check_label(options)
  if not site or not sweep then
    return mistakes.raise() --[[@as table]]
  end
  layers.prepare_for_jobs(site, options)
  site.inherited_compilers = sweep.build and layers.inherited_compilers(site)
  sweep.repeats = repeats or sweep.repeats
  local list = axes.of(sweep, site, options.set or {})
  local expansion = expand.points(sweep, site, list)
  mistakes.raise()
  sweep.picks_gpus = sets_visible_gpus(sweep.run)
  sweep.build_names, sweep.derived_names = mistakes.sorted_keys(sweep.build_params), mistakes.sorted_keys(sweep.derive)
  sweep.params, sweep.build_params, sweep.cases = nil, nil, nil
  return { site = site, sweep = sweep, expansion = expansion }
end

---@param options Options
---@return table
function main.site(options)
  local loaded = site_files.select(options.operand or options.site)
  local site = loaded and layers.apply(loaded, {}, options)
  mistakes.raise()
  return site --[[@as table]]
end

---A table for the C side to print: `problems` are the files that could not be listed.
---@alias Listing { columns: string[], rows: string[][], problems: string[] }

---@param kind Kind
---@param value any
---@param path string
---@param rows string[][]
local function flatten(kind, value, path, rows)
  if kind.rows then
    for _, row in ipairs(kind.rows) do
      if value[row.key] ~= nil then
        flatten(row.kind, value[row.key], path == "" and row.key or path .. "." .. row.key, rows)
      end
    end
  elseif kind.is_map and kind.element.rows then
    rows[#rows + 1] = { path, table.concat(mistakes.sorted_keys(value), " ") }
  elseif kind.is_map then
    for _, key in ipairs(mistakes.sorted_keys(value)) do
      flatten(kind.element, value[key], path .. "." .. key, rows)
    end
  elseif type(value) ~= "table" or #value > 0 then
    rows[#rows + 1] = { path, kind.element and table.concat(value, " ") or (kind.show or tostring)(value) }
  end
end

---@param options Options
---@return Listing
function main.site_show(options)
  local site, rows = main.site(options), {}
  for _, key in ipairs({ "name", "path", "partition", "toolchain" }) do
    rows[#rows + 1] = site[key] ~= "" and { key, site[key] } or nil
  end
  flatten(site_keys.site, site, "", rows)
  return { columns = { "key", "value" }, rows = rows, problems = {} }
end

---@param columns string[]
---@param names string[]
---@param row_of fun(name: string): string[]?
---@return Listing
local function listing(columns, names, row_of)
  local rows, problems = {}, {}
  for _, name in ipairs(names) do
    local row = row_of(name)
    local clean, problem = pcall(mistakes.raise)
    rows[#rows + 1], problems[#problems + 1] = clean and row or nil, problem
  end
  return { columns = columns, rows = rows, problems = problems }
end

---@return Listing
function main.site_list()
  local names = {}
  for i, file in ipairs(site_files.visible()) do
    names[i] = file.name
  end
  table.sort(names)
  return listing({ "name", "scheduler", "partitions", "description", "file" }, names, function(name)
    local site = site_files.load(name, { file = name })
    local partitions = site and table.concat(mistakes.sorted_keys(site.keys.partitions or {}), " ")
    return site and { name, site.keys.scheduler, partitions, site.keys.description or "", site.path }
  end)
end

---@return Listing
function main.sweep_list()
  return listing({ "name", "parameters", "description" }, sweep_file.kernels(), function(name)
    local sweep = sweep_file.load("built-in:kernels/" .. name .. "/sweep.lua")
    local names = {}
    for _, group in ipairs(sweep and { sweep.build_params, sweep.params, (sweep.cases or {})[1] } or {}) do
      table.move(mistakes.sorted_keys(group), 1, #mistakes.sorted_keys(group), #names + 1, names)
    end
    return sweep and { name, table.concat(names, " "), sweep.description or "" }
  end)
end

---@param options Options
---@return table
function main.check_kernel(options)
  local kernels = sweep_file.kernels()
  for _, name in ipairs(kernels) do
    if name == options.from then
      return {}
    end
  end
  mistakes.add({ file = "--from" }, 'unknown kernel "%s"; %s', options.from, mistakes.suggest(options.from, kernels))
  return mistakes.raise() --[[@as table]]
end

-- These load their modules only when called, so that no other command pays for them.

---@param options Options
---@return table
function main.site_request(options)
  return require("site.new").request(options)
end

---@param options Options
---@return table
function main.site_new(options)
  return require("site.new").site(options)
end

---@param options Options
---@return table
function main.site_choices(options)
  return require("site.choices").list(options)
end

---@return table
function main.reference()
  return require("reference").all()
end

return main
