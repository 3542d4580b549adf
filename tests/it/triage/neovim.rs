//! The float, in real Neovim.

use super::*;

/// Whether the float is open over the reading tab.
const IS_OVER_DIFF: &str = "vim.fn.tabpagenr() == 2 and vim.fn.win_gettype() == 'popup'";

impl Project {
    /// With the scripted agent set, and these answers queued.
    fn neovim(&self, answers: &[Value], args: &str) -> Neovim {
        Neovim::start_with(
            self,
            args,
            &format!("options.agent = {:?}", self.agent(answers)),
            (80, 24),
        )
    }
}

fn two_themes() -> Value {
    let theme = |title: &str, category: &str, items: &[usize]| {
        let complaints: Vec<_> = items
            .iter()
            .map(|item| json!({ "item": item, "severity": "Important" }))
            .collect();
        json!({
            "title": title,
            "intent": "Get on with their work",
            "category": category,
            "complaints": complaints,
        })
    };
    json!({ "themes": [
        theme("PDF export is cut short", "Bug", &[1, 2]),
        theme("Wishes", "Feature", &[3, 4, 5]),
    ] })
}

#[test]
fn the_whole_path_goes_from_feedback_to_a_diff() {
    let project = Project::new();
    let files =
        json!({ "files": [{ "path": "app/export.py", "reason": "Keeps only the first page" }] });
    let neovim = project.neovim(
        &[two_themes(), files, options(modify("app/export.py")), fix()],
        "app/billing.py",
    );
    neovim.keys(":ReviewSummary triage feedback.csv<CR>").shows(
        "Read           5 items, as CSV
         Columns        customer, text
         Text column    text
         Source column  customer",
    );

    neovim
        .keys(">")
        .sees("[2 Themes]")
        .keys("a")
        .sees("Flagged")
        .shows(
            "▸  2  PDF export is cut short                Bug          Important        2
               Get on with their work",
        );
    neovim.keys(">").sees("[3 Files]").shows(
        "app/export.py                              coverage: none (from tests)
           Keeps only the first page
           L4 TODO: page breaks
         ▸ 2 files read and set aside",
    );
    neovim.until(
        "vim.tbl_map(function(item) return item.lnum end, vim.fn.getqflist())",
        json!([3, 4]),
    );

    neovim
        .keys(">")
        .sees("[4 Options]")
        .sees("! no test coverage: app/export.py");
    neovim
        .keys(">")
        .sees("pick an option first")
        .keys("B")
        .sees("> choose 2:B");
    neovim
        .keys(">")
        .sees("[5 Apply]")
        .keys(">")
        .sees("No test covers app/export.py")
        .keys("n")
        .sees_no("No test covers");
    assert_eq!(project.read("app/export.py"), EXPORT);

    neovim
        .keys(">")
        .sees("No test covers app/export.py")
        .keys("y")
        .sees_no("No test covers")
        .until(IS_OVER_DIFF, true)
        .shows(
            "It answers
         #1 Imke Voss  The PDF export stops after one page
         #2 c-2041     Export to PDF is missing pages.",
        );
    neovim
        .until("vim.bo.filetype", "review-summary-triage")
        .keys("q")
        .holds(&EXPORT.replace("[:1]", ""));
    neovim.sees("lines unread").sees("[:1]");
}

#[test]
fn the_table_is_edited_with_keys_and_resumes_after_a_restart() {
    let project = Project::grouped();
    let neovim = Neovim::start(&project, "");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("A draft by the built-in analyst");
    neovim
        .keys("/search is slow  <CR><CR>")
        .sees("#4 c-3077")
        .keys("/#4<CR>s")
        .sees("▸  4");
    neovim
        .keys("/dark theme  <CR>e")
        .sees("Relabel theme 3")
        .keys("1")
        .sees_no("Relabel")
        .sees("Feature      Critical");
    neovim
        .keys("x")
        .sees("●  3")
        .keys("/missing pages  <CR>m")
        .sees_no("dark theme  ");
    neovim
        .keys("e")
        .sees("Relabel theme 1")
        .keys("t")
        .sees("Title of theme 1")
        .keys("!<C-s>")
        .sees("1  Export to PDF is missing pages!");
    neovim.quit(":qa<CR>");
    let expected = [
        "Export to PDF is missing pages! Critical [1,2,5]",
        "The search is slow Important [2,3]",
        "Searching is slow with many notes Important [4]",
    ];
    assert_eq!(project.themes("title severity items"), expected);
    Neovim::start(&project, "")
        .keys(":ReviewSummary triage<CR>")
        .sees("1  Export to PDF is missing pages!");
}

