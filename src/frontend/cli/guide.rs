//! `review-summary guide`.

use std::path::Path;

use anyhow::{Context as _, Result};

use super::terminal::Terminal;
use super::{brief, input};
use crate::agents::ask::Asking;
use crate::agents::ask::guide::AskForGuide;
use crate::reading::order::set_guide::{GuideSet, MAX_GUIDE_BYTES, SetGuide};
use crate::review::context::Context;
use crate::summary::{counted, one_line};

/// The other files that a guide leaves out are counted.
const MAX_NAMED_FILES: usize = 20;

pub fn set(out: &mut Terminal, context: &Context, file: &Path) -> Result<()> {
    let read = || anyhow::Ok(serde_json::from_str(&input::text(file, MAX_GUIDE_BYTES)?)?);
    let guide: SetGuide =
        read().with_context(|| format!("cannot read a guide from {}", file.display()))?;
    print(out, &context.run(guide)?);
    Ok(())
}

pub fn ask(out: &mut Terminal, context: &Context, asking: Asking) -> Result<()> {
    print(out, &context.run(AskForGuide { asking })?);
    Ok(())
}

fn print(out: &mut Terminal, set: &GuideSet) {
    let (chapters, left_out) = (counted(set.chapters, "chapter"), set.left_out.len());
    if set.chapters == 0 {
        return out.line("The review has no guide now.");
    } else if left_out == 0 {
        return out.line(&format!("The guide has {chapters}."));
    }
    let files = counted(left_out, "changed file");
    out.line(&format!(
        "The guide has {chapters}, and leaves out {files}:"
    ));
    for path in set.left_out.iter().take(MAX_NAMED_FILES) {
        out.line(&format!("  {}", one_line(path.as_str())));
    }
    brief::print_rest(out, "  ", left_out.saturating_sub(MAX_NAMED_FILES));
}
