-- Loads a sweep with its site, for the commands that make jobs.
local axes = require "sweep.axes"
local expand = require "sweep.expand"
local layers = require "site.layers"
local mistakes = require "mistakes"
local point_source = require "sweep.point_source"
local reading = require "sweep.reading"
local setup = require "sweep.setup"
local site_files = require "site.files"
local sweep_file = require "sweep.file"
local units = require "units"

local campaign = {}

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
  for _, name in ipairs({ "%u+_VISIBLE_DEVICES", "ZE_AFFINITY_MASK" }) do
    if commands:gsub(name .. "=[\"']?%${?" .. name, ""):find(name .. "=[^%%]") then
      return true
    end
  end
  return false
end

---The one that was loaded last.
---@type { sweep: table, site: table, axes: Axis[], expansion: Expansion }
local loaded

---What runner/config/sweep.h has of it.
---@param sweep table
---@return table
local function describe_sweep(sweep)
  local described = {
    reading = reading.flatten(sweep), picks_gpus = sets_visible_gpus(sweep.run), has_where = sweep.where ~= nil,
    build_names = mistakes.sorted_keys(sweep.build_params), derived_names = mistakes.sorted_keys(sweep.derive),
    params = false, build_params = false, cases = false, sites = false,
  }
  if sweep.prepare then
    sweep.prepare.uses_build = sweep.build and sweep.prepare.run:find("BUILD%f[^%w_]") ~= nil
    sweep.prepare.uses_sources = sweep.prepare.run:find("SRC%f[^%w_]") ~= nil
  end
  for key, value in pairs(sweep) do
    if described[key] == nil then
      described[key] = value
    end
  end
  return described
end

---Loads the sweep and its site, for the functions below.
---@param options Options
---@return table
function campaign.load(options)
  local sweep = sweep_file.load(options.sweep)
  local site_file = site_files.select(options.site, options.here)
  local site = site_file and layers.apply(site_file, sweep and sweep.sites or {}, options)
  check_label(options)
  if not site or not sweep then
    return mistakes.raise() --[[@as table]]
  end
  point_source.settle(sweep, options)
  layers.prepare_for_jobs(site, options)
  local list, lengths = axes.of(sweep, site, options.set or {}), {}
  loaded = { sweep = sweep, site = site, axes = list, expansion = expand.new(sweep, site, list) }
  mistakes.raise()
  for i, axis in ipairs(list) do
    lengths[i] = axis.length
  end
  return { site = site, sweep = describe_sweep(sweep), axis_lengths = lengths,
    deciding = setup.deciding_keys(sweep, site), deciding_in_format_1 = setup.deciding_keys_of_format_1(sweep, site),
    programs = setup.programs(sweep) }
end

---For --each: every point runs on each node, or with `gpus` on each of a node's cards.
---@param options { nodes: string[], gpus: string[]? }
function campaign.spread(options)
  local sweep, nodes, cards = loaded.sweep, {}, {}
  sweep.gpus_of_node = {}
  for i, node in ipairs(options.nodes) do
    sweep.gpus_of_node[node] = options.gpus and math.tointeger(tonumber(options.gpus[i])) or 1
    for card = 0, sweep.gpus_of_node[node] - 1 do
      nodes[#nodes + 1], cards[#cards + 1] = node, card
    end
  end
  for _, name in ipairs(loaded.expansion.names) do
    if name == "on_node" or name == "on_gpu" then
      mistakes.fatal({ file = "--each" }, "it adds the value %s, which %s has already", name, sweep.path)
    end
  end
  loaded.axes[#loaded.axes + 1] = { length = #nodes,
    names = { "on_node", options.gpus and "on_gpu" or nil }, values = { nodes, options.gpus and cards or nil } }
  loaded.expansion = expand.new(sweep, loaded.site, loaded.axes)
end

---Hands over the combinations with these numbers, or all.
---@param options { numbers: string[]? }
---@return { names: string[], classes: Resources[] }
function campaign.expand(options)
  local expansion = loaded.expansion
  if options.numbers then
    expansion.add_numbered(options.numbers)
  else
    expansion.add_all()
  end
  return { names = expansion.names, classes = expansion.classes }
end

---@param options { numbers: string[] }
---@return string
function campaign.keeps(options)
  return loaded.expansion.keeps(options.numbers)
end

---@param axis Axis
---@return table<string, integer> the step, from 0, of the values that it gives together
local function steps_of(axis)
  local steps = {}
  for step = axis.length, 1, -1 do
    local texts = {}
    for n, values in ipairs(axis.values) do
      texts[n] = units.value_text(values[step])
    end
    steps[table.concat(texts, "\0")] = step - 1
  end
  return steps
end

---The number of each of some stored combinations, or "" for one that the sweep no longer has.
---@param options { names: string[], values: string[] } the values are row after row
---@return string[]
function campaign.locate(options)
  local columns, steps, numbers, width = {}, {}, {}, #options.names
  for i, name in ipairs(options.names) do
    columns[name] = i
  end
  for depth, axis in ipairs(loaded.axes) do
    steps[depth] = steps_of(axis)
  end
  for start = 0, #options.values - 1, math.max(width, 1) do
    local number = 0 ---@type integer?
    for depth, axis in ipairs(loaded.axes) do
      local texts = {}
      for n, name in ipairs(axis.names) do
        texts[n] = columns[name] and options.values[start + columns[name]] or "\0"
      end
      local step = steps[depth][table.concat(texts, "\0")]
      number = number and step and number * axis.length + step
    end
    numbers[#numbers + 1] = tostring(number or "")
  end
  return numbers
end

---@param options { environment: string[] }
---@return SetupParts
function campaign.setup(options)
  return setup.parts(loaded.sweep, loaded.site, loaded.expansion, options.environment)
end

return campaign
