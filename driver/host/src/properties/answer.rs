//! The value of a property, in any of its shapes.

use std::borrow::Cow;

use passmill_abi::Handle;
use passmill_ir::{Body, Const, Inst, MdNode, Symbol, Type, Value};

use crate::base::entity::Entity;
use crate::base::misuse::{Misuse, Result};
use crate::run::Run;

pub(crate) enum Answer<'a> {
    Number(u64),
    Text(Option<Cow<'a, [u8]>>),
    Handle(Option<Entity>),
    List(List<'a>),
    Numbers(Vec<u64>),
}

/// A list whose length and items take constant time.
pub(crate) enum List<'a> {
    /// Every n-th of these operands.
    Operands(&'a Body, &'a [Value], usize),
    Insts(Symbol, Vec<Inst>),
    Args(Symbol, usize),
    Consts(&'a [Const]),
    Types(&'a [Type]),
    Nodes(&'a [MdNode]),
    Entities(Vec<Entity>),
}

impl<'a> Answer<'a> {
    #[inline]
    pub(crate) fn into_list(self) -> Result<List<'a>> {
        match self {
            Self::List(list) => Ok(list),
            answer => Err(answer.mismatch()),
        }
    }

    /// The error for using the property in another shape.
    pub(crate) fn mismatch(&self) -> Misuse {
        let shape = match self {
            Self::Number(_) => "a number",
            Self::Text(_) => "a text",
            Self::Handle(_) => "a handle",
            Self::List(_) => "a list",
            Self::Numbers(_) => "numbers",
        };
        Misuse::new(format_args!("the property is {shape}"))
    }
}

impl List<'_> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Operands(_, values, 1) => values.len(),
            Self::Operands(_, values, step) => values.len().div_ceil(*step),
            Self::Insts(_, insts) => insts.len(),
            Self::Args(_, count) => *count,
            Self::Consts(constants) => constants.len(),
            Self::Types(types) => types.len(),
            Self::Nodes(nodes) => nodes.len(),
            Self::Entities(entities) => entities.len(),
        }
    }

    /// The item at `index`, which must be below the length.
    #[inline]
    pub(crate) fn get(&self, run: &Run<'_>, index: usize) -> Entity {
        match self {
            Self::Operands(body, values, step) => run.entity_of(body, values[index * step]),
            Self::Insts(function, insts) => Entity::Inst(*function, insts[index]),
            Self::Args(function, _) => Entity::Arg(*function, index as u32),
            Self::Consts(constants) => run.entity_of_const(constants[index]),
            Self::Types(types) => Entity::Type(types[index]),
            Self::Nodes(nodes) => Entity::Node(nodes[index]),
            Self::Entities(entities) => entities[index],
        }
    }

    pub(crate) fn to_vec(&self, run: &Run<'_>) -> Vec<Entity> {
        (0..self.len()).map(|index| self.get(run, index)).collect()
    }

    /// The list as a view.
    pub(crate) fn handles<'r>(&self, run: &'r Run<'_>) -> &'r [Handle] {
        match *self {
            Self::Insts(function, ref insts) => {
                let handles = insts
                    .iter()
                    .map(|&inst| run.encode(Entity::Inst(function, inst)));
                run.views.alloc_slice_fill_iter(handles)
            }
            _ => run
                .views
                .alloc_slice_fill_with(self.len(), |index| run.encode(self.get(run, index))),
        }
    }
}
