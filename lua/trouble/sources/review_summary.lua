--- A source for trouble.nvim: `:Trouble review_summary`.
--- Trouble loads every source when it starts, so the rest of the plugin is loaded lazily.
local M = {}

---@param view table trouble's
---@param context { item?: table, node?: table } what is at the cursor
local function jump(view, context)
  if context.item then
    require("review-summary.quickfix.trouble").jump(view, context.item)
  elseif context.node then
    view:fold(context.node)
  end
end

M.config = {
  modes = {
    review_summary = {
      desc = "Review comments",
      source = "review_summary",
      events = { "BufEnter" },
      groups = { { "filename", format = "{file_icon} {heading:TroubleFilename} {count}" } },
      sort = { "filename", "pos" },
      format = "{severity_icon} {text}  {facts:Comment} {pos}",
      keys = { ["<cr>"] = { action = jump, desc = "Jump" } },
    },
  },
}

---@param callback fun(items: table[])
---@param context { opts: { params?: { scope?: review-summary.Scope } } }
function M.get(callback, context)
  require("review-summary.quickfix.trouble").get(callback, (context.opts.params or {}).scope)
end

return M
