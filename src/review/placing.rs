//! Where stored feedback is now: in its own file, in that file under a new name, or in another that it moved to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::current::Review;
use crate::model::{ChangeKind, Code, LineRange, Lines, RelPath, Side};
use crate::store::Anchor;
use crate::tracking::{self, Arrivals, Destinations, Tracked, Tracker};
use crate::workspace::{NoText, Text};

/// How many files' texts are in memory at once.
const BATCH: usize = 128;

/// Outside git there is no changeset to search, so this many files of the same type stand in for it.
const MAX_UNVERSIONED_CANDIDATES: usize = 2000;

#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub path: Option<RelPath>,
    pub range: Option<LineRange>,
    pub code: Option<Code>,
    /// The lines as they were.
    pub quote: Option<String>,
}

/// The anchors that share a stored text, and so share one comparison.
struct Bundle<'a> {
    blob: &'a str,
    side: Side,
    /// Where that text's file is now.
    path: RelPath,
    members: Vec<usize>,
}

impl Review<'_> {
    /// One place for each anchor, in order.
    pub fn place(&self, anchors: &[&Anchor]) -> Result<Vec<Placed>> {
        let unmoved = |anchor: &&Anchor| Placed {
            path: anchor.path.clone(),
            range: anchor.range,
            code: None,
            quote: None,
        };
        let mut places: Vec<_> = anchors.iter().map(unmoved).collect();
        let mut bundles = bundles(anchors);
        self.follow_renames(&mut bundles)?;
        let in_base = bundles
            .iter()
            .filter(|bundle| bundle.side == Side::Old)
            .map(|bundle| &bundle.path);
        // With its base gone, an old-side comment stays where it was made.
        let in_base = self.base_texts(in_base).ok();

        let workspace = &self.session.workspace;
        for batch in bundles.chunks(BATCH) {
            let olds = batch
                .iter()
                .map(|bundle| self.blob(bundle.blob))
                .collect::<Result<Vec<_>>>()?;
            let placed = batch.par_iter().zip(&olds).flat_map_iter(|(bundle, old)| {
                let now = match (bundle.side, &in_base) {
                    (Side::New, _) => workspace.text(&bundle.path),
                    (Side::Old, Some(texts)) => {
                        texts.get(&bundle.path).cloned().ok_or(NoText::Missing)
                    }
                    (Side::Old, None) => Ok(Arc::new(old.clone())),
                };
                bundle.place(anchors, old, now)
            });
            placed
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|(index, place)| places[index] = place);
        }
        self.follow_moves(anchors, &bundles, &mut places)?;
        Ok(places)
    }

    pub fn blob(&self, id: &str) -> Result<Vec<u8>> {
        self.stored(|store, _| store.blob(id))
    }

    pub fn text_on(&self, side: Side, path: &RelPath) -> Result<Option<Text>> {
        Ok(match side {
            Side::New => self.session.workspace.text(path).ok(),
            Side::Old => self.base_texts([path])?.remove(path),
        })
    }

    /// The text in the base of each of `paths` that has one, under whatever name it had there.
    pub fn base_texts<'p>(
        &self,
        paths: impl IntoIterator<Item = &'p RelPath>,
    ) -> Result<HashMap<RelPath, Text>> {
        let paths: Vec<_> = paths.into_iter().collect();
        let git = self.session.workspace.git().filter(|_| !paths.is_empty());
        let Some(git) = git else {
            return Ok(HashMap::new());
        };
        let (base, changeset) = (
            self.base()?.expect("a repository has a base"),
            self.changeset()?,
        );
        let texts = git.texts(
            &base.commit,
            &paths
                .iter()
                .map(|path| changeset.old_path(path))
                .collect::<Vec<_>>(),
        )?;
        Ok(paths
            .into_iter()
            .zip(texts)
            .filter_map(|(path, text)| Some((path.clone(), Arc::new(text?))))
            .collect())
    }

    /// The new name of each of `files` that was renamed. Each comes with a text that it had, and `as_stored` puts a
    /// file's text in the same form.
    pub fn new_names(
        &self,
        mut files: BTreeMap<&RelPath, &str>,
        as_stored: impl Fn(&RelPath, Text) -> Text,
    ) -> Result<HashMap<RelPath, RelPath>> {
        let (workspace, mut names) = (&self.session.workspace, HashMap::new());
        let exists =
            |path: &RelPath| workspace.has_file(path) || workspace.unsaved().contains_key(path);
        files.retain(|path, _| !exists(path));
        if files.is_empty() {
            return Ok(names);
        }
        // Git knows a rename upstream, and the changeset one since the base. For the rest, the stored text is compared.
        let (upstream, changeset) = (
            self.renamed_upstream().unwrap_or_default(),
            self.changeset().ok(),
        );
        for &path in files.keys() {
            let in_base = upstream.get(path).unwrap_or(path);
            let now = changeset
                .and_then(|all| all.file(in_base))
                .map_or(in_base, |file| &file.path);
            names.extend(exists(now).then(|| (path.clone(), now.clone())));
        }
        let (gone, blobs): (Vec<_>, Vec<_>) = files
            .into_iter()
            .filter(|(path, _)| !names.contains_key(path))
            .unzip();
        let olds = blobs
            .into_iter()
            .map(|blob| self.blob(blob))
            .collect::<Result<Vec<_>>>()?;
        let is_new_name = |kind| matches!(kind, ChangeKind::Added | ChangeKind::Renamed);
        let candidates = self.candidates(gone.iter().copied(), is_new_name);
        let news: Vec<_> = candidates
            .iter()
            .map(|(path, text)| as_stored(path, text.clone()))
            .collect();
        let olds: Vec<_> = olds.iter().map(Vec::as_slice).collect();
        let pairs = tracking::renames(
            &olds,
            &news.iter().map(|text| text.as_slice()).collect::<Vec<_>>(),
        );
        names.extend(
            pairs
                .into_iter()
                .map(|(from, to)| (gone[from].clone(), candidates[to].0.clone())),
        );
        Ok(names)
    }

    /// The renames that the base has advanced over since it was pinned.
    fn renamed_upstream(&self) -> Result<HashMap<RelPath, RelPath>> {
        let pinned = self.record.as_ref().and_then(|record| record.base.as_ref());
        match (self.session.workspace.git(), pinned, self.base()?) {
            (Some(git), Some(pinned), Some(base)) if pinned != base => {
                git.renames(&pinned.commit, &base.commit)
            }
            _ => Ok(HashMap::new()),
        }
    }

    fn follow_renames(&self, bundles: &mut [Bundle]) -> Result<()> {
        let mut by_age: Vec<_> = bundles.iter().collect();
        by_age.sort_by_key(|bundle| bundle.members.last());
        let newest_texts = by_age
            .into_iter()
            .map(|bundle| (&bundle.path, bundle.blob))
            .collect();
        let new_names = self.new_names(newest_texts, |_, text| text)?;
        for bundle in bundles {
            if let Some(path) = new_names.get(&bundle.path) {
                bundle.path = path.clone();
            }
        }
        Ok(())
    }

    fn follow_moves(
        &self,
        anchors: &[&Anchor],
        bundles: &[Bundle],
        places: &mut [Placed],
    ) -> Result<()> {
        let is_lost = |index: &usize| {
            places[*index].code == Some(Code::Deleted) && places[*index].range.is_some()
        };
        // What counts as having arrived in a file depends on the round that the feedback is from.
        let last_round = self.rounds_ended();
        let mut by_round = BTreeMap::<u32, Vec<(&Bundle, Vec<usize>)>>::new();
        for bundle in bundles.iter().filter(|bundle| bundle.side == Side::New) {
            let lost: Vec<_> = bundle.members.iter().copied().filter(is_lost).collect();
            if let Some(&first) = lost.first() {
                by_round
                    .entry(anchors[first].round.min(last_round))
                    .or_default()
                    .push((bundle, lost));
            }
        }
        if by_round.is_empty() {
            return Ok(());
        }
        let sources = by_round.values().flatten().map(|(bundle, _)| &bundle.path);
        let files = self.candidates(sources, |kind| kind != ChangeKind::Deleted);
        let workspace = &self.session.workspace;
        let touched: Vec<_> = files
            .iter()
            .map(|(path, _)| workspace.touched_at(path))
            .collect();

        for (round, lost) in by_round {
            let before = self
                .texts_in_round(round, &Vec::from_iter(files.iter().map(|(path, _)| path)))
                .unwrap_or_default();
            let before = |path| before.get(path).map_or(&[][..], |text| text.as_slice());
            let arrivals = files
                .par_iter()
                .map(|(path, now)| Arrivals::new(before(path), now));
            let destinations = Destinations::new(arrivals.collect());
            for batch in lost.chunks(BATCH) {
                let olds = batch
                    .iter()
                    .map(|(bundle, _)| self.blob(bundle.blob))
                    .collect::<Result<Vec<_>>>()?;
                let moved =
                    batch
                        .par_iter()
                        .zip(&olds)
                        .flat_map_iter(|((bundle, members), old)| {
                            let home = workspace.text(&bundle.path).unwrap_or_default();
                            let tracker = Tracker::new(old, &home);
                            let follow = |&index: &usize| {
                                let Anchor {
                                    range, created_at, ..
                                } = anchors[index];
                                // A file untouched since the feedback was given held its copy of the lines all along.
                                let given = humantime::parse_rfc3339(created_at)
                                    .ok()
                                    .map(|at| at - Duration::from_secs(1));
                                let is_allowed = |file: usize| {
                                    files[file].0 != bundle.path && touched[file] >= given
                                };
                                tracker
                                    .destination((*range)?, &destinations, is_allowed)
                                    .map(|(file, to)| (index, file, to))
                            };
                            members.iter().filter_map(follow).collect::<Vec<_>>()
                        });
                for (index, file, Tracked { range, code }) in moved.collect::<Vec<_>>() {
                    let place = &mut places[index];
                    (place.path, place.range, place.code) =
                        (Some(files[file].0.clone()), Some(range), Some(code));
                }
            }
        }
        Ok(())
    }

    /// The files that text from `sources` may have gone to.
    fn candidates<'p>(
        &self,
        sources: impl Iterator<Item = &'p RelPath>,
        is_wanted: impl Fn(ChangeKind) -> bool,
    ) -> Vec<(RelPath, Text)> {
        let workspace = &self.session.workspace;
        let file_type = |path: &RelPath| {
            path.file_name()
                .rsplit_once('.')
                .map(|(_, extension)| extension.to_owned())
        };
        let types: BTreeSet<_> = sources.map(file_type).collect();
        let paths: Vec<_> = match workspace.git() {
            _ if types.is_empty() => Vec::new(),
            Some(_) => {
                let changed = self
                    .changeset()
                    .map_or(&[][..], |changeset| changeset.files());
                changed
                    .iter()
                    .filter(|file| is_wanted(file.kind))
                    .map(|file| file.path.clone())
                    .collect()
            }
            None => {
                let nearby = workspace.paths().take(10 * MAX_UNVERSIONED_CANDIDATES);
                nearby
                    .filter(|path| types.contains(&file_type(path)))
                    .take(MAX_UNVERSIONED_CANDIDATES)
                    .collect()
            }
        };
        paths
            .into_par_iter()
            .filter_map(|path| workspace.text(&path).ok().map(|text| (path, text)))
            .collect()
    }
}

