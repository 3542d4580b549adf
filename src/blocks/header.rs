//! What a block's first lines say that it is, in the common languages.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// One that has a name.
    Function,
    /// A function without one, such as a test's body or a handler.
    Callback,
    /// A class, a module or the like, whose members have little to do with each other.
    Container,
    /// Any other block: a loop, a table, a rule.
    Block,
    Statement,
}

impl Role {
    pub fn is_function(self) -> bool {
        matches!(self, Role::Function | Role::Callback)
    }
}

macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| {
            let mut builder = RegexBuilder::new($pattern);
            builder.unicode(false).ignore_whitespace(true);
            builder.build().expect("it is well formed")
        });
    )*};
}

patterns! {
    /// `@Test(timeout = 5)`, on the line of what it annotates.
    ANNOTATIONS = r"^( @[\w.]+ (\([^)]*\))? \s+ )+";
    /// `pub(crate) async fn name`, `def name`, `func (r *T) name`.
    FUNCTION_WORD = r#"^( [\w"]+ (\(\w+\))? \s+ )*
        (fn|defp?|func|fun|function\*?|sub|proc) \s+ [\w(<`$]"#;
    /// `const name = async (a) => {`, `name: function (a) {`.
    ASSIGNED_FUNCTION = r"^[\w.$\[\]\s<>,:?]+ [=:] \s* (async\s*)?
        ( function\b | func\( | (\(.*\)|\w+) \s* (:[^=]*)? => )";
    /// `public class Name`, `impl<T> Name`.
    CONTAINER_WORD = r"^( [\w@]+ (\(\w+\))? \s+ )*
        (class|interface|trait|impl|mod|module|defmodule|namespace|record
        |extension|protocol) [\s<]";
    /// These words can also start the return type of a function.
    TYPE_WORD = r"^( \w+ (\(\w+\))? \s+ )* (struct|enum|union|object) \s [^(]*$";
    TEST_GROUP = r"^(\w+\.)? (describe|context|suite) \b";
    CONTROL_WORD = r"^(if|else|elif|for|foreach|while|switch|match|case|when|try|catch|do|with|using
        |lock|return|throw|new|await|yield) \b | ^synchronized \s* \(";
    /// `int name(int a) throws E {`, where the brackets close before the body opens.
    SIGNATURE = r"^[^=(]* [\w>] \s* \( ( [^()] | \( ([^()] | \([^()]*\))* \) )* \)
        [^;=.]* (\.\w+ [^;=.(]*)* \{";
    /// `var name: Type {`, `public int Name {`, `int get name {`: a function with no brackets.
    PROPERTY = r"^( (@?\w+ \s+)* var \s+ \w+ \s* : [^=]*
        | (public|private|protected|internal) \s [^=(:]*
        | [^=(:]* \bget \s [^=(:]* ) [\w>\]?] \s* \{$";
    CALLBACK = r"=> | -> | \bfunc(tion)? \s* \( | \bdo \s* (\|.*\|)? $";
    /// `} else {`, `end`, `{` on a line of its own, and the like.
    CONTINUATION = r"^( [{})\]:.,] | (end|else|elif|elsif|except|finally|catch|rescue|ensure|where
        |throws|fi|done|esac) \b \s* ($|[^\s=]) )";
    /// `@decorator`, `#[attribute]`, `[Attribute]`, `template <class T>`.
    DECORATOR = r"^( @ | \#\[ | \[[A-Z] | template \s* < ) .* [^;] $";
    BARE_TYPE = r"^[\w\s*&]+$";
    /// `#ifdef X` and `retry:` stand in the first column wherever they are.
    UNINDENTED = r"^( \s* \# \s* (if|ifdef|ifndef|else|elif|endif|pragma|region|endregion) \b
        | (out|err|error|fail|done|end|exit|cleanup|retry|again) \w* : \s* $ )";
}

/// `header` is a statement's lines up to where its body opens, joined with spaces.
pub fn role(header: &[u8], has_more_lines: bool) -> Role {
    let skipped = ANNOTATIONS.find(header).map_or(0, |found| found.end());
    let header = &header[skipped..];
    let is_control = CONTROL_WORD.is_match(header);
    let matches_any =
        |patterns: [&LazyLock<Regex>; 3]| patterns.iter().any(|it| it.is_match(header));
    let is_declaration_only = !has_more_lines && header.ends_with(b";");
    if is_declaration_only {
        Role::Statement
    } else if FUNCTION_WORD.is_match(header) && !is_control {
        Role::Function
    } else if matches_any([&CONTAINER_WORD, &TYPE_WORD, &TEST_GROUP]) {
        if has_more_lines {
            Role::Container
        } else {
            Role::Statement
        }
    } else if !is_control && matches_any([&SIGNATURE, &ASSIGNED_FUNCTION, &PROPERTY]) {
        Role::Function
    } else if !has_more_lines {
        Role::Statement
    } else if CALLBACK.is_match(header) {
        Role::Callback
    } else {
        Role::Block
    }
}

/// In Ruby or Julia nothing ends a class's header, so it would run into its first method's.
pub fn opens_container(line: &[u8]) -> bool {
    CONTAINER_WORD.is_match(line) && !FUNCTION_WORD.is_match(line) && !line.contains(&b'(')
}

/// Whether the body opens after this line of a header. `is_open` is whether a `(` still is.
pub fn ends_header(line: &[u8], is_open: bool) -> bool {
    match line.last() {
        Some(b'{') => true,
        Some(b':' | b';') => !is_open,
        _ => line.ends_with(b" do"),
    }
}

/// Whether a line goes on with the statement above, although it is not indented further.
pub fn continues(line: &[u8]) -> bool {
    CONTINUATION.is_match(line)
}

/// Whether a line belongs to the item directly below it, which has this role.
pub fn leads(line: &[u8], role: Role) -> bool {
    DECORATOR.is_match(line) || (role == Role::Function && BARE_TYPE.is_match(line))
}

/// Whether a whole line's indentation says nothing of its block.
pub fn is_unindented(line: &[u8]) -> bool {
    // This is asked of every line, and the pattern is slow to say no.
    let text = line.trim_ascii();
    (text.starts_with(b"#") || text.ends_with(b":")) && UNINDENTED.is_match(line)
}
