-- Helps a scheduler to read what its commands print.
local native = require "native"

local replies = {}

replies.TIMED_OUT = 124 -- the status of `timeout`

---@param text string
---@param phrases string[]?
---@return boolean
function replies.mentions(text, phrases)
  for _, phrase in ipairs(phrases or {}) do
    if text:find(phrase, 1, true) then
      return true
    end
  end
  return false
end

---The number in "12" or "12+"; nil for any other text.
---@param text string?
---@return integer?
function replies.count(text)
  local digits = text and text:match("^(%d+)%+?$")
  return digits and #digits < 19 and math.tointeger(tonumber(digits)) or nil
end

---The lines that are not empty. A long listing is not taken for an endless loop.
---@param text string
---@return fun(): string?
function replies.lines(text)
  local next_line = text:gmatch("[^\r\n]+")
  return function()
    native.note_progress()
    return next_line()
  end
end

---What one of the patterns captures in the last line that has a match. A wrapper may print lines of its own first.
---@param text string
---@param patterns string[] at most one of them may match a line
---@return string?
function replies.last_match(text, patterns)
  local found
  for line in replies.lines(text) do
    for _, pattern in ipairs(patterns) do
      found = line:match(pattern) or found
    end
  end
  return found
end

---A job counts as accepted only with an id and status 0, and as refused only if it surely is not queued.
---@param status integer
---@param output string
---@param id string? the one that the output names
---@param phrases { array_too_large: string[]?, over_limit: string[]?, no_answer: string[]? }
---@return SubmitReply
function replies.to_submit(status, output, id, phrases)
  if status == 0 and id then
    return { outcome = "accepted", id = id }
  end
  local array_too_large = replies.mentions(output, phrases.array_too_large)
  if array_too_large or replies.mentions(output, phrases.over_limit) then
    return { outcome = "deferred", array_too_large = array_too_large }
  end
  local was_killed = status == replies.TIMED_OUT or status > 128 and status < 160
  local may_be_queued = status == 0 or was_killed or replies.mentions(output, phrases.no_answer)
  return { outcome = may_be_queued and "uncertain" or "refused" }
end

return replies
