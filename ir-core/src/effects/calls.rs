//! What is certain of a call, from the attributes of the call and of its callee.

use super::assumptions::{AttrRole, attr_role};
use super::{Guarantees, intrinsics};
use crate::{AsmFlags, AttrList, AttrSet, Body, ConstKind, Flags, Inst, Opcode, Tables, Term};

bitflags::bitflags! {
    /// What function attributes say, whichever way they are spelled.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Facts: u16 {
        const NO_READ = 1;
        const NO_WRITE = 1 << 1;
        const NO_UNWIND = 1 << 2;
        const WILL_RETURN = 1 << 3;
        const SPECULATABLE = 1 << 4;
        const CONVERGENT = 1 << 5;
        const NO_DUPLICATE = 1 << 6;
        const NO_RETURN = 1 << 7;
        /// The result depends on where the call is, such as on the floating-point environment.
        const PINNED = 1 << 8;
        const NO_MEMORY = Self::NO_READ.bits() | Self::NO_WRITE.bits();
        const RETURNS = Self::NO_UNWIND.bits() | Self::WILL_RETURN.bits();
    }
}

pub(super) fn guarantees(tables: &Tables, body: &Body, call: Inst) -> Guarantees {
    let data = body.inst(call);
    let details = tables.details(data.details);
    let mut facts = function_facts(tables, tables.attr_list(details.attrs).function);
    // Only a callee can promise this.
    facts -= Facts::SPECULATABLE;
    let mut lists = [details.attrs, AttrList::EMPTY];

    match body
        .callee(call)
        .and_then(|callee| callee.as_const())
        .map(|callee| tables.const_kind(callee))
    {
        Some(&ConstKind::Symbol(callee)) => {
            let (symbol, name) = (tables.symbol(callee), tables.symbol_name_bytes(callee));
            if name.starts_with(b"llvm.dbg.") {
                return Guarantees::MARKER;
            }
            if let Some(function) = symbol.function() {
                let written = function_facts(tables, tables.attr_list(function.attrs).function);
                let promised = name
                    .strip_prefix(b"llvm.")
                    .map_or(written, |name| intrinsics::facts(name, written));
                let is_matching = data.stored_type == Some(symbol.value_type)
                    && details.calling_conv == function.calling_conv;
                facts |= if is_matching {
                    promised
                } else {
                    promised & (Facts::CONVERGENT | Facts::NO_DUPLICATE)
                };
                lists[1] = function.attrs;
            }
            if intrinsics::is_volatile(tables, name, body.call_args(tables, call)) {
                facts -= Facts::NO_MEMORY | Facts::WILL_RETURN;
            }
        }
        Some(ConstKind::InlineAsm(asm)) => {
            // The text may define a label.
            facts |= Facts::NO_DUPLICATE;
            if asm.flags.contains(AsmFlags::SIDEEFFECT) {
                facts -= Facts::NO_MEMORY | Facts::WILL_RETURN;
            }
            if !asm.flags.contains(AsmFlags::UNWIND) {
                facts |= Facts::NO_UNWIND;
            }
        }
        _ => {}
    }

    for bundle in &details.bundles {
        match tables.bytes(bundle.tag) {
            b"convergencectrl" => facts |= Facts::CONVERGENT,
            b"funclet" => facts |= Facts::PINNED,
            _ => facts -= Facts::NO_MEMORY | Facts::SPECULATABLE,
        }
    }
    for list in lists.map(|list| tables.attr_list(list)) {
        for &attr in list
            .params
            .iter()
            .chain([&list.result])
            .flat_map(|&set| tables.attr_set(set))
        {
            match attr_role(tables, tables.attr(attr)) {
                AttrRole::CopiesMemory => facts -= Facts::NO_READ | Facts::SPECULATABLE,
                AttrRole::UndefinedBehaviour | AttrRole::Unknown => facts -= Facts::SPECULATABLE,
                AttrRole::Poison | AttrRole::Neutral => {}
            }
        }
    }

    let mut found = facts.guarantees();
    if data.opcode != Opcode::Call || data.flags.contains(Flags::MUSTTAIL) {
        found -= Guarantees::SPECULATABLE | Guarantees::REMOVABLE;
    }
    if data.flags.contains(Flags::MUSTTAIL) {
        found -= Guarantees::DUPLICABLE;
    }
    found
}

impl Facts {
    fn guarantees(self) -> Guarantees {
        use Guarantees as G;
        let mut found = G::empty();
        found.set(G::NO_READ, self.contains(Self::NO_READ));
        found.set(G::NO_WRITE, self.contains(Self::NO_WRITE));
        found.set(
            G::CONTINUES,
            self.contains(Self::RETURNS) && !self.contains(Self::NO_RETURN),
        );
        found.set(
            G::NO_TRAP,
            self.contains(Self::SPECULATABLE) && !self.contains(Self::NO_RETURN),
        );
        found.set(G::NOT_CONVERGENT, !self.contains(Self::CONVERGENT));
        found.set(
            G::DUPLICABLE,
            !self.intersects(Self::CONVERGENT | Self::NO_DUPLICATE),
        );
        found.set(G::REMOVABLE, found.contains(G::NO_WRITE | G::CONTINUES));
        found.set(
            G::SPECULATABLE,
            found.contains(G::all() - G::SPECULATABLE) && !self.contains(Self::PINNED),
        );
        found
    }
}

fn function_facts(tables: &Tables, set: AttrSet) -> Facts {
    let keywords = tables
        .attr_set(set)
        .iter()
        .map(|&attr| tables.attr(attr))
        .filter(|attr| !attr.is_string());
    let facts = keywords.map(|attr| match tables.bytes(attr.name()) {
        b"readnone" => Facts::NO_MEMORY,
        b"readonly" => Facts::NO_WRITE,
        b"writeonly" => Facts::NO_READ,
        b"memory" => memory_facts(tables, attr.args()),
        b"nounwind" => Facts::NO_UNWIND,
        b"willreturn" => Facts::WILL_RETURN,
        b"speculatable" => Facts::SPECULATABLE,
        b"convergent" => Facts::CONVERGENT,
        b"noduplicate" | b"returns_twice" => Facts::NO_DUPLICATE,
        b"noreturn" => Facts::NO_RETURN,
        b"strictfp" => Facts::PINNED,
        _ => Facts::empty(),
    });
    facts.collect()
}

/// What holds for every location of `memory(...)`. One that is not listed is not accessed.
fn memory_facts(tables: &Tables, locations: &[Term]) -> Facts {
    let of_location = |term: &Term| {
        let access = if let Term::Labeled(_, access) = term {
            access
        } else {
            term
        };
        let &Term::Word(word) = access else {
            return Facts::empty();
        };
        match tables.bytes(word) {
            b"none" => Facts::NO_MEMORY,
            b"read" => Facts::NO_WRITE,
            b"write" => Facts::NO_READ,
            _ => Facts::empty(),
        }
    };
    locations
        .iter()
        .map(of_location)
        .reduce(Facts::intersection)
        .unwrap_or_default()
}
