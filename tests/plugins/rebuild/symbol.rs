//! The properties of functions, variables, aliases and ifuncs.

use passmill_api::prelude::*;

use crate::Interned;

/// Adds a symbol like `old`, with no name and no body.
pub(crate) fn rebuild(module: Module, old: Symbol, interned: &mut Interned) -> Symbol {
    let space = old.ty().address_space().expect("a symbol is a pointer");
    let new = module.add_symbol(old.kind(), "", interned.ty(old.stored_type()), space);
    new.set_linkage(old.linkage());
    new.set_visibility(old.visibility());
    new.set_dll_storage(old.dll_storage());
    new.set_dso_local(old.is_dso_local());
    new.set_unnamed_address(old.unnamed_address());
    new.set_partition(old.partition().unwrap_or_default());
    new.set_attachments(&interned.attachments(old.attachments()));
    if old.kind() != Kind::FUNCTION {
        new.set_thread_local(old.thread_local());
        new.set_initializer(old.initializer().map(|value| interned.constant(value)));
    }
    if matches!(old.kind(), Kind::FUNCTION | Kind::VARIABLE) {
        new.set_alignment(old.alignment());
        new.set_section(old.section().unwrap_or_default());
        new.set_comdat(old.comdat());
    }
    if let Some((old, new)) = old.as_variable().zip(new.as_variable()) {
        new.set_read_only(old.is_read_only());
        new.set_externally_initialized(old.is_externally_initialized());
        new.set_code_model(old.code_model().unwrap_or_default());
        new.set_sanitizer(old.sanitizer().unwrap_or_default());
        interned.copy_attributes(old.attributes(), new.attributes());
    }
    if let Some((old, new)) = old.as_function().zip(new.as_function()) {
        copy_header(old, new, interned);
    }
    new
}

fn copy_header(old: Function, new: Function, interned: &mut Interned) {
    new.set_calling_convention(old.calling_convention());
    new.set_garbage_collector(old.garbage_collector().unwrap_or_default());
    new.set_personality(old.personality().map(|value| interned.constant(value)));
    new.set_prefix(old.prefix().map(|value| interned.constant(value)));
    new.set_prologue(old.prologue().map(|value| interned.constant(value)));
    interned.copy_attributes(old.attributes(), new.attributes());
    interned.copy_attributes(old.result_attributes(), new.result_attributes());
    for (old, new) in old.arguments().into_iter().zip(new.arguments()) {
        interned.copy_attributes(old.attributes(), new.attributes());
        if !old.name().is_empty() {
            new.set_name(old.name());
        }
    }
}
