--- A source for trouble.nvim: `:Trouble review_summary`.
--- Trouble loads every source when it starts, so the rest of the plugin is loaded lazily.
local M = {}

M.config = {
  modes = {
    review_summary = {
      desc = "Review comments",
      source = "review_summary",
      events = { "BufEnter" },
      groups = { { "filename", format = "{file_icon} {heading:TroubleFilename} {count}" } },
      sort = { "filename", "pos" },
      format = "{severity_icon} {text} {pos}",
    },
  },
}

---@param callback fun(items: table[])
---@param context { opts: { params?: { scope?: review-summary.Scope } } }
function M.get(callback, context)
  require("review-summary.quickfix.trouble")(callback, (context.opts.params or {}).scope)
end

return M
