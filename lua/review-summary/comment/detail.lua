--- The window that shows one comment whole, with its evidence.
local buffers = require("review-summary.buffer")
local canvas = require("review-summary.ui.canvas")
local change = require("review-summary.comment.change")
local changes = require("review-summary.live.changes")
local cursor = require("review-summary.comment.at_cursor")
local jump = require("review-summary.jump")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local views = require("review-summary.views.detail")
local windows = require("review-summary.ui.windows")

local M = {}

local WIDTH, ZINDEX = 90, 55

---@class review-summary.Route how to move through the list that a comment was opened from
---@field step fun(step: 1|-1): review-summary.Found?
---@field jump fun(place: review-summary.Place)

---@class review-summary.Showing
---@field window integer
---@field buffer integer
---@field origin integer
---@field found review-summary.Found

local showing ---@type review-summary.Showing?

--- The comment on show, if its window is still open.
---@return review-summary.Showing?
local function current()
  return showing and windows.shows(showing.window, showing.buffer) and showing or nil
end

local function close()
  local shown = current()
  if shown then
    windows.close(shown.window, shown.origin)
  end
end

local refresh = task.coalesced(function()
  local shown = current()
  if not shown then
    return
  end
  local found = shown.found
  local ok, detail = task.try(
    sidecar.call,
    "show",
    found.source,
    { id = found.comment.id, kind = found.comment.kind }
  )
  if current() ~= shown or shown.found ~= found then
    return
  elseif not ok then
    -- It was deleted, or it is a marker that was edited into another.
    close()
    return
  end
  found.comment = detail.comment
  local width = popup.fit_width(WIDTH)
  local rows = views.rows(detail, width)
  local hints =
    { { "x", "resolve" }, { "o", "reopen" }, { "r", "reply" }, { "q", "close" }, { "g?", "help" } }
  popup.reframe(shown.window, {
    title = views.title(detail.comment),
    footer = popup.hints(hints, width),
    width = width,
    height = #rows,
    zindex = ZINDEX,
  })
  canvas.paint(shown.buffer, rows)
end)

---@param shown review-summary.Showing
---@param route review-summary.Route
---@return review-summary.Key[]
local function keys(shown, route)
  ---@param step 1|-1
  ---@return boolean moved
  local function move(step)
    local found = route.step(step)
    if found and current() == shown then
      shown.found = found
      vim.api.nvim_win_set_cursor(shown.window, { 1, 0 })
      refresh()
    end
    return found ~= nil
  end
  local function decide(verb)
    local found = shown.found
    if not move(1) then
      close()
    end
    change.apply(found, { verb = verb })
  end
  local function jump_to_comment()
    local comment = shown.found.comment
    if comment.path or comment.line then
      close()
      route.jump(comment)
    end
  end
  local function show_help()
    keymaps.show_help(keys(shown, route))
  end
  return {
    { { "x" }, "Resolve, and show the next comment", task.bind(decide, "resolve") },
    { { "o" }, "Reopen, and show the next comment", task.bind(decide, "reopen") },
    { { "]]" }, "Next comment", task.bind(move, 1) },
    { { "[[" }, "Previous comment", task.bind(move, -1) },
    { { "r" }, "Reply", keymaps.action("reply") },
    { { "e" }, "Edit", keymaps.action("edit") },
    { { "D" }, "Delete", keymaps.action("delete") },
    { { "<CR>" }, "Jump to it", jump_to_comment },
    { { "q", "<Esc>", "K" }, "Close", close },
    { { "g?" }, "List these keys", show_help },
  }
end

---@param found review-summary.Found
---@param route review-summary.Route
function M.open(found, route)
  close()
  local buffer, origin = canvas.new(), vim.api.nvim_get_current_win()
  local window = popup.open(buffer, { width = WIDTH, height = 1, zindex = ZINDEX, hide = true })
  local shown = { window = window, buffer = buffer, origin = origin, found = found }
  showing = shown
  sources.stand_in(buffer, function()
    return { name = shown.found.source.name, buffer = shown.found.source.buffer }
  end)
  cursor.provide(buffer, function()
    return shown.found
  end)
  keymaps.map(buffer, keys(shown, route))
  vim.api.nvim_create_autocmd("WinEnter", {
    -- The editor and the questions open above this window. Entering any other window closes it.
    callback = vim.schedule_wrap(function(event)
      if current() ~= shown then
        pcall(vim.api.nvim_del_autocmd, event.id)
      elseif (vim.api.nvim_win_get_config(0).zindex or 0) < ZINDEX then
        close()
      end
    end),
  })
  refresh()
end

--- Shows the comment at the cursor, with the others of its buffer before and after it.
function M.at_cursor()
  local found = cursor.comment()
  local feedback = buffers.feedback(vim.api.nvim_get_current_buf())
  local comments = feedback and feedback.comments or {}
  local ids = vim.tbl_map(function(comment)
    return comment.id
  end, comments)
  local index = vim.fn.index(ids, found.comment.id) + 1
  M.open(found, {
    step = function(step)
      if not comments[index + step] then
        return nil
      end
      index = index + step
      return { comment = comments[index], source = found.source }
    end,
    jump = function(place)
      jump.to(found.source, place)
    end,
  })
end

changes.listen(refresh)
vim.api.nvim_create_autocmd(
  "VimResized",
  { group = vim.api.nvim_create_augroup("review-summary.detail", {}), callback = refresh }
)

return M
