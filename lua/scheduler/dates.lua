-- Reads the dates that a scheduler prints under TZ=UTC.
local dates = {}

local MONTHS = {
  Jan = 1, Feb = 2, Mar = 3, Apr = 4, May = 5, Jun = 6, Jul = 7, Aug = 8, Sep = 9, Oct = 10, Nov = 11, Dec = 12,
}
local DAYS_BEFORE_1970 = 719469

---@param year string|integer|nil
---@param month string? a number, or as in "Jan"
---@param day string?
---@param clock string? as in "14:05" or "14:05:59"
---@return integer? seconds since 1970
function dates.seconds(year, month, day, clock)
  local hour, minute, second = (clock or ""):match("^(%d%d?):(%d%d):?(%d?%d?)$")
  local years, months, days = tonumber(year or ""), MONTHS[month] or tonumber(month or ""), tonumber(day or "")
  if not (hour and years and months and days) then
    return nil
  end
  if months < 3 then -- a year that starts in March ends with its leap day
    years, months = years - 1, months + 12
  end
  days = days + (153 * (months - 3) + 2) // 5 + 365 * years + years // 4 - years // 100 + years // 400
  local hours = (days - DAYS_BEFORE_1970) * 24 + tonumber(hour)
  return math.tointeger((hours * 60 + tonumber(minute)) * 60 + (tonumber(second) or 0))
end

return dates
