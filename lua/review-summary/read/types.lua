---@meta
--- What the sidecar answers the reading tab with. A test holds each class against real answers.

---@alias review-summary.ChangeKind "added"|"modified"|"deleted"|"renamed"

--- On a side that has no lines, its line is the one that they would go before.
---@class review-summary.ReadHunk
---@field old_line integer
---@field old_count integer
---@field line integer
---@field count integer

---@class review-summary.ReadFile
---@field path string
---@field kind review-summary.ChangeKind
---@field digest string names both texts, so that a mark can say what was displayed
---@field shows "file"|"commit"|"deleted"|"notes" what the window holds
---@field notes string[] what the lines do not say
---@field has_unread_note boolean
---@field old_lines string[]
---@field new_lines string[] only where the window holds a commit's text
---@field hunks review-summary.ReadHunk[]
---@field old_unread integer[] lines
---@field new_unread integer[]
---@field old_words integer[][] each is a line, and the start and the end of the bytes that changed
---@field new_words integer[][]
---@field blocks { line: integer, end_line: integer, title: string }[] functions and the like
---@field base_lines? integer[] each old line's line in the base, or 0; none if the two are the same
---@field comments review-summary.Comment[] at the lines of the texts on display

---@class review-summary.ListedFile
---@field path string
---@field kind review-summary.ChangeKind
---@field group "source"|"tests"|"docs"|"generated"
---@field added integer
---@field deleted integer
---@field unread integer how many of those lines are unread
---@field has_unread_note boolean something is unread that is in no hunk
---@field is_read boolean
---@field whitespace integer lines that are hidden, since only their whitespace changed
---@field comments integer
---@field unresolved integer
---@field digest string

--- It also has the fields of a review-summary.ReadFile, if the comparison has the file asked for.
---@class review-summary.FileList
---@field location review-summary.Location
---@field label string such as `since round 1`
---@field files review-summary.ListedFile[] in the order of reading
---@field unread_elsewhere integer files with unread changes that this comparison lacks
---@field warnings string[]

---@class review-summary.Commit
---@field id string
---@field parent string
---@field author string
---@field message string

---@class review-summary.History
---@field commits review-summary.Commit[] since the base, newest first
---@field turns review-summary.Turn[] newest first
