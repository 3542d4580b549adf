//! The files that differ between two revisions.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::exempt::Exempt;
use super::file_diff::{ChangedFile, FileDiff};
use super::revision::Revision;
use super::sources::Sources;
use super::{later_markers, markers, renames, undone};
use crate::model::{ChangeKind, Content, NoText, RelPath, Side, Text, batches};

/// It holds only the list of files. Their contents are read when they are asked for.
pub struct Diff<'a> {
    sources: Sources<'a>,
    from: Revision,
    to: Revision,
    files: Vec<ChangedFile>,
    notes: Vec<String>,
    /// The markers that are no change. With `None`, each is a line like any other.
    exempt: Option<Exempt<'a>>,
}

impl<'a> Diff<'a> {
    pub fn new(sources: &Sources<'a>, from: Revision, to: Revision) -> Result<Diff<'a>> {
        let mut diff = Diff {
            sources: sources.clone(),
            from,
            to,
            files: Vec::new(),
            notes: Vec::new(),
            exempt: None,
        };
        diff.list_files()?;
        let sizes = |paths: &[&RelPath]| diff.likely_sizes(paths);
        let read = |side, paths: &[&RelPath]| diff.contents(side, paths);
        let paired = renames::pair(&diff.files, sizes, read)?;
        diff.files = paired.files;
        diff.notes.extend(paired.note);
        Ok(diff)
    }

    /// The same diff, with what is committed or staged and was undone in the work tree only. The
    /// old side must stand on the review's base.
    pub fn with_undone(mut self) -> Result<Diff<'a>> {
        let (Some(base), Revision::WorkTree) = (self.from.commit(), &self.to) else {
            return Ok(self);
        };
        let mut own_rows = Vec::new();
        for (path, found) in undone::find(&self.sources, base)? {
            let seen = self.from.undone_seen(&path);
            let is_partly_read = seen == Some(&found.undone().partly_read);
            match self.index_of(&path) {
                Some(index) if is_partly_read => _ = self.files.remove(index),
                Some(index) => {
                    let mut undone = found.undone().clone();
                    undone.is_seen = seen == Some(&undone.digest);
                    self.files[index].undone = Some(Arc::new(undone));
                    continue;
                }
                None if seen == Some(&found.undone().digest) => continue,
                None => {}
            }
            own_rows.push((path, found));
        }
        let paths: Vec<_> = own_rows.iter().map(|(path, _)| path).collect();
        let olds = self.identities(Side::Old, &paths)?;
        for ((path, found), old) in own_rows.into_iter().zip(olds) {
            let (undone, is_in_new) = found.into_own_row();
            if let Some(mut file) = ChangedFile::new(&path, old.is_some(), is_in_new) {
                file.undone = Some(Arc::new(undone));
                self.files.push(file);
            }
        }
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(self)
    }

