-- Every key of a sweep file. Checking, the reference and editors' completion read these rows.
local mistakes = require "mistakes"
local native = require "native"
local reading = require "sweep.reading"
local schema = require "schema"
local site_keys = require "site.keys"

local keys = {}

local LONGEST_VALUE = 60000 -- Linux takes 128 KiB in one variable or argument

local lines = schema.list(schema.line, true)
local name_form = schema.matching("a name of a-z, 0-9 and _ that starts with a letter", "^%l[%l%d_]*$")

---@type Kind
local parameter_name = {
  annotation = "string",
  check = function(name, place)
    if native.is_reserved_column(name) then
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

keys.resources = schema.record("qsweep.Resources", {
  { key = "nodes", kind = schema.positive, default = 1, doc = "nodes" },
  { key = "tasks", kind = schema.positive, doc = "ranks in all, spread evenly; by default one per GPU, else per node" },
  { key = "cpus_per_task", kind = schema.positive, doc = "by default 1, or with GPUs the rank's share of their cores" },
  { key = "gpus", kind = schema.count, default = 0, doc = "GPUs per node" },
  { key = "memory", kind = schema.or_word(schema.memory, "all"),
    doc = "memory per node, or `all`, which is the default with `exclusive`" },
  { key = "bind", kind = schema.one_of({ "cores", "sockets", "none" }), default = "cores",
    doc = "pins each rank to its own `cores`, to its `sockets`, or to `none`" },
  { key = "share_gpus", kind = schema.boolean, default = false,
    doc = "accept a card on which another process computes" },
  { key = "at_once", kind = schema.or_word(schema.positive, "fill"), default = 1,
    doc = "how many points one job runs side by side, each on its own cores and GPUs; `fill` is as many as fit" },
  { key = "exclusive", kind = schema.boolean, default = false, doc = "share the nodes with no other job" },
  { key = "time", kind = schema.duration, default = "10m", doc = "kills one point, while its job goes on" },
})

---A fraction, from "5%".
keys.percentage = schema.simple('a percentage between 0 and 100, such as "5%"', "string", function(value)
  local percent = type(value) == "string" and tonumber(value:match("^%s*([%d.]+)%s*%%%s*$") or "")
  return percent and percent > 0 and percent < 100 and percent / 100 or nil
end)

keys.adaptive = schema.record("qsweep.AdaptiveRepeats", {
  { key = "within", kind = keys.percentage, default = "5%",
    doc = "repeat a combination until the 95% interval of each median lies this near to it" },
  { key = "max", kind = schema.positive, default = 100, doc = "the most repeats; 6 or more" },
})

---@type Kind
local repeats = {
  annotation = "integer|qsweep.AdaptiveRepeats",
  element = keys.adaptive,
  check = function(value, place)
    return (type(value) == "table" and keys.adaptive or schema.positive).check(value, place)
  end,
}

keys.search = schema.record("qsweep.Search", {
  { key = "metric", kind = schema.line, doc = "one of `metrics`, or `elapsed_s`; by default the sweep's only metric" },
  { key = "budget", kind = schema.positive, default = 200, doc = "the most combinations to try" },
  { key = "seed", kind = schema.count, default = 1, doc = "another seed starts from other combinations" },
})

local resources = schema.or_function(keys.resources, "p: table, site: table")

local prepare = schema.record("qsweep.Prepare", {
  { key = "run", kind = shell, doc = "its commands, which write into the folder `$PREPARED`" },
  { key = "params", kind = lines, default = {}, doc = "the values that it sees; it runs once for each combination" },
  { key = "resources", kind = { annotation = resources.annotation, check = resources.check }, default = {},
    doc = "what it needs, like the sweep's `resources`" },
})

local parameters = schema.map(parameter_name, schema.or_function(keys.values, "site: table"))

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
  { key = "repeats", kind = repeats, default = 1,
    doc = "how often each combination is run, or a table to repeat it until its medians are known" },
  { key = "search", kind = keys.search, doc = "look for the best combination in rounds, and do not run them all" },
  { key = "sample", kind = schema.positive, doc = "run only this many combinations, chosen at random" },
  { key = "prepare", kind = prepare, doc = "a step that makes input for many points, which find it in `$PREPARED`" },
  { key = "resources", kind = resources, default = {},
    doc = "what a point needs, or a `function(p, site)` that returns it" },
}, reading.rows, {
  { key = "monitor", kind = schema.boolean, default = false,
    doc = "record each point's energy, and its GPUs' power and clock" },
  { key = "keep", kind = lines, doc = "patterns of the files to save from a point's folder" },
  { key = "sites", kind = schema.map(schema.line, site_keys.override), default = {},
    doc = "settings for a site, and for those that extend it, over the site's own" },
})

return keys
