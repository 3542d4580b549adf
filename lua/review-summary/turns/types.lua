---@meta
--- What the sidecar says about turns and agents. See `src/frontend/rpc/turns.rs`.

---@class review-summary.Agents
---@field location review-summary.Location
---@field turns review-summary.Turn[] newest first
---@field waiting review-summary.Waiting[] newest first
---@field is_plan boolean whether the workspace is a plan's copy

---@class review-summary.Agent
---@field program "claude"|"codex"
---@field session string

---@class review-summary.Turn
---@field id integer `turn:ID` names its diff
---@field agent? review-summary.Agent none for a checkpoint that was taken by hand
---@field label? string the first line of its prompt
---@field started_at string
---@field ended_at? string none while its diff runs to the work tree
---@field ending? "stopped"|"interrupted"|"superseded"|"expired"
---@field has_changes? boolean none while its diff runs to the work tree
---@field is_running boolean
---@field is_overlapping boolean
---@field is_waiting boolean

---@class review-summary.Waiting
---@field id string
---@field program "claude"|"codex"
---@field name string tells it from another of the same program
---@field label? string the first line of its prompt, or of its plan
---@field turn? integer
---@field plan? review-summary.Plan

---@class review-summary.Plan
---@field file string the stored copy
---@field version integer
---@field earlier_text? string
