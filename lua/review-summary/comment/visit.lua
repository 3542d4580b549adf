--- Going to a comment that was chosen from another plugin's list.
local detail = require("review-summary.comment.detail")
local jump = require("review-summary.jump")

---@param found review-summary.Found
return function(found)
  if found.comment.path or found.comment.line then
    jump.to(found.source, found.comment)
    return
  end
  -- A comment on the whole review has no place, so it is shown instead.
  detail.open(found, { step = function() end, jump = function() end })
end
