//! Importing coverage, and the added lines that never ran.

use std::time::{Duration, SystemTime};

use super::*;

const NET: &str = "\
def fetch(url):
    if not url:
        log('none')
        return None
    # The usual case.
    return get(url)
";

const LINES: [(u32, u32); 5] = [(1, 1), (2, 9), (3, 0), (4, 0), (6, 9)];

pub fn with_new_file() -> Sandbox {
    let repo = project();
    repo.write("src/net.py", NET);
    repo
}

pub fn lcov(path: &str) -> String {
    let lines = String::from_iter(LINES.map(|(line, runs)| format!("DA:{line},{runs}\n")));
    format!("TN:\nSF:{path}\nFN:1,6,fetch\nBRDA:2,0,jump to line 3,0\n{lines}end_of_record\n")
}

fn cobertura(sources: &[&str], path: &str) -> String {
    let sources = String::from_iter(sources.iter().map(|it| format!("<source>{it}</source>")));
    let line = |(line, runs)| format!("<line number=\"{line}\" hits=\"{runs}\"/>\n");
    let lines = String::from_iter(LINES.map(line));
    format!(
        "<?xml version=\"1.0\" ?>\n<!DOCTYPE coverage SYSTEM \"coverage-04.dtd\">\n\
         <coverage><sources>{sources}</sources><packages><package><classes>\n\
         <class filename=\"{path}\"><methods><method><lines><line number=\"3\" hits=\"1\"/>\
         </lines></method></methods><lines>\n{lines}</lines></class>\n\
         </classes></package></packages></coverage>\n"
    )
}

fn go_profile(path: &str) -> String {
    let blocks = [
        "1.1,2.15 1 1",
        "2.15,4.20 2 0",
        "5.1,5.9 0 0",
        "6.2,6.20 1 0",
        "6.2,6.20 1 1",
    ];
    "mode: set\n".to_owned() + &String::from_iter(blocks.map(|it| format!("{path}:{it}\n")))
}

pub fn import(repo: &Sandbox, report: impl AsRef<[u8]>) -> String {
    let path = repo.home.join("report");
    std::fs::write(&path, report).unwrap();
    repo.run(&format!("import {}", path.display()))
}

fn uncovered(repo: &Sandbox) -> Vec<String> {
    pick(&repo.json("brief")["uncovered"], "path line end_line")
}

#[test]
fn each_format_and_each_way_to_name_a_file_gives_the_same_lines() {
    let reports: [fn(&str) -> String; 12] = [
        |_| lcov("src/net.py"),
        |_| format!("\u{feff}{}", lcov("./src/net.py").replace('\n', "\r\n")),
        |root| lcov(&format!("{root}/src/net.py")),
        |_| lcov("/builds/app/src/net.py"),
        |_| lcov(r"C:\app\src\net.py"),
        |_| lcov("src/net.py").replace("DA:2,9", "DA:2,0") + &lcov("src/net.py"),
        |_| cobertura(&[], "src/net.py"),
        |_| cobertura(&["", "."], "src/net.py"),
        |root| {
            cobertura(
                &[&format!("{root}/tests"), &format!("{root}/src")],
                "net.py",
            )
        },
        |_| cobertura(&["/builds/a&amp;b/src"], "net.py"),
        |_| go_profile("example.com/app/v2/src/net.py"),
        |_| go_profile("app/src/net.py").repeat(2),
    ];
    let repo = with_new_file();
    repo.write("net.py", NET);
    for report in reports {
        let report = report(repo.root.to_str().unwrap());
        assert_eq!(import(&repo, &report), "Imported the coverage of 1 file.");
        assert_eq!(uncovered(&repo), ["src/net.py 3 4"], "{report}");
        repo.run("prune --all");
        assert_eq!(uncovered(&repo), [""; 0]);
    }
}

#[test]
fn names_start_where_the_report_is_and_a_strangers_file_is_not_taken_for_ours() {
    let repo = with_new_file();
    repo.write("web/src/net.py", NET);
    repo.write("util.py", NET);
    let report = lcov("src/net.py") + &lcov("/usr/lib/other/util.py") + &lcov("gone/util.py");
    repo.write("web/coverage/lcov.info", report);
    let said = repo.run("import web/coverage/lcov.info");
    assert!(
        said.ends_with("Left out 2: not in this workspace."),
        "{said}"
    );
    assert_eq!(uncovered(&repo), ["web/src/net.py 3 4"]);

    repo.write("../clone/src/net.py", NET);
    let in_clone = repo.home.join("clone/src/net.py");
    let in_two_sources = cobertura(&["src", "web/src"], "net.py");
    for report in [
        lcov(in_clone.to_str().unwrap()),
        lcov("../clone/src/net.py"),
        in_two_sources,
    ] {
        repo.write("../report", report);
        repo.refuses("import ../report", "not in this workspace");
    }
}

