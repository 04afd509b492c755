-- The keys of site and sweep files, for the reference, the man page and editors.
local site_keys = require "site.keys"
local sweep_keys = require "sweep.keys"

local reference = {}

---@param kind Kind
---@return Kind? record the record that a key holds directly, or that its function returns
local function record_of(kind)
  return kind.rows and kind or not kind.is_map and kind.element and kind.element.rows and kind.element or nil
end

---@param kind Kind a record
---@param prefix string
---@param rows table[]
---@return table[] rows
local function key_rows(kind, prefix, rows)
  for _, row in ipairs(kind.rows) do
    local default = row.default ~= nil and type(row.default) ~= "table" and tostring(row.default) or ""
    local doc = row.doc .. (row.appends and "; a later layer appends" or "")
    rows[#rows + 1] = { key = prefix .. row.key, default = default, doc = doc }
    local record = record_of(row.kind)
    if record then
      key_rows(record, prefix .. row.key .. ".", rows)
    end
  end
  return rows
end

---@param kind Kind
---@param seen table<Kind, boolean>
---@param lines string[]
local function add_classes(kind, seen, lines)
  if kind.element then
    add_classes(kind.element, seen, lines)
  elseif kind.rows and not seen[kind] then
    seen[kind] = true
    for _, row in ipairs(kind.rows) do
      add_classes(row.kind, seen, lines)
    end
    lines[#lines + 1] = "\n---@class " .. kind.annotation
    for _, row in ipairs(kind.rows) do
      lines[#lines + 1] = ("---@field %s? (%s) # %s"):format(row.key, row.kind.annotation, row.doc)
    end
  end
end

local HELPERS = [[

---The numbers from `first` to `last`. Each may be a size such as "64KiB".
---@param first number|string
---@param last number|string
---@param step? number|string
---@return number[]
function range(first, last, step) end

---The powers of two from `low` to `high`.
---@param low number|string
---@param high number|string
---@return integer[]
function pow2(low, high) end

---The bytes in "64KiB" or "1.5 GB".
---@param text string|number
---@return integer
function size(text) end
]]

---@return { site: table[], sweep: table[], annotations: string }
function reference.all()
  local lines = { "---@meta", "-- Write ---@type qsweep.Site or ---@type qsweep.Sweep above a file's return." }
  local seen = {}
  site_keys.complete()
  add_classes(site_keys.site, seen, lines)
  add_classes(sweep_keys.sweep, seen, lines)
  lines[#lines + 1] = HELPERS
  return {
    site = key_rows(site_keys.site, "", {}),
    sweep = key_rows(sweep_keys.sweep, "", {}),
    annotations = table.concat(lines, "\n"),
  }
end

return reference
