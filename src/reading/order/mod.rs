//! The order in which a change is read: its plan, its source with each definition before its uses,
//! its tests, the rest, and what is generated. An agent's guide takes the place of that order.

mod groups;
mod guide;
mod names;
pub mod set_guide;
mod source;
mod steady;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

pub use self::groups::{FileGroup, by_path, is_docs_or_data, is_prose};
pub use self::guide::Guide;
pub use self::names::Names;
use super::{Reading, Tab, since};
use crate::compare::mechanical::Mechanical;
use crate::compare::per_file::map_files;
use crate::compare::{Diff, FileDiff};
use crate::model::{self, ChangeKind, RelPath};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::syntax;

/// A change of more files than this is read by path, since its order would take seconds to find.
const MAX_FILES: usize = 1000;

/// This many files are held in memory while their names are found.
const BATCH: usize = 64;

model::words! {
    #[derive(Default)]
    Order in "lowercase" {
        /// The guide's, if there is one.
        #[default]
        Reading,
        /// Our own, whatever a guide says.
        Unguided,
        /// Within each group.
        Path,
    }
}

pub type Ordered<'a> = Vec<(FileGroup, &'a RelPath)>;

/// The order of a tab's files.
pub fn in_tab<'a>(context: &Context, tab: &Tab, reading: &'a Reading) -> Result<Ordered<'a>> {
    let mut files = unguided_in_tab(context, tab, reading)?;
    follow_guide(&current::open(context)?, tab.order, &mut files)?;
    Ok(files)
}

/// Our own order of a tab's files. It is found once, so it never shifts while the tab is open.
pub fn unguided_in_tab<'a>(
    context: &Context,
    tab: &Tab,
    reading: &'a Reading,
) -> Result<Ordered<'a>> {
    let files = by_path(since::vcs_of(context)?, &reading.paths(), |it| {
        reading.is_added(it)
    })?;
    if tab.order == Order::Path {
        return Ok(files);
    }
    steady::order(context, &tab.identity(), files, |files| {
        of_diff(reading.diff(), files)
    })
}

/// The order in which to step through a diff. It holds for as long as the same files differ.
pub fn in_diff<'a>(context: &Context, diff: &'a Diff, order: Order) -> Result<Ordered<'a>> {
    let paths = Vec::from_iter(diff.files().iter().map(|file| &file.path));
    let is_added = |path: &RelPath| {
        diff.file(path)
            .is_some_and(|it| it.kind == ChangeKind::Added)
    };
    let files = by_path(since::vcs_of(context)?, &paths, is_added)?;
    if order == Order::Path {
        return Ok(files);
    }
    let names = Vec::from_iter(paths.iter().map(|path| path.as_str()));
    let key = model::short_id(&names);
    let mut files = steady::order(context, &key, files, |files| of_diff(diff, files))?;
    follow_guide(&current::open(context)?, order, &mut files)?;
    Ok(files)
}

/// Sorts `files` by the review's guide, if `order` asks for that. Gives the guide either way.
pub fn follow_guide(review: &Review, order: Order, files: &mut Ordered) -> Result<Option<Guide>> {
    let guide = Guide::of(review)?;
    if let (Some(guide), Order::Reading) = (&guide, order) {
        guide.sort(files);
    }
    Ok(guide)
}

fn of_diff<'a>(diff: &Diff, files: Ordered<'a>) -> Result<Ordered<'a>> {
    let has_choice = files.windows(2).any(|pair| pair[0].0 == pair[1].0);
    if !has_choice || files.len() > MAX_FILES {
        return Ok(files);
    }
    let paths = diff.files().iter().map(|file| &file.path);
    syntax::expect_outlines_of(paths.clone());
    let mut names = Vec::new();
    for batch in Vec::from_iter(diff.files()).chunks(BATCH) {
        let loaded: Vec<FileDiff> = diff.load_each(batch).collect::<Result<_>>()?;
        names.extend(map_files(&Vec::from_iter(&loaded), |file| {
            Mechanical::prepare(file);
            Names::of(file)
        }));
    }
    let names = paths.zip(names.iter().map(Arc::as_ref)).collect();
    Ok(for_reading(files, &names, &Mechanical::of(diff)?))
}

/// Puts files that are in the order [`by_path`] in the order of reading.
pub fn for_reading<'a>(
    mut files: Ordered<'a>,
    names: &HashMap<&RelPath, &Names>,
    mechanical: &Mechanical,
) -> Ordered<'a> {
    if files.len() > MAX_FILES {
        return files;
    }
    let none = Names::default();
    let names_of = |path: &RelPath| names.get(path).copied().unwrap_or(&none);
    let is_mechanical = |path: &RelPath| {
        let lines = mechanical.lines_in(path);
        lines > 0 && lines == names_of(path).changed_lines
    };
    let mut sources = Vec::new();
    for &(group, path) in &files {
        if group == FileGroup::Source && !is_mechanical(path) {
            sources.push((path, names_of(path)));
        }
    }
    let sources = source::in_order(&sources);
    let places: HashMap<_, _> = sources.iter().map(|(path, _)| *path).zip(0..).collect();
    files.sort_by_cached_key(|&(group, path)| {
        let place = match group {
            // A spec says what, and so comes before the plan, which says how.
            FileGroup::Plan => Some(usize::from(!path.as_str().contains("spec"))),
            FileGroup::Source => places.get(path).copied(),
            FileGroup::Tests => subject_of(path, names_of(path), &sources),
            FileGroup::Docs | FileGroup::Generated => None,
        };
        (group, is_mechanical(path), place.unwrap_or(usize::MAX))
    });
    files
}

/// The index of the source file that a test is named after, else of the one that it uses most.
fn subject_of(test: &RelPath, names: &Names, sources: &[(&RelPath, &Names)]) -> Option<usize> {
    let own_name = subject_name(test);
    let mut closeness = Vec::new();
    for (index, (path, source)) in sources.iter().enumerate() {
        let is_namesake = subject_name(path) == own_name;
        let uses = names.uses_of(source);
        if is_namesake || uses > 0 {
            closeness.push((is_namesake, uses, Reverse(index)));
        }
    }
    closeness.into_iter().max().map(|(.., index)| index.0)
}

/// `net`, for `net.rs`, `net/mod.rs`, `test_net.py`, `net.spec.ts` and `NetTest.java`.
fn subject_name(path: &RelPath) -> String {
    let mut parts = path.as_str().rsplit('/');
    let mut stem = || Some(parts.next()?.split('.').next()?.to_lowercase());
    let mut name = stem().unwrap_or_default();
    if ["__init__", "index", "init", "mod"].contains(&name.as_str()) {
        name = stem().unwrap_or(name);
    }
    let name = name.replace(['_', '-'], "");
    let mut name = name.trim_start_matches("test");
    for ending in ["tests", "test", "spec"] {
        name = name.trim_end_matches(ending);
    }
    name.into()
}
