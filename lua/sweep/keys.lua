-- Every key of a sweep file. Checking, the reference and editors' completion read these rows.
local mistakes = require "mistakes"
local reading = require "sweep.reading"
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
  { key = "repeats", kind = schema.positive, default = 1, doc = "how often each combination is run" },
  { key = "resources", kind = schema.or_function(keys.resources, "p: table, site: table"), default = {},
    doc = "what a point needs, or a `function(p, site)` that returns it" },
}, reading.rows, {
  { key = "monitor", kind = schema.boolean, default = false,
    doc = "record each point's energy, and its GPUs' power and clock" },
  { key = "keep", kind = lines, doc = "patterns of the files to save from a point's folder" },
  { key = "sites", kind = schema.map(schema.line, site_keys.override), default = {},
    doc = "settings for a site, and for those that extend it, over the site's own" },
})

return keys
