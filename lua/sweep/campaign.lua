-- Loads a sweep with its site, for the commands that make jobs.
local axes = require "sweep.axes"
local expand = require "sweep.expand"
local layers = require "site.layers"
local mistakes = require "mistakes"
local reading = require "sweep.reading"
local schema = require "schema"
local site_files = require "site.files"
local sweep_file = require "sweep.file"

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
  local without_echoes = commands:gsub("CUDA_VISIBLE_DEVICES=[\"']?%${?CUDA_VISIBLE", "")
  return without_echoes:find("CUDA_VISIBLE_DEVICES=[^%%]") ~= nil
end

---Loads the sweep and its site, and hands over the combinations.
---@param options Options
---@return { site: table, sweep: table, expansion: Expansion }
function campaign.load(options)
  local sweep = sweep_file.load(options.sweep)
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
  sweep.reading = reading.flatten(sweep)
  sweep.picks_gpus = sets_visible_gpus(sweep.run)
  sweep.build_names, sweep.derived_names = mistakes.sorted_keys(sweep.build_params), mistakes.sorted_keys(sweep.derive)
  sweep.params, sweep.build_params, sweep.cases = nil, nil, nil
  return { site = site, sweep = sweep, expansion = expansion }
end

return campaign
