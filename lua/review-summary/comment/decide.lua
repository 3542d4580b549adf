--- Resolving and reopening, which also settle the changes that were on screen as the evidence.
local at_cursor = require("review-summary.comment.at_cursor")
local change = require("review-summary.comment.change")
local editor = require("review-summary.ui.editor")
local origins = require("review-summary.feedback.origin")
local sidecar = require("review-summary.sidecar")

local M = {}

---@param found review-summary.Found
---@param digests? string[] the changes that were shown, which are then read
function M.resolve(found, digests)
  local comment = found.comment
  if digests then
    sidecar.write("pass", found.source, { id = comment.id, digests = digests })
  end
  -- `pass` has forgotten a removed marker, so nothing is left to resolve.
  if not (digests and comment.is_removed) then
    change.apply(found, { verb = "resolve" })
  end
end

---@param found review-summary.Found
---@param why? string is sent as a reply
---@param digests? string[] the changes that were shown, which `verify` then does not show again
---@param origin? review-summary.Origin
local function reopen(found, why, digests, origin)
  if digests then
    -- This comes first, because reopening starts the evidence afresh.
    sidecar.write("turn_down", found.source, { id = found.comment.id, digests = digests })
  end
  change.apply(found, { verb = "reopen", text = why ~= "" and why or nil }, origin)
end

---@class review-summary.ReopenHooks
---@field move_on? fun() runs before the write, so that the next key acts on the next comment
---@field after? fun() runs once it is reopened

--- Asks why, and reopens once that is saved. Closing the editor leaves the comment as it is.
---@param found review-summary.Found
---@param digests? string[]
---@param hooks? review-summary.ReopenHooks
function M.ask_and_reopen(found, digests, hooks)
  hooks = hooks or {}
  local get_origin, move_on = origins.note(found.source), hooks.move_on
  editor({
    title = "Why reopen? (optional) · " .. (found.comment.short_text or found.comment.text),
    key = "reopen " .. found.comment.id,
    optional = true,
    -- In a float, an editor at the cursor would cover the answer that is being reopened.
    at = vim.fn.win_gettype() == "popup" and "bottom" or "cursor",
    save = function(why)
      if move_on then
        move_on()
        -- A save that fails is tried again, which must not move on a second time.
        move_on = nil
      end
      reopen(found, why, digests, get_origin())
    end,
    after = hooks.after,
  })
end

function M.resolve_at_cursor()
  M.resolve(at_cursor.comment("resolved"))
end

---@param why? string
function M.reopen_without_asking(why)
  reopen(at_cursor.comment("open"), why)
end

---@param why? string asked for if not given, and there is a user to ask
function M.reopen_at_cursor(why)
  if why or #vim.api.nvim_list_uis() == 0 then
    M.reopen_without_asking(why)
  else
    M.ask_and_reopen(at_cursor.comment("open"))
  end
end

return M
