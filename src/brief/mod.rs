//! The brief: why a change was made, what must not be missed in it, and its outline.
//!
//! Each file is looked at once, on its own, for a [`Survey`]. The surveys are then compared, since
//! what one file lost another may have gained. `doc/brief.md` has the rules.

mod alerts;
mod edits;
mod outline;
mod uncovered;
mod version;
pub mod why;
mod words;

use std::collections::HashMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::alerts::{Alert, AlertKind, Fact};
use self::alerts::{Clues, Unread};
use self::edits::TabEdits;
use self::outline::Definitions;
pub use self::outline::{ChangedDefinition, DefinitionChange};
pub use self::uncovered::Coverage;
use self::version::Versions;
use self::why::Why;
use crate::compare::mechanical::Mechanical;
use crate::compare::{Diff, FileDiff};
use crate::model::{Audience, ChangeKind, RelPath};
use crate::reading::covered::{AddedLines, Reports};
use crate::reading::order::{self, FileGroup, Guide, Names, Order};
use crate::reading::since::{self, Since};
use crate::reading::{Comparison, Reading, Tab, TabMemory};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Files, Request};
use crate::runs::{self, Runs};
use crate::store::{RevertedHunk, Store};
use crate::syntax::Unparsed;

#[derive(Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Brief {
    #[serde(flatten)]
    pub why: Why,
    pub lines: LineTotals,
    /// Every changed file, in the order of reading.
    pub files: Vec<BriefFile>,
    /// The agent's chapters, which are a claim and no evidence.
    pub guide: Option<Guide>,
    /// By kind, then in the order of reading.
    pub alerts: Vec<Alert>,
    #[serde(flatten)]
    pub runs: Runs,
    #[serde(flatten)]
    pub coverage: Coverage,
    /// The files whose definitions and tests are not known.
    pub unparsed: Vec<UnparsedFile>,
    /// What the list of files may have missed.
    pub warnings: Vec<String>,
}

/// Deleted and added lines.
#[derive(Clone, Copy, Default, Serialize, JsonSchema)]
pub struct LineTotals {
    pub changed: usize,
    pub unread: usize,
    pub mechanical: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct BriefFile {
    pub path: RelPath,
    pub kind: ChangeKind,
    pub group: FileGroup,
    /// The title of the guide's chapter that has it.
    pub chapter: Option<String>,
    pub lines: LineTotals,
    pub definitions: Vec<ChangedDefinition>,
}

#[derive(Serialize, JsonSchema)]
pub struct UnparsedFile {
    pub path: RelPath,
    /// It reads on from the file's name, as in `does not parse`.
    pub why: String,
}

/// The brief of any comparison, as the files are on disk.
pub struct GetBrief(pub Comparison);

impl Request for GetBrief {
    const NAME: &'static str = "brief";
    const ALLOWED: Allowed = Allowed::Anyone;
    type Answer = Brief;

    fn answer(self, context: &Context) -> Result<Brief> {
        let review = current::open(context)?;
        let reading = Reading::new(&review, &self.0, &TabMemory::default())?;
        brief(&review, &self.0, &reading, &reading.mechanical()?)
    }
}

/// The brief of what a reading tab displays, with the files in that tab's order.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetTabBrief {
    pub tab: Tab,
}

#[derive(Serialize, JsonSchema)]
pub struct TabBrief {
    #[serde(flatten)]
    pub brief: Brief,
    mechanical: TabEdits,
}

impl Request for GetTabBrief {
    const NAME: &'static str = "brief";
    const AUDIENCE: Audience = Audience::Reviewer;
    const FILES: Files = Files::AsDisplayed;
    type Answer = TabBrief;

    fn answer(self, context: &Context) -> Result<TabBrief> {
        let (review, comparison) = (current::open(context)?, self.tab.comparison()?);
        let reading = Reading::new(&review, &comparison, &self.tab.memory(context))?;
        let mechanical = reading.mechanical()?;
        let mut brief = brief(&review, &comparison, &reading, &mechanical)?;
        let ordered = order::in_tab(context, &self.tab, &reading)?;
        let places: HashMap<_, _> = ordered.iter().map(|(_, path)| *path).zip(0..).collect();
        brief.files.sort_by_key(|file| places[&file.path]);
        let mechanical = edits::in_tab(&self.tab, &reading, &mechanical, &brief.alerts)?;
        Ok(TabBrief { brief, mechanical })
    }
}

/// The alerts with unread lines. A test that came in one round and went in the next is in no diff
/// from the base, so the last round is compared too.
pub fn unsettled_alerts(review: &Review) -> Result<Vec<Alert>> {
    let mut comparisons = vec![Since::Base];
    comparisons.extend((review.rounds_ended() > 0).then_some(Since::Round));
    let mut unsettled: Vec<Alert> = Vec::new();
    for since in comparisons {
        let comparison = Comparison { since, until: None };
        let reading = Reading::new(review, &comparison, &TabMemory::default())?;
        let surveys = surveys(review, &reading)?;
        let mut found = alerts_of(&surveys);
        found.retain(|alert| alert.fact.unread && !unsettled.iter().any(|it| it.is_like(alert)));
        unsettled.extend(found);
    }
    unsettled.sort_by_key(|alert| alert.fact.kind);
    Ok(unsettled)
}

