--- Telling the user's own `:write` from an autosave, which would post half a comment.

--- These write only a modified buffer.
local WRITES_IF_MODIFIED = { "exit", "update", "wall", "wqall", "xall", "xit" }

---@return boolean
local function is_inside_another_autocommand()
  local _, depth = vim.fn.expand("<stack>"):gsub(" Autocommands for ", "")
  return depth > 1
end

---@param buffer integer of type `acwrite`; its owner keeps 'modified' off
---@param callback fun()
return function(buffer, callback)
  vim.api.nvim_create_autocmd("CmdlineLeave", {
    buffer = buffer,
    callback = function()
      local is_run = vim.fn.getcmdtype() == ":" and not vim.v.event.abort
      local ok, command = pcall(vim.api.nvim_parse_cmd, vim.fn.getcmdline(), {})
      if is_run and ok and vim.list_contains(WRITES_IF_MODIFIED, command.cmd) then
        vim.bo[buffer].modified = true
      end
    end,
  })
  vim.api.nvim_create_autocmd("BufWriteCmd", {
    buffer = buffer,
    callback = function()
      vim.bo[buffer].modified = false
      if not is_inside_another_autocommand() then
        callback()
      end
    end,
  })
end