#[test]
fn a_selection_is_taken_in_and_a_vague_one_is_asked_about() {
    let project = Project::new();
    let neovim = Neovim::start(&project, "");
    neovim
        .keys("iSearch is slow<CR>This is terrible<Esc>V:ReviewSummary triage<CR>")
        .sees("(lines 2-2)");
    neovim
        .sees("What were the users trying to do?")
        .keys(">")
        .sees("save")
        .keys("Export a PDF<C-s>")
        .sees("1  Export a PDF");
    assert_eq!(pick(&project.show()["items"], "text"), ["This is terrible"]);
}

#[test]
fn another_column_can_be_taken_and_an_earlier_triage_resumed() {
    let project = Project::scanned();
    let neovim = Neovim::start(&project, "feedback.csv");
    neovim
        .keys(":ReviewSummary triage %<CR>")
        .sees("Source column  customer")
        .keys("s")
        .sees("Who gave it is in");
    neovim
        .keys("3")
        .sees("none, so each item is its own")
        .keys("gh")
        .sees("5 items, at files")
        .keys("3")
        .sees("[3 Files]");
}

#[test]
fn files_are_added_dropped_and_opened() {
    let project = Project::scanned();
    let neovim = Neovim::start(&project, "");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[3 Files]")
        .keys("a")
        .sees("Add to theme 1:");
    neovim
        .keys("app/billing.py<CR>")
        .sees("Added by hand")
        .keys("/set aside<CR><CR>/text.py<CR>D")
        .sees_no("set aside");
    neovim
        .keys("/TODO<CR><CR>")
        .is_at("app/export.py:4")
        .sees_no("[3 Files]");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[3 Files]")
        .keys("Q")
        .sees("app/billing.py|1| [1 Export to PDF is missing pages] Added");
}

#[test]
fn long_work_shows_progress_and_can_be_cancelled() {
    let project = Project::scanned();
    let neovim = project.neovim(&[], "");
    agent::hang(&project);
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[3 Files]")
        .keys(">")
        .sees("Asking the agent for the options of theme 1");
    let child = agent::wait_for_child(&project);
    neovim
        .keys("q")
        .sees_no("[3 Files]")
        .keys(":ReviewSummary triage<CR>")
        .sees("<C-c> cancel");
    neovim.keys("\x03").sees("cancelled").sees("> propose");
    agent::wait_until_ended(&project, &child);
}

#[test]
fn quitting_ends_the_agent() {
    let project = Project::scanned();
    let neovim = project.neovim(&[], "");
    agent::hang(&project);
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[3 Files]")
        .keys(">");
    let child = agent::wait_for_child(&project);
    neovim.quit(":qa<CR>");
    agent::wait_until_ended(&project, &child);
}

#[test]
fn a_rejected_answer_is_shown_and_a_rule_can_be_saved() {
    let project = Project::scanned();
    let bad = options(modify("app/billing.py"));
    let neovim = project.neovim(&[bad.clone(), bad], "");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[3 Files]")
        .keys(">")
        .sees("- option A: app/billing.py was not read");
    neovim
        .keys("!")
        .sees("never do again?")
        .keys("Touch billing<C-s>")
        .sees("saved in .review-summary/rules.md");
    assert!(
        project
            .read(".review-summary/rules.md")
            .ends_with("- Touch billing\n")
    );
}

