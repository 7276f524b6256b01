//! The spaces that generic pointers in each function may come from.
//!
//! A group is all that its head reaches: a kernel, or a function that another module may call.
//! Facts flow up the graph to the heads, and each group's sources flow down again. Each flow
//! visits a member once, however many groups share it.

use std::collections::VecDeque;
use std::fmt;

use passmill_api::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scan::{Fact, Graph};
use crate::target::{Space, Target};

/// Why a space is among a function's sources.
#[derive(Clone, Copy)]
pub(crate) struct Cause {
    /// An instruction, an argument or a function.
    pub(crate) at: Value,
    pub(crate) reason: Reason,
}

#[derive(Clone, Copy)]
pub(crate) enum Reason {
    Cast(Space),
    ForeignCast,
    StackSlot,
    Load,
    IndirectCall,
    UnknownResult,
    UnknownWrite,
    AddressTaken,
    Visible,
    Unreached,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let function = (self.at.as_instruction().map(Instruction::function))
            .or_else(|| self.at.as_argument().map(Argument::function))
            .map_or(self.at, Value::from);
        write!(f, "`{}` ", function.operand_text())?;
        match self.reason {
            Reason::Cast(space) => write!(f, "casts a {space} pointer to a generic one"),
            Reason::ForeignCast => {
                f.write_str("makes a generic pointer from an unknown address space")
            }
            Reason::StackSlot => f.write_str("has a stack slot whose address is generic"),
            Reason::Load => f.write_str("loads a generic pointer"),
            Reason::IndirectCall => f.write_str("makes an indirect call"),
            Reason::UnknownResult => f.write_str("may get a generic pointer from unknown code"),
            Reason::UnknownWrite => {
                f.write_str("calls unknown code that may write a generic pointer")
            }
            Reason::AddressTaken => f.write_str("has its address taken"),
            Reason::Visible => f.write_str(
"may get a generic pointer from a caller in another module, as `whole-program` is off"),
            Reason::Unreached => f.write_str("is reached by no kernel"),
        }?;
        match self.at.source_place() {
            Some(place) => write!(f, " at {place}"),
            None => Ok(()),
        }
    }
}

/// For each member, a cause or none.
type Causes = Vec<Option<Cause>>;

pub(crate) struct Sources {
    indices: FxHashMap<Value, usize>,
    local: Causes,
    private: Causes,
}

impl Sources {
    pub(crate) fn compute(module: Module, target: Target) -> Sources {
        let Graph { members, indices } = Graph::scan(module, target);
        let down: Vec<&[usize]> = members.iter().map(|member| &member.reaches[..]).collect();
        let mut up = vec![Vec::new(); members.len()];
        for (from, reached) in down.iter().enumerate() {
            reached.iter().for_each(|&to| up[to].push(from));
        }
        let in_group = |fact: Fact| {
            spread(
                members
                    .iter()
                    .map(|member| member.facts[fact as usize])
                    .collect(),
                &up,
            )
        };
        let (loads, unknown_writes) =
            (in_group(Fact::LoadsBits), in_group(Fact::UnknownCodeWrites));

        let kernels: FxHashSet<Function> = target.kernels(module).into_iter().collect();
        let functions: Vec<(Function, usize)> = (module.functions().into_iter())
            .filter_map(|function| Some((function, *indices.get(&function.into())?)))
            .collect();
        let heads = |is_head: &dyn Fn(Function) -> bool| {
            let mut heads = vec![None; members.len()];
            for &(function, index) in &functions {
                heads[index] = is_head(function).then_some(function);
            }
            heads
        };
        let is_whole_program = module.is_whole_program();
        let is_exported = |it: Function| !is_whole_program && !it.linkage().is_local();
        let kernel_heads = heads(&|it| kernels.contains(&it));
        let exported_heads = heads(&|it| !kernels.contains(&it) && is_exported(it));
        let taken = heads(&Function::is_address_taken);
        let is_reached = spread(heads(&|it| kernels.contains(&it) || is_exported(it)), &down);
        let because = |reason| {
            move |function: Function| Cause {
                at: function.into(),
                reason,
            }
        };

        let sources = |fact: Fact| {
            let made = in_group(fact);
            let own = |index: usize| made[index].or(loads[index].and(unknown_writes[index]));
            let seeds = (0..members.len()).map(|index| {
                let of_head = kernel_heads[index]
                    .or(exported_heads[index])
                    .and(own(index));
                taken[index].map(because(Reason::AddressTaken)).or(of_head)
            });
            let mut causes = spread(seeds.collect(), &down);
            // Callers in other modules come second, so that a remark names `whole-program` only
            // where nothing else stands in the way.
            for (index, cause) in causes.iter_mut().enumerate() {
                let is_open = members[index].takes_bits || loads[index].is_some();
                let head = exported_heads[index].filter(|_| is_open);
                *cause = cause.or(head.map(because(Reason::Visible)));
            }
            let mut causes = spread(causes, &down);
            // A function in no group never runs, so it passes nothing on.
            for &(function, index) in functions
                .iter()
                .filter(|&&(_, index)| is_reached[index].is_none())
            {
                causes[index].get_or_insert(because(Reason::Unreached)(function));
            }
            causes
        };
        let (local, private) = (sources(Fact::MakesLocal), sources(Fact::MakesPrivate));
        Sources {
            indices,
            local,
            private,
        }
    }

    /// Why a generic pointer in `function` may point to local or private memory, if it may.
    pub(crate) fn cause(&self, function: Function, space: Space) -> Option<Cause> {
        let causes = if space == Space::Local {
            &self.local
        } else {
            &self.private
        };
        causes[self.indices[&function.into()]]
    }
}

/// Gives each member that has no mark the nearest one that leads to it along `edges`.
fn spread<T: Copy>(mut marks: Vec<Option<T>>, edges: &[impl AsRef<[usize]>]) -> Vec<Option<T>> {
    let mut queue: VecDeque<usize> = (0..marks.len())
        .filter(|&index| marks[index].is_some())
        .collect();
    while let Some(from) = queue.pop_front() {
        for &to in edges[from].as_ref() {
            if marks[to].is_none() {
                marks[to] = marks[from];
                queue.push_back(to);
            }
        }
    }
    marks
}