/// The alerts of any diff. Nothing is known here of what is unread.
pub fn alerts_in(review: &Review, diff: &Diff) -> Result<Vec<Alert>> {
    let reverted = review.stored(Store::reverted_hunks)?;
    let mut surveys = Vec::new();
    for file in diff.load_each(&Vec::from_iter(diff.files())) {
        surveys.push(Survey::of(&file?, &reverted));
    }
    Ok(alerts_of(&surveys))
}

/// What is kept of one file once its texts are let go.
struct Survey {
    path: RelPath,
    kind: ChangeKind,
    changed_lines: usize,
    unread: Unread,
    added: AddedLines,
    unparsed: Option<Failure>,
    names: Names,
    definitions: Definitions,
    clues: Clues,
}

enum Failure {
    Parsing(Unparsed),
    /// Why a side has no lines.
    Reading(String),
}

fn brief(
    review: &Review,
    comparison: &Comparison,
    reading: &Reading,
    mechanical: &Mechanical,
) -> Result<Brief> {
    let mut surveys = surveys(review, reading)?;
    let paths = Vec::from_iter(surveys.iter().map(|it| &it.path));
    let vcs = since::vcs_of(review.context)?;
    let by_path = order::by_path(vcs, &paths, |path| reading.is_added(path))?;
    let names = surveys.iter().map(|it| (&it.path, &it.names)).collect();
    let mut ordered = order::for_reading(by_path, &names, mechanical);
    let guide = order::follow_guide(review, Order::Reading, &mut ordered)?;
    let mut places = HashMap::new();
    for (group, path) in ordered {
        places.insert(path.clone(), (places.len(), group));
    }
    surveys.sort_by_key(|it| places[&it.path].0);

    let definitions = Vec::from_iter(surveys.iter().map(|it| (&it.path, &it.definitions)));
    let (mut files, mut unparsed) = (Vec::new(), Vec::new());
    let mut totals = LineTotals::default();
    for (survey, definitions) in surveys.iter().zip(outline::outlines(&definitions)) {
        let group = places[&survey.path].1;
        let lines = LineTotals {
            changed: survey.changed_lines,
            unread: survey.unread.count(),
            mechanical: mechanical.lines_in(&survey.path),
        };
        totals.changed += lines.changed;
        totals.unread += lines.unread;
        totals.mechanical += lines.mechanical;
        unparsed.extend(survey.as_unparsed(group));
        files.push(BriefFile {
            path: survey.path.clone(),
            kind: survey.kind,
            group,
            chapter: guide.as_ref().map(|it| it.title_for(&survey.path)),
            lines,
            definitions,
        });
    }
    let added = files
        .iter()
        .zip(&surveys)
        .map(|(file, it)| (&it.path, file.group, &it.added));
    let coverage = Coverage::of(added);
    Ok(Brief {
        why: why::why(review, comparison)?,
        lines: totals,
        files,
        guide,
        alerts: alerts_of(&surveys),
        runs: runs::of_work(review, reading.new_side())?,
        coverage,
        unparsed,
        warnings: reading.notes().to_vec(),
    })
}

fn surveys(review: &Review, reading: &Reading) -> Result<Vec<Survey>> {
    let reverted = review.stored(Store::reverted_hunks)?;
    let reports = Reports::of(review)?;
    let mut surveys = Vec::new();
    reading.for_each_with(
        &reading.paths(),
        |file| Survey::of(file, &reverted),
        |displayed, survey| {
            let unread = Unread::of(displayed);
            let added = reports.added_lines(&displayed.diff);
            surveys.push(Survey {
                unread,
                added,
                ..survey
            });
        },
    )?;
    Ok(surveys)
}

fn alerts_of(surveys: &[Survey]) -> Vec<Alert> {
    let renames = surveys.iter().flat_map(|it| it.definitions.renames());
    let clues = Vec::from_iter(surveys.iter().map(|it| &it.clues));
    let unread = surveys.iter().map(|it| (&it.path, &it.unread)).collect();
    alerts::alerts(&clues, &renames.collect(), &unread)
}

impl Survey {
    fn of(file: &FileDiff, reverted: &[RevertedHunk]) -> Survey {
        let versions = Versions::of(file);
        let unread_side = file.why_no_hunks().map(Failure::Reading);
        Survey {
            path: file.file.path.clone(),
            kind: file.file.kind,
            changed_lines: file.added() + file.deleted(),
            unread: Unread::default(),
            added: AddedLines::default(),
            unparsed: unread_side.or(versions.why_unparsed().map(Failure::Parsing)),
            names: Names::of(file),
            definitions: Definitions::of(&versions),
            clues: Clues::of(&versions, reverted),
        }
    }

    /// Nobody expects settings, data or images to be parsed.
    fn as_unparsed(&self, group: FileGroup) -> Option<UnparsedFile> {
        let is_code = group != FileGroup::Generated && !order::is_docs_or_data(&self.path);
        let why = match self.unparsed.as_ref()? {
            Failure::Parsing(Unparsed::UnknownLanguage) | Failure::Reading(_) if !is_code => {
                return None;
            }
            Failure::Parsing(why) => why.to_string(),
            Failure::Reading(sentence) => {
                let why = sentence.strip_prefix(self.path.as_str())?;
                why.trim_start().to_owned()
            }
        };
        let path = self.path.clone();
        Some(UnparsedFile { path, why })
    }
}
