//! The user's `include` and `exclude` globs.

use std::path::Path;

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::model::RelPath;

/// The files whose markers count. By default, every file.
#[derive(Default)]
pub struct Eligible {
    include: Option<Gitignore>,
    exclude: Option<Gitignore>,
}

impl Eligible {
    pub fn new(include: &[String], exclude: &[String]) -> Result<Eligible> {
        let compile = |globs: &[String]| {
            let mut builder = GitignoreBuilder::new("");
            for glob in globs {
                builder
                    .add_line(None, glob)
                    .with_context(|| format!("bad glob {glob:?}"))?;
            }
            anyhow::Ok(Some(builder.build()?).filter(|set| !set.is_empty()))
        };
        Ok(Eligible {
            include: compile(include)?,
            exclude: compile(exclude)?,
        })
    }

    pub fn allows(&self, path: &RelPath) -> bool {
        let matches = |set: &Gitignore| {
            set.matched_path_or_any_parents(Path::new(path.as_str()), false)
                .is_ignore()
        };
        self.include.as_ref().is_none_or(matches) && !self.exclude.as_ref().is_some_and(matches)
    }
}
