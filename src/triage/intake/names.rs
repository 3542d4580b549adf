//! What a column's name says of it.

/// Names in the form of [`meaning`], the likeliest first.
pub const TEXT: &str = "\
    reviewtext reviewbody text feedback feedbacktext review comment message body comments content \
    description complaint verbatim response";
pub const TITLE: &str = "reviewtitle title subject headline";
pub const STARS: &str = "starrating stars rating imrating reviewrating score";
pub const SOURCE: &str = "\
    authorlogin userlogin customerid userid authorid reviewerid requesterid accountid email \
    emailaddress customeremail useremail customer user username author reviewer requester reporter \
    customername authorname reviewername reviewernickname nickname account from sender name source";
/// With a title and no stars, any of these tells an issue tracker's records.
pub const OF_ISSUES: &str = "number labels authorlogin userlogin";

/// The columns that have one of `names`, the likeliest first.
pub fn known<'a>(names: &'static str, all: &'a [String]) -> impl Iterator<Item = &'a String> {
    names
        .split(' ')
        .flat_map(move |known| all.iter().filter(move |name| meaning(name) == known))
}

pub fn is_among(names: &str, name: &str) -> bool {
    let meaning = meaning(name);
    names.split(' ').any(|known| known == meaning)
}

/// Whether `name` is the column that the user asked for or, failing that, a usual name for the
/// text.
pub fn is_text(name: &str, wanted: Option<&str>) -> bool {
    wanted.map_or_else(|| is_among(TEXT, name), |wanted| key(name) == key(wanted))
}

/// Whether the column holds what the developer wrote back.
pub fn is_reply(name: &str) -> bool {
    let key = key(name);
    key.contains("reply") || key.contains("developer") || key.starts_with("devresponse")
}

/// `Customer ID`, `customer_id` and `customer.id` are one name.
pub fn key(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The [`key`] of a name, less the wrappers that the stores' and GitHub's JSON put around a field.
fn meaning(name: &str) -> String {
    let wrappers = ["attributes.", "node.", "comments.userComment."];
    let inner = wrappers.iter().find_map(|it| name.strip_prefix(it));
    let name = inner.unwrap_or(name);
    key(name.strip_suffix(".label").unwrap_or(name))
}
