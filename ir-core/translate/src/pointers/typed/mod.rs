//! From opaque pointers to typed ones.
//!
//! Each value gets the type that its instruction dictates, or else the one that was guessed. Then
//! every operand that does not fit is cast.

mod body;
mod constants;
mod intrinsics;
mod offsets;
mod plain;
mod symbols;

pub(super) use plain::Plain;

use passmill_ir::map::casts::is_like;
use passmill_ir::{Module, PointerStyle, Tables, Type, TypeKind};

use super::sizes::Sizes;
use super::{Pointees, handles, infer};
use crate::{Action, Place, Report, Route};
use body::Typing;
use constants::Constants;

/// Makes the pointers of a module typed.
pub(super) fn give_pointees(module: &mut Module, route: &Route, report: &mut Report) {
    let variants = intrinsics::split_by_element_type(module, route);
    module.tables.dialect.pointers = PointerStyle::Typed;
    let plain = Plain::new(
        &module.tables,
        &handles::plan_pointers(&module.tables, report),
    );
    let guesses = infer::guess(module, route, &plain);
    symbols::retype(module, route, &plain, &guesses);
    let merged = intrinsics::retype(module, route, &plain, &variants);

    let sizes = match route.pointers.pointees {
        Pointees::Inferred => Sizes::new(&module.tables),
        Pointees::Bytes => Sizes::unknown(),
    };
    let constants = Constants::new(&module.tables, &plain, &sizes, &merged);
    constants.apply_to_metadata(&mut module.tables, route);
    symbols::apply_constants(&mut module.tables, &constants);
    report.rewritten("opaque pointers", Place::MODULE);
    let typing = Typing {
        plain: &plain,
        sizes: &sizes,
        guesses: &guesses,
        constants: &constants,
    };
    route.edit_bodies(module, report, |tables, body, report| {
        let (casts, place) = (
            typing.retype(tables, body),
            Place::symbol(tables, body.function()),
        );
        report.add(
            Action::Rewritten,
            "a pointer that needs a cast",
            place,
            casts,
        );
    });
}

/// Whether two types are pointers, or equal arrays of them, that differ at most in pointees.
fn differs_in_pointees(tables: &Tables, mut a: Type, mut b: Type) -> bool {
    while let (
        &TypeKind::Array { len, element },
        &TypeKind::Array {
            len: other_len,
            element: other,
        },
    ) = (tables.type_kind(a), tables.type_kind(b))
        && len == other_len
    {
        (a, b) = (element, other);
    }
    is_like(tables, a, b)
}
