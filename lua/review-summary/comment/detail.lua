--- `K` and `:ReviewSummary show`: one comment whole, with its evidence.
local Window = require("review-summary.comment.window")
local at_cursor = require("review-summary.comment.at_cursor")
local buffers = require("review-summary.buffer")
local changes = require("review-summary.live.changes")
local decide = require("review-summary.comment.decide")
local jump = require("review-summary.jump")
local key_names = require("review-summary.read.key_names")
local keymaps = require("review-summary.ui.keymaps")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")
local views = require("review-summary.views.detail")

local M = {}

local shared = key_names.with_letter

---@param comment review-summary.Comment
---@return [string, string][]
local function hints_for(comment)
  local hints = {
    { shared("resolve", "x")[1], "resolve" },
    { shared("reopen", "o")[1], "reopen" },
    { shared("reply", "r")[1], "reply" },
    { "q", "close" },
    { "g?", "help" },
  }
  return comment.parts and { { "A", "apply" }, unpack(hints) } or hints
end

---@class review-summary.Route how to move through the list that a comment was opened from
---@field step fun(step: 1|-1): review-summary.Found?
---@field jump fun(place: review-summary.Place)

---@class review-summary.Showing
---@field window review-summary.EvidenceWindow
---@field found review-summary.Found
---@field digests? string[] of the changes that are drawn; nil until `found` is

local showing ---@type review-summary.Showing?

--- The comment on show, if its window is still open.
---@return review-summary.Showing?
local function current()
  return showing and showing.window:is_open() and showing or nil
end

local refresh = task.coalesced(function()
  local shown = current()
  if not shown then
    return
  end
  local found = shown.found
  local function is_still_wanted()
    return current() == shown and shown.found == found
  end
  local params = { id = found.comment.id, kind = found.comment.kind }
  local ok, detail = task.try(sidecar.call, "show", found.source, params)
  if not ok then
    -- The comment was deleted, or it is a marker that was reworded and so has another id.
    if is_still_wanted() then
      shown.window:close()
    end
    return
  end
  local layout = Window.layout(detail.location.root, detail.excerpts, detail.comment)
  local rows = views.rows(detail, layout)
  if is_still_wanted() then
    local hints = hints_for(detail.comment)
    local page =
      { title = views.title(detail.comment), hints = hints, width = layout.width, rows = rows }
    shown.window:draw(page, not vim.deep_equal(shown.digests, detail.digests))
    found.comment, shown.digests = detail.comment, detail.digests
  end
end)

---@param shown review-summary.Showing
---@param route review-summary.Route
---@return review-summary.Key[]
local function keys(shown, route)
  local window = shown.window
  local function close()
    window:close()
  end
  ---@param step 1|-1
  ---@return boolean moved
  local function move(step)
    local found = window:is_open() and route.step(step)
    if found then
      shown.found, shown.digests = found, nil
      refresh()
    end
    return found and true or false
  end
  local function go_on()
    if not move(1) then
      close()
    end
  end
  ---@return string[]?
  local function seen_digests()
    local digests = window:has_shown_every_change() and shown.digests
    return digests and #digests > 0 and digests or nil
  end
  local function resolve()
    local found, digests = shown.found, seen_digests()
    go_on()
    decide.resolve(found, digests)
  end
  local function reopen()
    decide.ask_and_reopen(shown.found, seen_digests(), { move_on = go_on })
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
    { shared("resolve", "x"), "Resolve, and show the next comment", resolve },
    { shared("reopen", "o"), "Say why, reopen, and show the next comment", reopen },
    { { "]]" }, "Next comment", task.bind(move, 1) },
    { { "[[" }, "Previous comment", task.bind(move, -1) },
    { shared("reply", "r"), "Reply", keymaps.action("reply") },
    { { "e" }, "Edit", keymaps.action("edit") },
    { { "A" }, "Apply the suggestion", keymaps.action("apply") },
    { { "D" }, "Delete", keymaps.action("delete") },
    { { "<CR>" }, "Jump to it", jump_to_comment },
    { { "q", "<Esc>", "K" }, "Close", close },
    { { "g?" }, "List these keys", show_help },
  }
end

---@param found review-summary.Found
---@param route review-summary.Route
function M.open(found, route)
  local shown = { window = Window.open(), found = found }
  local buffer = shown.window.buffer
  showing = shown
  sources.stand_in(buffer, function()
    return { name = shown.found.source.name, buffer = shown.found.source.buffer }
  end)
  at_cursor.provide(buffer, function()
    return shown.found
  end)
  keymaps.map(buffer, keys(shown, route))
  keymaps.ignore_editing(buffer)
  refresh()
end

--- Shows the comment at the cursor, with the others of its buffer before and after it.
function M.at_cursor()
  local found = at_cursor.comment()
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
