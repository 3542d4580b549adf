--- Buffers of ours, which no file backs. They keep their text through `:edit`, and their name
--- through `:file` and `:saveas`.
local M = {}

M.SCHEME = "review-summary://"

---@param buffer integer
---@param lines string[]
function M.set_lines(buffer, lines)
  local options = vim.bo[buffer]
  local was_modifiable = options.modifiable
  options.modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  options.modifiable, options.modified = was_modifiable, false
end

--- Under a file's name, the buffer would be taken for that file by the next jump to it.
---@param buffer integer
---@param name string
local function restore_name(buffer, name)
  if vim.api.nvim_buf_is_valid(buffer) and vim.api.nvim_buf_get_name(buffer) ~= name then
    -- Renaming has left an unloaded buffer with our name, which this replaces.
    pcall(vim.api.nvim_buf_set_name, buffer, name)
  end
end

--- False for a buffer that only has one of our names, as a session makes.
---@param buffer integer
---@return boolean
function M.is_live(buffer)
  return vim.b[buffer]._review_summary_is_live == true
end

--- The tab line shows a name's end, so a number is added only where the name is in use.
---@param name string
---@return string
local function free_name(name)
  local full_name, count = M.SCHEME .. name, 1
  while vim.fn.bufexists(full_name) == 1 do
    local other = vim.fn.bufadd(full_name)
    if not M.is_live(other) then
      -- A session has left an empty buffer with this name.
      vim.api.nvim_buf_delete(other, { force = true })
      break
    end
    count = count + 1
    full_name = ("%s%s-%d"):format(M.SCHEME, name, count)
  end
  return full_name
end

--- A read-only buffer that goes with its window.
---@param get_lines fun(): string[] its text, asked for again whenever it is reloaded
---@param name string follows the scheme; its first `%d` stands for the buffer's number
---@return integer
function M.new(get_lines, name)
  local buffer = vim.api.nvim_create_buf(false, true)
  local options = vim.bo[buffer]
  options.bufhidden, options.modifiable, options.modeline = "wipe", false, false
  local full_name = free_name((name:gsub("%%d", tostring(buffer), 1)))
  vim.api.nvim_buf_set_name(buffer, full_name)
  vim.b[buffer]._review_summary_is_live = true
  M.set_lines(buffer, get_lines())

  vim.api.nvim_create_autocmd("BufReadCmd", {
    buffer = buffer,
    callback = function()
      M.set_lines(buffer, get_lines())
      -- `:edit` lists the buffer, and drops its colours.
      options.buflisted, options.syntax = false, options.syntax
    end,
  })
  vim.api.nvim_create_autocmd("BufFilePost", {
    buffer = buffer,
    callback = vim.schedule_wrap(function()
      restore_name(buffer, full_name)
    end),
  })
  return buffer
end

return M
