--- Other plugins' revision buffers. An adapter says which file and revision such a buffer shows.
--- It goes by the buffer's name, so no plugin is loaded.
local config = require("review-summary.config")
local notify = require("review-summary.ui.notify")
local work_tree = require("review-summary.adapters.work_tree")

local M = {}

---@class review-summary.FileCopy
---@field path string absolute, where the work tree has the file or would have it
---@field revision? string as git would take it; none for a text that is in no commit

---@alias review-summary.Adapter fun(name: string, buffer: integer): review-summary.FileCopy?

---@param root? string
---@param path? string
---@param revision? string
---@return review-summary.FileCopy?
local function copy(root, path, revision)
  if not (root and path and revision) then
    return nil
  end
  local is_commit = not revision:match("^:?%d:?$") and revision ~= "[custom]"
  return { path = root .. "/" .. path, revision = is_commit and revision or nil }
end

--- By the scheme of the buffer's name. Each is given what follows the `://`.
---@type table<string, review-summary.Adapter>
local schemes = {}

--- `GITDIR/REVISION/PATH`. Only the disk can say where the git folder's name ends.
function schemes.diffview(name)
  for start, revision in name:gmatch("()/([^/]+)") do
    local is_revision = revision:match("^" .. ("%x"):rep(11) .. "$")
      or revision:match("^:%d:$")
      or revision == "[custom]"
    local root = is_revision and work_tree(name:sub(1, start - 1))
    if root then
      return copy(root, name:sub(start + 1 + #revision):match("^/(.+)"), revision)
    end
  end
end

--- `GITDIR//REVISION/PATH`, percent-encoded. A folder's listing has such a name too.
function schemes.fugitive(name, buffer)
  local git_folder, revision, path = vim.uri_decode(name):match("^(.-)//(%x+)/(.+)$")
  if git_folder and vim.b[buffer].fugitive_type ~= "tree" then
    return copy(work_tree(git_folder), path, revision)
  end
end

--- `/ROOT///REVISION/PATH`
function schemes.codediff(name)
  local root, revision, path = name:match("^/+(.-)///([^/]+)/(.+)$")
  return copy(root and "/" .. root, path, revision)
end

--- `GITDIR//REVISION:PATH`, where the index is `:0`.
function schemes.gitsigns(name)
  local git_folder, revision, path = name:match("^(.-)//(:?[^:]+):(.+)$")
  return copy(git_folder and work_tree(git_folder), path, revision)
end

--- `COMMIT/PATH`, in the repository that neogit had open when the buffer was first seen.
function schemes.neogit(name, buffer)
  local variables, git = vim.b[buffer], package.loaded["neogit.lib.git"]
  variables._review_summary_root = variables._review_summary_root
    or (git and git.repo.worktree_root)
    or vim.fs.root(vim.fn.getcwd(), ".git")
  local revision, path = name:match("^([^/]+)/(.+)$")
  return copy(variables._review_summary_root, path, revision)
end

---@param adapter review-summary.Adapter
---@param name string
---@param buffer integer
---@return review-summary.FileCopy?
local function checked(adapter, name, buffer)
  local found = adapter(name, buffer)
  if not found then
    return nil
  end
  local is_valid = type(found) == "table"
    and type(found.path) == "string"
    and (found.revision == nil or type(found.revision) == "string")
  if not is_valid then
    error("expected { path, revision }, not " .. vim.inspect(found), 0)
  end
  return { path = vim.fs.abspath(found.path), revision = found.revision }
end

--- What a buffer is a copy of, if any adapter knows. The user's are asked first.
---@param buffer integer
---@return review-summary.FileCopy?
function M.find(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  for _, adapter in ipairs(config.get().adapters) do
    local ok, found = pcall(checked, adapter, name, buffer)
    if not ok then
      notify.once("an adapter failed: " .. tostring(found))
    elseif found then
      return found
    end
  end
  local scheme, rest = name:match("^(%a+)://(.*)$")
  return schemes[scheme] and schemes[scheme](rest, buffer)
end

return M
