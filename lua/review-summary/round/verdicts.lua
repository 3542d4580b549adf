--- What a verdict on a round and a verdict on a plan both ask.
local editor = require("review-summary.ui.editor")

local M = {}

---@type review-summary.Choice[]
M.CHOICES = {
  { "a", "accept", group = "Resolved" },
  { "r", "revise", group = "Warning" },
  { "x", "reject", group = "Critical" },
}

--- Opens the editor for the message that goes with a verdict.
---@param verdict string
---@param subject string the workspace's root or the plan's file, which names the draft
---@param save fun(message: string)
---@param after fun() runs once the verdict is stored
function M.ask_for_message(verdict, subject, save, after)
  editor({
    title = ("Message with %s (optional)"):format(verdict),
    key = "submit " .. subject,
    optional = true,
    at = "bottom",
    save = save,
    after = after,
  })
end

return M
