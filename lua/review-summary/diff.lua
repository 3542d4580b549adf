--- A file beside its earlier text, in Neovim's own diff mode. The pane follows whatever file its neighbour shows.
local notify = require("review-summary.ui.notify")
local popup = require("review-summary.ui.popup")
local sidecar = require("review-summary.sidecar")
local sources = require("review-summary.source")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Layout
---@field file_window integer
---@field pane? integer the window with the earlier text
---@field since "base"|"round"
---@field shows? string what the pane was last filled for; none once that may have changed
---@field holds? string the same, with a digest of its text

--- By tab page.
---@type table<integer, review-summary.Layout>
local layouts = {}

---@return review-summary.Layout?
local function current()
  local layout = layouts[vim.api.nvim_get_current_tabpage()]
  return layout and vim.api.nvim_win_is_valid(layout.file_window) and layout or nil
end

--- The window that holds the file, if this tab has our diff.
---@return integer?
function M.file_window()
  return (current() or {}).file_window
end

---@param layout review-summary.Layout
local function close(layout)
  for tab, other in pairs(layouts) do
    layouts[tab] = other ~= layout and other or nil
  end
  pcall(popup.close, layout.pane, layout.file_window)
  if vim.api.nvim_win_is_valid(layout.file_window) then
    vim.fn.win_execute(layout.file_window, "diffoff!")
  end
end

---@param source review-summary.Source
---@param since "base"|"round"
---@param answer { lines: string[], location: review-summary.Location }
---@return integer
local function pane_buffer(source, since, answer)
  local buffer = vim.api.nvim_create_buf(false, true)
  local encoding = vim.bo[source.buffer].fileencoding
  -- The sidecar has decoded UTF-16, and leaves other bytes as they are.
  local is_legacy = encoding ~= "" and not encoding:find("^u[tc][fs]")
  vim.api.nvim_buf_set_lines(
    buffer,
    0,
    -1,
    false,
    not is_legacy and answer.lines
      or vim.tbl_map(function(line)
        return vim.iconv(line, encoding, "utf-8") or line
      end, answer.lines)
  )
  vim.api.nvim_buf_set_name(
    buffer,
    ("review-summary://%d/%s/%s"):format(buffer, since, answer.location.path)
  )
  local options = vim.bo[buffer]
  options.bufhidden, options.modifiable, options.filetype =
    "wipe", false, vim.bo[source.buffer].filetype
  -- Only the base's lines can be annotated: an earlier round's have no place in the export.
  sources.stand_in(buffer, function()
    return { name = source.name, side = since == "base" and "old" or nil }
  end)
  popup.map(buffer, {
    { { "F" }, "Toggle the review summary", require("review-summary").toggle },
    { { "]f" }, "Next changed file", task.bind(M.diff, "next") },
    { { "[f" }, "Previous changed file", task.bind(M.diff, "prev") },
    { { "q" }, "Close the diff", task.bind(M.diff, "close") },
  })
  return buffer
end

local function go_to_first_change()
  local filler = vim.fn.diff_filler(1)
  if filler == 0 and vim.fn.diff_hlID(1, 1) == 0 then
    return vim.cmd("silent! normal! ]czz")
  end
  -- Lines deleted at the top are filler, which shows only if the window is scrolled to it.
  vim.fn.winrestview({ topline = 1, topfill = math.min(filler, vim.fn.winheight(0) - 1) })
end

--- Fills the pane for the file that its neighbour shows, unless it holds that already.
function M.follow()
  local layout = current()
  local source = layout and sources.of_text(vim.api.nvim_win_get_buf(layout.file_window))
  if not (layout and source and source.name) or layout.shows == layout.since .. source.name then
    return
  end
  local answer = sidecar.call("compare", source, { since = layout.since })
  local is_still_wanted = current() == layout
    and vim.api.nvim_win_get_buf(layout.file_window) == source.buffer
  if not is_still_wanted then
    return
  end
  layout.shows = layout.since .. source.name
  if layout.holds == layout.shows .. answer.digest then
    return
  end
  layout.holds = layout.shows .. answer.digest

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
local function begin(since)
  local layout = current() or { file_window = vim.api.nvim_get_current_win() }
  layout.since, layout.shows = since, nil
  layouts[vim.api.nvim_get_current_tabpage()] = layout
  M.follow()
end

--- Goes to the base's side of the current file.
function M.enter_base()
  begin("base")
  local layout = current()
  vim.api.nvim_set_current_win(layout and layout.pane or 0)
end

--- Without an argument it opens the diff, and once that is open it steps to the next changed file.
---@param how? "next"|"prev"|"base"|"round"|"close"
function M.diff(how)
  local layout = current()
  if how == "close" then
    return layout and close(layout)
  end
  local since = (how == "base" or how == "round") and how or layout and layout.since or "base"
  local step = how == "prev" and -1 or (how == "next" or layout and not how) and 1 or 0
  local answer = sidecar.call("compare", sources.current(), { since = since })
  local files, here = answer.files, answer.location.path
  if #files == 0 then
    task.fail("no file has changed since the " .. (since == "base" and "base" or "last round"))
  end
  local index = vim.fn.index(files, here or "")
  index = index < 0 and (step < 0 and #files or 1) or (index + step) % #files + 1

  require("review-summary.summary").make_way()
  local target = sources.of_path(answer.location.root, files[index])
  if layout then
    vim.api.nvim_set_current_win(layout.file_window)
    vim.cmd("silent hide buffer " .. sources.buffer(target))
    vim.bo.buflisted = true
  else
    require("review-summary.jump").open(target)
  end
  begin(since --[[@as "base"|"round"]])
  notify.info(
    ("%d/%d %s"):format(
      index,
      #files,
      require("review-summary.ui.text").cut_left(files[index], vim.v.echospace - 30)
    )
  )
end

local follow = task.coalesced(M.follow)
-- A rebase or a submit changes the earlier text.
require("review-summary.live.changes").listen(function(change)
  for _, layout in pairs(change.buffer and {} or layouts) do
    layout.shows = nil
  end
  follow()
end)
vim.api.nvim_create_autocmd({ "BufWinEnter", "TabEnter" }, {
  group = vim.api.nvim_create_augroup("review-summary.diff", {}),
  callback = vim.schedule_wrap(follow),
})

return M
