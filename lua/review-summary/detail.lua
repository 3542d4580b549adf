--- The window that shows one comment whole, with its evidence.
local act = require("review-summary.act")
local buffers = require("review-summary.buffer")
local canvas = require("review-summary.ui.canvas")
local changes = require("review-summary.live.changes")
local cursor = require("review-summary.cursor")
local jump = require("review-summary.jump")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local views = require("review-summary.views.detail")

local M = {}

local WIDTH = 90

---@class review-summary.Route how to get about in the list that a comment was opened from
---@field step fun(step: 1|-1): review-summary.Found?
---@field jump fun(place: review-summary.Place)

---@class review-summary.Showing
---@field window integer
---@field origin integer
---@field found review-summary.Found

local showing ---@type review-summary.Showing?

local function close()
  if showing then
    popup.close(showing.window, showing.origin)
  end
end

local refresh = task.coalesced(function()
  local this = showing
  if not this then
    return
  end
  local found = this.found
  local ok, detail = task.try(
    sidecar.call,
    "show",
    found.source,
    { id = found.comment.id, kind = found.comment.kind }
  )
  if showing ~= this or this.found ~= found then
    return
  elseif not ok then
    -- It was deleted, or it is a marker that was edited into another.
    return close()
  end
  found.comment = detail.comment
  local width = popup.fit_width(WIDTH)
  local rows = views.rows(detail, width)
  local hints =
    { { "x", "resolve" }, { "o", "reopen" }, { "r", "reply" }, { "q", "close" }, { "g?", "help" } }
  local frame = {
    title = views.title(detail.comment),
    footer = popup.hints(hints, width),
    width = width,
    height = #rows,
  }
  popup.reframe(this.window, vim.tbl_extend("error", frame, { zindex = 55 }))
  canvas.paint(vim.api.nvim_win_get_buf(this.window), rows)
end)

---@param this review-summary.Showing
---@param route review-summary.Route
---@return review-summary.Key[]
local function keys(this, route)
  ---@param step 1|-1
  ---@return boolean moved
  local function move(step)
    local found = route.step(step)
    if found then
      this.found = found
      vim.api.nvim_win_set_cursor(this.window, { 1, 0 })
      refresh()
    end
    return found ~= nil
  end
  local function decide(verb)
    local found = this.found
    if not move(1) then
      close()
    end
    act.apply(found, { verb = verb })
  end
  local function jump_to_comment()
    local comment = this.found.comment
    if comment.path or comment.line then
      close()
      route.jump(comment)
    end
  end
  local all
  all = {
    { { "x" }, "Resolve, and show the next comment", task.bind(decide, "resolve") },
    { { "o" }, "Reopen, and show the next comment", task.bind(decide, "reopen") },
    { { "]]" }, "Next comment", task.bind(move, 1) },
    { { "[[" }, "Previous comment", task.bind(move, -1) },
    { { "r" }, "Reply", keymaps.action("reply") },
    { { "e" }, "Edit", keymaps.action("edit") },
    { { "D" }, "Delete", keymaps.action("delete") },
    { { "<CR>" }, "Jump to it", jump_to_comment },
    { { "q", "<Esc>", "K" }, "Close", close },
    {
      { "g?" },
      "List these keys",
      function()
        keymaps.show_help(all)
      end,
    },
  }
  return all
end

---@param found review-summary.Found
---@param route review-summary.Route
function M.open(found, route)
  close()
  local buffer, origin = canvas.new(), vim.api.nvim_get_current_win()
  local window = popup.open(buffer, { width = WIDTH, height = 1, zindex = 55, hide = true })
  local this = { window = window, origin = origin, found = found }
  showing = this
  sources.stand_in(buffer, function()
    return { name = this.found.source.name, buffer = this.found.source.buffer }
  end)
  cursor.provide(buffer, function()
    return this.found
  end)
  keymaps.map(buffer, keys(this, route))
  popup.on_close(window, function()
    showing = showing ~= this and showing or nil
  end)
  vim.api.nvim_create_autocmd("WinEnter", {
    -- The editor and the questions open on top of it; going anywhere else is leaving it.
    callback = vim.schedule_wrap(function(event)
      if showing ~= this then
        pcall(vim.api.nvim_del_autocmd, event.id)
      elseif (vim.api.nvim_win_get_config(0).zindex or 0) < 55 then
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
  local index = vim.fn.index(
    vim.tbl_map(function(comment)
      return comment.id
    end, comments),
    found.comment.id
  ) + 1
  M.open(found, {
    step = function(step)
      local comment = comments[index + step]
      index = comment and index + step or index
      return comment and { comment = comment, source = found.source }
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
