--- `:ReviewSummary suggest`: an annotation that says what its lines should be.
local annotate = require("review-summary.feedback.annotate")
local editor = require("review-summary.ui.editor")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

--- The file's options that decide how its code is typed.
local CODE_OPTIONS = { "expandtab", "shiftwidth", "softtabstop", "tabstop", "autoindent" }

--- A fence must be longer than any run of backticks inside it.
---@param code string
---@return string
local function fenced(code)
  local longest = 2
  for ticks in code:gmatch("`+") do
    longest = math.max(longest, #ticks)
  end
  local fence = ("`"):rep(longest + 1)
  return ("%ssuggestion\n%s\n%s"):format(fence, code, fence)
end

--- Makes the editor, which is the current window, treat what is in the fence as the file's code.
---@param file integer its buffer
local function edit_as_code(file)
  for _, name in ipairs(CODE_OPTIONS) do
    vim.bo[name] = vim.bo[file][name]
  end
  vim.bo.textwidth, vim.wo[0][0].spell = 0, false
  local language = vim.bo[file].filetype:match("^[%w_-]+")
  if language then
    vim.cmd(("silent! syntax include @ReviewSummaryCode syntax/%s.vim"):format(language))
  end
  vim.cmd(
    [[syntax region reviewSummarySuggestion matchgroup=ReviewSummaryDim keepend]]
      .. [[ start=/^\z(```\+\)suggestion$/ end=/^\z1$/ contains=@ReviewSummaryCode]]
  )
  vim.cmd("syntax sync fromstart")

  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  local fence = vim.fn.search("^```\\+suggestion$", "cW")
  vim.fn.cursor(fence + 1, 1)
  vim.cmd("normal! ^")
end

---@class review-summary.Suggesting : review-summary.Annotating
---@field code? string what is to replace the lines; with it nothing is asked, and `text` says why

---@param options? review-summary.Suggesting
function M.suggest(options)
  options = options or {}
  local code, file = options.code, vim.api.nvim_get_current_buf()
  local is_old_text = (sources.of(file) or {}).side == "old"
  local subject = annotate.subject(nil, options)
  local copy = subject.source.copy and sidecar.call("copy_side", subject.source)
  if is_old_text or (copy or subject.about).side == "old" then
    task.fail("a suggestion replaces the work tree's lines, not the base's")
  end
  local editing = annotate.editing("Suggest for", subject, options)
  if code then
    -- An empty fence deletes the lines, where one with an empty line in it would leave that.
    local block = code == "" and "```suggestion\n```" or fenced(code)
    editing.save(vim.trim((options.text or "") .. "\n" .. block))
    return
  end

  -- Where line ends are mixed, Neovim leaves the carriage returns in the lines.
  local start = fenced(subject.about.quote):gsub("\r\n", "\n")
  local save = editing.save
  editing.key, editing.text = "suggest " .. editing.key, start
  editing.setup = task.bind(edit_as_code, file)
  editing.save = function(text)
    if text == start then
      task.fail("change the lines first, or close with q")
    end
    save(text)
  end
  editor(editing)
end

return M
