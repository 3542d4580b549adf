//! Asking which of the files that were read matter to a theme.

use serde::Deserialize;

use super::question::{Faults, Question};
use super::sections::{file_sections, theme_sections};
use crate::model::RelPath;
use crate::triage::feedback::CustomerFeedback;
use crate::triage::scan::{Looks, ScannedFile, Source, ThemeScan};
use crate::triage::terms::excerpt;
use crate::triage::theme::Theme;

/// How many complaints the prompt quotes.
const COMPLAINTS: usize = 30;

pub struct FilesQuestion<'a> {
    pub feedback: &'a CustomerFeedback,
    pub theme: &'a Theme,
    pub scan: ThemeScan,
    pub sources: Vec<Source>,
    pub looks: &'a Looks,
}

#[derive(Deserialize)]
pub struct AnsweredFile {
    path: RelPath,
    reason: String,
}

impl Question for FilesQuestion<'_> {
    const KEY: &'static str = "files";
    const TASK: &'static str = include_str!("files.md");
    type Element = AnsweredFile;
    /// The same files: those named first, the others set aside.
    type Checked = ThemeScan;

    fn material(&self) -> String {
        theme_sections(self.theme, self.feedback, COMPLAINTS) + &file_sections(&self.sources)
    }

    fn looks(&self) -> Option<&Looks> {
        Some(self.looks)
    }

    fn check(&self, answer: Vec<AnsweredFile>, faults: &mut Faults) -> Option<ThemeScan> {
        let mut scan = ThemeScan {
            read: Vec::new(),
            left_out: self.scan.left_out.clone(),
        };
        for AnsweredFile { path, reason } in answer {
            match self.scan.file(&path) {
                None => faults.add(format_args!("{path} is not among the files shown")),
                Some(_) if scan.file(&path).is_some() => {}
                Some(_) if reason.trim().is_empty() => {
                    faults.add(format_args!("{path} has no reason"))
                }
                Some(file) => scan.read.push(ScannedFile {
                    reason: Some(excerpt(&reason, 200)),
                    ..file.clone()
                }),
            }
        }
        let mut others = self.scan.read.clone();
        others.retain(|file| scan.file(&file.path).is_none());
        for mut file in others {
            file.reason = None;
            scan.read.push(file);
        }
        Some(scan)
    }
}
