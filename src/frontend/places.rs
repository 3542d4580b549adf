//! The paths and lines in arguments, which are relative to some folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::comments::annotate::About;
use crate::comments::pointers::Pointer;
use crate::model::{LineRange, RelPath, Side};
use crate::reading::mark_places::ReadPlace;
use crate::workspace::Workspace;

pub struct Places<'a> {
    pub workspace: &'a Workspace,
    pub cwd: &'a Path,
}

impl Places<'_> {
    /// The files and folders to narrow to. If the root is among `paths` the result is empty, which
    /// stands for everything.
    pub fn under(&self, paths: &[PathBuf]) -> Result<Vec<RelPath>> {
        self.under_by(paths, Workspace::relative)
    }

    /// Like `under`, where a link stands for itself.
    pub fn entries_under(&self, paths: &[PathBuf]) -> Result<Vec<RelPath>> {
        self.under_by(paths, Workspace::entry)
    }

    /// `PATH[:LINE[-LINE]]`, where the path is a file's.
    pub fn file_and_lines(&self, place: &str) -> Result<(RelPath, Option<LineRange>)> {
        let (path, lines) = self.split(place)?;
        Ok((self.workspace.file(&path)?, lines))
    }

    /// What a new comment at `place` is about. With no place, that is the whole review.
    pub fn comment_target(
        &self,
        place: Option<&str>,
        side: Side,
    ) -> Result<(Option<RelPath>, About)> {
        let Some(place) = place else {
            return Ok((None, About::Review));
        };
        let (path, lines) = self.file_and_lines(place)?;
        let about = match lines {
            Some(lines) => About::Lines {
                line: lines.start(),
                end_line: lines.end(),
                side,
                quote: None,
            },
            None if side == Side::Old => bail!("--old needs lines, as in PATH:LINE"),
            None => About::File,
        };
        Ok((Some(path), about))
    }

    pub fn pointer(&self, place: &str) -> Result<Pointer> {
        let (path, lines) = self.file_and_lines(place)?;
        Ok(Pointer { path, lines })
    }

    /// `PATH[:LINE[-LINE]]`, where a path without lines may be a folder's or a link's.
    pub fn read_place(&self, place: &str) -> Result<ReadPlace> {
        Ok(match self.split(place)? {
            (path, Some(lines)) => ReadPlace::Lines(self.workspace.file(&path)?, lines),
            (path, None) => ReadPlace::Files(self.workspace.entry(&path)?),
        })
    }

    /// A file that really has a name such as `notes:12` wins.
    fn split(&self, place: &str) -> Result<(PathBuf, Option<LineRange>)> {
        let whole = self.cwd.join(place);
        if whole.symlink_metadata().is_err()
            && let Some((path, lines)) = place.rsplit_once(':')
        {
            let path = self.cwd.join(path);
            if lines.starts_with(|c: char| c.is_ascii_digit()) || path.is_file() {
                return Ok((path, Some(lines.parse()?)));
            }
        }
        Ok((whole, None))
    }

    fn under_by(
        &self,
        paths: &[PathBuf],
        name: fn(&Workspace, &Path) -> Result<Option<RelPath>>,
    ) -> Result<Vec<RelPath>> {
        let mut names = Vec::new();
        for path in paths {
            names.push(name(self.workspace, &self.cwd.join(path))?);
        }
        // The root has no name.
        if names.contains(&None) {
            return Ok(Vec::new());
        }
        Ok(names.into_iter().flatten().collect())
    }
}
