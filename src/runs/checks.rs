//! Which commands test, lint or build, and what a script's exit status says of them.

use std::path::{Path, PathBuf};

use super::shell::{self, Step};

/// Programs that only test, lint or build.
const CHECKERS: &str = "ava bats busted ctest eslint flake8 golangci-lint jest luacheck mocha mypy \
    ninja nox phpstan phpunit pylint pyright pytest rspec rubocop selene shellcheck staticcheck \
    tox tsc unittest vitest";

/// Programs whose first operand says what they do.
const TOOLS: &str = "bazel biome black bun cargo cmake composer dart deno dotnet flutter go mix next \
    node npm playwright pnpm prettier rails ruff stylua swift vite yarn zig";

/// Programs whose operands are all tasks.
const TASK_RUNNERS: &str = "gradle gradlew just make mvn mvnw rake sbt task";

/// A part of an operand, as in `test`, `lint:css` or `unit-tests`.
const TASKS: &str = "build check clippy compile e2e lint nextest test tests typecheck verify vet";

/// Words that go before another command.
const LAUNCHERS: &str = "bundle exec, bunx, c8, coverage run, env, hatch run, nice, npm exec, npx, \
    nyc, pdm run, pipenv run, pnpm exec, poetry run, python -m, time, timeout, uv run, uvx";

const FLAGS_WITH_A_VALUE: &str = "-C -k -s -u --dir --directory --extra --filter --group --package \
    --prefix --project --python --with --workspace";

const SHELLS: &str = "bash dash sh zsh";

/// With one of these flags, a program checks nothing.
const INQUIRIES: &str = "--collect-only --dry-run --help --version";

/// Flags that pick among a runner's tests, or say how to report them.
const NARROWING_FLAGS: &str = "-- -g -k -q -run -s -t -v -vv -x --exact --filter --grep --nocapture \
    --quiet --tb --testNamePattern --verbose";

/// Programs that change no file, unless their output is redirected to one.
const HARMLESS: &str = ". : cat cd cut date echo exit false grep head ls printf pwd rg set sleep \
    sort source tail tee true uniq wc which";
const HARMLESS_IN_GIT: &str = "add commit diff log push rev-parse show status";

/// What is known of a script that has a check in it: a command that tests, lints or builds.
#[derive(Debug, PartialEq)]
pub struct Checked {
    /// An exit status of 0 means that every check passed.
    shows_pass: bool,
    /// Any other status is a failure, and not that of a filter such as `grep`.
    shows_failure: bool,
    /// Whether another command may change files before the last check.
    pub may_edit_before: bool,
    /// The same, after the first check.
    pub may_edit_after: bool,
    /// Where its `cd` commands lead before the first check, and then the `-C` of our `run`.
    pub folder: PathBuf,
    /// The check is `review-summary run`, which records itself.
    pub is_our_run: bool,
    /// The command that `run` is given, if the script has no other check.
    pub given_to_run: Option<String>,
}

impl Checked {
    /// `None` if the script has no check. Each of `extra` is the start of a command that is one.
    pub fn of(script: &str, extra: &[&str]) -> Option<Checked> {
        let steps = steps_within_shells(script);
        let extra = Vec::from_iter(extra.iter().flat_map(|it| shell_words::split(it)));
        let are_checks = Vec::from_iter(steps.iter().map(|step| is_check(&step.words, &extra)));
        let first = are_checks.iter().position(|&it| it)?;
        let last = are_checks.iter().rposition(|&it| it)?;

        let our_run = split_our_run(launched(&steps[last].words));
        let mut checked = Checked {
            shows_pass: true,
            shows_failure: steps[last].shows_status,
            may_edit_before: false,
            may_edit_after: false,
            folder: PathBuf::new(),
            is_our_run: our_run.is_some(),
            given_to_run: None,
        };
        for (index, step) in steps.iter().enumerate() {
            if are_checks[index] {
                checked.shows_pass &= step.shows_status;
            } else if may_edit(step) {
                checked.may_edit_before |= index < last;
                checked.may_edit_after |= index > first;
            } else if let [program, folder] = step.words.as_slice()
                && program == "cd"
                && index < first
            {
                checked.folder.push(with_home(folder));
            }
        }
        if let Some((ours, given)) = our_run.filter(|_| first == last) {
            checked.given_to_run = Some(shell_words::join(given));
            let folder = ours.windows(2).find(|pair| pair[0] == "-C");
            checked.folder.extend(folder.map(|it| with_home(&it[1])));
        }
        Some(checked)
    }

    /// The status of the checks, given the script's.
    pub fn status(&self, of_script: i32) -> Option<i32> {
        let is_shown = match of_script {
            0 => self.shows_pass,
            _ => self.shows_failure,
        };
        is_shown.then_some(of_script)
    }
}

/// The script's steps, with those of each `sh -c SCRIPT` in its place.
fn steps_within_shells(script: &str) -> Vec<Step> {
    let mut steps = Vec::new();
    for step in shell::steps(script) {
        match launched(&step.words) {
            [shell, flags, inner, ..]
                if is_among(SHELLS, name_of(shell))
                    && flags.starts_with('-')
                    && flags.ends_with('c') =>
            {
                for mut inner in steps_within_shells(inner) {
                    inner.shows_status &= step.shows_status;
                    steps.push(inner);
                }
            }
            _ => steps.push(step),
        }
    }
    steps
}

