-- The autocommands that people commonly have.
local function on(events, command, nested)
  vim.api.nvim_create_autocmd(events, { command = command, nested = nested })
end

on({ "BufLeave", "FocusLost" }, "silent! wall", true)
on("InsertLeave", "silent! write", true)
on("TextChanged", "if &modified && bufname() != '' && !&readonly | silent! update | endif")
on("BufWritePre", [[silent! keeppatterns %s/\s\+$//e]])
on("BufWritePre", "call mkdir(expand('<afile>:p:h'), 'p')")
on("BufReadPost", [[silent! normal! g`"]])
on("BufEnter", "silent! lcd %:p:h")
on("CursorHold", "silent! checktime")
on("VimResized", "wincmd =")
vim.cmd("autocmd FileType qf,help,review-summary* nnoremap <buffer> q <Cmd>close<CR>")
vim.o.updatetime = 20
vim.o.hidden = false
