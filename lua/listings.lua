-- The tables of `site list`, `site show` and `sweep list`.
local layers = require "site.layers"
local mistakes = require "mistakes"
local site_files = require "site.files"
local site_keys = require "site.keys"
local sweep_file = require "sweep.file"

local listings = {}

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
function listings.site_show(options)
  local loaded, rows = site_files.select(options.site), {}
  local site = loaded and layers.apply(loaded, {}, options) or {}
  mistakes.raise()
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
function listings.site_list()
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
function listings.sweep_list()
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
function listings.check_kernel(options)
  local kernels = sweep_file.kernels()
  for _, name in ipairs(kernels) do
    if name == options.from then
      return {}
    end
  end
  mistakes.add({ file = "--from" }, 'unknown kernel "%s"; %s', options.from, mistakes.suggest(options.from, kernels))
  return mistakes.raise() --[[@as table]]
end

return listings
