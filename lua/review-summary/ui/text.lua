--- Fitting text to display cells.
local M = {}

--- A text can be megabytes long, so only this many bytes of it are measured for each cell to fill.
M.MAX_CELL_BYTES = 16

--- Text as one harmless line. Line ends and tabs become spaces, and other control characters
--- become their Unicode pictures, such as `␛`.
---@param text string
---@return string
function M.clean(text)
  if not text:find("[%z\1-\31\127]") then
    return text
  end
  return (
    text:gsub("\r?\n", " "):gsub("\t", " "):gsub("[%z\1-\31\127]", function(control)
      -- The pictures are in the controls' order from U+2400, and DEL's is at U+2421.
      return vim.fn.nr2char(0x2400 + math.min(control:byte(), 0x21))
    end)
  )
end

---@param text string
---@return integer
function M.width(text)
  return vim.api.nvim_strwidth(text)
end

--- The longest start of clean text that fits, never splitting a character from its accents.
---@param text string
---@param width integer
---@return string
function M.head(text, width)
  if not text:sub(1, width + 1):find("[\128-\255]") then
    return text:sub(1, width)
  end
  local count = width
  repeat
    text = vim.fn.strcharpart(text, 0, count, true)
    local excess = M.width(text) - width
    -- Dropping a character saves at most two cells, unprintable ones aside.
    count = math.min(count, vim.fn.strchars(text, true)) - math.ceil(excess / 2)
  until excess <= 0
  return text
end

--- Clean, and at most `width` cells with `…` where it was cut.
---@param text string
---@param width integer
---@return string
function M.cut(text, width)
  local start = M.clean(text:sub(1, M.MAX_CELL_BYTES * (math.max(width, 0) + 1)))
  if M.width(start) <= width then
    return start
  end
  if width <= 0 then
    return ""
  end
  return M.head(start, width - M.width("…")) .. "…"
end

--- Like `cut`, but keeps the end, which is what tells paths apart.
---@param text string
---@param width integer
---@return string
function M.cut_left(text, width)
  text = M.clean(text)
  if M.width(text) <= width then
    return text
  end
  local skipped = text:find("[\128-\255]") and 0 or #text - width
  repeat
    skipped = skipped + 1
    local rest = "…" .. vim.fn.slice(text, skipped)
    if M.width(rest) <= width then
      return rest
    end
  until rest == "…"
  return ""
end

--- Exactly `width` cells, aligned left.
---@param text string
---@param width integer
---@return string
function M.pad(text, width)
  text = M.cut(text, width)
  return text .. (" "):rep(width - M.width(text))
end

--- At least `width` cells, aligned right.
---@param text string|number
---@param width integer
---@return string
function M.align_right(text, width)
  return (" "):rep(width - M.width(tostring(text))) .. text
end

--- Clean lines of at most `width` cells, broken between words where possible. Text past `limit`
--- lines is left out, and the last line then ends in `…`.
---@param text string
---@param width integer
---@param limit? integer
---@return string[]
function M.wrap(text, width, limit)
  width, limit = math.max(width, 2), limit or 1000
  local lines = {}
  for paragraph in vim.gsplit(text:sub(1, 4 * (width + 1) * (limit + 1)), "\r?\n") do
    local rest, at = M.clean((paragraph:gsub("\t", "    "))), 1
    repeat
      if #lines == limit then
        lines[limit] = M.cut(lines[limit] .. " …", width)
        return lines
      end
      local line = M.head(rest:sub(at, at + M.MAX_CELL_BYTES * width), width)
      local next_byte = rest:sub(at + #line, at + #line)
      local ends_inside_word = next_byte ~= "" and next_byte ~= " "
      if ends_inside_word then
        line = line:match("^(.*%S) ") or line
      end
      table.insert(lines, line)
      at = rest:find("[^ ]", at + math.max(#line, 1)) or math.huge
    until at > #rest
  end
  return lines
end

local SPINNER = { "◐", "◓", "◑", "◒" }

--- The picture of a spinner after some ticks of its timer.
---@param ticks integer
---@return string
function M.spinner(ticks)
  return SPINNER[ticks % #SPINNER + 1]
end

--- `1,480`.
---@param count integer
---@return string
function M.grouped(count)
  return (tostring(count):reverse():gsub("%d%d%d", "%0,"):gsub(",$", ""):reverse())
end

--- `1 comment`, `1,480 comments`.
---@param count integer
---@param noun string
---@return string
function M.counted(count, noun)
  return ("%s %s%s"):format(
    count < 1000 and count or M.grouped(count),
    noun,
    count == 1 and "" or "s"
  )
end

return M
