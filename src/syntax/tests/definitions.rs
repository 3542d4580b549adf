use super::*;

/// Each definition is `kind parent/name lines: signature`.
#[track_caller]
fn check(path: &str, text: &str, expected: &[&str]) {
    let syntax = parsed(path, text);
    let definitions = syntax.definitions();
    let mut found = Vec::new();
    for it in definitions {
        let kind: &str = it.kind.into();
        let parent = it.parent.map_or("", |index| &definitions[index].name);
        let lines = format!("{}-{}", it.rows.start + 1, it.rows.end);
        let signature = &text[it.signature.clone()];
        found.push(format!("{kind} {parent}/{} {lines}: {signature}", it.name));
    }
    assert_eq!(found, expected, "{path}");
}

#[test]
fn a_definition_has_its_decorators_and_the_comments_directly_above() {
    check(
        "a.rs",
        "// Apart.\n\nconst A: u8 = 1; // Of A.\nimpl<T> B<T> {\n/// Why.\n#[inline]\nfn c(d: u8) {\n}\n}",
        &[
            "constant /A 3-3: const A: u8",
            "module /B 4-9: impl<T> B<T>",
            "function B/c 5-8: fn c(d: u8)",
        ],
    );
    check(
        "a.py",
        "A = 1\nclass B(C):\n  @d\n  def e(f):\n    g = 2\n",
        &[
            "constant /A 1-1: A",
            "type /B 2-5: class B(C)",
            "function B/e 3-5: def e(f)",
        ],
    );
    check(
        "a.ts",
        "// Why.\nexport const a = (b: B) => {\n};\ninterface B {}\nclass C {\n@d\ne() {}\n}",
        &[
            "function /a 1-3: a = (b: B) =>",
            "type /B 4-4: interface B",
            "type /C 5-8: class C",
            "function C/e 6-7: e()",
        ],
    );
    check(
        "a.cpp",
        "template <class T>\nT &A::b(int c) {\n}\n",
        &["function /b 1-3: T &A::b(int c)"],
    );
}

#[test]
fn every_language_has_definitions() {
    check(
        "a.js",
        "a.b = function (c) {};",
        &["function /b 1-1: a.b = function (c)"],
    );
    check(
        "a.tsx",
        "const A = () => <b/>;",
        &["function /A 1-1: A = () =>"],
    );
    check(
        "a.go",
        "package a\nconst B = 1\nfunc (c C) D() {}\n",
        &["constant /B 2-2: B", "function /D 3-3: func (c C) D()"],
    );
    check(
        "a.java",
        "class A { void b() {} }",
        &["type /A 1-1: class A", "function A/b 1-1: void b()"],
    );
    check(
        "a.c",
        "#define A 1\nint *b(void) {}",
        &[
            "constant /A 1-1: #define A",
            "function /b 2-2: int *b(void)",
        ],
    );
    check(
        "a.cs",
        "class A { int B { get; } }",
        &["type /A 1-1: class A", "function A/B 1-1: int B"],
    );
    check(
        "a.rb",
        "module A\ndef b(c)\nd\nend\nend",
        &["module /A 1-5: module A", "function A/b 2-4: def b(c)"],
    );
    check(
        "a.php",
        "<?php function a($b) {}",
        &["function /a 1-1: function a($b)"],
    );
    check(
        "a.kt",
        "class A {\nfun b(c: C) {}\n}\n",
        &["type /A 1-3: class A", "function A/b 2-2: fun b(c: C)"],
    );
    check(
        "a.swift",
        "func a(b: B) -> C {}\n",
        &["function /a 1-1: func a(b: B) -> C"],
    );
    check(
        "a.lua",
        "function M.a(b)\nc()\nend",
        &["function /a 1-3: function M.a(b)"],
    );
    check("a.sh", "a() {\nb\n}\n", &["function /a 1-3: a()"]);
}

#[test]
fn a_section_holds_those_of_lower_levels() {
    check(
        "a.md",
        "\u{feff}# A\n## `B`\n```\n# c\n```\n\n# D\n",
        &[
            "section /A 1-5: # A",
            "section A/B 2-5: ## `B`",
            "section /D 7-7: # D",
        ],
    );
}

#[test]
fn a_reference_is_a_name_in_code() {
    let text = "fn a(b: C) { b.d(\"e\") } // f";
    let syntax = parsed("a.rs", text);
    let names = syntax.references().iter().map(|it| &text[it.clone()]);
    assert_eq!(Vec::from_iter(names), ["b", "C", "b", "d"]);
}

#[test]
fn a_function_is_private_by_its_language_or_by_its_place() {
    for (path, text) in [
        ("a.rs", "pub fn open() { pub fn local() {} } fn shut() {}"),
        ("a.py", "def open(): pass\ndef _shut(): pass"),
        ("a.ts", "class A { open() {} private shut() {} }"),
        (
            "a.java",
            "class A { void open() {} private void shut() {} }",
        ),
        ("a.c", "void open() {} static void shut() {}"),
        ("a.lua", "function M.open() end local function shut() end"),
    ] {
        let syntax = parsed(path, text);
        let functions = syntax
            .definitions()
            .iter()
            .filter(|it| it.kind == DefinitionKind::Function);
        let public = functions.filter(|it| !it.is_private).map(|it| &it.name);
        assert_eq!(Vec::from_iter(public), ["open"], "{path}");
    }
}
