-- Opens our source as trouble.nvim would, and keeps its items in `vim.g.trouble_rows`.
local source = require("trouble.sources.review_summary")

local function refresh(mode)
  source.get(function(items)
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
