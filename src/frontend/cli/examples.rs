//! The longer examples that end a command's help.

pub const MAIN: &str = "\
Examples:
  review-summary annotate src/net.rs:40-42 -m 'No limit is checked' --category bug --severity major
  review-summary score src/net.rs:12 2
  review-summary submit --verdict revise
  review-summary summary --format prompt
  review-summary --author builder reply a3f9c1d2 -m 'It is checked now' --addressed
  review-summary check --base origin/main

Exit codes: 0 done, 1 `check` found something, 2 refused or failed, 3 `wait` timed out.
`hook` exits 1 when it fails, and not 2. `run` exits as its command does.";

pub const DIFF: &str = "\
Examples:
  review-summary diff --since read
  review-summary diff --since turn
  review-summary diff --grep 'unwrap|TODO'
  review-summary diff src --since round --format stat
  review-summary diff --since HEAD~3 --until HEAD --format json";

pub const ANNOTATE: &str = "\
Examples:
  review-summary annotate src/net.rs:40-42 -m 'Can this overflow?' --category question
  review-summary annotate -m 'Add tests'";

pub const HOOK: &str = "\
Here --agent names the client that runs the hook: claude, codex, gemini or opencode.

Example:
  review-summary hook --agent gemini --wait";

pub const ASK: &str = "\
Examples:
  review-summary ask src/net.rs:40-42 -m 'Why three tries?'
  review-summary ask a3f9c1d2";

pub const GUIDE: &str = r#"Example, with paths from the workspace's root:
  echo '{"chapters": [{"title": "Retries", "text": "…", "paths": ["src/net.rs"]}]}' | review-summary guide -"#;

pub const WAIT: &str = "\
Example, safe to run again after a timeout:
  review-summary wait --after 1 --timeout 100";