    /// The same diff, in which writing, editing or removing a marker is no change.
    pub fn ignoring_markers(self) -> Result<Diff<'a>> {
        self.ignoring(Exempt::All)
    }

    /// The same, for only the markers that are `exempt`.
    pub fn ignoring(mut self, exempt: Exempt<'a>) -> Result<Diff<'a>> {
        self.exempt = Some(exempt);
        let mut modified: Vec<_> = self.files.iter().collect();
        modified.retain(|file| file.kind == ChangeKind::Modified);
        let mut unchanged = BTreeSet::new();
        for batch in self.in_batches(&modified) {
            for (file, old, new) in self.read(batch)? {
                if old.zip(new).is_some_and(|(old, new)| old.is_same(&new)) {
                    unchanged.insert(file.path.clone());
                }
            }
        }
        self.files.retain(|file| !unchanged.contains(&file.path));
        Ok(self)
    }

    /// Like `ignoring`, but it reads nothing yet. So a file in which only markers changed
    /// is still listed, and has the same content on both sides when it is loaded.
    pub fn ignoring_when_loaded(mut self, exempt: Exempt<'a>) -> Diff<'a> {
        self.exempt = Some(exempt);
        self
    }

    /// The same diff, with the markers written since on a new side that is a snapshot. So writing
    /// a marker in a file does not make that side differ from the work tree.
    pub fn with_later_markers(mut self) -> Result<Diff<'a>> {
        if let Revision::Snapshot(snapshot) = &mut self.to {
            let paths = self.files.iter().map(|file| &file.path).collect();
            later_markers::add(snapshot, &self.sources, paths)?;
        }
        Ok(self)
    }

    /// By path.
    pub fn files(&self) -> &[ChangedFile] {
        &self.files
    }

    /// The file with this name on the new side, else the one that had it on the old.
    pub fn file(&self, path: &RelPath) -> Option<&ChangedFile> {
        Some(&self.files[self.index_of(path)?])
    }

    fn index_of(&self, path: &RelPath) -> Option<usize> {
        let by_new_name = self.files.binary_search_by(|file| file.path.cmp(path));
        let by_old_name = || self.files.iter().position(|file| file.old_path == *path);
        by_new_name.ok().or_else(by_old_name)
    }

    /// What the list of files may have missed, or may hold by mistake.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub fn add_note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn revision(&self, side: Side) -> &Revision {
        match side {
            Side::Old => &self.from,
            Side::New => &self.to,
        }
    }

    /// A file's text on one side. It need not have changed, and a rename is followed.
    pub fn text(&self, side: Side, path: &RelPath) -> Result<Result<Text, NoText>> {
        Ok(self.texts(side, &[path])?.remove(0))
    }

    pub fn texts(&self, side: Side, paths: &[&RelPath]) -> Result<Vec<Result<Text, NoText>>> {
        let names: Vec<_> = paths
            .iter()
            .map(|&path| self.file(path).map_or(path, |file| file.name_on(side)))
            .collect();
        let text_of = |content: Option<Content>| content.ok_or(NoText::Missing)?.text();
        let contents = self.contents(side, &names)?;
        Ok(contents.into_iter().map(text_of).collect())
    }

    /// One file with its hunks, if it differs.
    pub fn load(&self, path: &RelPath) -> Result<Option<FileDiff>> {
        match self.file(path) {
            Some(file) => self.load_each(&[file]).next().transpose(),
            None => Ok(None),
        }
    }

    /// Files with their hunks, in order. They are read a batch at a time, so that memory stays
    /// small however many there are.
    pub fn load_each<'s>(
        &'s self,
        files: &'s [&'s ChangedFile],
    ) -> impl Iterator<Item = Result<FileDiff>> + 's {
        self.in_batches(files)
            .into_iter()
            .flat_map(|batch| match self.read(batch) {
                Ok(read) => read
                    .into_par_iter()
                    .map(|(file, old, new)| Ok(FileDiff::new(file.clone(), old, new)))
                    .collect(),
                Err(error) => vec![Err(error)],
            })
    }

    fn in_batches<'s, 'f>(&self, files: &'s [&'f ChangedFile]) -> Vec<&'s [&'f ChangedFile]> {
        let paths: Vec<_> = files.iter().map(|file| &file.path).collect();
        batches(files, self.likely_sizes(&paths))
    }

    fn likely_sizes(&self, paths: &[&RelPath]) -> Vec<u64> {
        let mut sizes = self.sources.likely_sizes(self.from.commit(), paths);
        if let Revision::Commit(to) = &self.to {
            let new_sizes = self.sources.likely_sizes(Some(to), paths);
            for (size, new_size) in sizes.iter_mut().zip(new_sizes) {
                *size = new_size.max(*size);
            }
        }
        sizes
    }

    /// Each file with its old and its new content.
    fn read<'f>(&self, files: &[&'f ChangedFile]) -> Result<Vec<BothSides<'f>>> {
        let contents_on = |side| {
            let names: Vec<_> = files.iter().map(|file| file.name_on(side)).collect();
            self.contents(side, &names)
        };
        let exempt = self.exempt.as_ref();
        let (olds, mut news) = (contents_on(Side::Old)?, contents_on(Side::New)?);
        let versions: Vec<_> = files.iter().flat_map(|it| it.shown_version()).collect();
        if !versions.is_empty() {
            let mut recorded = self.sources.recorded(&versions)?.into_iter();
            for (file, new) in files.iter().zip(&mut news) {
                if file.shown_version().is_some() {
                    *new = recorded.next().flatten();
                }
            }
        }
        let sides = (files, olds, news).into_par_iter();
        let read = sides.map(|(&file, mut old, new)| {
            if let Some(exempt) = exempt {
                old = markers::with_markers_of(new.as_ref(), old, &file.path, exempt);
            }
            (file, old, new)
        });
        Ok(read.collect())
    }

    fn contents(&self, side: Side, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        match (&self.from, &self.to, self.revision(side)) {
            // Two commits are compared as they are stored, whatever filter stored them.
            (Revision::Commit(_), Revision::Commit(_), Revision::Commit(commit)) => {
                self.sources.in_commit(commit, paths)
            }
            (.., revision) => revision.contents(&self.sources, paths),
        }
    }

    /// Version control knows where the commits and the work tree differ. Where a snapshot has its
    /// own file, or version control is not sure, the contents are compared.
    fn list_files(&mut self) -> Result<()> {
        let listed = match (&self.from, self.from.commit()) {
            (Revision::WorkTree, _) => bail!("the work tree can only be the new side of a diff"),
            (_, Some(from)) => self.sources.changed_paths(from, self.to.commit())?,
            (_, None) => Default::default(),
        };
        let mut unsure = BTreeSet::from_iter(self.from.own_paths());
        unsure.extend(self.to.own_paths());

        let mut files = Vec::new();
        for changed in &listed.paths {
            if changed.may_be_same || unsure.contains(&changed.path) {
                unsure.insert(&changed.path);
                continue;
            }
            let on_disk = || self.sources.workspace.has_file(&changed.path);
            let is_in_new = changed.is_in_new.unwrap_or_else(on_disk);
            files.extend(ChangedFile::new(
                &changed.path,
                changed.is_in_old,
                is_in_new,
            ));
        }
        self.add_differing(&Vec::from_iter(unsure), &mut files)?;
        self.files = files;
        for name in &listed.unnamed {
            let why = match name.contains(char::REPLACEMENT_CHARACTER) {
                true => "its name is not UTF-8",
                false => "its path has a name that version control keeps for itself",
            };
            self.notes
                .push(format!("{name} changed, but is left out because {why}"));
        }
        Ok(())
    }

    /// Adds to `files` each of `paths` whose contents differ.
    fn add_differing(&self, paths: &[&RelPath], files: &mut Vec<ChangedFile>) -> Result<()> {
        for batch in batches(paths, self.likely_sizes(paths)) {
            let olds = self.identities(Side::Old, batch)?;
            let news = self.identities(Side::New, batch)?;
            let sides = (batch, olds, news).into_par_iter();
            files.par_extend(sides.filter_map(|(path, old, new)| match (&old, &new) {
                (Some(old), Some(new)) if old.is_same(new) => None,
                _ => ChangedFile::new(path, old.is_some(), new.is_some()),
            }));
        }
        Ok(())
    }

    /// Like `contents`, but a snapshot gives only hashes, which are enough to compare by.
    fn identities(&self, side: Side, paths: &[&RelPath]) -> Result<Vec<Option<Content>>> {
        match self.revision(side) {
            Revision::Snapshot(snapshot) => snapshot.identities(&self.sources, paths),
            _ => self.contents(side, paths),
        }
    }
}

type BothSides<'f> = (&'f ChangedFile, Option<Content>, Option<Content>);
