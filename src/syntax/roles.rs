//! What tools take a file for, by its path.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{Language, is_test_file};
use crate::model::RelPath;

/// The files that only check the code or instruct an agent, and what to call them.
const FILES: &[(&str, &str)] = &[
    (
        "agents' instructions",
        r"(^|/) ( (AGENTS?|CLAUDE|GEMINI) (\.local|\.override)? \.md | copilot-instructions\.md
            | \.(cursor|windsurf|cline)rules | \.mcp\.json | opencode\.jsonc? | \.aider\.conf\.yml ) $
        | (^|/) \.(claude|codex|gemini|cursor|opencode|agents|windsurf|clinerules|kiro/steering) /
        | ^\.github/(instructions|prompts|agents)/",
    ),
    (
        "CI settings",
        r"^\.(github/(workflows|actions)|(gitea|forgejo)/workflows|circleci|buildkite|woodpecker|gitlab/ci|ci)/
        | (^|/) ( \.(gitlab-ci|travis|drone|cirrus|woodpecker) | \.?(appveyor|codecov)
            | (azure|bitbucket)-pipelines ) \.ya?ml $
        | (^|/) (Jenkinsfile | CODEOWNERS) $",
    ),
    (
        "git hooks",
        r"(^|/) ( \.(husky|githooks)/ | \.pre-commit-config\.ya?ml$ | \.?lefthook\.\w+$
            | \.lintstagedrc | lint-staged\.config\. | hooks/(pre-commit|pre-push|commit-msg)$ )",
    ),
    ("ignore rules", r"(^|/) \. ([\w-]*ignore | gitattributes) $"),
    (
        "test settings",
        r"(^|/) ( (jest|vitest|playwright|cypress|karma|ava|wdio) (\.[\w-]+)* \.(config|conf|workspace) (\.[\w-]+)+
            | \.(mocharc|nycrc|c8rc) (\.\w+)? | \.(coveragerc|rspec|simplecov|busted|luacov)
            | (pytest|tox)\.(ini|toml) | noxfile\.py | phpunit(\.dist)?\.xml(\.dist)?
            | (nextest|\.?tarpaulin)\.toml | [^/]*\.(runsettings|xctestplan) | mocha\.opts
            | testng\.xml | junit-platform\.properties | xunit\.runner\.json ) $",
    ),
    (
        "lint settings",
        r"(^|/) ( \.(eslintrc|oxlintrc|stylelintrc|markdownlint|golangci|rubocop\w*) (\.\w+)?
            | \.(standard|swiftlint|yamllint) (\.\w+)?
            | (eslint|stylelint)\.config\.\w+ | (biome|tslint|pyrightconfig|\.luarc)\.jsonc?
            | [tj]sconfig (\.[\w-]+)* \.json | \.?(ruff|clippy|deny|selene)\.toml | \.?mypy\.ini
            | \.?pylintrc | \.(flake8|luacheckrc|shellcheckrc|clang-tidy)
            | (phpstan[\w.-]*\.neon | \.?(psalm|phpcs)[\w-]*\.xml) (\.dist)?
            | (detekt|lint)-baseline\.xml | checkstyle/[^/]*\.xml | \.globalconfig | [^/]*\.ruleset
            | (checkstyle|pmd|spotbugs)[\w-]*\.xml | detekt\.yml | sonar-project\.properties ) $",
    ),
];

/// Such as `CI settings`, for a file that checks the code or instructs an agent.
pub fn kind_of_settings(path: &RelPath) -> Option<&'static str> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let pattern = |source| {
            let mut builder = RegexBuilder::new(source);
            builder.ignore_whitespace(true).unicode(false);
            builder.build().expect("it is well formed")
        };
        FILES.iter().map(|(_, source)| pattern(source)).collect()
    });
    let path = path.as_str().as_bytes();
    let index = PATTERNS.iter().position(|it| it.is_match(path))?;
    Some(FILES[index].0)
}

/// Whether a file is still run and read as it was, under a new name.
pub fn has_same_role(old: &RelPath, new: &RelPath) -> bool {
    let is_searched_for_tests = |path| {
        let grammar = Language::of(path, b"").and_then(Language::grammar);
        grammar.is_some_and(|it| it.is_searched_for_tests(path))
    };
    old.extension() == new.extension()
        && kind_of_settings(old) == kind_of_settings(new)
        && is_test_file(old) == is_test_file(new)
        && (!is_test_file(old) || is_searched_for_tests(old) == is_searched_for_tests(new))
}
