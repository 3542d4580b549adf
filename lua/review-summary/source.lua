--- What a buffer stands for, and so which file and workspace a call is about.
local adapters = require("review-summary.adapters")
local task = require("review-summary.task")

local M = {}

---@class review-summary.Source
---@field name? string absolute; a folder stands for its workspace
---@field buffer? integer holds the text; without it, the file on disk does
---@field side? review-summary.Side `old` in the base pane
---@field revision? string a commit: new feedback is on its text, and in its branch's review
---@field is_copy? boolean the buffer has some version of the file, which may not be the one on disk
---@field copy? integer that buffer, if it is another plugin's; the sidecar then goes by its text
---@field ignores_buffers? boolean the call is about the files on disk, whatever is unsaved
---@field base_lines? integer[] for an old text that is not the base's, each line's there, or 0

--- The buffers of ours that stand for a file: the summary, a comment's details, the base pane.
---@type table<integer, fun(): review-summary.Source?>
local stand_ins = {}

--- The source of a buffer that the user edits: a file, or one without a name.
---@param buffer integer
---@return review-summary.Source?
function M.of_text(buffer)
  if not vim.api.nvim_buf_is_loaded(buffer) or vim.bo[buffer].buftype ~= "" then
    return nil
  end
  local name = vim.api.nvim_buf_get_name(buffer)
  if name:match("^%a[%w+.-]*://") or vim.fn.isdirectory(name) == 1 then
    return nil
  end
  return { buffer = buffer, name = name ~= "" and name or nil }
end

--- The source of another plugin's revision buffer.
---@param buffer integer
---@return review-summary.Source?
local function of_copy(buffer)
  local found = vim.api.nvim_buf_is_loaded(buffer) and adapters.find(buffer) or nil
  return found and { name = found.path, revision = found.revision, is_copy = true, copy = buffer }
end

---@param buffer integer
---@return review-summary.Source?
function M.of(buffer)
  local stand_in = stand_ins[buffer]
  return stand_in and stand_in() or of_copy(buffer) or M.of_text(buffer)
end

--- The current buffer's source. In a terminal or the like, it is the source of another window in
--- the tab, or else the current folder.
---@return review-summary.Source
function M.current()
  local windows =
    { 0, vim.fn.win_getid(vim.fn.winnr("#")), unpack(vim.api.nvim_tabpage_list_wins(0)) }
  for _, window in ipairs(windows) do
    local source = M.of(vim.api.nvim_win_get_buf(window))
    if source then
      -- Looking at another branch's text must not turn `submit` and the like to its review.
      return source.copy and { name = source.name } or source
    end
  end
  return { name = vim.fn.getcwd() }
end

--- The files that have unsaved edits.
---@return review-summary.Source[]
function M.unsaved()
  local all = {}
  -- Not `getbufinfo`, which lists every sign of every buffer.
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.bo[buffer].modified then
      local source = M.of_text(buffer)
      if source and source.name then
        table.insert(all, source)
      end
    end
  end
  return all
end

--- Whether Neovim has converted a buffer's text from an encoding other than UTF-8.
---@param buffer integer
---@return boolean
function M.is_converted(buffer)
  local encoding = vim.bo[buffer].fileencoding
  return encoding ~= "" and encoding ~= "utf-8"
end

--- The name and the encoding of each loaded file that is not in UTF-8.
---@return [string, string][]
function M.encodings()
  local all = {}
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and M.is_converted(buffer) then
      local source = M.of_text(buffer)
      if source and source.name then
        table.insert(all, { source.name, vim.bo[buffer].fileencoding })
      end
    end
  end
  return all
end

--- A file's buffer, if it is loaded.
---@param name string absolute
---@return integer?
function M.loaded_buffer(name)
  -- `bufadd` finds a buffer by its exact name, where `bufnr` would take the name as a pattern.
  return vim.fn.bufloaded(name) == 1 and vim.fn.bufadd(name) or nil
end

--- The source of a workspace's file, with its buffer if it is loaded.
---@param root string
---@param path string
---@return review-summary.Source
function M.of_path(root, path)
  local name = root .. "/" .. path
  return { name = name, buffer = M.loaded_buffer(name) }
end

--- A source's buffer, which is added, unloaded, if there is none.
---@param source review-summary.Source
---@return integer
function M.buffer(source)
  if source.buffer and vim.api.nvim_buf_is_valid(source.buffer) then
    return source.buffer
  end
  local name = task.need(source.name, "that buffer is gone")
  -- Neovim shows a name as it was given, so it gets the short one that the user would type.
  return vim.fn.bufadd(vim.fn.fnamemodify(name, ":."))
end

--- Makes `buffer` stand for whatever `get` returns, until it is wiped out.
---@param buffer integer
---@param get fun(): review-summary.Source?
function M.stand_in(buffer, get)
  stand_ins[buffer] = get
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      stand_ins[buffer] = nil
    end,
  })
end

--- The top of the nearest git or Jujutsu work tree around a file or a folder.
---@param name string
---@return string?
function M.repository_root(name)
  return vim.fs.dirname(vim.fs.find({ ".jj", ".git" }, { upward = true, path = name })[1])
end

return M
