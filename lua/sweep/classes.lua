-- Sorts a sweep's combinations into classes that ask for the same resources.
local keys = require "sweep.keys"
local layers = require "site.layers"
local mistakes = require "mistakes"
local resources = require "sweep.resources"

local classes = {}

---A function from a point to the position of its resources in a list; nil after adding a mistake.
---@alias Classifier fun(p: table): integer?

---@param asked table|fun(p: table, site: table): table
---@param site table
---@param place Place
---@param list Resources[]
---@return Classifier
local function classifier(asked, site, place, list)
  if type(asked) == "table" then
    list[#list + 1] = resources.complete(asked, site, place)
    local position = #list
    return function()
      return position
    end
  end
  -- A tree by key and value, so that each distinct request is checked once and no string is built for it.
  local tree, CLASS = {}, {}
  return function(p)
    local request, node = asked(p, site), tree
    if type(request) ~= "table" then
      return keys.resources.check(request, place)
    end
    for key, value in pairs(request) do
      node[key] = node[key] or {}
      node = node[key]
      node[value] = node[value] or {}
      node = node[value]
    end
    if not node[CLASS] then
      list[#list + 1] = resources.complete(keys.resources.check(request, place) or {}, site, place)
      node[CLASS] = #list
    end
    return node[CLASS]
  end
end

---Under --each, a point also has its node and its card.
---@param need Resources
---@param p table
---@param site table
---@param gpus_of_node table<string, integer>
local function pin(need, p, site, gpus_of_node)
  local place = { file = "--each" }
  need.node = p.on_node
  if need.nodes > 1 then
    mistakes.add(place, "a point asks for %d nodes, and must run on one", need.nodes)
  end
  if rawget(p, "on_gpu") then
    if need.gpus ~= 1 or need.at_once > 1 then
      mistakes.add(place, "each point runs alone on one card, so resources must have gpus = 1 and no at_once")
    end
    need.card, need.reserved_gpus, need.whole_nodes = p.on_gpu, gpus_of_node[p.on_node], true
  end
  layers.check_resources(need, site, place)
end

---@param sweep table
---@param site table
---@param list Resources[] gets the classes
---@return Classifier
function classes.classifier(sweep, site, list)
  local of_point = classifier(sweep.resources, site, { file = sweep.path, path = "resources" }, list)
  local of_step = sweep.prepare
    and classifier(sweep.prepare.resources, site, { file = sweep.path, path = "prepare.resources" }, list)
  if not of_step and not sweep.gpus_of_node then
    return of_point
  end
  local variants = {}
  return function(p)
    local own, step = of_point(p), not of_step and 1 or of_step(p)
    if not own or not step then
      return nil
    end
    local key = ("%d %d %s %s"):format(own, step, rawget(p, "on_node"), rawget(p, "on_gpu"))
    if not variants[key] then
      local need = { prepare_resources = step - 1 }
      for name, value in pairs(list[own]) do
        need[name] = value
      end
      if sweep.gpus_of_node then
        pin(need, p, site, sweep.gpus_of_node)
      end
      list[#list + 1] = need
      variants[key] = #list
    end
    return variants[key]
  end
end

return classes