fn is_check(words: &[String], extra: &[Vec<String>]) -> bool {
    let command = launched(words);
    let is_extra = |start: &Vec<String>| starts_with(words, start) || starts_with(command, start);
    let Some((program, args)) = command.split_first() else {
        return false;
    };
    if args.iter().any(|arg| is_among(INQUIRIES, arg)) {
        return false;
    }
    let program = name_of(program);
    is_among(CHECKERS, program)
        || (is_among(TOOLS, program) && is_checking_tool(program, args))
        || (is_task_runner(program) && has_checking_task(program, args))
        || split_our_run(command).is_some()
        || extra.iter().any(is_extra)
}

fn is_checking_tool(program: &str, args: &[String]) -> bool {
    let has_flag = |arg: &String| is_among("--build --check --test", arg);
    let mut operands = without_flags(args);
    if is_among("bun deno npm pnpm yarn", program)
        && operands
            .first()
            .is_some_and(|it| it == "run" || it == "task")
    {
        operands = without_flags(&operands[1..]);
    }
    let names_check = |operand: &String| is_task(operand) || is_among(CHECKERS, operand);
    operands.first().is_some_and(names_check) || args.iter().any(has_flag)
}

/// Whether adding `word` to a runner's command can only narrow the tests that run. That is so for a
/// file or a test's name, while `./...` and a flag such as `--ignored` or `--features` may add
/// tests.
pub fn adds_no_tests(word: &str) -> bool {
    let flag = word.split('=').next().unwrap_or(word);
    match word.starts_with('-') {
        true => is_among(NARROWING_FLAGS, flag),
        false => !word.ends_with("..."),
    }
}

pub fn is_task_runner(program: &str) -> bool {
    is_among(TASK_RUNNERS, name_of(program))
}

fn has_checking_task(program: &str, args: &[String]) -> bool {
    let tasks = without_flags(args);
    let builds_everything = program == "make" && tasks.first().is_none_or(|it| it == "all");
    builds_everything || tasks.iter().any(|task| is_task(task))
}

fn is_task(operand: &str) -> bool {
    let mut parts = operand.split([':', '-', '_']);
    !operand.contains('.') && parts.any(|part| is_among(TASKS, part))
}

/// If a command is `review-summary run`, its own words and those of the command that it is given.
fn split_our_run(command: &[String]) -> Option<(&[String], &[String])> {
    let (program, args) = command.split_first()?;
    let (subcommand, rest) = without_flags(args).split_first()?;
    let own_words = command.len() - without_flags(rest).len();
    let is_ours = name_of(program) == "review-summary" && subcommand == "run";
    is_ours.then(|| command.split_at(own_words))
}

fn may_edit(step: &Step) -> bool {
    let is_harmless = match step.words.as_slice() {
        [git, command, ..] if git == "git" => is_among(HARMLESS_IN_GIT, command),
        [program, ..] => is_among(HARMLESS, name_of(program)),
        [] => true,
    };
    step.writes_file || !is_harmless
}

/// The command that launchers such as `timeout 60 uv run` start.
fn launched(mut words: &[String]) -> &[String] {
    let launchers = LAUNCHERS
        .split(", ")
        .map(|it| Vec::from_iter(it.split(' ')));
    while let Some(launcher) = launchers.clone().find(|it| starts_with(words, it)) {
        words = without_flags(&words[launcher.len()..]);
    }
    words
}

/// From the first word on that is no flag, flag's value, assignment or number.
fn without_flags(mut words: &[String]) -> &[String] {
    while let [word, rest @ ..] = words {
        let is_operand = |first: char| !(first.is_ascii_digit() || "-+".contains(first));
        if word.starts_with(is_operand) && !word.contains('=') {
            break;
        }
        let value_words = usize::from(is_among(FLAGS_WITH_A_VALUE, word));
        words = rest.get(value_words..).unwrap_or_default();
    }
    words
}

/// The program is compared by its name alone.
fn starts_with(words: &[String], start: &[impl AsRef<str>]) -> bool {
    let (Some((program, args)), Some((wanted, wanted_args))) =
        (words.split_first(), start.split_first())
    else {
        return false;
    };
    let args = args.iter().take(wanted_args.len()).map(String::as_str);
    name_of(program) == name_of(wanted.as_ref()) && args.eq(wanted_args.iter().map(AsRef::as_ref))
}

/// Without its folder, or Python's version.
fn name_of(program: &str) -> &str {
    let name = program.rsplit('/').next().unwrap_or_default();
    if name.starts_with("python") {
        "python"
    } else {
        name
    }
}

fn with_home(folder: &str) -> PathBuf {
    match (Path::new(folder).strip_prefix("~"), std::env::home_dir()) {
        (Ok(below), Some(home)) => home.join(below),
        _ => folder.into(),
    }
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}
