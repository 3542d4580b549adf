--- The small editor for a comment, a reply or a message.
---
--- So that nothing typed is lost, every change goes to a draft. The draft is dropped only once a
--- save succeeds.
local drafts = require("review-summary.ui.drafts")
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local on_user_write = require("review-summary.ui.on_user_write")
local popup = require("review-summary.ui.popup")
local scratch = require("review-summary.ui.scratch")
local task = require("review-summary.task")
local windows = require("review-summary.ui.windows")

local MIN_HEIGHT = 3
local PROSE_SIZE, CODE_SIZE = { width = 72, height = 12 }, { width = 100, height = 20 }
--- For the title, when a draft was written about other code than the user now sees.
---@type table<review-summary.LinesState, string>
local REMARKS = { changed = " · draft on changed lines", deleted = " · draft on deleted lines" }

---@class review-summary.Editing
---@field title string|fun(text: string): string
---@field key string names what is being written about, so that its draft comes back
---@field place? review-summary.DraftPlace the lines that it is about, in the file that `key` names
---@field text? string to start from
---@field optional? boolean whether it may be saved empty
---@field at? "cursor"|"bottom"
---@field save fun(text: string) runs as a task; if it fails, the editor opens again
---@field toggle_private? fun()
---@field tagging? review-summary.Tagging with it, <C-t> asks for tags, which the draft keeps
---@field setup? fun() for code: it runs in the new window, which is larger and in Normal mode
---@field after? fun() runs as a task once the text is saved and the window closed

---@param lines string[]
---@return string
local function text_of(lines)
  return vim.trim(table.concat(lines, "\n"))
end

---@param buffer integer
---@return string
local function text_in(buffer)
  return text_of(vim.api.nvim_buf_get_lines(buffer, 0, -1, false))
end

--- Brings the draft up to date with the buffer and the tags.
---@param editing review-summary.Editing
---@param draft review-summary.Draft
---@param buffer integer
local function keep_draft(editing, draft, buffer)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
  local text = text_of(lines)
  if text ~= "" and text ~= editing.text then
    draft.lines, draft.tags = lines, editing.tagging and editing.tagging.picked()
    draft.place = editing.place
    drafts.write(draft)
  else
    drafts.delete(draft)
  end
end

--- A buffer that starts from the draft, if there is one, and keeps it up to date.
---@param editing review-summary.Editing
---@param draft review-summary.Draft
---@return integer
local function draft_buffer(editing, draft)
  local buffer = scratch.new(function()
    return draft.lines or vim.split(editing.text or "", "\n")
  end, "comment")
  local options = vim.bo[buffer]
  options.buftype, options.modifiable, options.filetype = "acwrite", true, "review-summary-comment"

  local function on_lines()
    keep_draft(editing, draft, buffer)
    -- Autosave passes over a buffer that is not modified, and so does the check before a quit.
    options.modified = false
  end
  local function attach()
    vim.api.nvim_buf_attach(buffer, false, { on_lines = on_lines })
  end
  attach()
  if draft.lines then
    -- The draft may have come back with other tags, or on other lines.
    keep_draft(editing, draft, buffer)
  end
  -- `:edit` detaches the listener, so it is attached again.
  vim.api.nvim_create_autocmd("BufReadCmd", { buffer = buffer, callback = attach })
  vim.api.nvim_create_autocmd("BufUnload", { buffer = buffer, callback = drafts.flush })
  return buffer
end

--- Maps the keys that change a comment's tags and its privacy, where the caller offers those.
---@param editing review-summary.Editing
---@param window integer
---@param buffer integer
---@param on_change fun()
local function map_tag_keys(editing, window, buffer, on_change)
  local function retag()
    local was_inserting, cursor = vim.fn.mode() == "i", vim.api.nvim_win_get_cursor(window)
    local ok, failure = task.try(editing.tagging.ask, text_in(buffer))
    on_change()
    -- The questions leave Insert mode, but the user was in the middle of a sentence.
    if was_inserting and vim.api.nvim_get_current_win() == window then
      vim.cmd.startinsert()
      vim.api.nvim_win_set_cursor(window, cursor)
    end
    if not ok then
      error(failure)
    end
  end
  local function toggle_private()
    editing.toggle_private()
    on_change()
  end

  local keys = {}
  if editing.tagging then
    table.insert(keys, { { "<C-t>" }, "Change the category and severity", retag })
  end
  if editing.toggle_private then
    table.insert(keys, { { "<C-l>" }, "Make it private, or not", toggle_private })
  end
  keymaps.map(buffer, keys, { "n", "i" })
