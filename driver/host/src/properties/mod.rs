//! How each property is read: one row for each, in the file of its subject.

pub(crate) mod answer;

mod annotations;
mod bodies;
mod calls;
mod common;
mod constants;
mod control;
mod getter;
mod instructions;
mod module;
mod quick;
mod symbols;
mod types;

use passmill_abi::Property;

use crate::base::entity::Entity;
use crate::base::misuse::OrRefuse;
use crate::run::Run;
use getter::{Getter, Reply, Row};

const GROUPS: &[&[Row]] = &[
    annotations::ROWS,
    bodies::ROWS,
    calls::ROWS,
    common::ROWS,
    constants::ROWS,
    control::ROWS,
    instructions::ROWS,
    module::ROWS,
    symbols::ROWS,
    types::ROWS,
];

/// One more than the highest number of a property.
const END: usize = {
    let (mut end, mut rest) = (0, Property::KNOWN);
    while let [known, later @ ..] = rest {
        if known.value >= end {
            end = known.value + 1;
        }
        rest = later;
    }
    end as usize
};

/// The getters by number. It does not compile unless each property has exactly one.
static GETTERS: [Option<Getter>; END] = {
    let (mut getters, mut groups) = ([None; END], GROUPS);
    while let [group, later_groups @ ..] = groups {
        let mut rows = *group;
        while let [Row(property, getter), later @ ..] = rows {
            let earlier = getters[property.0 as usize].replace(*getter);
            assert!(earlier.is_none(), "a property has two rows");
            rows = later;
        }
        groups = later_groups;
    }
    let mut rest = Property::KNOWN;
    while let [known, later @ ..] = rest {
        // The error is the name of the property that has no row.
        assert!(getters[known.value as usize].is_some(), "{}", known.name);
        rest = later;
    }
    getters
};

impl Run<'_> {
    /// Any property of anything.
    #[inline]
    pub(crate) fn read(&self, subject: Entity, property: Property) -> Reply<'_> {
        let getter = GETTERS.get(property.0 as usize).copied().flatten();
        getter
            .or_refuse("there is no such property")?
            .ask(self, subject)
    }
}
