//! A shell's script as its simple commands, and which of their failures the script's status shows.
//!
//! Whatever is not understood hides a status, so a doubt can never become a pass.

use tree_sitter::{Node, Parser};

/// No command that an agent types is nested this deep, and the stack is not endless.
const MAX_DEPTH: usize = 200;

/// After one of these, a later command may not run, or may not be the program that it names.
const DIVERSIONS: &[&str] = &["alias", "eval", "exec", "exit", "return", "trap"];

/// These read all their input and do not fail, so under `pipefail` they hide nothing.
const PLAIN_FILTERS: &[&str] = &["cat", "tail", "tee"];

pub struct Step {
    /// Without quotes. Variables are not expanded.
    pub words: Vec<String>,
    /// Whether the script can exit with 0 only if this command ran, and did so too.
    pub shows_status: bool,
    /// Whether its output is redirected to a file that may be in the work tree.
    pub writes_file: bool,
}

/// In the order in which they are written.
pub fn steps(script: &str) -> Vec<Step> {
    let mut parser = Parser::new();
    let language = tree_sitter_bash::LANGUAGE.into();
    parser.set_language(&language).expect("the versions match");
    let Some(tree) = parser.parse(script, None) else {
        return Vec::new();
    };
    let mut walk = Walk {
        script,
        steps: Vec::new(),
        has_pipefail: false,
        is_diverted: tree.root_node().has_error(),
    };
    walk.visit(tree.root_node(), true, 0);
    walk.steps
}

struct Walk<'a> {
    script: &'a str,
    steps: Vec<Step>,
    has_pipefail: bool,
    /// No status is shown from here on.
    is_diverted: bool,
}

impl Walk<'_> {
    fn visit(&mut self, node: Node, is_shown: bool, depth: usize) {
        self.is_diverted |= depth > MAX_DEPTH || node.kind() == "function_definition";
        if depth > MAX_DEPTH {
            return;
        }
        if node.kind() == "command" {
            self.add_command(node, is_shown);
        }
        if node.kind() == "file_redirect"
            && self.writes_file(node)
            && let Some(step) = self.steps.last_mut()
        {
            step.writes_file = true;
        }
        let mut children = Vec::from_iter(node.named_children(&mut node.walk()));
        children.retain(|child| child.kind() != "comment");
        for (index, &child) in children.iter().enumerate() {
            let is_passed_on = is_shown && self.passes_status(node, child, &children[index + 1..]);
            self.visit(child, is_passed_on, depth + 1);
        }
    }

    /// Whether a failure of `child` is one of `parent`. `later` are the children after `child`.
    fn passes_status(&self, parent: Node, child: Node, later: &[Node]) -> bool {
        let has_token = |node: Node, token| {
            let mut cursor = node.walk();
            node.children(&mut cursor).any(|it| it.kind() == token)
        };
        match parent.kind() {
            "program" | "subshell" | "compound_statement" => {
                later.is_empty() && child.next_sibling().is_none_or(|it| it.kind() != "&")
            }
            "list" => has_token(parent, "&&"),
            "pipeline" => later
                .iter()
                .all(|&it| self.has_pipefail && self.is_plain(it)),
            // The grammar puts the `| tail` or the `|| true` after a here-document inside it.
            "redirected_statement" => later.iter().all(|it| it.kind() != "heredoc_redirect"),
            _ => false,
        }
    }

    fn add_command(&mut self, node: Node, is_shown: bool) {
        let mut parts = Vec::from_iter(node.child_by_field_name("name"));
        parts.extend(node.children_by_field_name("argument", &mut node.walk()));
        let words = Vec::from_iter(parts.into_iter().map(|part| self.word(part)));
        let program = words.first().map_or("", String::as_str);
        if program == "set" && words.iter().any(|word| word == "pipefail") {
            // Anywhere but at the top, the setting may be skipped, or end with its subshell.
            let is_at_top =
                node.start_byte() == 0 || node.parent().is_some_and(|it| it.kind() == "program");
            self.has_pipefail = is_at_top && !words.iter().any(|word| word.starts_with('+'));
        }
        self.is_diverted |= DIVERSIONS.contains(&program);
        self.steps.push(Step {
            words,
            shows_status: is_shown && !self.is_diverted,
            writes_file: false,
        });
    }

    fn is_plain(&self, filter: Node) -> bool {
        let name = filter.child_by_field_name("name");
        name.is_some_and(|name| PLAIN_FILTERS.contains(&self.word(name).as_str()))
    }

    fn writes_file(&self, redirect: Node) -> bool {
        let Some(destination) = redirect.child_by_field_name("destination") else {
            return false;
        };
        let path = self.word(destination);
        self.script[redirect.start_byte()..destination.start_byte()].contains('>')
            && destination.kind() != "number"
            && !path.starts_with("/dev/")
            && !path.starts_with("/tmp/")
    }

    fn word(&self, node: Node) -> String {
        let text = &self.script[node.byte_range()];
        shell_words::split(text).map_or(text.into(), |parts| parts.join(" "))
    }
}
