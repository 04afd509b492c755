-- Settles how a sweep chooses its points: all of them, a sample, by search, or with adaptive repeats.
local keys = require "sweep.keys"
local mistakes = require "mistakes"
local schema = require "schema"

local point_source = {}

local FEWEST_FOR_INTERVAL = 6

---@param options Options
---@param name string
---@return integer?
local function count_option(options, name)
  local typed = options[name]
  return typed and schema.positive.check(tonumber(typed) or typed, { file = "--" .. name })
end

---Sets `repeats` to the most that a combination can get, and `within` if it may get fewer.
---@param sweep table
---@param options Options
local function settle_repeats(sweep, options)
  local fixed = count_option(options, "repeats")
  local written = sweep.repeats --[[@as any]]
  local adaptive = type(written) == "table" and written or nil
  if options.within then
    adaptive = { within = keys.percentage.check(options.within, { file = "--within" }),
      max = fixed or adaptive and adaptive.max }
  elseif fixed then
    adaptive = nil
  end
  if not adaptive then
    sweep.repeats = fixed or sweep.repeats
    return
  end
  schema.fill_defaults(keys.adaptive, adaptive)
  if adaptive.max < FEWEST_FOR_INTERVAL then
    mistakes.add(fixed and { file = "--repeats" } or { file = sweep.path, path = "repeats.max" },
      "a median has no interval with fewer than %d repeats; allow more, or give a fixed number", FEWEST_FOR_INTERVAL)
  end
  sweep.repeats, sweep.within = adaptive.max, adaptive.within
end

---@param sweep table
---@param options Options
local function settle_search(sweep, options)
  local place, metrics = { file = sweep.path, path = "search" }, mistakes.sorted_keys(sweep.metrics)
  local search = schema.fill_defaults(keys.search, sweep.search or {})
  search.budget = count_option(options, "budget") or search.budget
  search.metric = search.metric or #metrics == 1 and metrics[1] or nil
  search.seeks_highest = sweep.metrics[search.metric or ""] == "higher"
  if not search.metric then
    mistakes.add(place, 'name the metric to search by, as in search = { metric = "%s" }', metrics[1] or "elapsed_s")
  elseif not sweep.metrics[search.metric] and search.metric ~= "elapsed_s" then
    mistakes.add(mistakes.at(place, "metric"), 'metrics must say whether "%s" is better "higher" or "lower"',
      search.metric)
  end
  if sweep.within then
    mistakes.add(place, "a search measures its finalists again by itself; give a fixed number of repeats")
  end
  if sweep.sample then
    mistakes.add(place, "a search and a sample both choose combinations; remove one")
  end
  sweep.search = search
end

---@param sweep table
---@param options Options
function point_source.settle(sweep, options)
  settle_repeats(sweep, options)
  if sweep.search or options.budget then
    settle_search(sweep, options)
  end
  if options.each and (sweep.search or sweep.sample) then
    mistakes.add({ file = "--each" }, "it runs the same points everywhere, so it cannot search or sample")
  end
end

return point_source