#[test]
fn with_no_agent_the_prompt_is_copied_and_the_answer_pasted() {
    let project = Project::scanned();
    let neovim = Neovim::start(&project, "");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[3 Files]")
        .keys(">")
        .sees("this step needs an agent");
    neovim
        .keys("y")
        .until(r#"vim.fn.getreg('"'):match('[^\n]*')"#, "# Task: options");
    let paste = |answer: Value| {
        neovim
            .keys("p")
            .sees("Paste the model's answer")
            .keys(&format!("\x1b[200~{answer}\x1b[201~"))
            .holds(&answer.to_string())
            .keys("<C-s>")
    };
    paste(options(modify("app/export.py")))
        .sees_no("Paste the")
        .sees("[4 Options]")
        .keys("A>")
        .sees("[5 Apply]");
    paste(fix())
        .sees("No test covers")
        .keys("y")
        .sees("It answers");
    assert_eq!(project.read("app/export.py"), EXPORT.replace("[:1]", ""));
}

#[test]
fn a_file_with_an_unsaved_buffer_is_not_written() {
    let project = Project::chosen(modify("app/export.py"));
    let neovim = project.neovim(&[fix()], "app/export.py");
    neovim
        .keys("x:ReviewSummary triage<CR>")
        .sees("[5 Apply]")
        .keys(">")
        .sees("app/export.py has unsaved changes");
    assert_eq!(project.read("app/export.py"), EXPORT);
}

#[test]
fn with_no_triage_yet_the_buffer_is_offered_and_nothing_is_stored_unasked() {
    let project = Project::new();
    let neovim = Neovim::start(&project, "feedback.csv");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("no triage here yet")
        .keys("<Esc>")
        .sees_no("no triage here");
    neovim
        .keys(":ReviewSummary triage missing.csv<CR>")
        .sees("cannot read missing.csv")
        .keys("q")
        .sees_no("Take in");
    assert!(!project.store().exists());
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("no triage here yet")
        .keys("b")
        .sees("5 items, as CSV");
}

#[test]
fn a_choice_is_taken_back_to_get_past_its_theme() {
    let project = Project::both_chosen();
    let neovim = project.neovim(&[fix_search()], "");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("[5 Apply]")
        .keys(">")
        .sees("No test covers")
        .keys("n");
    neovim
        .sees_no("No test covers")
        .keys("/missing pages  <CR>A")
        .sees("> choose 1:none");
    neovim
        .keys(">")
        .sees("> apply")
        .keys(">")
        .until(IS_OVER_DIFF, true);
    // The other theme's options fill the float, so it has to scroll to what was answered.
    neovim.sees("> review").sees("#4 c-3077");
    assert_eq!(
        project.themes("id chosen applied")[..2],
        ["1 null false", "2 A true"]
    );
}

#[test]
fn the_float_is_as_wide_as_the_summary() {
    let project = Project::grouped();
    let neovim = Neovim::start(&project, "");
    neovim.keys(":ReviewSummary triage<CR>").sees("[2 Themes]");
    for (columns, width) in [(120, 118), (160, 116), (80, 78)] {
        neovim
            .resize(columns, 24)
            .until("vim.api.nvim_win_get_width(0)", width);
    }
}

#[test]
fn a_file_in_another_encoding_is_refused_with_a_remedy_that_works_in_neovim() {
    let project = Project::new();
    project.write("old.txt", b"The caf\xe9 page is slow\nSearch is slow\n");
    let neovim = Neovim::start(&project, "");
    neovim
        .keys(":ReviewSummary triage old.txt<CR>")
        .sees("line 1 is not UTF-8")
        .sees("++enc=cp1252")
        .keys("q");
    neovim
        .sees_no("Take in")
        .keys(":silent edit ++enc=cp1252 old.txt<CR>:ReviewSummary triage %<CR>");
    neovim.sees("#1 The café page is slow");
}

#[test]
fn a_theme_is_declined_skipped_and_approved_later_with_keys() {
    let project = Project::grouped();
    project.run("triage approve 1");
    let files = json!({ "files": [{ "path": "app/search.py", "reason": "Scans every note" }] });
    let answers = [
        decline("no code change"),
        files,
        options(modify("app/search.py")),
    ];
    let neovim = project.neovim(&answers, "");
    neovim
        .keys(":ReviewSummary triage<CR>")
        .sees("Held. Press a on one to approve it.");
    neovim
        .keys(">")
        .sees("needs no code change")
        .sees("The printer's driver cuts it.");
    neovim.keys("/is slow<CR>a").sees("Scans every note");
    neovim.keys("R").sees("minimal patch");
    neovim
        .keys("s")
        .sees("Skipped. Press s to bring it back.")
        .sees_no("minimal patch");
    neovim.keys("s").sees("minimal patch");
}
