//! What is certain of a call, from the attributes of the call and of its callee.

use super::assumptions::attr_role;
use super::{Guarantees, intrinsics};
use crate::schema::{Access, AttrRole, Effects, MemoryEffects};
use crate::{
    AsmFlags, AttrList, AttrSet, Body, Const, ConstKind, Flags, Inst, Opcode, Symbol, SymbolKind,
    Tables,
};

/// How many casts and aliases are followed. Between edits, aliases can form a cycle.
const MOST_INDIRECTIONS: usize = 64;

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

/// The function that a call names, also through casts and aliases.
pub fn callee_behind_casts(tables: &Tables, body: &Body, call: Inst) -> Option<Symbol> {
    let mut callee = body.callee(call)?.as_const()?;
    let is_zero = |&index: &Const| tables.const_as_u64(index) == Some(0);
    for _ in 0..MOST_INDIRECTIONS {
        callee = match tables.const_kind(callee) {
            &ConstKind::Symbol(symbol) => match tables.symbol(symbol).kind {
                SymbolKind::Function(_) => return Some(symbol),
                SymbolKind::Alias(target) => target,
                _ => return None,
            },
            &(ConstKind::DsoLocalEquivalent(target) | ConstKind::NoCfi(target)) => target,
            ConstKind::PtrAuth(parts) => *parts.first()?,
            ConstKind::Expr(expr) => {
                let (&source, indices) = expr.operands.split_first()?;
                let keeps_address = expr.opcode.is_cast()
                    || (expr.opcode == Opcode::GetElementPtr && indices.iter().all(is_zero));
                keeps_address.then_some(source)?
            }
            _ => return None,
        };
    }
    None
}

/// Whether an exception can come out of a call.
pub fn may_unwind(tables: &Tables, body: &Body, call: Inst) -> bool {
    !body.is_debug_marker(tables, call) && !facts(tables, body, call).contains(Facts::NO_UNWIND)
}

/// Whether a call in a funclet must name its pad in a `"funclet"` bundle. The back end takes one
/// that does not for unreachable.
pub fn needs_funclet_bundle(tables: &Tables, body: &Body, call: Inst) -> bool {
    intrinsic_called(tables, body, call)
        .is_none_or(|name| intrinsics::becomes_a_call(name) || may_unwind(tables, body, call))
}

/// Whether it calls an intrinsic that may read or write memory.
pub(super) fn is_intrinsic_on_memory(tables: &Tables, body: &Body, call: Inst) -> bool {
    intrinsic_called(tables, body, call).is_some()
        && !facts(tables, body, call).contains(Facts::NO_MEMORY)
}

fn intrinsic_called<'a>(tables: &'a Tables, body: &Body, call: Inst) -> Option<&'a [u8]> {
    let callee = body.called_symbol(tables, call)?;
    Some(tables.symbol_name_bytes(callee)).filter(|name| name.starts_with(b"llvm."))
}

/// Whether a call may touch memory that its attributes and its callee's leave out.
pub(super) fn may_exceed_attrs(tables: &Tables, body: &Body, call: Inst) -> bool {
    let mut tags = tables
        .details(body.inst(call).details)
        .bundles
        .iter()
        .map(|it| tables.bytes(it.tag));
    let callee = body.callee(call).and_then(|callee| callee.as_const());
    let is_volatile = |callee| {
        let (name, args) = (
            tables.symbol_name_bytes(callee),
            body.call_args(tables, call),
        );
        name.starts_with(b"llvm.") && intrinsics::facts(tables, name, args, Facts::empty()).1
    };
    tags.any(|tag| !matches!(tag, b"convergencectrl" | b"funclet"))
        || callee.is_some_and(|it| matches!(tables.const_kind(it), ConstKind::InlineAsm(_)))
        || callee_behind_casts(tables, body, call).is_some_and(is_volatile)
}

pub(super) fn guarantees(tables: &Tables, body: &Body, call: Inst) -> Guarantees {
    if body.is_debug_marker(tables, call) {
        return Guarantees::MARKER;
    }
    let data = body.inst(call);
    let mut found = facts(tables, body, call).guarantees();
    if data.opcode != Opcode::Call || data.flags.contains(Flags::MUSTTAIL) {
        found -= Guarantees::SPECULATABLE | Guarantees::REMOVABLE;
    }
    if data.flags.contains(Flags::MUSTTAIL) {
        found -= Guarantees::DUPLICABLE;
    }
    // A result may depend on the thread, as that of `llvm.threadlocal.address` does.
    if found.contains(Guarantees::SPECULATABLE) && is_coroutine(tables, body) {
        found -= Guarantees::SPECULATABLE;
    }
    found
}

