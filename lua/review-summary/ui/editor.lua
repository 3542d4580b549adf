--- The small editor for a comment, a reply or a message.
---
--- Its text is kept as a draft from the moment the window closes or a save begins, until a save succeeds.
local keymaps = require("review-summary.ui.keymaps")
local notify = require("review-summary.ui.notify")
local popup = require("review-summary.ui.popup")
local task = require("review-summary.task")

local DRAFTS = vim.fs.joinpath(vim.fn.stdpath("state") --[[@as string]], "review-summary", "drafts")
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

--- Drafts are files, so that they outlast Neovim. These are the same drafts, in case the disk is full.
---@type table<string, string[]>
local in_memory = {}

---@param file string
---@param lines? string[] none to drop the draft
local function keep(file, lines)
  in_memory[file] = lines
  if not lines then
    os.remove(file)
  elseif pcall(vim.fn.mkdir, DRAFTS, "p", "0o700") then
    pcall(vim.fn.writefile, lines, file)
  end
end

---@param editing review-summary.Editing
---@param inserts boolean
local function open(editing, inserts)
  local file = vim.fs.joinpath(DRAFTS, vim.fn.sha256(editing.key))
  local draft = in_memory[file] or vim.uv.fs_stat(file) and vim.fn.readfile(file)
  local origin, buffer = vim.api.nvim_get_current_win(), vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, "review-summary://comment/" .. buffer)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, draft or vim.split(editing.text or "", "\n"))
  local options = vim.bo[buffer]
  options.buftype, options.filetype, options.modified = "acwrite", "review-summary-comment", false

  local hints = { { "<C-s>", "save" }, { "q", "close" }, editing.retag and { "<C-t>", "tags" } }
  local frame = {
    title = editing.title,
    width = WIDTH,
    height = MIN_HEIGHT,
    at = editing.at or "cursor",
    zindex = 75,
  }
  local window =
    popup.open(buffer, vim.tbl_extend("error", frame, { footer = popup.hints(hints, WIDTH) }))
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

  local is_over = false
  ---@return string text
  ---@return boolean is_new
  local function keep_draft()
    local lines = vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
    local text = vim.trim(table.concat(lines, "\n"))
    local is_new = text ~= "" and text ~= editing.text
    is_over = true
    keep(file, is_new and lines or nil)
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
    keep(file, nil)
    return editing.after and editing.after()
  end
  local function save()
    store((keep_draft()))
  end

  keymaps.map(buffer, { { { "<C-s>" }, "Save", save } }, { "n", "i" })
  keymaps.map(
    buffer,
    { { { "<CR>" }, "Save", save }, { { "q", "<Esc>" }, "Close, keeping a draft", close } }
  )
  if editing.retag then
    local function retag()
      vim.api.nvim_win_set_config(
        window,
        { title = popup.config({ title = editing.retag(), width = WIDTH, height = 1 }).title }
      )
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
    task.run(function(text)
      -- `:wq` has yet to close the window itself.
      task.sleep(0)
      store(text)
    end, (keep_draft()))
  end)
  on({ "BufWinLeave", "BufUnload" }, function()
    if not is_over and select(2, keep_draft()) then
      vim.schedule_wrap(notify.info)("kept as a draft; write here again to go on")
    end
  end)
  popup.on_close(window, function()
    vim.schedule_wrap(pcall)(vim.api.nvim_buf_delete, buffer, { force = true })
  end)
end

---@param editing review-summary.Editing
return function(editing)
  open(editing, true)
end
