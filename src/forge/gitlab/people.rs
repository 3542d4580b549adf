//! Who wrote a note, as far as trust goes. A note itself does not say.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{GitLab, HIDDEN, wire};
use crate::forge::client::unless_refused;

/// The lowest role that may push.
const DEVELOPER: u32 = 30;

const PAGE_SIZE: usize = 100;

#[derive(Clone, Copy, Default)]
pub struct Person {
    pub has_write_access: bool,
    /// Asked only of those without write access.
    pub is_bot: bool,
}

impl GitLab<'_> {
    /// The id of the user who is logged in.
    pub(super) fn viewer(&self) -> Result<u64> {
        if let Some(id) = self.viewer.get() {
            return Ok(*id);
        }
        let user: wire::User = self.client.get("user")?;
        Ok(*self.viewer.get_or_init(|| user.id))
    }

    /// Someone who was not looked up is an outsider.
    pub(super) fn person(&self, id: Option<u64>) -> Person {
        let known = id.and_then(|id| self.people.borrow().get(&id).copied());
        known.unwrap_or_default()
    }

    pub(super) fn look_up(&self, ids: BTreeSet<u64>) -> Result<()> {
        let mut people = self.people.borrow_mut();
        let unknown = Vec::from_iter(ids.into_iter().filter(|id| !people.contains_key(id)));
        for ids in unknown.chunks(PAGE_SIZE) {
            let writers = self.writers_among(ids)?;
            for &id in ids {
                let has_write_access = writers.contains(&id);
                let person = Person {
                    has_write_access,
                    is_bot: !has_write_access && self.is_bot(id)?,
                };
                people.insert(id, person);
            }
        }
        Ok(())
    }

    fn writers_among(&self, ids: &[u64]) -> Result<Vec<u64>> {
        // Without `all`, the members of the project's groups would be missed.
        let mut endpoint = format!("{}/members/all?per_page={PAGE_SIZE}", self.project());
        endpoint.extend(ids.iter().map(|id| format!("&user_ids%5B%5D={id}")));
        let members = unless_refused(HIDDEN, self.client.get_all(&endpoint))?;
        let may_push = |member: &wire::Member| {
            let mut states = member.state.iter().chain(&member.membership_state);
            member.access_level >= DEVELOPER && states.all(|state| state == "active")
        };
        let writers = members.into_iter().flatten().filter(may_push);
        Ok(writers.map(|member| member.id).collect())
    }

    fn is_bot(&self, id: u64) -> Result<bool> {
        let user = self.client.get::<wire::User>(&format!("users/{id}"));
        Ok(unless_refused(HIDDEN, user)?.is_some_and(|user| user.bot))
    }
}
