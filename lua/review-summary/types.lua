---@meta
--- The types that many features share. The sidecar's answers are in `sidecar/types.lua`.

---@alias review-summary.Scope "file"|"review"|"workspace"
---@alias review-summary.Side "new"|"old"
---@alias review-summary.ChangeKind "added"|"modified"|"deleted"|"renamed"

--- A comment, a stop or anything else that has these fields.
---@alias review-summary.Place { path?: string, line?: integer, end_line?: integer, column?: integer, side?: review-summary.Side }
