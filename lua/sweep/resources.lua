-- Completes what a point asks for, and checks it against the site.
local keys = require "sweep.keys"
local layers = require "site.layers"
local mistakes = require "mistakes"
local schema = require "schema"
local units = require "units"

local resources = {}

---@class Resources
---@field nodes integer
---@field tasks integer
---@field cpus_per_task integer
---@field reserved_cpus integer per task, from the scheduler; more than it uses where GPUs come with cores
---@field gpus integer
---@field whole_nodes boolean?
---@field memory integer?
---@field exclusive boolean
---@field time integer
---@field all_memory boolean
---@field memory_mib integer?
---@field bind string
---@field share_gpus boolean
---@field at_once integer
---@field node string?
---@field card integer?
---@field reserved_gpus integer? from the scheduler, where that is more than it uses
---@field prepare_resources integer? the position of the class of its prepare step, from 0

---@param need Resources
---@param site table
---@param place Place
local function check_fit(need, site, place)
  local holder = site.partition ~= "" and ("partition %s of %s"):format(site.partition, site.name) or site.name
  ---@param key string
  ---@param asked integer?
  ---@param has integer?
  ---@param what string
  ---@param show? fun(value: integer): string
  local function at_most(key, asked, has, what, show)
    show = show or tostring
    if asked and has and asked > has then
      mistakes.add(mistakes.at(place, key), "asks for %s %s, but %s has %s", show(asked),
        asked == 1 and what:gsub("^(%a+)s", "%1") or what, holder, has == 0 and "none" or "at most " .. show(has))
    end
  end
  at_most("nodes", need.nodes, site.nodes, "nodes")
  at_most("gpus", need.gpus, site.gpus_known and site.gpus or nil, "GPUs per node")
  at_most("memory", need.memory, site.memory, "per node", units.size_text)
  at_most("time", need.time, site.max_time, "of time", units.duration_text)
  if not site.may_oversubscribe and need.gpus <= (site.gpus_known and site.gpus or need.gpus) then
    at_most(need.cpus_per_task > 1 and "cpus_per_task" or "tasks", need.tasks // need.nodes * need.cpus_per_task,
      site.cores, "cores per node")
  end
  if need.tasks % need.nodes ~= 0 then
    mistakes.add(mistakes.at(place, "tasks"),
      "%d tasks do not spread evenly over %d nodes; it counts those of all nodes", need.tasks, need.nodes)
  end
end

---@param need Resources
---@param site table
---@param place Place
local function settle_at_once(need, site, place)
  local fitting = site.cores and site.cores // (need.tasks * need.reserved_cpus) or math.maxinteger
  if need.gpus > 0 and site.gpus_known then
    fitting = math.min(fitting, site.gpus // need.gpus)
  end
  if need.memory and site.memory then
    fitting = math.min(fitting, site.memory // need.memory)
  end
  place = mistakes.at(place, "at_once")
  if need.at_once == "fill" and not site.cores then
    mistakes.add(place, '%s does not say how many cores a node has, so give a number in place of "fill"', site.path)
    need.at_once = 1
  elseif need.at_once == "fill" then
    need.at_once = need.nodes == 1 and math.max(fitting, 1) or 1
  elseif need.at_once > 1 and need.nodes > 1 then
    mistakes.add(place, "only points of one node run side by side, and this one asks for %d", need.nodes)
  elseif need.at_once > math.max(fitting, 1) and not (site.may_oversubscribe and need.gpus == 0) then
    mistakes.add(place, "asks for %d points at once, but %s has the cores, GPUs and memory for %d", need.at_once,
      site.scheduler:find("^here:") and "the allocation's smallest node" or "a node of " .. site.name, fitting)
  end
end

---@param asked table checked, and not yet complete
---@param site table
---@param place Place
---@return Resources
function resources.complete(asked, site, place)
  local need = schema.fill_defaults(keys.resources, schema.merge(keys.resources, {}, asked))
  need.time = asked.time or math.min(need.time, site.max_time or need.time)
  need.all_memory = need.memory == "all" or need.exclusive and not need.memory
  need.memory = not need.all_memory and need.memory or nil
  need.memory_mib = need.memory and (need.memory + (1 << 20) - 1) >> 20
  need.tasks = need.tasks or need.nodes * math.max(need.gpus, 1)
  local tasks_per_node = math.max(need.tasks // need.nodes, 1)
  local has_share = need.gpus > 0 and site.gpus > 0 and site.cores
  local share = has_share and site.cores * need.gpus / (site.gpus * tasks_per_node) or 1
  need.cpus_per_task = need.cpus_per_task or math.max(math.floor(share), 1)
  need.reserved_cpus = need.cpus_per_task
  check_fit(need, site, place)

  if need.gpus > 0 and site.flags.gpus_follow_cores then
    if not has_share and not (site.gpus_known and site.gpus == 0) then
      mistakes.add(mistakes.at(place, "gpus"), "GPUs come with cores under %s, so %s must give both cores and gpus",
        site.scheduler, site.path)
    end
    need.reserved_cpus = math.max(need.cpus_per_task, math.ceil(share))
    if site.cores and need.reserved_cpus * tasks_per_node > site.cores then
      -- The ranks do not divide the cores, and only the whole node brings every GPU.
      need.reserved_cpus, need.whole_nodes = need.cpus_per_task, true
    end
  end
  settle_at_once(need, site, place)
  layers.check_resources(need, site, place)
  return need
end

return resources
