//! How the forges differ, as data. Each back end's `mod.rs` has its own.

use anyhow::Result;

use super::body::Part;
use super::client::Client;
use super::find::Wanted;
use super::program::Program;
use super::{Forge, carets, github, gitlab};
use crate::model::OriginKind;

pub(super) static FORGES: [&Profile; 2] = [&github::PROFILE, &gitlab::PROFILE];

#[derive(Debug)]
pub struct Profile {
    pub name: &'static str,
    pub origin: OriginKind,
    /// What the forge calls a pull request.
    pub noun: &'static str,
    /// What stands between the project and the number, in a name and in a URL.
    pub(super) sign: char,
    pub(super) url_infix: &'static str,

    /// The forge's command-line program, which holds the user's login.
    pub program: &'static str,
    pub install_url: &'static str,
    /// The command that opens a pull request.
    pub create_command: &'static str,
    /// The program prints control characters as [caret forms](carets).
    pub(super) prints_carets: bool,

    /// The forge refuses a longer text.
    pub max_chars: usize,
    /// A review has a body, which holds the comments that have no file to go on. Without one,
    /// each of those is a thread on the pull request as a whole.
    pub has_review_body: bool,

    /// Gives the URL of the pull request, if there is one.
    pub(super) find: fn(&Program, Wanted) -> Result<Option<String>>,
    pub(super) open: for<'a> fn(Client<'a>) -> Box<dyn Forge + 'a>,
}

impl Profile {
    pub fn takes(&self, part: &Part) -> bool {
        part.to_string().chars().count() <= self.max_chars
    }

    /// See [`carets::first_doubt`].
    pub fn first_doubt<'a>(&self, printed: &'a str, known: &str) -> Option<&'a str> {
        carets::first_doubt(printed, known).filter(|_| self.prints_carets)
    }

    /// See [`carets::restored`].
    pub fn restored(&self, printed: &str, known: &str) -> String {
        match self.prints_carets {
            true => carets::restored(printed, known),
            false => printed.into(),
        }
    }
}
