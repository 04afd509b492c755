-- For --here: the allocation that qsweep was started in.
local here = require "schedulers.here"
local mistakes = require "mistakes"
local native = require "native"
local schedulers = require "scheduler.all"

local allocation = {}

---@type table<string, Allocation|false> by scheduler
local described = {}

---@param scheduler string
---@return Allocation?
local function of_scheduler(scheduler)
  if described[scheduler] == nil then
    described[scheduler] = here.read_allocation(native.describe_allocation(scheduler)) or false
  end
  return described[scheduler] or nil
end

---@param which string
local function refuse(which)
  mistakes.fatal({ file = "--here" }, "this is not inside a job%s. Start qsweep in an interactive allocation or in "
    .. "a job script, or leave out --here", which)
end

---The scheduler whose job this is.
---@return string
function allocation.scheduler()
  for _, name in ipairs(schedulers.for_sites()) do
    local command = schedulers.get(name).submit_command
    if command and native.find_program(command) and of_scheduler(name) then
      return name
    end
  end
  return refuse("") --[[@as string]]
end

---@param loaded LoadedSite
---@return Allocation
function allocation.of_site(loaded)
  local scheduler = loaded.keys.scheduler
  if loaded.keys.ssh or not schedulers.get(scheduler).flags.has_queue then
    mistakes.fatal({ file = "--here" }, "%s %s; choose this cluster's own site with --site", loaded.path,
      loaded.keys.ssh and "is a remote site" or "has no scheduler")
  end
  return of_scheduler(scheduler) or refuse(" of " .. scheduler) --[[@as Allocation]]
end

---Makes the site that of the allocation.
---@param site table
---@param found Allocation
function allocation.apply(site, found)
  here.confine(site, found)
  site.scheduler = "here:" .. site.scheduler
end

return allocation
