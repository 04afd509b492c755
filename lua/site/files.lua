-- Finds site files, and loads one with those that it extends.
local keys = require "site.keys"
local mistakes = require "mistakes"
local native = require "native"
local sandbox = require "sandbox"
local schedulers = require "scheduler.all"
local schema = require "schema"

local files = {}

---@class SiteFile
---@field name string
---@field path string
---@field folder integer? its position in the search path

---A site before a partition and a toolchain are chosen.
---@class LoadedSite
---@field name string
---@field path string
---@field lineage string[] the names of the sites that it extends, then its own
---@field files string[] their files, in the same order
---@field keys table

---@return string[]
local function search_path()
  local folders = { "sites" }
  for folder in (os.getenv("QSWEEP_SITE_PATH") or ""):gmatch("[^:]+") do
    folders[#folders + 1] = folder
  end
  local home = os.getenv("HOME")
  folders[#folders + 1] = home and home .. "/.config/qsweep/sites"
  folders[#folders + 1] = "built-in:sites"
  return folders
end

---@type SiteFile[]? listed once, since each folder may be on a slow file system
local found

---All the files on the search path, those that hide others first.
---@return SiteFile[]
local function every_file()
  if found then
    return found
  end
  found = {}
  for position, folder in ipairs(search_path()) do
    for _, entry in ipairs(native.list(folder)) do
      local name = entry:match("^([^.].*)%.lua$")
      found[#found + 1] = name and { name = name, path = folder .. "/" .. entry, folder = position }
    end
  end
  return found
end

---One file for each name.
---@return SiteFile[]
function files.visible()
  local seen, visible = {}, {}
  for _, file in ipairs(every_file()) do
    visible[#visible + 1] = not seen[file.name] and file or nil
    seen[file.name] = true
  end
  return visible
end

---@param wanted string a name or a path
---@param place Place who asks
---@param passed table<string, boolean> files that extend it, so that irene.lua may extend the built-in irene
---@return SiteFile?
local function find(wanted, place, passed)
  if wanted:find("/") or wanted:find("%.lua$") then
    local base = place.path == "extends" and wanted:sub(1, 1) ~= "/" and place.file:match("^.*/") or ""
    return { name = wanted:match("([^/]*)$"):gsub("%.lua$", ""), path = base .. wanted }
  end
  local names, looped = {}, nil
  for _, file in ipairs(every_file()) do
    if file.name == wanted and not passed[native.resolve(file.path) or file.path] then
      return file
    end
    looped = looped or file.name == wanted and file or nil
    names[file.name] = true
  end
  if not looped then
    mistakes.add(place, 'unknown site "%s"; %s', wanted, mistakes.suggest(wanted, mistakes.sorted_keys(names)))
  end
  return looped
end

---@param wanted string
---@param place Place
---@param passed table<string, boolean>
---@return LoadedSite?
local function load_chain(wanted, place, passed)
  local file = find(wanted, place, passed)
  if not file then
    return nil
  end
  local identity = native.resolve(file.path) or file.path
  if passed[identity] then
    return mistakes.add(place, '"%s" makes a loop of sites that extend each other', wanted)
  end
  passed[identity] = true
  local source, problem = native.read(file.path)
  if not source then
    return mistakes.add(place, "%s", problem)
  end
  local written = sandbox.run(file.path, source)
  local own = written and keys.site.check(written, { file = file.path })
  if not written or not own then
    return nil
  end
  local base = { lineage = {}, files = {}, keys = {} } ---@type table?
  if own.extends then
    base = load_chain(own.extends, { file = file.path, path = "extends" }, passed)
  elseif written.scheduler == nil and written.extends == nil then
    mistakes.add({ file = file.path }, "scheduler is missing; write scheduler = %s",
      '"' .. table.concat(keys.scheduler_names(), '", "') .. '"')
  end
  if base then
    base.lineage[#base.lineage + 1] = file.name
    base.files[#base.files + 1] = file.path
    local merged = schema.merge(keys.site, base.keys, own)
    return merged.scheduler
      and { name = file.name, path = file.path, lineage = base.lineage, files = base.files, keys = merged } or nil
  end
end

---@param wanted string a name or a path
---@param place Place who asks
---@return LoadedSite? nil after adding a mistake
function files.load(wanted, place)
  return load_chain(wanted, place, {})
end

---@param site LoadedSite
---@return boolean
function files.claims_this_host(site)
  for _, pattern in ipairs(not site.keys.ssh and site.keys.hosts or {}) do
    if native.matches(pattern, native.host) or native.matches(pattern, native.host:match("^[^.]*")) then
      return true
    end
  end
  return false
end

---@return LoadedSite?
local function site_of_this_host()
  local chosen, folder
  for _, file in ipairs(files.visible()) do
    local site = (not chosen or file.folder == folder) and files.load(file.name, { file = file.path })
    if site and files.claims_this_host(site) then
      if chosen then
        mistakes.fatal({ file = "--site" }, "both %s and %s list this host, %s; name one", chosen.path, site.path,
          native.host)
      end
      chosen, folder = site, file.folder
    end
  end
  return chosen
end

---A scheduler, and the path of its command.
---@return string? name
---@return string? command
local function scheduler_on_path()
  for _, name in ipairs(schedulers.for_sites()) do
    local command = schedulers.get(name).submit_command
    local path = command and native.find_program(command)
    if path then
      return name, path
    end
  end
end

---@param name string
---@return boolean
local function has_built_in_site(name)
  return native.read(("built-in:sites/%s.lua"):format(name)) ~= nil
end

---The site that --site names, or else the one that this machine implies.
---@param option string?
---@param here? any set for --here
---@return LoadedSite?
function files.select(option, here)
  local variable = os.getenv("QSWEEP_SITE")
  if option or (variable and variable ~= "") then
    return files.load(option or variable --[[@as string]], { file = option and "--site" or "QSWEEP_SITE" })
  end
  local site = site_of_this_host()
  if site then
    return site
  elseif here then
    local name = require("site.allocation").scheduler()
    if has_built_in_site(name) then
      return files.load(name, { file = "--here" })
    end
    return { name = name, path = "the allocation", lineage = { name }, files = {}, keys = { scheduler = name } }
  end
  local scheduler, command = scheduler_on_path()
  if scheduler then
    return mistakes.add({ file = "--site" },
      "no site lists this host, and %s shows that it is a cluster's login node. Describe the cluster with "
      .. '"qsweep site new NAME", or choose %s--site local to run right here', command,
      has_built_in_site(scheduler) and ("--site %s, or "):format(scheduler) or "")
  end
  return files.load("local", { file = "--site" })
end

return files
