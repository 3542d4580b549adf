--- The small editor for a comment, a reply or a message.
---
--- So that nothing typed is lost, the text is kept as a draft when the window closes or a save
--- begins. The draft is dropped only once a save succeeds.
local drafts = require("review-summary.ui.drafts")
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local popup = require("review-summary.ui.popup")
local task = require("review-summary.task")

local WIDTH, MIN_HEIGHT, MAX_HEIGHT = 72, 3, 12

---@class review-summary.Editing
---@field title string
---@field key string names what is being written about, so that its draft comes back
---@field text? string to start from
---@field optional? boolean whether it may be saved empty
---@field at? "cursor"|"bottom"
---@field save fun(text: string) runs as a task; if it fails, the editor opens again
---@field retag? fun(): string asks for other tags, as a task, and returns the new title
---@field after? fun() runs as a task once the text is saved and the window closed

---@param editing review-summary.Editing
---@param inserts boolean whether to start in Insert mode
local function open(editing, inserts)
  local draft = drafts.read(editing.key)
  local origin, buffer = vim.api.nvim_get_current_win(), vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, "review-summary://comment/" .. buffer)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, draft or vim.split(editing.text or "", "\n"))
  local options = vim.bo[buffer]
  options.buftype, options.filetype, options.modified = "acwrite", "review-summary-comment", false

  local hints = { { "<C-s>", "save" }, { "q", "close" }, editing.retag and { "<C-t>", "tags" } }
  local window = popup.open(buffer, {
    title = editing.title,
    footer = popup.hints(hints, WIDTH),
    width = WIDTH,
    height = MIN_HEIGHT,
    at = editing.at or "cursor",
    zindex = 75,
  })
  vim.wo[window][0].wrap, vim.wo[window][0].linebreak = true, true
  local function grow()
    local needed = vim.api.nvim_win_text_height(window, {}).all
    vim.api.nvim_win_set_height(window, math.min(math.max(needed, MIN_HEIGHT), MAX_HEIGHT))
  end
  grow()
  vim.api.nvim_win_set_cursor(window, { vim.api.nvim_buf_line_count(buffer), 0 })
  if inserts then
    vim.cmd.startinsert({ bang = true })
  end

  local has_kept_draft = false
  ---@return string text
  ---@return boolean is_new
  local function keep_draft()
    local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
    local text = vim.trim(table.concat(lines, "\n"))
    local is_new = text ~= "" and text ~= editing.text
    has_kept_draft = true
    if is_new then
      drafts.write(editing.key, lines)
    else
      drafts.delete(editing.key)
    end
    return text, is_new
  end
  local function close()
    if vim.api.nvim_get_current_win() == window then
      vim.cmd.stopinsert()
    end
    popup.close(window, origin)
  end
  ---@param text string
  local function store(text)
    -- It closes at once, so that the user's next keys go to the file.
    close()
    if text == "" and not editing.optional then
      return
    end
    local ok, failure = task.try(editing.save, text)
    if not ok then
      -- Not in Insert mode, or keys meant for the file would end up in the text.
      open(editing, false)
      task.fail(failure.message and failure.message .. " (your text is kept)")
    end
    drafts.delete(editing.key)
    if editing.after then
      editing.after()
    end
  end
  local function save()
    local text = keep_draft()
    store(text)
  end

  keymaps.map(buffer, { { { "<C-s>" }, "Save", save } }, { "n", "i" })
  keymaps.map(
    buffer,
    { { { "<CR>" }, "Save", save }, { { "q", "<Esc>" }, "Close, keeping a draft", close } }
  )
  if editing.retag then
    local function retag()
      local framed = popup.config({ title = editing.retag(), width = WIDTH, height = 1 })
      vim.api.nvim_win_set_config(window, { title = framed.title })
    end
    keymaps.map(
      buffer,
      { { { "<C-t>" }, "Change the category and severity", retag } },
      { "n", "i" }
    )
  end

  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { buffer = buffer, callback = callback })
  end
  on({ "TextChanged", "TextChangedI" }, grow)
  on("BufWriteCmd", function()
    options.modified = false
    local text = keep_draft()
    task.run(function()
      -- `:wq` closes the window after this event, so wait for it. Closing the window first would
      -- make it quit another one.
      task.sleep(0)
      store(text)
    end)
  end)
  on({ "BufWinLeave", "BufUnload" }, function()
    if has_kept_draft then
      return
    end
    local _, is_new = keep_draft()
    if is_new then
      vim.schedule(function()
        notify.info("kept as a draft; write here again to go on")
      end)
    end
  end)
  popup.on_close(window, function()
    vim.schedule(function()
      pcall(vim.api.nvim_buf_delete, buffer, { force = true })
    end)
  end)
end

---@param editing review-summary.Editing
return function(editing)
  open(editing, true)
end
