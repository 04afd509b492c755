-- range, pow2 and size, for site and sweep files.
local mistakes = require "mistakes"
local native = require "native"
local units = require "units"

local helpers = {}

---@param helper string
---@param value any
---@return number
local function number_or_size(helper, value)
  local number = type(value) == "string" and units.size(value) or value
  if type(number) ~= "number" or number - number ~= 0 then
    local message = '%s: expected a number or a size such as "64KiB", found %s'
    error(message:format(helper, mistakes.describe(value)), 3)
  end
  return math.tointeger(number) or number
end

---@param text string|number
---@return number
function helpers.size(text)
  return (number_or_size("size", text))
end

---@param first number|string
---@param last number|string
---@param step? number|string
---@return number[]
function helpers.range(first, last, step)
  local from, to = number_or_size("range", first), number_or_size("range", last)
  local by = number_or_size("range", step or 1)
  if by == 0 then
    error("range: the step is 0", 2)
  end
  local steps = math.floor((to * 1.0 - from) / by + 1e-9)
  if steps >= native.most_points then
    error(("range: %.0f values, and the limit is %d points"):format(steps + 1, native.most_points), 2)
  end
  local values = {}
  for i = 0, steps do
    local value = from + i * by
    if math.type(value) == "float" then
      -- Rounded against the step, so that 0.1 * 3 is 0.3 and -0.3 + 0.1 * 3 is 0.
      local decimals = math.max(0, 9 - math.floor(math.log(math.abs(by), 10)))
      value = tonumber(("%." .. math.min(decimals, 99) .. "f"):format(value)) or value
    end
    values[i + 1] = value
  end
  return values
end

---@param low number|string
---@param high number|string
---@return integer[]
function helpers.pow2(low, high)
  local from, to = number_or_size("pow2", low), number_or_size("pow2", high)
  local values = {}
  for exponent = 0, 62 do
    if 1 << exponent >= from and 1 << exponent <= to then
      values[#values + 1] = 1 << exponent
    end
  end
  return values
end

return helpers
