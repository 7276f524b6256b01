//! The uses that choose one formula together.

use passmill_api::scev::Expr;
use smallvec::SmallVec;

use super::Planner;
use crate::inductions::{Induction, Role, Site};
use crate::obstacle::Obstacle;

const MAX_GROUPS: usize = 64;

/// Accesses that differ by constants, the operands of one test, or other uses of one value.
pub(crate) struct UseGroup {
    pub(crate) role: Role,
    /// What the first use uses.
    pub(crate) first: Induction,
    /// Each use, with the bytes by which it is past the first.
    pub(crate) sites: SmallVec<[(Site, i64); 2]>,
    /// The first's expression as a rest, which all have in common, and a constant.
    split: (Expr, i64),
}

impl Planner<'_, '_> {
    /// Addresses come first and tests last, so that a test can pick among the counters of the others.
    pub(super) fn group_uses(&mut self) -> Result<Vec<UseGroup>, Obstacle> {
        let mut groups: Vec<UseGroup> = Vec::new();
        for &site in &self.inductions.sites {
            let induction = self.inductions.all[site.induction];
            let (rest, constant) = match site.role {
                Role::Address(_) => self.expander.evolution().split_constant(induction.expr),
                _ => (induction.expr, 0),
            };
            let fits = |group: &&mut UseGroup| {
                let (first, has_rest) = (group.sites[0].0, group.split.0 == rest);
                match (group.role, site.role) {
                    (Role::Test(_), Role::Test(_)) => first.user == site.user,
                    (Role::Address(_), Role::Address(_)) => {
                        let distance = constant.checked_sub(group.split.1);
                        has_rest && distance.is_some_and(|bytes| self.target.reaches(bytes))
                    }
                    (Role::Result, Role::Result) => has_rest && first.before == site.before,
                    (own, role) => has_rest && own == role,
                }
            };
            if let Some(group) = groups.iter_mut().find(fits) {
                group.sites.push((site, constant - group.split.1));
            } else if groups.len() == MAX_GROUPS {
                return Err(Obstacle::TooLarge);
            } else {
                groups.push(UseGroup {
                    role: site.role,
                    first: induction,
                    sites: [(site, 0)].into_iter().collect(),
                    split: (rest, constant),
                });
            }
        }
        groups.sort_by_key(|group| match group.role {
            Role::Address(_) => 0,
            Role::Fixed | Role::Operand => 1,
            Role::Result => 2,
            Role::Test(_) => 3,
        });
        Ok(groups)
    }
}
