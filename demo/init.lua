vim.opt.runtimepath:prepend(vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h"))
vim.g.mapleader = " "
vim.g.review_summary = { binary = vim.env.DEMO_BINARY }
vim.o.number = true
vim.o.signcolumn = "yes"
vim.o.statusline =
  " %f %m%=%{v:lua.require('review-summary').status()}   <Space>rs summary   :qa! quits "
