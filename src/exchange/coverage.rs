//! `import`, for a coverage report: each file's lines are stored with the text that the file has.

use std::path::Path;

use anyhow::{Result, bail};

use super::findings::FindingsQuery;
use crate::coverage::Report;
use crate::model::RelPath;
use crate::review::context::Context;
use crate::store::CoverageRecord;
use crate::turns::uncommitted::Uncommitted;

#[derive(Default)]
pub struct ImportedCoverage {
    pub files: usize,
    /// The report's names that stand for no file of the workspace.
    pub unknown_files: usize,
    /// Files that were written after the report, or whose lines it does not fit.
    pub outdated_files: Vec<RelPath>,
}

/// A file that the report lacks, or does not fit, keeps what an earlier report said of it.
pub fn import(
    context: &Context,
    report: Report,
    path: Option<&Path>,
    query: &FindingsQuery,
) -> Result<ImportedCoverage> {
    let workspace = &context.workspace;
    let uncommitted = Uncommitted::list(context, "there are no added lines for coverage to mark")?;
    let mut near: Vec<&Path> = vec![query.folder];
    near.extend(path.and_then(Path::parent));
    let located = report.locate(workspace.root(), &near);
    if let Some(example) = located.strangers.first()
        && located.files.is_empty()
    {
        bail!(
            "nothing was imported: the report's files, such as {example}, are not in this workspace"
        );
    }

    let mut imported = ImportedCoverage {
        unknown_files: located.strangers.len(),
        ..ImportedCoverage::default()
    };
    context.store_for_writing()?.write(|writer| {
        let (snapshot, _note) = uncommitted.save(writer, &[])?;
        for (path, lines) in located.files {
            let lines = workspace.read(&path).ok().and_then(|text| lines.on(&text));
            // The time is read after the snapshot was taken, so no edit can fall between the two.
            let is_newer = workspace.changed_at(&path) > Some(query.written_at);
            match lines.filter(|_| !is_newer) {
                Some(lines) => {
                    let record = CoverageRecord { snapshot, lines };
                    writer.set_coverage(&uncommitted.checkout.worktree, &path, &record)?;
                    imported.files += 1;
                }
                None => imported.outdated_files.push(path),
            }
        }
        Ok(imported)
    })
}
