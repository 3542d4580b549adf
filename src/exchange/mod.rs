//! Feedback that comes from outside or goes there: exports, findings and pull requests.

pub mod coverage;
pub mod export;
pub mod findings;
pub mod import;
pub mod import_export;
pub mod pull_request;
