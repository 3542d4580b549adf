--- Going to another file inside diffview.nvim. That has no public function for it, so its view is
--- used directly.
local M = {}

--- The view in this tab, if it is one of diffview's.
---@return table?
function M.view()
  local lib = package.loaded["diffview.lib"]
  return lib and lib.get_current_view()
end

--- Displays a file, if the view lists it. A file's history lists commits, and is left as it is.
---@param view table
---@param path string from the workspace's root
function M.show(view, path)
  if view.set_file_by_path then
    view:set_file_by_path(path, false, true)
  end
end

return M
