//! Which pull request is meant.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};

use super::profile::{FORGES, Profile};

#[derive(Clone, Debug)]
pub struct Address {
    pub forge: &'static Profile,
    pub url: String,
    pub host: String,
    /// `owner/name`. On GitLab it can have more parts.
    pub project: String,
    pub number: u32,
}

impl FromStr for Address {
    type Err = anyhow::Error;

    /// The form of the URL tells the forge, so a stored one needs no remote.
    fn from_str(url: &str) -> Result<Address> {
        let on_forge = |forge: &&'static Profile| {
            let (_, rest) = url.split_once("://")?;
            let (host, path) = rest.split_once('/')?;
            let (project, number) = path.rsplit_once(forge.url_infix)?;
            Some(Address {
                forge,
                url: url.into(),
                host: host.into(),
                project: project.into(),
                number: number.parse().ok()?,
            })
        };
        let address = FORGES.iter().find_map(on_forge);
        address.with_context(|| format!("{url:?} is not the address of a pull request"))
    }
}

/// `owner/name#12`, or `group/name!12`
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.project, self.forge.sign, self.number)
    }
}
