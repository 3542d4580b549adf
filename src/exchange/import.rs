//! `import`: telling a coverage report, a tool's findings and an export apart.

use std::path::Path;

use anyhow::{Result, ensure};

use super::coverage::{self, ImportedCoverage};
use super::findings::{self, FindingsQuery, ImportedFindings};
use super::import_export::{self, ImportedExport};
use crate::review::context::Context;
use crate::review::request::{Allowed, Effect, Request};

pub const MAX_IMPORT_BYTES: u64 = 64 << 20;

pub enum Import {
    Export(ImportedExport),
    Findings(ImportedFindings),
    Coverage(ImportedCoverage),
}

pub struct ImportText<'a> {
    pub text: &'a str,
    /// The file that the text is from, if any.
    pub path: Option<&'a Path>,
    pub query: FindingsQuery<'a>,
}

impl Request for ImportText<'_> {
    const NAME: &'static str = "import";
    const ALLOWED: Allowed = Allowed::Anyone;
    const EFFECT: Effect = Effect::Writes;
    type Answer = Import;

    fn answer(self, context: &Context) -> Result<Import> {
        let (text, query) = (self.text, &self.query);
        // A tool that crashed prints nothing too, so this cannot count as having found nothing.
        ensure!(
            !text.trim().is_empty(),
            "nothing was imported: the input is empty, so the tool found nothing or did not run"
        );
        if let Some(report) = crate::coverage::Report::parse(text)? {
            return coverage::import(context, report, self.path, query).map(Import::Coverage);
        }
        match crate::findings::parse(text)? {
            Some(report) => findings::import(context, report, query).map(Import::Findings),
            None => import_export::import(context, text, query).map(Import::Export),
        }
    }
}
