-- Questions that tests ask about the editor's state.
local M = {}

-- The process id of the running sidecar, if there is one.
function M.sidecar_pid()
  for _, channel in ipairs(vim.api.nvim_list_chans()) do
    if channel.stream == "job" and channel.mode == "rpc" then
      local is_alive, pid = pcall(vim.fn.jobpid, channel.id)
      -- A job that has just died has the id 0, and a signal to that would reach Neovim itself.
      if is_alive and pid > 0 then
        return pid
      end
    end
  end
end

-- What Neovim draws, as one text.
function M.screen()
  vim.cmd.redraw()
  local cells = {}
  for row = 1, vim.o.lines do
    for column = 1, vim.o.columns do
      table.insert(cells, vim.fn.screenstring(row, column))
    end
    table.insert(cells, "\n")
  end
  return table.concat(cells)
end

function M.flashing_lines()
  local namespace = vim.api.nvim_create_namespace("review-summary.flash")
  return vim.tbl_map(function(mark)
    return mark[2] + 1
  end, vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, {}))
end

-- The details of each sign in the current buffer.
function M.signs()
  return vim.tbl_map(function(mark)
    return mark[4]
  end, vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = "sign", details = true }))
end

function M.sign_highlights()
  return vim.tbl_map(function(sign)
    return sign.sign_hl_group
  end, M.signs())
end

-- The sorted highlight groups of the extmarks at a 0-based position.
function M.highlights_at(row, column)
  local groups = vim.tbl_map(function(mark)
    return mark.opts.hl_group
  end, vim.inspect_pos(0, row, column).extmarks)
  return vim.fn.sort(groups)
end

-- The text of the current canvas that has a highlight group, with `|` between the pieces.
function M.text_with(group)
  local pieces = {}
  local rows = require("review-summary.ui.canvas").rows(vim.api.nvim_get_current_buf())
  for _, row in ipairs(rows) do
    for _, chunk in ipairs(row) do
      if vim.list_contains(chunk.groups or {}, group) then
        table.insert(pieces, chunk[1])
      end
    end
  end
  return table.concat(pieces, "|")
end

-- The buffer's name in each window that is in diff mode, without our `review-summary://N/`.
function M.diff_panes()
  local names = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if vim.wo[window].diff then
      local name = vim.fn.bufname(vim.fn.winbufnr(window)):gsub("^.*//%d+/", "")
      table.insert(names, name)
    end
  end
  return names
end

-- Each window of the tab as its buffer's name, with `!` if it is locked and `~` in diff mode.
function M.windows()
  return vim.tbl_map(function(window)
    local name = vim.api.nvim_buf_get_name(vim.fn.winbufnr(window)):gsub("^.*//%d*/?", "")
    local options = vim.wo[window]
    return name:gsub("^/.*/", "")
      .. (options.winfixbuf and "!" or "")
      .. (options.diff and "~" or "")
  end, vim.api.nvim_tabpage_list_wins(0))
end

-- A set that gets the first lines of the first two windows, at each redraw from now on.
function M.record_first_lines()
  local seen = {}
  vim.api.nvim_set_decoration_provider(vim.api.nvim_create_namespace("probes"), {
    on_end = function()
      local left, right = vim.fn.winbufnr(1), vim.fn.winbufnr(2)
      seen[vim.fn.getbufoneline(left, 1) .. "|" .. vim.fn.getbufoneline(right, 1)] = true
    end,
  })
  return seen
end

-- Each quickfix entry as its line, its type and its label: `25W[unasked]`.
function M.quickfix_labels()
  return vim.tbl_map(function(item)
    return item.lnum .. item.type .. item.text:match("%b[]")
  end, vim.fn.getqflist())
end

-- Each quickfix entry as its file's name and its text.
function M.quickfix_texts()
  return vim.tbl_map(function(item)
    return vim.fn.bufname(item.bufnr):match("[^/]*$") .. " " .. item.text
  end, vim.fn.getqflist())
end

-- The plugin's default keys that are mapped in Normal mode, sorted, with spaces between.
function M.default_keys()
  local keys = {}
  for _, map in ipairs(vim.api.nvim_get_keymap("n")) do
    if map.desc and (map.rhs or ""):find("<Plug>(review", 1, true) then
      table.insert(keys, map.lhs)
    end
  end
  return table.concat(vim.fn.sort(keys), " ")
end

-- A list that gets the unresolved count of each `ReviewSummaryChanged` from now on.
function M.record_unresolved_counts()
  local counts = {}
  vim.api.nvim_create_autocmd("User", {
    pattern = "ReviewSummaryChanged",
    callback = function(event)
      table.insert(counts, event.data.unresolved)
    end,
  })
  return counts
end

-- A set that gets the name of each method that the sidecar answers from now on.
function M.record_answers()
  local sidecar = require("review-summary.sidecar")
  local call, answered = sidecar.call, {}
  sidecar.call = function(method, source, params)
    local answer, tick = call(method, source, params)
    answered[method] = true
    return answer, tick
  end
  return answered
end

-- The highlight groups of the virtual line's chunk that has just this text.
function M.virtual_groups(text)
  local namespace = vim.api.nvim_create_namespace("review-summary.read.lines")
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
    for _, chunk in ipairs(vim.iter(mark[4].virt_lines):flatten():totable()) do
      if chunk[1] == text then
        return chunk[2]
      end
    end
  end
end

local function screen_rows()
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = table.concat(cells)
  end
  return rows
end

-- Whether some row of the screen has `text` twice, once for each side.
function M.are_level(text)
  return vim.iter(screen_rows()):any(function(row)
    return #vim.split(row, text, { plain = true }) == 3
  end)
end

-- Whether there are words on screen that start with `prefix`, and each is on both sides of its row.
function M.is_level_throughout(prefix)
  local count = 0
  for _, row in ipairs(screen_rows()) do
    local word = row:match(prefix .. "[%w_]+")
    if word and #vim.split(row, word, { plain = true }) ~= 3 then
      return false
    end
    count = count + (word and 1 or 0)
  end
  return count > 0
end

-- The current window's options, its buffer's maps, and the lines that are in a fold.
function M.window_state()
  -- A map that is put back is listed in another place.
  local found = { maps = vim.fn.sort(vim.split(vim.fn.execute("map <buffer>"), "\n")) }
  for name, info in pairs(vim.api.nvim_get_all_options_info()) do
    -- 'scroll' follows the window's height.
    if info.scope == "win" and name ~= "scroll" then
      found[name] = vim.wo[name]
    end
  end
  found.folded = vim.fn.filter(vim.fn.range(1, vim.fn.line("$")), "foldlevel(v:val)")
  return found
end

return M