end

--- The lines that are being written about, if the cursor is on them.
---@param editing review-summary.Editing
---@return { line: integer, end_line: integer }?
local function lines_in_view(editing)
  local place, cursor = editing.place, vim.fn.line(".")
  local lines = place
    and { line = place.skipped + place.line, end_line = place.skipped + place.end_line }
  return lines and lines.line <= cursor and cursor <= lines.end_line and lines or nil
end

---@param editing review-summary.Editing
---@param draft review-summary.Draft
---@param remark string ends the title
---@param inserts boolean whether to start in Insert mode
local function open(editing, draft, remark, inserts)
  local origin, buffer = vim.api.nvim_get_current_win(), draft_buffer(editing, draft)
  local is_saving, size = false, editing.setup and CODE_SIZE or PROSE_SIZE
  local function title()
    local given = editing.title
    return (type(given) == "string" and given or given(text_in(buffer))) .. remark
  end
  local hints = { { "<C-s>", "save" }, { "q", "close" } }
  if editing.tagging then
    table.insert(hints, { "<C-t>", "tags" })
  end
  if editing.toggle_private then
    table.insert(hints, { "<C-l>", "private" })
  end
  local window = popup.open(buffer, {
    title = title(),
    footer = popup.hints(hints, size.width),
    width = size.width,
    -- A text to start from needs its room at once, for the window to be placed by it.
    height = math.min(math.max(vim.api.nvim_buf_line_count(buffer), MIN_HEIGHT), size.height),
    at = editing.at or "cursor",
    lines = lines_in_view(editing),
    zindex = popup.ZINDEX.editor,
    on_close = function()
      if not is_saving and draft.lines then
        notify.info("kept as a draft; write here again to go on")
      end
    end,
  })
  vim.wo[window][0].wrap, vim.wo[window][0].linebreak = true, true
  local function follow_text()
    if windows.shows(window, buffer) and windows.is_floating(window) then
      local framed = popup.config({ title = title(), width = size.width, height = 1 })
      vim.api.nvim_win_set_config(window, { title = framed.title })
      local needed = vim.api.nvim_win_text_height(window, {}).all
      popup.set_height(window, math.min(math.max(needed, MIN_HEIGHT), size.height))
    end
  end
  follow_text()
  vim.api.nvim_create_autocmd(
    { "TextChanged", "TextChangedI" },
    { buffer = buffer, callback = follow_text }
  )
  vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
  if editing.setup then
    editing.setup()
  elseif inserts then
    vim.cmd.startinsert({ bang = true })
  end

  local function close()
    if vim.api.nvim_get_current_buf() == buffer then
      vim.cmd.stopinsert()
    end
    windows.close(window, origin)
  end
  ---@param after_command? boolean whether to let the command under way finish first
  local function save(after_command)
    if is_saving then
      return
    end
    is_saving = true
    local text = text_in(buffer)
    drafts.flush()
    if after_command then
      task.sleep(0)
    end
    -- The window closes at once, so that the user's next keys go to the file.
    close()
    if text == "" and not editing.optional then
      return
    end
    local ok, failure = task.try(editing.save, text)
    if not ok then
      -- Not in Insert mode, or keys meant for the file would end up in the text.
      open(editing, draft, remark, false)
      task.fail(failure.message and failure.message .. " (your text is kept)")
    end
    drafts.delete(draft)
    if editing.after then
      editing.after()
    end
  end

  keymaps.map(buffer, { { { "<C-s>" }, "Save", save } }, { "n", "i" })
  keymaps.map(buffer, {
    { { "<CR>", "ZZ" }, "Save", save },
    { { "q", "<Esc>" }, "Close, keeping a draft", close },
  })
  map_tag_keys(editing, window, buffer, function()
    follow_text()
    if vim.api.nvim_buf_is_loaded(buffer) then
      keep_draft(editing, draft, buffer)
      -- At once, so that no crash can leave a private draft public on disk.
      drafts.flush()
    end
  end)
  on_user_write(buffer, function()
    -- `:wq` closes the window after the write. Closing it first would make it quit another one.
    task.run(save, true)
  end)
end

---@param editing review-summary.Editing
return function(editing)
  local draft, state = drafts.find(editing.key, editing.place)
  if editing.tagging and draft.tags then
    editing.tagging.resume(draft.tags)
  end
  open(editing, draft, REMARKS[state] or "", true)
end
