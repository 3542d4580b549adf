--- The pane that holds a file's earlier text, beside the file in Neovim's own diff mode.
--- It follows whatever file its neighbour shows.
local changes = require("review-summary.live.changes")
local keymaps = require("review-summary.ui.keymaps")
local popup = require("review-summary.ui.popup")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Layout
---@field file_window integer
---@field pane? integer the window with the earlier text
---@field since "base"|"round"
---@field filled_for? string `since` and the file's name; nil if the earlier text may have changed
---@field fingerprint? string the same, with a digest of the text that the pane holds

--- By tab page.
---@type table<integer, review-summary.Layout>
local layouts = {}

--- This tab's diff, if it has one.
---@return review-summary.Layout?
function M.layout()
  local layout = layouts[vim.api.nvim_get_current_tabpage()]
  if layout and vim.api.nvim_win_is_valid(layout.file_window) then
    return layout
  end
  return nil
end

---@param layout review-summary.Layout
local function close(layout)
  for tab, other in pairs(layouts) do
    if other == layout then
      layouts[tab] = nil
    end
  end
  pcall(popup.close, layout.pane, layout.file_window)
  if vim.api.nvim_win_is_valid(layout.file_window) then
    vim.fn.win_execute(layout.file_window, "diffoff!")
  end
end

--- Closes this tab's diff, if it has one.
function M.close()
  local layout = M.layout()
  if layout then
    close(layout)
  end
end

--- The sidecar decodes UTF-16 but leaves other bytes alone, so a legacy encoding is decoded here.
---@param lines string[]
---@param encoding string the file's 'fileencoding'
---@return string[]
local function to_utf8(lines, encoding)
  local is_unicode = encoding == "" or encoding:find("^u[tc][fs]")
  if is_unicode then
    return lines
  end
  return vim.tbl_map(function(line)
    return vim.iconv(line, encoding, "utf-8") or line
  end, lines)
end

---@param source review-summary.Source
---@param since "base"|"round"
---@param answer { lines: string[], location: review-summary.Location }
---@return integer
local function pane_buffer(source, since, answer)
  local buffer = vim.api.nvim_create_buf(false, true)
  local lines = to_utf8(answer.lines, vim.bo[source.buffer].fileencoding)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  local name = ("review-summary://%d/%s/%s"):format(buffer, since, answer.location.path)
  vim.api.nvim_buf_set_name(buffer, name)
  local options = vim.bo[buffer]
  options.bufhidden = "wipe"
  options.modifiable = false
  options.filetype = vim.bo[source.buffer].filetype
  -- Only the base's lines can be annotated: an earlier round's have no place in the export.
  sources.stand_in(buffer, function()
    return { name = source.name, side = since == "base" and "old" or nil }
  end)
  keymaps.map(buffer, {
    { { "F" }, "Toggle the review summary", keymaps.action("toggle") },
    { { "]f" }, "Next changed file", keymaps.action("diff", "next") },
    { { "[f" }, "Previous changed file", keymaps.action("diff", "prev") },
    { { "q" }, "Close the diff", M.close },
  })
  return buffer
end

local function go_to_first_change()
  local filler = vim.fn.diff_filler(1)
  if filler == 0 and vim.fn.diff_hlID(1, 1) == 0 then
    vim.cmd("silent! normal! ]czz")
    return
  end
  -- Lines deleted at the top are filler, which shows only if the window is scrolled to it.
  vim.fn.winrestview({ topline = 1, topfill = math.min(filler, vim.fn.winheight(0) - 1) })
end

--- Fills the pane for the file that its neighbour shows, unless it holds that already.
function M.follow()
  local layout = M.layout()
  local source = layout and sources.of_text(vim.api.nvim_win_get_buf(layout.file_window))
  if not (layout and source and source.name) then
    return
  end
  if layout.filled_for == layout.since .. source.name then
    return
  end
  local answer = sidecar.call("compare", source, { since = layout.since })
  local is_still_wanted = M.layout() == layout
    and vim.api.nvim_win_get_buf(layout.file_window) == source.buffer
  if not is_still_wanted then
    return
  end
  layout.filled_for = layout.since .. source.name
  if layout.fingerprint == layout.filled_for .. answer.digest then
    return
  end
  layout.fingerprint = layout.filled_for .. answer.digest

  local buffer = pane_buffer(source, layout.since, answer)
  -- With the bang it also drops the files shown before, which would otherwise stay in the diff.
  vim.fn.win_execute(layout.file_window, "diffoff!")
  if layout.pane then
    vim.wo[layout.pane].winfixbuf = false
    vim.api.nvim_win_set_buf(layout.pane, buffer)
  else
    layout.pane = vim.api.nvim_open_win(buffer, false, { split = "left", win = layout.file_window })
    for _, window in ipairs({ layout.pane, layout.file_window }) do
      popup.on_close(window, vim.schedule_wrap(task.bind(close, layout)))
    end
  end
  vim.wo[layout.pane].winfixbuf = true
  vim.fn.win_execute(layout.pane, "diffthis")
  vim.api.nvim_win_call(layout.file_window, function()
    vim.cmd.diffthis()
    if vim.fn.line(".") == 1 then
      go_to_first_change()
    end
    vim.cmd("normal! zv")
  end)
end

--- Starts a diff in the current window, or changes what this tab's compares with.
---@param since "base"|"round"
function M.open(since)
  local layout = M.layout() or { file_window = vim.api.nvim_get_current_win() }
  layout.since, layout.filled_for = since, nil
  layouts[vim.api.nvim_get_current_tabpage()] = layout
  M.follow()
end

--- Goes to the base's side of the current file.
function M.enter_base()
  M.open("base")
  local layout = M.layout()
  vim.api.nvim_set_current_win(layout and layout.pane or 0)
end

local follow = task.coalesced(M.follow)
changes.listen(function(change)
  -- Typing cannot change the earlier text, but anything else may be a rebase or a submit.
  if not change.buffer then
    for _, layout in pairs(layouts) do
      layout.filled_for = nil
    end
  end
  follow()
end)
vim.api.nvim_create_autocmd({ "BufWinEnter", "TabEnter" }, {
  group = vim.api.nvim_create_augroup("review-summary.diff", {}),
  callback = vim.schedule_wrap(follow),
})

return M
