//! `guide --ask`: the agent prints its chapters, and they are checked as if it had given them.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ASK_AN_AGENT, Answerer, Asking, author, changes, first_answer, progress};
use crate::agents::json_answer::{find_json, take_out_stand_ins};
use crate::agents::watch::Watch;
use crate::model::{Actor, Error};
use crate::reading::order::set_guide::{GuideFaults, GuideSet, SetGuide};
use crate::reading::since;
use crate::review::context::Context;
use crate::review::current;
use crate::review::request::{Allowed, Effect, Request};
use crate::summary::{StandIns, guide_prompt, guide_rejection};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AskForGuide {
    pub asking: Asking,
}

impl Request for AskForGuide {
    const NAME: &'static str = "ask_for_guide";
    const ALLOWED: Allowed = Allowed::Reviewer(ASK_AN_AGENT);
    const EFFECT: Effect = Effect::WaitsAndWrites;
    type Answer = GuideSet;

    fn answer(self, context: &Context) -> Result<GuideSet> {
        let watch = progress::watch(context, &self.asking);
        ensure!(context.caller.review.is_none(), Error::ReviewIsOnlyRead);
        since::vcs_of(context)?;
        let review = current::open(context)?;
        since::ensure_not_accepted(&review)?;
        let files = review.changeset()?.files();
        ensure!(!files.is_empty(), "no file has changed");
        let answerers = self.asking.answerers(context, author::of(&review, None)?)?;
        // A fork gets the diff too, since other conversations may have had a part in the change.
        let patches = changes::of_all(&review, None)?;
        let (_, set) = first_answer(&answerers, &watch, |answerer| {
            let prompt = guide_prompt(files, &patches, answerer.is_author());
            ask(context, answerer, &prompt, &watch)
        })?;
        Ok(set)
    }
}

/// A guide that is refused goes back once, with its faults.
fn ask(context: &Context, answerer: &Answerer, plain: &str, watch: &Watch) -> Result<GuideSet> {
    let stand_ins = StandIns::of(plain);
    let prompt = stand_ins.put_in_with_legend(plain);
    let answer = answerer.run(&prompt, watch)?;
    let faults = match store(context, answerer, &answer, &stand_ins) {
        Ok(set) => return Ok(set),
        Err(error) => error.downcast::<GuideFaults>()?,
    };
    let rejection = stand_ins.put_in(&guide_rejection(&answer, &faults.0));
    let mended = answerer.run(&(prompt + &rejection), watch)?;
    store(context, answerer, &mended, &stand_ins)
}

fn store(
    context: &Context,
    answerer: &Answerer,
    answer: &str,
    stand_ins: &StandIns,
) -> Result<GuideSet> {
    let mut json = find_json(answer, &["chapters"]).map_err(GuideFaults)?;
    take_out_stand_ins(&mut json, stand_ins);
    let guide = SetGuide::deserialize(json).map_err(|error| GuideFaults(error.to_string()))?;
    ensure!(
        !guide.chapters.is_empty(),
        GuideFaults("it has no chapter".into())
    );
    let mut context = context.fresh();
    context.look_again();
    context.caller.actor = Actor::Agent(answerer.command.name.clone());
    context.run(guide)
}
