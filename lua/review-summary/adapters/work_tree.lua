--- From a git folder, which is what other plugins put in a buffer's name, to its work tree.
--- This is asked while windows are drawn, so it reads git's small files and starts no process.

--- The path that one of git's files holds, if there is such a file.
---@param file string
---@param pattern string captures the path
---@return string?
local function path_in(file, pattern)
  local is_read, lines = pcall(vim.fn.readfile, file)
  for _, line in ipairs(is_read and lines or {}) do
    local path = line:match(pattern)
    if path then
      local is_absolute = vim.startswith(path, "/")
      return vim.fs.normalize(is_absolute and path or vim.fs.dirname(file) .. "/" .. path)
    end
  end
end

---@param git_folder string
---@return string? root nil if that is no git folder, or has no work tree
return function(git_folder)
  if not vim.uv.fs_stat(git_folder .. "/HEAD") then
    return nil
  elseif vim.fs.basename(git_folder) == ".git" then
    return vim.fs.dirname(git_folder)
  end
  local linked = path_in(git_folder .. "/gitdir", "^(.+)/%.git$")
  local submodule = path_in(git_folder .. "/config", '^%s*worktree%s*=%s*"?(.-)"?%s*$')
  if linked or submodule then
    return linked or submodule
  end
  -- After `git init --separate-git-dir`, the git folder does not name its work tree, but the work
  -- tree names the git folder.
  local here = vim.fs.root(vim.fn.getcwd(), ".git")
  local its_folder = here and path_in(here .. "/.git", "^gitdir: (.+)$")
  return its_folder == git_folder and here or nil
end
