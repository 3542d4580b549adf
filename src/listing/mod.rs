//! A review's feedback all at once: by scope, in the summary's order, and as figures.

pub mod comments_at;
mod in_copy;
pub mod list;
pub mod next;
pub mod overview;
pub mod related;
pub mod scopes;
pub mod trend;
pub mod view;
