//! The feedback on a plan, as Markdown for the agent that wrote it.

use std::path::Path;

use super::markdown::{block_quote, fence, span, whole_fence};
use super::prompt::{scores_section, section};
use super::stand_ins::attaching_nothing;
use crate::compare::FileDiff;
use crate::model::{Comment, Scored, Verdict};

pub struct PlanFeedback {
    /// By line. None is resolved.
    pub comments: Vec<Comment>,
    pub scores: Vec<Scored>,
    /// What the reviewer changed in the plan's own words.
    pub edits: FileDiff,
}

pub fn plan_prompt(feedback: &PlanFeedback, verdict: Verdict, message: Option<&str>) -> String {
    let meaning = match verdict {
        Verdict::Accept => "Go ahead with it.",
        Verdict::Revise => "Change it to meet the feedback below, then present it again.",
        Verdict::Reject => "It is not wanted as it is. Do not carry it out.",
    };
    let mut blocks = vec![
        "# Review of your plan".into(),
        format!("Verdict: **{verdict}**. {meaning}"),
    ];
    blocks.extend(message.map(block_quote));
    for (index, comment) in feedback.comments.iter().enumerate() {
        blocks.extend(comment_blocks(index + 1, comment));
    }
    blocks.extend(edit_blocks(&feedback.edits));
    attaching_nothing(&(section(&blocks) + &scores_section(&feedback.scores)))
}

/// As many whole lines of a prompt as fit, and where the rest is.
pub fn plan_prompt_within(whole: &str, file: &Path, max_bytes: usize) -> String {
    let file = span(&file.to_string_lossy());
    let start = format!("This is only the beginning. Read all of it in {file}.\n\n");
    let mut prompt = attaching_nothing(&start);
    for line in whole.split_inclusive('\n') {
        if prompt.len() + line.len() > max_bytes {
            break;
        }
        prompt += line;
    }
    prompt
}

/// Markers shift the lines of the reviewer's copy, so a comment is placed by its quote.
fn comment_blocks(number: usize, comment: &Comment) -> Vec<String> {
    let mut heading = vec![format!("## Comment {number}")];
    heading.extend(comment.section.as_deref().map(span));
    heading.extend(comment.category.map(|category| category.to_string()));
    heading.extend(comment.severity.map(|severity| severity.to_string()));

    let mut blocks = vec![heading.join(" · "), block_quote(&comment.text)];
    blocks.extend(comment.replies.iter().map(|reply| block_quote(&reply.text)));
    if let Some(quote) = comment.quote.as_ref().filter(|it| !it.trim().is_empty()) {
        blocks.extend(["It is about:".into(), fence(quote)]);
    }
    blocks
}

fn edit_blocks(edits: &FileDiff) -> Vec<String> {
    let mut blocks = Vec::new();
    for passage in edits.passages(1) {
        let mut lines = Vec::new();
        for line in passage {
            let text = String::from_utf8_lossy(line.bytes);
            let signed = format!("{}{text}", line.sign.symbol());
            lines.push(signed.trim_end().to_owned());
        }
        blocks.extend([
            "## The reviewer's own edit".into(),
            whole_fence(&lines.join("\n")),
        ]);
    }
    blocks
}
