//! The translations that passes ask for, which leave as much as they can as it is.

use passmill_ir::schema::{Feature, TypeForm, Versions};
use passmill_ir::verify::verify_module;
use passmill_ir::{DebugFormat, Dialect, Module, PointerStyle, TypeKind};

use crate::{Handles, Pointees, PointerChoices, Report, Route, pointers, translate_into};

/// Makes a valid module fit to be linked into one of the dialect `to`. Its `ptr` becomes `i8*`, so
/// that callers know the types of its symbols.
///
/// A module that names no LLVM is left as it is if one of those of `to` reads it.
#[must_use]
pub fn adapt(source: &mut Module, to: &Dialect, is_parallel: bool) -> Report {
    let from = source.tables.dialect;
    let is_read = match from.stated_llvm {
        Some(_) => from.readers().covers(to.readers()),
        None => to.some_read(from.min_llvm..=from.max_llvm),
    };
    let has_same_markers = from.debug_format == to.debug_format || !has_debug_markers(source);
    if is_read && from.pointers == to.pointers && has_same_markers {
        return Report::default();
    }
    let choices = PointerChoices {
        pointees: Pointees::Bytes,
        handles: Handles::ByTriple,
    };
    translate_into(source, *to, choices, is_parallel)
}

/// Makes the pointers of a valid module opaque, for the LLVM `reader`. Without one it is for the
/// LLVMs that read both kinds of pointer, and the rest is translated only if they need that.
#[must_use]
pub fn make_opaque(
    module: &mut Module,
    reader: Option<u32>,
    handles: Handles,
    is_parallel: bool,
) -> Report {
    let mut from = module.tables.dialect;
    // A module is stated to be for its reader, which did not write it.
    from.stated_llvm.take_if(|&mut llvm| llvm > from.max_llvm);
    let choices = PointerChoices {
        handles,
        ..PointerChoices::default()
    };
    let both = TypeForm::Pointer.versions() & Feature::TypedPointers.versions();
    let (first, last) = both.first().zip(both.last()).unwrap_or_default();
    if let Some(reader) = reader {
        module.tables.dialect = from;
        return translate_into(
            module,
            Dialect::of_llvm(reader.max(first)),
            choices,
            is_parallel,
        );
    }

    let mut route = Route {
        from,
        to: Dialect {
            pointers: PointerStyle::Opaque,
            min_llvm: from.min_llvm.max(first),
            max_llvm: from.max_llvm.max(last),
            stated_llvm: None,
            ..from
        },
        pointers: choices,
        is_parallel,
    };
    let mut report = Report::default();
    module.tables.dialect = Dialect {
        pointers: from.pointers,
        ..route.to
    };
    pointers::raise(module, &route, &mut report);
    if has_target_types(module) {
        let first = TypeForm::Target.versions().first().unwrap_or_default();
        route.to.min_llvm = route.to.min_llvm.max(first);
    }
    module.tables.dialect = route.to;
    pointers::lower(module, &route, &mut report);
    if !report.is_refused() && !is_read_by_all(module) {
        module.tables.dialect = Dialect {
            pointers: PointerStyle::Opaque,
            ..from
        };
        report.merge(translate_into(module, route.to, choices, is_parallel));
    }
    report
}

/// Whether each LLVM of its dialect reads a module, words aside that none is known to read.
fn is_read_by_all(module: &Module) -> bool {
    let (verified, mut dialect) = (verify_module(module), module.tables.dialect);
    verified.readers.narrow(&mut dialect);
    let mut unread = verified.readers.unread.iter();
    verified.faults.is_empty()
        && unread.all(|it| it.versions == Versions::LATER)
        && dialect.max_llvm == module.tables.dialect.max_llvm
}

fn has_target_types(module: &Module) -> bool {
    let tables = &module.tables;
    pointers::all_types(tables).any(|ty| matches!(tables.type_kind(ty), TypeKind::Target { .. }))
}

fn has_debug_markers(module: &Module) -> bool {
    let tables = &module.tables;
    match tables.dialect.debug_format {
        DebugFormat::Intrinsics => {
            (tables.symbols()).any(|it| tables.symbol_name_bytes(it).starts_with(b"llvm.dbg."))
        }
        DebugFormat::Records => (module.bodies.in_order(tables).iter())
            .any(|body| body.insts().any(|it| body.opcode(it).is_debug_record())),
    }
}
