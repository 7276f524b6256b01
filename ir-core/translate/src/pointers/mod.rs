//! Typed and opaque pointers. `docs/translate-pointers.md` has the rules.
//!
//! | Module | Job |
//! | --- | --- |
//! | `infer` | Guesses what each opaque pointer points to. A poor guess costs only a cast. |
//! | `typed` | Gives every symbol, constant and instruction its typed form |
//! | `handles` | OpenCL and SPIR-V handles, as pointers and as target types |
//! | `element_types`, `interrupts`, `labels` | Operands that say in other ways what pointees and addresses said |

mod constraints;
mod element_types;
mod handles;
mod infer;
mod interrupts;
mod labels;
mod sizes;
mod typed;

use passmill_ir::map::{self, TypeMap};
use passmill_ir::schema::TypeForm;
use passmill_ir::{Body, Const, Module, PointerStyle, Tables, Type};
use rayon::prelude::*;

use crate::{Place, Report, Route};

/// What the pointers that become typed point to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pointees {
    /// What their uses suggest.
    #[default]
    Inferred,
    /// `i8`, unless an instruction, an attribute or a mangled name states another.
    Bytes,
}

/// What becomes of OpenCL and SPIR-V handles when pointers become opaque.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Handles {
    /// Target types in a module for SPIR or SPIR-V, as clang has it, and else bare pointers.
    #[default]
    ByTriple,
    /// Target types.
    TargetTypes,
    /// Bare pointers.
    Pointers,
}

/// The choices that a translation leaves about pointers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointerChoices {
    /// For pointers that become typed.
    pub pointees: Pointees,
    /// For pointers that become opaque.
    pub handles: Handles,
}

/// The first stage: makes pointers opaque, if they are typed and the target's are not.
pub(crate) fn raise(module: &mut Module, route: &Route, report: &mut Report) {
    if !module.tables.dialect.has_typed_pointers() {
        return;
    }
    element_types::record(module, route, report);
    interrupts::pass_frames_by_value(&mut module.tables, route, report);
    if !route.to.has_typed_pointers() {
        let target_types = handles::plan_target_types(module, route, report);
        module.tables.dialect.pointers = PointerStyle::Opaque;
        map_types(module, &target_types, route, report);
        report.rewritten("typed pointers", Place::MODULE);
        if !target_types.is_empty() {
            handles::drop_pointer_facts(module, route, report);
        }
    }
}

/// Gives pointers their pointees, if they are opaque and the target's are not.
pub(crate) fn lower(module: &mut Module, route: &Route, report: &mut Report) {
    labels::respell(module, route, report);
    if !module.tables.dialect.has_typed_pointers() {
        if route.to.has_typed_pointers() {
            typed::give_pointees(module, route, report);
        } else if !route.has(TypeForm::Target.versions()) {
            let pointers = handles::plan_pointers(&module.tables, report);
            if !pointers.is_empty() {
                map_types(module, &pointers, route, report);
            }
        }
    }
    element_types::drop_unread(module, route, report);
}

fn map_types(module: &mut Module, types: &TypeMap, route: &Route, report: &mut Report) {
    if let Err(error) = map::map_types(module, types, route.is_parallel) {
        let place = Place::of_error(module, &error);
        report.refused(error.message, place);
    }
}

/// What `read` gives for each body, in module order.
fn read_bodies<T: Send>(
    module: &Module,
    route: &Route,
    read: impl Fn(&Body) -> T + Sync,
) -> Vec<T> {
    let bodies = module.bodies.in_order(&module.tables);
    match route.is_parallel {
        true => bodies.into_par_iter().map(&read).collect(),
        false => bodies.into_iter().map(read).collect(),
    }
}

/// Every type that there is now, used or not, each after its parts.
pub(crate) fn all_types(tables: &Tables) -> impl Iterator<Item = Type> {
    (0..tables.type_count()).filter_map(|index| tables.type_from_index(index))
}

/// Every constant that there is now, used or not, each after its operands.
fn all_constants(tables: &Tables) -> impl Iterator<Item = Const> {
    (0..tables.const_count()).filter_map(|index| tables.const_from_index(index))
}

/// Whether a type is a pointer or a vector of them.
#[inline]
fn is_pointer(tables: &Tables, ty: Type) -> bool {
    ty == Type::PTR || tables.address_space(tables.scalar_type(ty)).is_some()
}
