//! Which functions hold the addresses of other functions' blocks.

use passmill_ir::{Const, ConstKind, Module, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// For each function, the numbers of those that use an address of one of its blocks. `constants`
/// has each after its operands.
pub(super) fn users(
    module: &Module,
    symbols: &[Symbol],
    constants: &[Const],
) -> FxHashMap<Symbol, Vec<u64>> {
    let mut owners = FxHashMap::<Const, SmallVec<[Symbol; 2]>>::default();
    for &constant in constants {
        let mut found = SmallVec::new();
        match module.tables.const_kind(constant) {
            &ConstKind::BlockAddress { function, .. } => found.push(function),
            _ if owners.is_empty() => {}
            kind => {
                let inner = kind.operands().iter().filter_map(|part| owners.get(part));
                found.extend(inner.flatten().copied());
                found.sort_unstable();
                found.dedup();
            }
        }
        if !found.is_empty() {
            owners.insert(constant, found);
        }
    }

    let mut users = FxHashMap::<Symbol, Vec<u64>>::default();
    for (number, &user) in (0..).zip(symbols).take_while(|_| !owners.is_empty()) {
        let Some(body) = module.bodies.get(user) else {
            continue;
        };
        let operands = body.insts().flat_map(|inst| body.operands(inst));
        let used = operands.filter_map(|operand| owners.get(&operand.as_const()?));
        for &owner in used.flatten().filter(|&&owner| owner != user) {
            let list = users.entry(owner).or_default();
            if list.last() != Some(&number) {
                list.push(number);
            }
        }
    }
    users
}
