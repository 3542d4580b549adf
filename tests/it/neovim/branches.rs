//! What Neovim shows as branches come and go.

use super::*;

#[test]
fn a_branch_switch_is_noticed_however_refs_are_stored() {
    for format in ["files", "reftable"] {
        let repo = Sandbox::folder();
        // A git before 2.45 knows no reftable, and passes over this variable.
        let mut init = repo.program("git");
        init.args(["init", "-q"])
            .env("GIT_DEFAULT_REF_FORMAT", format);
        assert!(init.status().unwrap().success());
        repo.write("a.rs", numbered(3));
        repo.commit();
        repo.git("switch -qc work");
        repo.run("annotate a.rs:2 -m note");

        let nvim = Neovim::start(&repo, "a.rs -c 'ReviewSummary review'");
        nvim.sees("1 annotation");
        repo.git("switch -q main");
        nvim.sees_no("1 annotation");
        repo.git("switch -q work");
        nvim.sees("1 annotation");
    }
}

#[test]
fn the_summary_names_another_review_of_the_same_work() {
    let repo = with_changes();
    repo.run("annotate a.rs:9 -m unchecked --severity critical");
    repo.git("switch -q --detach");
    Neovim::start(&repo, "a.rs -c 'ReviewSummary review'")
        .sees("review 1, of the branch main")
        .sees("unchecked");
}

#[test]
fn start_can_follow_a_branch() {
    let repo = with_changes();
    repo.git("branch dev");
    let nvim = Neovim::start(&repo, "a.rs");
    nvim.keys(":ReviewSummary start dev --follow<CR>")
        .sees("and follows it");
    nvim.keys(":checkhealth review-summary<CR>G")
        .sees("git was found, version");
}
