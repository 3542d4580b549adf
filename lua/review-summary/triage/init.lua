--- Starting or resuming a triage.
local choose = require("review-summary.ui.choose")
local keys = require("review-summary.triage.keys")
local panel = require("review-summary.triage.panel")
local sources = require("review-summary.source")
local steps = require("review-summary.triage.steps")
local task = require("review-summary.task")

local M = {}

--- A buffer, or some of its lines, as feedback.
---@param buffer integer
---@param lines? review-summary.Lines
---@return review-summary.TriageInput
local function of_buffer(buffer, lines)
  local file = (sources.of_text(buffer) or {}).name
  local name = file and vim.fn.fnamemodify(file, ":~:.") or "[No Name]"
  local first, last = 1, -1
  if lines then
    first, last = lines.line or 1, lines.end_line or lines.line or -1
    name = ("%s (lines %d-%d)"):format(name, first, last)
  end
  return {
    name = name,
    file = file,
    text = table.concat(vim.api.nvim_buf_get_lines(buffer, first - 1, last, true), "\n"),
  }
end

---@param file string
---@return review-summary.TriageInput
local function of_file(file)
  file = vim.fs.abspath(file)
  local buffer = sources.loaded_buffer(file)
  if buffer and vim.bo[buffer].modified then
    return of_buffer(buffer)
  end
  return { name = vim.fn.fnamemodify(file, ":~:."), file = file }
end

--- Starts a triage on a file, on the current buffer (`%`) or on some of its lines. Given none of
--- them, it resumes the workspace's triage.
---@param file? string
---@param lines? review-summary.Lines
function M.open(file, lines)
  local buffer = vim.api.nvim_get_current_buf()
  local input
  if file == "%" or (lines and not file) then
    input = of_buffer(buffer, lines)
  elseif file then
    input = of_file(file)
  end
  -- A file outside a repository is likely the feedback itself, in a downloads folder with no code
  -- to triage. The current folder is the workspace then.
  local name = sources.current().name
  local is_in_repository = name and sources.repository_root(name)
  local source = { name = is_in_repository and name or vim.fn.getcwd() }

  if not input and not panel.is_busy() and not panel.load(source) then
    choose({
      title = "There is no triage here yet",
      body = "Start one on a file of customer feedback with :ReviewSummary triage FILE, "
        .. "or on a selection.",
      choices = { { "b", "Start one on this buffer" } },
      at = "bottom",
    })
    task.need(vim.api.nvim_buf_is_loaded(buffer), "that buffer is gone")
    input = of_buffer(buffer)
  end
  panel.open(keys.map)
  if input then
    panel.run_showing_failure(steps.start, input, source)
  end
end

return M
