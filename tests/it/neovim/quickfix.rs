//! Walking the feedback.

use serde_json::json;

use super::*;

const ENTRIES: &str =
    "vim.tbl_map(function(item) return item.lnum .. item.type end, vim.fn.getqflist())";

#[test]
fn the_list_has_the_summarys_filter_and_order_and_flashes() {
    let nvim = Neovim::start_with(
        &with_spec(),
        "spec.md -c ReviewSummary",
        LONG_FLASH,
        (80, 24),
    );
    nvim.sees("▾ Goals")
        .keys("fs")
        .sees("sort: author")
        .keys("Q")
        .until(ENTRIES, json!(["5", "3E"]));
    nvim.sees("@bo [Bug, Critical] The retry limit");
    nvim.keys(":cnext<CR>")
        .is_at("spec.md:3")
        .until(FLASH, json!([3]));
    nvim.keys(":cprev<CR>")
        .is_at("spec.md:5")
        .until(FLASH, json!([5]));
}

#[test]
fn it_stays_current_keeps_its_place_and_touches_no_other_list() {
    let nvim = Neovim::start(&with_spec(), "spec.md -c 'ReviewSummary quickfix'");
    nvim.until(ENTRIES, json!(["3E", "5", "10"]))
        .keys(":cc 2<CR>")
        .is_at("spec.md:5");
    nvim.keys("ggo<!-- REVIEW: typed --><Esc>")
        .until(ENTRIES, json!(["2", "4E", "6", "11"]));
    nvim.until("vim.fn.getqflist({ idx = 0 }).idx", 3);

    nvim.keys(":vimgrep /Risks/j %<CR>2Gdd")
        .until("require('review-summary').status()", "2/3 unresolved");
    nvim.until("vim.fn.getqflist()[1].text", "## Risks")
        .keys(":silent colder<CR>")
        .until(ENTRIES, json!(["3E", "5", "10"]));
    nvim.keys(":silent cnewer<CR>Go<!-- REVIEW: later --><Esc>")
        .until("require('review-summary').status()", "3/4 unresolved");
    nvim.keys(":silent colder<CR>")
        .until(ENTRIES, json!(["3E", "5", "10", "11"]))
        .keys("Gdd");
    nvim.keys(":ReviewSummary quickfix workspace<CR>")
        .until(ENTRIES, json!(["1I", "3E", "5", "10"]));
    nvim.until("vim.fn.getqflist({ nr = '$' }).nr", 2);
}

#[test]
fn the_location_list_is_the_windows_own() {
    let nvim = Neovim::start_with(
        &with_spec(),
        "spec.md -c 'ReviewSummary loclist'",
        LONG_FLASH,
        (80, 24),
    );
    nvim.sees("[Location List]")
        .keys(":lnext<CR>")
        .is_at("spec.md:5")
        .until(FLASH, json!([5]))
        .until(ENTRIES, json!([]));
}

#[test]
fn next_and_prev_need_no_list() {
    let nvim = Neovim::start_with(&with_spec(), "spec.md", LONG_FLASH, (80, 24));
    for (way, place) in [
        ("next", "spec.md:3"),
        ("next", "spec.md:5"),
        ("prev", "spec.md:3"),
        ("prev", "spec.md:10"),
    ] {
        nvim.keys(&format!(":ReviewSummary {way}<CR>")).is_at(place);
    }
    nvim.until(FLASH, json!([10])).until(ENTRIES, json!([]));
    nvim.keys(":ReviewSummary workspace<CR>")
        .sees("▾ a.py")
        .keys("q:ReviewSummary next<CR>")
        .is_at("a.py:1");
}
