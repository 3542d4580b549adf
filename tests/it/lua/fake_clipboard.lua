-- A clipboard provider that keeps what is copied in `g:copied`.
local function copy(lines)
  vim.g.copied = table.concat(lines)
end

vim.g.clipboard = {
  copy = { ["+"] = copy, ["*"] = copy },
  paste = { ["+"] = copy, ["*"] = copy },
}
