--- What completion and the health check need to know of Jujutsu, without starting the sidecar.
local M = {}

--- Whether the nearest repository around the current folder is Jujutsu's.
---@return boolean
function M.is_here()
  local nearest = vim.fs.find({ ".jj", ".git" }, { upward = true })[1]
  return nearest ~= nil and vim.uv.fs_stat(vim.fs.dirname(nearest) .. "/.jj") ~= nil
end

--- Some revsets and the local bookmarks. None unless jj can be asked.
---@return string[]?
function M.revisions()
  if not M.is_here() or vim.fn.executable("jj") == 0 then
    return nil
  end
  local template = [[if(self.remote(), "", self.name() ++ "\n")]]
  -- `--at-op` keeps jj from taking a snapshot.
  local command = { "jj", "--at-op=@", "--color=never", "bookmark", "list", "-T", template }
  local bookmarks = vim.system(command):wait(500).stdout or ""
  return vim.split("@-\ntrunk()\n" .. bookmarks, "\n", { trimempty = true })
end

return M
