---@meta
--- What the sidecar says of a triage. `doc/triage.md` describes the fields.

---@alias review-summary.TriageStep "clarify"|"format"|"themes"|"files"|"proposals"|"chosen"|"done"

---@class review-summary.Triage
---@field root string
---@field has_agent boolean
---@field step review-summary.TriageStep
---@field draft boolean
---@field question? string
---@field reading review-summary.Reading
---@field item_count integer
---@field sample review-summary.Item[]
---@field themes review-summary.Theme[] the first of `theme_count`
---@field theme_count integer
---@field batches? { answered: integer, total: integer } while the themes are answered by hand
---@field applied? integer the theme that the last request applied

---@class review-summary.Reading
---@field name string
---@field format string
---@field columns string[]
---@field text_column? string
---@field title_column? string
---@field source_column? string
---@field stars_column? string
---@field skipped integer

---@class review-summary.Item
---@field id integer
---@field text string
---@field source? string
---@field stars? integer

---@class review-summary.Theme
---@field id integer
---@field title string
---@field intent string
---@field category string
---@field kind? "foreign"|"praise"|"noise" nil for a complaint
---@field severity "Critical"|"Important"|"Minor"
---@field mentions integer
---@field advance boolean
---@field items integer[]
---@field said review-summary.Item[] the first of `item_count`
---@field item_count integer
---@field files review-summary.ThemeFile[]
---@field set_aside string[]
---@field left_out string[]
---@field in_parts? string[]
---@field looked? { asked: string, read: string[], note?: string }[]
---@field skipped? { kind: "by_user"|"no_code_change"|"cannot_be_placed", reason?: string }
---@field options review-summary.ThemeOption[]
---@field chosen? string
---@field applied boolean

---@class review-summary.ThemeFile
---@field path string
---@field line integer
---@field reason string
---@field coverage "covered"|"partial"|"none"
---@field coverage_from "lcov"|"tests"
---@field tests string[]
---@field todos { line: integer, text: string }[]

---@class review-summary.ThemeOption
---@field option string
---@field approach string
---@field reason string
---@field changes { path: string, kind: string, to?: string }[]
---@field flags string[]

---@class review-summary.TriageTarget what a row stands for
---@field theme review-summary.Theme
---@field item? review-summary.Item
---@field option? review-summary.ThemeOption
---@field path? string
---@field line? integer

---@class review-summary.Scratch what the user has done in the float, and not yet sent
---@field unfolded table<integer, boolean> by theme
---@field marked table<string, boolean> by a row's key
---@field picks table<integer, string> by theme: an option's letter, or "none" to take a choice back
