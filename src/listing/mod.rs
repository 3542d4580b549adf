//! A review's feedback all at once: by scope, in the summary's order, and as figures.

pub mod clean_scope;
pub mod comments_at;
pub mod for_editor;
pub mod in_buffer;
mod in_copy;
pub mod list;
pub mod next;
pub mod overview;
pub mod related;
pub mod scopes;
pub mod trend;
pub mod view;
