-- Opens our source as trouble.nvim would, and keeps its items in `vim.g.trouble_rows`.
local source = require("trouble.sources.review_summary")

local listed = {}

local function refresh(mode)
  source.get(function(items)
    listed = items
    vim.g.trouble_rows = vim.tbl_map(function(item)
      return vim.fs.basename(item.filename) .. ":" .. item.pos[1]
    end, items)
  end, { opts = source.config.modes[mode] })
end

package.loaded["trouble.item"] = { new = vim.deepcopy }
package.loaded["trouble"] = {
  refresh = refresh,
  is_open = function(mode)
    return source.config.modes[mode] ~= nil
  end,
}
refresh("review_summary")

local view = {}
function view.jump(_, item)
  vim.cmd.edit(vim.fn.fnameescape(item.filename))
  vim.api.nvim_win_set_cursor(0, item.pos)
end

-- `:Choose TEXT` is <CR> on the item that has that text.
vim.api.nvim_create_user_command("Choose", function(command)
  local item = vim.iter(listed):find(function(other)
    return other.text == command.args
  end)
  source.config.modes.review_summary.keys["<cr>"].action(view, { item = item })
end, { nargs = 1 })
