-- Lists of nodes, such as "n[1-4,07],r[1-2]c[1-8],gpu1".
local mistakes = require "mistakes"

local node_names = {}

local MOST_NAMES = 200000

---@param ranges string as in "1-4,07"
---@return string[]? numbers as wide as the first of their range
local function numbers_in(ranges)
  local numbers = {}
  for range in (ranges .. ","):gmatch("([^,]*),") do
    local from, to = range:match("^(%d+)%-(%d+)$")
    from = from or range:match("^%d+$")
    local first, last = math.tointeger(tonumber(from or "")), math.tointeger(tonumber(to or from or ""))
    if not first or not last or first > last or #from > 18 or #numbers + last - first >= MOST_NAMES then
      return nil
    end
    for number = first, last do
      numbers[#numbers + 1] = ("%0" .. #from .. "d"):format(number)
    end
  end
  return numbers
end

---@param pattern string one name, which may have ranges
---@param names string[]
---@return boolean is_valid
local function add_names(pattern, names)
  local before, ranges, after = pattern:match("^([^%[]*)%[([^%]]*)%](.*)$")
  if not before then
    names[#names + 1] = pattern
    return #names <= MOST_NAMES and pattern:find("^[%w_][%w_.-]*$") ~= nil
  end
  local numbers = numbers_in(ranges)
  for _, number in ipairs(numbers or {}) do
    if not add_names(before .. number .. after, names) then
      return false
    end
  end
  return numbers ~= nil
end

---@param list string
---@return string[]? names each once; nil if the list is faulty
function node_names.expand(list)
  local names, unique, seen = {}, {}, {}
  local with_inner_commas_hidden = list:gsub("%b[]", function(ranges)
    return (ranges:gsub(",", "\0"))
  end)
  for pattern in with_inner_commas_hidden:gmatch("[^,%s]+") do
    if not add_names((pattern:gsub("\0", ",")), names) then
      return nil
    end
  end
  for _, name in ipairs(names) do
    unique[#unique + 1] = not seen[name] and name or nil
    seen[name] = true
  end
  return #unique > 0 and unique or nil
end

---@param call { list: string }
---@return string[]?
function node_names.of_option(call)
  return node_names.expand(call.list) or mistakes.fatal({ file = "--nodes" },
    'expected up to %d names, as in "n[1-4,7],gpu1", found %s', MOST_NAMES, mistakes.quote(call.list))
end

return node_names
