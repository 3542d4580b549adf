//! The brief: why a change was made, what must not be missed in it, and its outline.
//!
//! Each file is looked at once, on its own, for a [`Survey`]. The surveys are then compared, since
//! what one file lost another may have gained. `doc/brief.md` has the rules.

mod alerts;
mod edits;
mod outline;
mod survey;
mod uncovered;
mod version;
pub mod why;
mod words;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::alerts::Unread;
pub use self::alerts::{Alert, AlertKind, Fact};
use self::edits::TabEdits;
pub use self::outline::{ChangedDefinition, DefinitionChange};
use self::survey::Survey;
pub use self::uncovered::Coverage;
use self::why::Why;
use crate::compare::mechanical::Mechanical;
use crate::compare::{Diff, FileDiff};
use crate::model::{Audience, ChangeKind, RelPath};
use crate::reading::covered::{AddedLines, Reports};
use crate::reading::order::{self, FileGroup, Guide, Order};
use crate::reading::since::{self, Since};
use crate::reading::{Comparison, Reading, Tab, TabMemory};
use crate::review::context::Context;
use crate::review::current::{self, Review};
use crate::review::request::{Allowed, Files, Request};
use crate::runs::{self, Runs};
use crate::store::Store;
use crate::syntax;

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
        let review = current::open_for_changeset(context)?;
        let reading = Reading::new(&review, &self.0, &TabMemory::default())?;
        let (brief, _) = brief(&review, &self.0, &reading)?;
        Ok(brief)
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
        let (mut brief, mechanical) = brief(&review, &comparison, &reading)?;
        let ordered = order::in_tab(context, &self.tab, &reading)?;
        let places: HashMap<_, _> = ordered.iter().map(|(_, path)| *path).zip(0..).collect();
        brief.files.sort_by_key(|file| places[&file.path]);
        let mechanical = edits::in_tab(&self.tab, &reading, &mechanical, &brief.alerts)?;
        Ok(TabBrief { brief, mechanical })
    }
}

/// The alerts with unread lines. A test that came and went again is in no diff from the base, so
/// the last round and the read text are compared too.
pub fn unsettled_alerts(review: &Review) -> Result<Vec<Alert>> {
    let mut comparisons = vec![Since::Base];
    comparisons.extend((review.rounds_ended() > 0).then_some(Since::Round));
    comparisons.extend(review.stored(Store::read_text)?.map(|_| Since::Read));
    let mut unsettled: Vec<Alert> = Vec::new();
    for since in comparisons {
        let comparison = Comparison { since, until: None };
        let reading = Reading::new(review, &comparison, &TabMemory::default())?;
        let mut found = alerts_of(&surveyed(review, &reading, |_| ())?);
        found.retain(|alert| alert.fact.unread && !unsettled.iter().any(|it| it.is_like(alert)));
        unsettled.extend(found);
    }
    unsettled.sort_by_key(|alert| alert.fact.kind);
    Ok(unsettled)
}

/// The alerts of any diff. Nothing is known here of what is unread.
pub fn alerts_in(review: &Review, diff: &Diff) -> Result<Vec<Alert>> {
    let reverted = review.stored(Store::reverted_hunks)?;
    let mut files = Vec::new();
    for file in diff.load_each(&Vec::from_iter(diff.files())) {
        files.push(Surveyed {
            survey: Survey::of(&file?, &reverted),
            unread: Unread::default(),
            added: AddedLines::default(),
        });
    }
    Ok(alerts_of(&files))
}

/// One file on display.
struct Surveyed {
    survey: Arc<Survey>,
    unread: Unread,
    added: AddedLines,
}

fn brief(
    review: &Review,
    comparison: &Comparison,
    reading: &Reading,
) -> Result<(Brief, Mechanical)> {
    let mut surveyed = surveyed(review, reading, Mechanical::prepare)?;
    let mechanical = reading.mechanical()?;
    let surveys = Vec::from_iter(surveyed.iter().map(|it| &it.survey));
    let paths = Vec::from_iter(surveys.iter().map(|it| &it.path));
    let vcs = since::vcs_of(review.context)?;
    let by_path = order::by_path(vcs, &paths, |path| reading.is_added(path))?;
    let names = surveys.iter().map(|it| (&it.path, &*it.names)).collect();
    let mut ordered = order::for_reading(by_path, &names, &mechanical);
    let guide = order::follow_guide(review, Order::Reading, &mut ordered)?;
    let mut places = HashMap::new();
    for (group, path) in ordered {
        places.insert(path.clone(), (places.len(), group));
    }
    surveyed.sort_by_key(|it| places[&it.survey.path].0);

    let surveys = surveyed.iter().map(|it| &it.survey);
    let definitions = Vec::from_iter(surveys.map(|it| (&it.path, &it.definitions)));
    let (mut files, mut unparsed) = (Vec::new(), Vec::new());
    let mut totals = LineTotals::default();
    for (file, definitions) in surveyed.iter().zip(outline::outlines(&definitions)) {
        let Surveyed { survey, unread, .. } = file;
        let group = places[&survey.path].1;
        let lines = LineTotals {
            changed: survey.changed_lines,
            unread: unread.count(),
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
        .zip(&surveyed)
        .map(|(file, it)| (&it.survey.path, file.group, &it.added));
    let coverage = Coverage::of(added);
    let brief = Brief {
        why: why::why(review, comparison)?,
        lines: totals,
        files,
        guide,
        alerts: alerts_of(&surveyed),
        runs: runs::of_work(review, reading.new_side())?,
        coverage,
        unparsed,
        warnings: reading.notes().to_vec(),
    };
    Ok((brief, mechanical))
}

/// `meanwhile` is given each file while its syntax is at hand.
fn surveyed(review: &Review, reading: &Reading, meanwhile: fn(&FileDiff)) -> Result<Vec<Surveyed>> {
    let paths = reading.paths();
    syntax::expect_outlines_of(paths.iter().copied());
    let reverted = review.stored(Store::reverted_hunks)?;
    let reports = Reports::of(review)?;
    let mut files = Vec::new();
    reading.for_each_with(
        &paths,
        |file| {
            meanwhile(file);
            Survey::of(file, &reverted)
        },
        |displayed, survey| {
            files.push(Surveyed {
                survey,
                unread: Unread::of(displayed),
                added: reports.added_lines(&displayed.diff),
            });
        },
    )?;
    Ok(files)
}

fn alerts_of(files: &[Surveyed]) -> Vec<Alert> {
    let renames = files.iter().flat_map(|it| &it.survey.definitions.renames);
    let clues = Vec::from_iter(files.iter().map(|it| &it.survey.clues));
    let unread = files.iter().map(|it| (&it.survey.path, &it.unread));
    alerts::alerts(&clues, &renames.copied().collect(), &unread.collect())
}
