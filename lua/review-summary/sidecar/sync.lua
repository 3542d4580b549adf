--- Keeping the sidecar's copies of buffers current.
---
--- An edit sends nothing, and only widens the buffer's stale region. That region is sent before
--- the next call that needs the text.
local task = require("review-summary.task")

local M = {}

--- The sidecar's limit on a file.
M.MAX_BYTES = 16 * 2 ^ 20
--- Text goes in parts of at most this size. The sidecar decodes a large message in quadratic time,
--- and building one would stall the editor.
local PART_BYTES, PART_LINES = 2 ^ 17, 2000

---@class review-summary.Copy
---@field stale? { top: integer, tail: integer } all but the first `top` and last `tail` lines
---@field count integer the buffer's lines, as its change events add up
---@field channel? integer

---@type table<integer, review-summary.Copy>
local copies = {}

---@param buffer integer
---@return review-summary.Copy
local function attach(buffer)
  local copy = { stale = { top = 0, tail = 0 }, count = vim.api.nvim_buf_line_count(buffer) }
  copies[buffer] = copy
  vim.api.nvim_buf_attach(buffer, false, {
    on_lines = function(_, _, _, first, old_end, new_end)
      copy.count = copy.count + new_end - old_end
      local stale = copy.stale or { top = first, tail = math.huge }
      copy.stale = {
        top = math.min(stale.top, first),
        tail = math.max(0, math.min(stale.tail, copy.count - new_end)),
      }
    end,
    on_reload = function()
      copy.stale = { top = 0, tail = 0 }
    end,
    on_detach = function()
      copies[buffer] = nil
      pcall(vim.rpcnotify, copy.channel, "forget", buffer)
    end,
  })
  return copy
end

--- The end of the part of a buffer that starts at row `top`, going no further than `stop`.
---@param buffer integer
---@param top integer
---@param stop integer
---@return integer
function M.part_end(buffer, top, stop)
  local last, start = math.min(stop, top + PART_LINES), vim.api.nvim_buf_get_offset(buffer, top)
  while last > top + 1 and vim.api.nvim_buf_get_offset(buffer, last) - start > PART_BYTES do
    last = top + math.floor((last - top) / 2)
  end
  return last
end

---@param buffer integer
---@return boolean
function M.is_within_limit(buffer)
  return vim.api.nvim_buf_is_loaded(buffer)
    and vim.api.nvim_buf_get_offset(buffer, vim.api.nvim_buf_line_count(buffer)) <= M.MAX_BYTES
end

--- Brings the copy of a buffer up to date, pausing the task between parts.
---@param channel integer
---@param buffer integer
---@return boolean ok false if the buffer is gone or over the limit
function M.flush(channel, buffer)
  while M.is_within_limit(buffer) do
    local copy = copies[buffer] or attach(buffer)
    local stale = copy.stale
    if not stale then
      return true
    end
    copy.count, copy.channel = vim.api.nvim_buf_line_count(buffer), channel
    local stop = copy.count - stale.tail
    local last = M.part_end(buffer, stale.top, stop)
    local lines = vim.api.nvim_buf_get_lines(buffer, stale.top, last, false)
    table.insert(lines, "")
    local part = table.concat(lines, "\n")
    local is_sent = pcall(vim.rpcnotify, channel, "lines", buffer, stale.top, stale.tail, part)
    if not is_sent then
      task.fail("the sidecar stopped; try again")
    end
    copy.stale = last < stop and { top = last, tail = stale.tail } or nil
    task.yield_if_slow()
  end
  return false
end

--- Marks every buffer as wholly stale, since a new sidecar has no copies.
function M.reset()
  for _, copy in pairs(copies) do
    copy.stale = { top = 0, tail = 0 }
  end
end

-- Recovery from a swap file replaces the text, and tells no listener that is attached to it.
vim.api.nvim_create_autocmd("BufReadPost", {
  group = vim.api.nvim_create_augroup("review-summary.sync", {}),
  callback = function(event)
    if copies[event.buf] then
      copies[event.buf].stale = { top = 0, tail = 0 }
    end
  end,
})

return M
