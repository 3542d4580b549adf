mod definitions;
mod frameworks;
mod reuse;
mod tokens;

use super::*;

#[track_caller]
fn parsed(path: &str, text: &str) -> Arc<Syntax> {
    let syntax = parse(&RelPath::new(path).unwrap(), text.as_bytes());
    syntax.unwrap_or_else(|why| panic!("{path} {why}"))
}

#[test]
fn a_text_without_syntax_says_why() {
    let deep = format!("x = {}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (path, text, expected) in [
        ("a.dart", "int a;", Unparsed::UnknownLanguage),
        ("run", "#!/usr/bin/perl\n", Unparsed::UnknownLanguage),
        ("a.rs", "fn a( {", Unparsed::Invalid),
        ("a.c", "int a = 1", Unparsed::Invalid),
        ("a.py", &"\n".repeat(MAX_BYTES + 1), Unparsed::TooLarge),
        ("a.js", &deep, Unparsed::TooDeep),
    ] {
        let result = parse(&RelPath::new(path).unwrap(), text.as_bytes());
        assert_eq!(result.err(), Some(expected), "{path}");
    }
}

#[test]
fn valid_code_that_a_grammar_fails_on_is_parsed_and_keeps_its_bytes() {
    for (path, text) in [
        ("a.ts", "const a = await b<typeof import('./c')>();"),
        ("a.h", "class A_EXPORT B { A_NODISCARD int c() const; };"),
        ("a.cpp", "#if __has_include(<a/b.h>)\n#endif\n"),
        ("a.c", "void a(void) { FOR_EACH(b, c) { d(); } }"),
        (
            "a.cc",
            "class A { MOCK_METHOD(int, B, (int c), (const)); };",
        ),
        ("a.h", "class A { int b GUARDED_BY(c); };"),
        ("a.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"),
        ("a.kt", "class A {\n object B { val c = 1 }\n}\n"),
        ("a.swift", "let a = b(())\n"),
        ("a.sh", "cat > a <<<\"b\"\n"),
    ] {
        let syntax = parsed(path, text);
        let kept = String::from_iter(syntax.tokens().iter().map(|it| &text[it.range.clone()]));
        assert_eq!(kept.replace(' ', ""), text.replace([' ', '\n'], ""));
    }
}

#[test]
fn a_script_is_known_by_its_first_line() {
    let script = parsed("bin/run", "#!/usr/bin/env -S python3.12 -u\n");
    assert_eq!(script.language(), Language::Python);
}

#[test]
fn one_content_is_parsed_once_for_each_language() {
    let first = parsed("a.js", "once();");
    assert!(Arc::ptr_eq(&first, &parsed("b.js", "once();")));
    assert_eq!(parsed("a.lua", "once();").language(), Language::Lua);
}
