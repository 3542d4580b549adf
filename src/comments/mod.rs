//! Giving feedback and acting on it, and finding where it is now.

pub mod act;
pub mod anchoring;
pub mod annotate;
pub mod annotations;
pub mod begin_typing;
pub mod by_id;
pub mod clean;
pub mod copies;
pub mod copy_side;
pub mod delete;
pub mod edit;
pub mod evidence_start;
pub mod fixed_findings;
pub mod for_editor;
pub mod mark;
pub mod markers;
pub mod permission;
pub mod placing;
pub mod pointers;
pub mod quotes;
pub mod reopen;
pub mod reply;
pub mod resolve;
pub mod restore;
pub mod score;
