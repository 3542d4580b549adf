-- Sets `g:sidecar_is_ready` once the sidecar has answered the handshake.
require("review-summary.task").run(function()
  require("review-summary.sidecar.process").channel()
  vim.g.sidecar_is_ready = true
end)
