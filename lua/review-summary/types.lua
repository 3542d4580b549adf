---@meta
--- What the sidecar answers with. The Rust types of the same names are the originals.

---@alias review-summary.Scope "file"|"review"|"workspace"
---@alias review-summary.Side "new"|"old"

---@class review-summary.Location
---@field root string
---@field store_folder string
---@field git_folder? string
---@field path? string of the file that the call was about

---@class review-summary.Place
---@field path? string
---@field line? integer
---@field end_line? integer
---@field column? integer
---@field side? review-summary.Side

---@class review-summary.Comment : review-summary.Place
---@field id string
---@field kind "marker"|"annotation"
---@field author? string
---@field text string
---@field category? string
---@field severity? string
---@field status "open"|"addressed"|"resolved"
---@field flag? "unchanged"|"vanished"
---@field state? string what sets it apart from an open comment on untouched code
---@field replies { author?: string, text: string }[]

---@class review-summary.Group
---@field title? string
---@field count integer it takes this many of the view's comments
---@field path? string
---@field line? integer
---@field figures? { annotations: integer, scores: integer, average_score: number }
---@field file? { change: string, reviewed: boolean }

---@class review-summary.Query
---@field scope? review-summary.Scope
---@field filter "all"|"unresolved"|"mine"
---@field sort "position"|"author"|"line"
---@field category? string
---@field severity? string
---@field rescan? boolean

---@class review-summary.View
---@field location review-summary.Location
---@field scope review-summary.Scope
---@field groups review-summary.Group[]
---@field comments review-summary.Comment[]
---@field total integer before filtering
---@field dashboard? review-summary.Dashboard
---@field notes string[]

---@class review-summary.Bar
---@field name string
---@field count integer
---@field percent integer

---@class review-summary.TrendRow
---@field round integer
---@field raised integer
---@field resolved integer
---@field reopened integer
---@field severities review-summary.Bar[]
---@field average? number
---@field verdict? string

---@class review-summary.Dashboard
---@field name string
---@field base? string
---@field round integer
---@field totals string
---@field has_feedback boolean
---@field unresolved integer
---@field untagged integer
---@field categories review-summary.Bar[]
---@field severities review-summary.Bar[]
---@field scores review-summary.Bar[]
---@field average number
---@field trend review-summary.TrendRow[]

---@class review-summary.Detail
---@field comment review-summary.Comment
---@field was? string
---@field excerpt { line?: integer, sign: "around"|"same"|"removed"|"added", text: string }[]

---@class review-summary.Span
---@field row integer
---@field col integer
---@field head_end_col integer
---@field end_row integer
---@field end_col integer

---@class review-summary.Marker
---@field id string
---@field subject? integer
---@field last_line integer
---@field spans review-summary.Span[]

---@class review-summary.BufferFeedback
---@field location review-summary.Location
---@field comments review-summary.Comment[]
---@field markers review-summary.Marker[]
---@field scores { line: integer, end_line: integer, score: integer }[]
---@field unresolved integer
