-- Plugins that hide text a moment after a buffer is shown, and again on each `vim.g.hide()`.
local namespace = vim.api.nvim_create_namespace("renderer")
local label_namespace = vim.api.nvim_create_namespace("labels")

-- As a Markdown renderer does: it conceals a link's address, draws over a heading, and puts a label
-- at the right edge of a fence.
local function render()
  vim.wo.conceallevel, vim.wo.concealcursor = 2, "n"
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local start, stop = line:find("%(http.-%)")
    if start then
      vim.api.nvim_buf_set_extmark(
        0,
        namespace,
        row - 1,
        start - 1,
        { end_col = stop, conceal = "" }
      )
    elseif vim.startswith(line, "#") then
      local cover = { virt_text = { { ("="):rep(40) } }, virt_text_pos = "overlay" }
      vim.api.nvim_buf_set_extmark(0, namespace, row - 1, 0, cover)
    elseif line == "```sh" then
      local label = { virt_text = { { ("-"):rep(74) } }, virt_text_pos = "right_align" }
      vim.api.nvim_buf_set_extmark(0, label_namespace, row - 1, 0, label)
    end
  end
end

-- As nvim-ufo does: it replaces the window's folds with its own.
local function fold()
  vim.cmd("normal! zE")
  vim.cmd("2,$fold")
  vim.wo.foldtext = "'their fold'"
end

local function hide()
  if vim.bo.filetype == "markdown" then
    render()
  elseif vim.bo.filetype == "rust" then
    fold()
  end
end

vim.api.nvim_create_autocmd("BufWinEnter", { callback = vim.schedule_wrap(hide) })
vim.g.hide = hide
