//! Constants that the target lacks. They become other constants, or else instructions.

mod expansion;
mod sweep;

use passmill_ir::schema::Feature;
use passmill_ir::{
    Const, ConstExpr, ConstKind, Flags, InstData, Module, Opcode, Tables, Type, fold,
};

pub(crate) use sweep::{Verdict, rewrite};

use crate::splat::splat;
use crate::{Action, Report, Route};

pub(crate) fn translate(module: &mut Module, route: &Route, report: &mut Report) {
    rewrite(module, route, report, |tables, constant| {
        let (kind, ty) = (tables.const_kind(constant), tables.const_type(constant));
        if route.has(kind.versions()) {
            return None;
        }
        let (new, feature) = match *kind {
            ConstKind::Expr(ref expr) => return Some(expression(tables, route, ty, expr)),
            ConstKind::Poison => (tables.const_undef(ty), Feature::Poison),
            ConstKind::Splat(lane) => (splat(tables, ty, lane), Feature::Splat),
            ConstKind::DsoLocalEquivalent(address) if is_dso_local(tables, address) => {
                (address, Feature::DsoLocalEquivalent)
            }
            ConstKind::NoCfi(address) if !has_jump_table(tables, address) => {
                (address, Feature::NoCfi)
            }
            _ => return None,
        };
        Some(Verdict::Becomes(new, Action::Rewritten, feature.keyword()))
    });
}

fn is_dso_local(tables: &Tables, address: Const) -> bool {
    tables.const_as_symbol(address).is_some_and(|symbol| {
        let data = tables.symbol(symbol);
        data.dso_local
            || data.linkage.is_local()
            || data.visibility != passmill_ir::Visibility::Default
    })
}

/// Whether control-flow integrity may give a function another address.
fn has_jump_table(tables: &Tables, address: Const) -> bool {
    tables.const_as_symbol(address).is_none_or(|symbol| {
        let mut attachments = tables.symbol(symbol).attachments.iter();
        attachments.any(|attachment| tables.bytes(attachment.kind) == b"type")
    })
}

fn expression(tables: &Tables, route: &Route, ty: Type, expr: &ConstExpr) -> Verdict {
    const WHAT: &str = "a constant expression";
    let becomes = |expr, action, what| Verdict::Becomes(tables.const_expr(ty, expr), action, what);
    if route.has(expr.opcode.constant_versions()) {
        let weaker = ConstExpr {
            flags: expr.flags - unread_flags(route, expr.opcode, expr.flags),
            in_range: None,
            ..expr.clone()
        };
        return becomes(
            weaker,
            Action::Dropped,
            "a promise of a constant expression",
        );
    }
    if expr.opcode == Opcode::PtrToAddr {
        let cast = ConstExpr::new(Opcode::PtrToInt, &expr.operands);
        return becomes(cast, Action::Rewritten, "'ptrtoaddr'");
    }
    match fold::instruction(
        tables,
        None,
        None,
        &as_inst(tables, ty, expr),
        &expr.operands,
    ) {
        Some(folded) => Verdict::Becomes(folded, Action::Rewritten, WHAT),
        None => Verdict::NeedsCode(WHAT),
    }
}

/// Those of `flags` that the target does not allow on `opcode`, and that it can do without.
#[inline]
pub(crate) fn unread_flags(route: &Route, opcode: Opcode, flags: Flags) -> Flags {
    if route.has(flags.versions(opcode)) {
        return Flags::empty();
    }
    each_flag(flags & Flags::DROPPABLE)
        .filter(|flag| !route.has(flag.versions(opcode)))
        .collect()
}

/// The same as `Flags::iter`, which tries every name.
pub(crate) fn each_flag(flags: Flags) -> impl Iterator<Item = Flags> {
    let rests = std::iter::successors(Some(flags.bits()), |bits| Some(bits & bits.checked_sub(1)?));
    (rests.take_while(|&bits| bits != 0))
        .map(|bits| Flags::from_bits_retain(bits & bits.wrapping_neg()))
}

/// The instruction that computes an expression.
fn as_inst(tables: &Tables, ty: Type, expr: &ConstExpr) -> InstData {
    let mut data = InstData::new(expr.opcode, ty);
    (data.flags, data.predicate, data.stored_type) = (expr.flags, expr.predicate, expr.stored_type);
    if !expr.indices.is_empty() {
        data.details = tables.edit_details(data.details, |it| it.indices = expr.indices.clone());
    }
    data
}
