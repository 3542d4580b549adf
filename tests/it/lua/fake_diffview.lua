-- Makes every tab a view of diffview's, which notes the file that it is told to display.
local view = {}

function view.set_file_by_path(_, path)
  vim.g.diffview_file = path
end

package.loaded["diffview.lib"] = {
  get_current_view = function()
    return view
  end,
}
