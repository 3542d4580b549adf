//! The order of reading, and what Neovim is given.

use serde_json::json;

use crate::harness::*;

const IN_ORDER: [&str; 10] = [
    "docs/plans/limits.md",
    "src/z_limits.py",
    "src/m_client.py",
    "src/a_main.py",
    "src/b_alone.py",
    "src/a_formatted.py",
    "tests/test_z_limits.py",
    "tests/test_a_main.py",
    "README.md",
    "uv.lock",
];

fn layered() -> Sandbox {
    let repo = Sandbox::repo(&[("src/a_formatted.py", "x = f(1,2)\n"), ("README.md", "a\n")]);
    let texts = [
        "# Limits\n",
        "def limit():\n    return 3\n",
        "def fetch():\n    return limit()\n",
        "print(fetch(), limit())\n",
        "print(1)\n",
        "x = f(1, 2)\n",
        "def test_it():\n    assert True\n",
        "def test_it():\n    assert False\n",
        "b\n",
        "c\n",
    ];
    for (path, text) in IN_ORDER.iter().zip(texts) {
        repo.write(path, text);
    }
    repo
}

#[test]
fn the_plan_comes_first_and_each_definition_before_its_uses() {
    let brief = layered().json("brief");
    assert_eq!(pick(&brief["files"], "path"), IN_ORDER);
    assert_eq!(brief["files"][0]["group"], "plan");
    assert_eq!(brief["lines"]["mechanical"], 2);
}

#[test]
fn in_a_circle_the_lightest_use_gives_way() {
    let repo = Sandbox::repo(&[]);
    repo.write("a.py", "def a():\n    return b() + b()\n");
    repo.write("b.py", "def b():\n    return c() + c()\n");
    repo.write("c.py", "def c():\n    return a()\n");
    assert_eq!(
        pick(&repo.json("brief")["files"], "path"),
        ["c.py", "b.py", "a.py"]
    );
}

#[test]
fn the_tab_keeps_its_order_until_a_key_asks_for_the_order_by_path() {
    let repo = layered();
    let nvim = Neovim::start_with(&repo, "", "", (160, 40));
    nvim.keys("\\rr").sees(" Brief · ");
    nvim.keys("<CR>")
        .sees("1/10 docs/plans/limits.md")
        .sees("Plans and specs (1)");
    // The uses now run the other way.
    repo.write("src/z_limits.py", "print(run(), run())\n");
    repo.write("src/a_main.py", "def run():\n    pass\n");
    repo.write("src/a_new.py", "print(2)\n");
    nvim.sees("1/11 docs/plans/limits.md");
    nvim.keys("gV").sees("✓").sees("Plans and specs (1)");
    nvim.keys(":e src/z_limits.py<CR>")
        .sees("2/11 src/z_limits.py");
    nvim.keys("gO").sees("7/11 src/z_limits.py");
    nvim.keys("gO").sees("2/11 src/z_limits.py");
}

#[test]
fn diff_steps_in_the_order_that_the_option_names() {
    let repo = layered();
    let nvim = Neovim::start(&repo, "docs/plans/limits.md");
    nvim.keys(":ReviewSummary diff<CR>")
        .sees("1/10 docs/plans/limits.md");
    nvim.keys(":ReviewSummary diff next<CR>")
        .sees("2/10 src/z_limits.py");
    nvim.lua("vim.g.review_summary = vim.tbl_extend('force', vim.g.review_summary or {}, { order = 'path' })");
    nvim.keys(":ReviewSummary diff prev<CR>")
        .sees("5/10 src/m_client.py");
}

#[test]
fn neovim_is_given_the_same_brief() {
    let repo = layered();
    let tab = serde_json::from_value(json!({ "number": 1, "since": "base" })).unwrap();
    let brief = repo.request(review_summary::brief::GetTabBrief { tab });
    assert_eq!(json!(brief.brief), repo.json("brief"));
}

#[test]
fn a_reverted_hunk_that_is_back_is_an_alert() {
    let repo = Sandbox::repo(&[("a.rs", &numbered(9))]);
    let changed = numbered(9).replace("let value_4", "sleep(5);\nlet value_4");
    let changed = changed.replace("let value_8 = compute_8(input_8);\n", "");
    repo.write("a.rs", &changed);
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":%ReviewSummary revert<CR>")
        .sees("Tell the agent");
    nvim.keys("n")
        .sees_no("Tell the agent")
        .keys(":w<CR>")
        .sees("written");
    repo.run("submit --verdict revise -m again");
    repo.replace("a.rs", "let value_1", "sleep(6);\nlet value_1");
    assert_eq!(pick(&repo.json("brief")["alerts"], "kind"), [""; 0]);

    repo.write("a.rs", changed.replace("sleep(5);", "    sleep( 5 );"));
    assert_eq!(
        pick(&repo.json("brief")["alerts"], "kind side line"),
        ["redone new 4", "redone old 8"]
    );
}