impl Bundle<'_> {
    fn place(
        &self,
        anchors: &[&Anchor],
        old: &[u8],
        now: Result<Text, NoText>,
    ) -> Vec<(usize, Placed)> {
        let (lines, tracker) = (
            Lines::new(old),
            now.as_ref().map(|now| Tracker::new(old, now)),
        );
        let place = |index: usize| {
            let was = anchors[index].range;
            let (range, code) = match &tracker {
                Ok(tracker) => was
                    .map(|was| tracker.track(was))
                    .map(|to| (to.range, to.code))
                    .unzip(),
                // Nothing is known of a file that cannot be read.
                Err(NoText::TooLarge | NoText::Unreadable(_)) => (was, None),
                Err(_) => (was, Some(Code::Deleted)),
            };
            (
                index,
                Placed {
                    path: Some(self.path.clone()),
                    range,
                    code,
                    quote: was.map(|was| lines.quote(was)),
                },
            )
        };
        self.members.iter().copied().map(place).collect()
    }
}

fn bundles<'a>(anchors: &[&'a Anchor]) -> Vec<Bundle<'a>> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for (index, anchor) in anchors.iter().enumerate() {
        if let Some((path, blob)) = anchor.path.as_ref().zip(anchor.blob.as_deref()) {
            members
                .entry((path, anchor.side, blob))
                .or_default()
                .push(index);
        }
    }
    members
        .into_iter()
        .map(|((path, side, blob), members)| Bundle {
            blob,
            side,
            path: path.clone(),
            members,
        })
        .collect()
}
