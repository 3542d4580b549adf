//! `invisible`: an added line has characters that cannot be seen.

use super::{AlertKind, Finding, Span};
use crate::brief::version::Versions;
use crate::model::invisible_runs;

pub(super) fn findings(versions: &Versions) -> Vec<Finding> {
    let mut findings = Vec::new();
    for row in versions.new.changed_rows() {
        let line = versions.new.lines.decoded(row);
        if let Some(run) = invisible_runs(&line).first() {
            let text = format!("the line has {}, which cannot be seen", run.label());
            let span = Span::added_row(versions.path(), row);
            findings.push(Finding::new(AlertKind::Invisible, span, text));
        }
    }
    findings
}