#[test]
fn marks_follow_unchanged_lines_and_the_rest_is_unknown() {
    let repo = with_new_file();
    repo.git("switch -qc work");
    repo.write("other.py", "a = 1\nb = 2\n");
    repo.write("README.md", "# Net\n");
    import(&repo, lcov("src/net.py"));
    let totals = || repo.json("brief")["coverage"]["text"].clone();
    assert_eq!(totals(), "2 added lines never ran, 3 ran, 2 unknown");
    assert!(repo.run("brief").contains("    src/net.py:3-4\n"));
    assert_eq!(repo.listed("id"), [""; 0]);
    repo.run("check");

    repo.commit();
    let edited = NET.replace("'none'", "'no url'");
    repo.write("src/net.py", format!("import log\n{edited}"));
    assert_eq!(uncovered(&repo), ["src/net.py 5 5"]);
    assert_eq!(totals(), "1 added line never ran, 3 ran, 4 unknown");
    // These lines are not added, whether they ran or not.
    assert_eq!(
        repo.json("brief --since HEAD")["uncovered"],
        serde_json::json!([])
    );
}

#[test]
fn a_report_is_not_placed_on_another_text() {
    let repo = with_new_file();
    repo.write("../old", lcov("src/net.py"));
    let report = std::fs::File::open(repo.home.join("old")).unwrap();
    let earlier = SystemTime::now() - Duration::from_secs(60);
    report.set_modified(earlier).unwrap();
    assert!(warnings(&repo, "import ../old").contains("src/net.py has changed since the report"));
    import(&repo, lcov("src/net.py").replace("DA:6,", "DA:4000000000,"));
    assert_eq!(uncovered(&repo), [""; 0]);
    assert!(repo.json("brief")["coverage"].is_null());

    import(&repo, lcov("src/net.py"));
    repo.run("import ../old");
    assert_eq!(uncovered(&repo), ["src/net.py 3 4"]);
}

#[test]
fn a_report_with_no_age_is_left_out_once_the_lines_have_shifted() {
    let repo = project();
    let text = "def f():\n    run()\n\n".repeat(12) + "f()\n";
    let code = Vec::from_iter((1..=37).filter(|line| line % 3 != 0));
    let every_line = Vec::from_iter(1..=37);
    for lines in [code, every_line] {
        let records = String::from_iter(lines.iter().map(|line| format!("DA:{line},1\n")));
        let report = format!("SF:a.py\n{records}end_of_record\n");
        for (above, expected) in [("", "1 file"), ("import a\nimport b\n", "0 files")] {
            repo.write("a.py", format!("{above}{text}"));
            let said = import(&repo, &report);
            assert_eq!(said, format!("Imported the coverage of {expected}."));
        }
    }
}

#[test]
fn a_malformed_report_names_its_fault_and_stores_nothing() {
    let repo = with_new_file();
    let path = "src/net.py";
    let (lcov, xml, go) = (lcov(path), cobertura(&[], path), go_profile(path));
    for (report, fault) in [
        (
            lcov.replace("DA:3,0", "DA:3"),
            "line 7, `DA:3`, is not DA:LINE,COUNT",
        ),
        (lcov.replace("DA:3,0", "DA:3,x"), "line 7"),
        (lcov.replace("DA:3,0", "DA:-3,0"), "line 7"),
        (
            lcov.replace("DA:3,0", "junk"),
            "line 7, `junk`, is no record",
        ),
        (lcov.replace("SF:", "XX:"), "has no SF before it"),
        (lcov.replace("end_of_record", ""), "cut short"),
        ("TN:\n".into(), "has no lines"),
        (xml.replace("</coverage>", ""), "cut short"),
        (xml.replace("</class>", "</clas>"), "line 10"),
        (
            xml.replace("hits=\"0\"", "hits=\"none\""),
            "line 7: the `number` or the `hits`",
        ),
        (
            xml.replace("filename", "name"),
            "a <class> has no `filename`",
        ),
        (xml.replace(path, "&secret;"), "secret"),
        ("<report name=\"a\"/>".into(), "its root is <report>"),
        ("<coverage><project/></coverage>".into(), "Clover"),
        (go.replace("2.15,4.20", "2.15"), "line 3"),
        (go.replace("2.15,4.20", "4.1,2.1"), "line 3"),
        ("mode: set\n".into(), "has no lines"),
    ] {
        repo.write("../report", report);
        repo.refuses("import ../report", fault);
    }
    assert!(!repo.store().exists());
}
