//! Which pull request is meant.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, bail};

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub url: String,
    pub host: String,
    pub owner: String,
    pub name: String,
    pub number: u32,
}

impl FromStr for Address {
    type Err = anyhow::Error;

    /// From `https://HOST/OWNER/NAME/pull/NUMBER`.
    fn from_str(url: &str) -> Result<Address> {
        let complaint = || format!("{url:?} is not the address of a pull request");
        let parts: Vec<_> = url.split('/').collect();
        let [_, "", host, owner, name, "pull", number] = parts[..] else {
            bail!(complaint());
        };
        Ok(Address {
            url: url.into(),
            host: host.into(),
            owner: owner.into(),
            name: name.into(),
            number: number.parse().with_context(complaint)?,
        })
    }
}

/// `owner/name#12`
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}#{}", self.owner, self.name, self.number)
    }
}
