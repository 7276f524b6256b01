//! The entries of `!llvm.module.flags`.

use rustc_hash::FxHashSet;

use super::Fault;
use super::context::Excerpt;
use crate::{Md, MdKind, MdNode, Tables};

/// The behaviour of an entry that demands a value of another, and so may share its name.
const REQUIRE: u64 = 3;
const LAST_BEHAVIOUR: u64 = 8;

pub(super) fn check(tables: &Tables) -> Vec<Fault> {
    let mut names = FxHashSet::default();
    let mut check = |flag: MdNode| {
        let node = tables.md_node(flag);
        let operands: Vec<Md> = node.operands().collect();
        let (MdKind::Tuple, &[Md::Const(behaviour), Md::String(name), _]) =
            (node.kind(), &operands[..])
        else {
            return Err(invalid!(
                "a module flag must be a tuple of a behaviour, a name and a value"
            ));
        };
        let behaviour = tables.const_as_u64(behaviour);
        ensure!(
            matches!(behaviour, Some(1..=LAST_BEHAVIOUR)),
            "a module flag's behaviour must be from 1 to {LAST_BEHAVIOUR}"
        );
        ensure!(
            behaviour == Some(REQUIRE) || names.insert(name),
            "the module flag {} is there twice",
            Excerpt::of_name('!', tables.bytes(name))
        );
        Ok(())
    };
    let flags = tables
        .find_named_metadata("llvm.module.flags")
        .unwrap_or_default();
    flags
        .iter()
        .filter_map(|&flag| Some(check(flag).err()?.at_node(tables, flag)))
        .collect()
}