/// Whether a function may suspend, and go on later in another thread.
pub(crate) fn is_coroutine(tables: &Tables, body: &Body) -> bool {
    let begins = ["llvm.coro.begin", "llvm.coro.begin.custom.abi"].into_iter();
    (begins.filter_map(|name| tables.find_symbol(name)))
        .any(|begin| body.has_uses(tables.const_symbol(begin)))
}

fn facts(tables: &Tables, body: &Body, call: Inst) -> Facts {
    let data = body.inst(call);
    let details = tables.details(data.details);
    let mut facts = function_facts(tables, tables.attr_list(details.attrs).function);
    // Only a callee can promise this.
    facts -= Facts::SPECULATABLE;
    let mut lists = [details.attrs, AttrList::EMPTY];

    if let Some(callee) = callee_behind_casts(tables, body, call)
        && let Some(function) = tables.symbol(callee).function()
    {
        let written = function_facts(tables, tables.attr_list(function.attrs).function);
        let name = tables.symbol_name_bytes(callee);
        let (promised, is_volatile) = match name.starts_with(b"llvm.") {
            true => intrinsics::facts(tables, name, body.call_args(tables, call), written),
            false => (written, false),
        };
        let is_matching = body.called_symbol(tables, call) == Some(callee)
            && data.stored_type == Some(tables.symbol(callee).value_type)
            && details.calling_conv == function.calling_conv;
        facts |= match is_matching {
            true => promised,
            false => promised & (Facts::CONVERGENT | Facts::NO_DUPLICATE),
        };
        lists[1] = function.attrs;
        if is_volatile {
            facts -= Facts::NO_MEMORY | Facts::WILL_RETURN;
        }
    }
    let callee = body.callee(call).and_then(|callee| callee.as_const());
    if let Some(ConstKind::InlineAsm(asm)) = callee.map(|callee| tables.const_kind(callee)) {
        // The text may define a label.
        facts |= Facts::NO_DUPLICATE;
        if asm.flags.contains(AsmFlags::SIDEEFFECT) {
            facts -= Facts::NO_MEMORY | Facts::WILL_RETURN;
        }
        if !asm.flags.contains(AsmFlags::UNWIND) {
            facts |= Facts::NO_UNWIND;
        }
    }

    for bundle in &details.bundles {
        match tables.bytes(bundle.tag) {
            b"convergencectrl" => facts |= Facts::CONVERGENT,
            b"funclet" => facts |= Facts::PINNED,
            _ => facts -= Facts::NO_MEMORY | Facts::SPECULATABLE,
        }
    }
    if !facts.intersects(Facts::NO_READ | Facts::SPECULATABLE) {
        return facts;
    }
    for list in lists.map(|list| tables.attr_list(list)) {
        for &attr in list
            .params
            .iter()
            .chain([&list.result])
            .flat_map(|&set| tables.attr_set(set))
        {
            match attr_role(tables.attr(attr)) {
                Some(AttrRole::CopiesMemory) => facts -= Facts::NO_READ | Facts::SPECULATABLE,
                Some(AttrRole::Undefined) | None => facts -= Facts::SPECULATABLE,
                Some(_) => {}
            }
        }
    }
    facts
}

impl Facts {
    fn of(effects: Effects, memory: MemoryEffects) -> Self {
        let access = memory.anywhere();
        let facts = [
            (Self::NO_READ, !access.contains(Access::READ)),
            (Self::NO_WRITE, !access.contains(Access::WRITE)),
            (Self::NO_UNWIND, effects.contains(Effects::NO_UNWIND)),
            (Self::WILL_RETURN, effects.contains(Effects::WILL_RETURN)),
            (Self::SPECULATABLE, effects.contains(Effects::SPECULATABLE)),
            (Self::CONVERGENT, effects.contains(Effects::CONVERGENT)),
            (Self::NO_DUPLICATE, effects.contains(Effects::NO_DUPLICATE)),
            (Self::NO_RETURN, effects.contains(Effects::NO_RETURN)),
            (Self::PINNED, effects.contains(Effects::PINNED)),
        ];
        facts
            .into_iter()
            .filter_map(|(fact, holds)| holds.then_some(fact))
            .collect()
    }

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
    Facts::of(tables.stated_effects(set), tables.stated_memory(set))
}
