---@meta
--- What the triage float keeps beside the sidecar's answer.

---@alias review-summary.TriageStep "clarify"|"format"|"themes"|"files"|"proposals"|"chosen"|"done"

---@class review-summary.TriageTarget what a row stands for
---@field theme review-summary.Theme
---@field item? review-summary.Item
---@field option? review-summary.ThemeOption
---@field path? string
---@field line? integer

---@class review-summary.UnsentChoices what the user has done in the float, and not yet sent
---@field unfolded table<integer, boolean> by theme
---@field marked table<string, boolean> by a row's key
---@field picks table<integer, string> by theme: an option's letter, or "none" to take a choice back
