-- Sizes, durations, and how a parameter's value is written.
local units = {}

local SIZE_POWERS = { [""] = 0, k = 1, m = 2, g = 3, t = 4, p = 5 }
local DURATION_UNITS = { d = 86400, h = 3600, m = 60, min = 60, s = 1 }

---Bytes in "64KiB", "1.5 GB" or "4G". KiB and K are 1024, as for Slurm; kB is 1000.
---@param text string
---@return integer?
function units.size(text)
  local number, prefix, suffix = text:lower():match("^%s*(%d+%.?%d*)%s*([kmgtp]?)(i?b?)%s*$")
  if not number or (prefix == "" and suffix:find("i")) then
    return nil
  end
  local bytes = tonumber(number) * (suffix == "b" and 1000 or 1024) ^ SIZE_POWERS[prefix]
  local whole = math.floor(bytes + 0.5)
  return (prefix ~= "" or whole == bytes) and math.tointeger(whole) or nil
end

---Seconds in "90s", "1h30m", "HH:MM:SS" or "D-HH:MM:SS".
---@param text string
---@return integer?
function units.duration(text)
  local days, clock = text:match("^(%d+)%-(.*)$")
  local hours, minutes, seconds = (clock or text):match("^(%d+):([0-5]%d):([0-5]%d)$")
  local total = 0.0
  if hours then
    total = tonumber(days or "0") * 86400.0 + tonumber(hours) * 3600.0 + tonumber(minutes) * 60 + tonumber(seconds)
  else
    local rest = text:lower():gsub("(%d+%.?%d*)%s*(%a+)%s*", function(number, unit)
      if DURATION_UNITS[unit] then
        total = total + tonumber(number) * 1.0 * DURATION_UNITS[unit]
        return ""
      end
    end)
    if rest ~= "" or text == "" then
      return nil
    end
  end
  return total < 1e9 and math.ceil(total - 1e-6) or nil
end

---@param seconds integer
---@return string
function units.duration_text(seconds)
  local text = ("%dh%dm%ds"):format(seconds // 3600, seconds // 60 % 60, seconds % 60):gsub("%f[%d]0%a", "")
  return text == "" and "0s" or text
end

---@param bytes integer
---@return string
function units.size_text(bytes)
  return bytes % (1 << 30) == 0 and (bytes >> 30) .. "GiB" or ((bytes + (1 << 20) - 1) >> 20) .. "MiB"
end

---The shortest text that reads back as the value; whole numbers have no point and no exponent.
---@param value string|number|boolean
---@return string
function units.value_text(value)
  if math.type(value) ~= "float" then
    return tostring(value)
  elseif value % 1 == 0 then
    return ("%.0f"):format(value)
  end
  for digits = 15, 16 do
    local text = ("%." .. digits .. "g"):format(value)
    if tonumber(text) == value then
      return text
    end
  end
  return ("%.17g"):format(value)
end

return units
