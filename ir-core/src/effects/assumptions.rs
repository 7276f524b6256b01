//! The flags, attributes and metadata by which an instruction assumes something of its values.

use super::calls;
use crate::schema::{AttrRole, Feature};
use crate::{Attachment, AttrData, AttrKind, AttrSet, Body, Details, Flags, Inst, Str, Tables};

/// What an attribute of an argument or a result does. One that is not known has no role: it may
/// assume anything, and cannot be dropped because it may be part of the ABI.
pub(super) fn attr_role(attr: &AttrData) -> Option<AttrRole> {
    attr.role().or(attr.is_string().then_some(AttrRole::Abi))
}

/// The attributes of a set of `call` with their roles.
///
/// Some alignments assume nothing, and say how memory is accessed: that of a copied argument, and
/// that of an intrinsic's, which without one may be higher or may be required.
fn roles(
    tables: &Tables,
    body: &Body,
    call: Inst,
    set: AttrSet,
) -> impl Fn(&AttrData) -> Option<AttrRole> + use<> {
    let is_in_memory = tables.attrs(set).any(|attr| {
        attr.role() == Some(AttrRole::CopiesMemory) || attr.kind() == Some(AttrKind::ByRef)
    });
    let is_accessed =
        tables.has_attr(set, AttrKind::Align) && calls::is_intrinsic_on_memory(tables, body, call);
    move |attr| match attr_role(attr) {
        Some(AttrRole::Poison) if is_in_memory => Some(AttrRole::Abi),
        _ if is_accessed && attr.kind() == Some(AttrKind::Align) => Some(AttrRole::Abi),
        role => role,
    }
}

pub(crate) fn is_poison_metadata(tables: &Tables, attachment: &Attachment) -> bool {
    attachment.kind != Str::TBAA
        && matches!(
            tables.bytes(attachment.kind),
            b"range" | b"nonnull" | b"align" | b"nofpclass"
        )
}

/// Whether it says nothing that depends on where the instruction runs.
fn is_harmless_metadata(tables: &Tables, attachment: &Attachment) -> bool {
    match tables.bytes(attachment.kind) {
        b"annotation" | b"DIAssignID" | b"fpmath" | b"llvm.loop" | b"mmra" | b"nosanitize"
        | b"pcsections" | b"prof" | b"srcloc" | b"unpredictable" => true,
        b"alloc_token" | b"callee_type" | b"heapallocsite" | b"nontemporal" => true,
        // These say what the instruction is to do.
        b"coro.outside.frame" | b"llvm.preserve.access.index" => true,
        // Breaking these was once undefined behaviour.
        _ => {
            is_poison_metadata(tables, attachment)
                && tables.dialect.all_read(Feature::PoisonMetadata)
        }
    }
}

/// Whether an instruction that is otherwise safe has metadata that can make it undefined, as any
/// that is not known may.
pub(super) fn has_undefined_metadata(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let mut attachments = body.attachments(inst).iter();
    !attachments.all(|attachment| is_harmless_metadata(tables, attachment))
}

/// Whether a flag, attribute or attachment of `inst` can make its result poison. What the
/// operation does by itself, as a shift by too much does, is not counted.
pub fn may_generate_poison(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let data = body.inst(inst);
    let is_poison = |attachment| is_poison_metadata(tables, attachment);
    if data.flags.intersects(Flags::POISON) || body.attachments(inst).iter().any(is_poison) {
        return true;
    }
    data.details != Details::NONE && has_poison_attrs(tables, body, inst)
}

#[inline(never)]
fn has_poison_attrs(tables: &Tables, body: &Body, inst: Inst) -> bool {
    let data = body.inst(inst);
    let attrs = tables.attr_list(tables.details(data.details).attrs);
    let has_poison_attr = |&set: &AttrSet| {
        let is_poison = |role| matches!(role, Some(AttrRole::Poison) | None);
        // What a call does can only take that role away, and is slower to find.
        let mut suspects = tables
            .attrs(set)
            .filter(|it| is_poison(attr_role(it)))
            .peekable();
        suspects.peek().is_some() && suspects.map(roles(tables, body, inst, set)).any(is_poison)
    };
    (attrs.params.iter().chain([&attrs.result])).any(has_poison_attr)
}

/// Drops the flags, attributes and metadata that make a value poison when they are wrong, such
/// as `nsw`, `nonnull` and `!range`. An attribute that is not known stays.
pub fn drop_poison(tables: &Tables, body: &mut Body, inst: Inst) {
    if body.inst(inst).flags.intersects(Flags::POISON) {
        body.inst_mut(inst).flags -= Flags::POISON;
    }
    drop_attrs(tables, body, inst, AttrRole::Poison);
    keep_attachments(body, inst, |attachment| {
        !is_poison_metadata(tables, attachment)
    });
}

/// Drops the attributes and metadata that make behaviour undefined when they are wrong, such as
/// `noundef`, `!tbaa` and any metadata that is not known. Hoisting an instruction needs this.
pub fn drop_undefined_behaviour(tables: &Tables, body: &mut Body, inst: Inst) {
    drop_attrs(tables, body, inst, AttrRole::Undefined);
    keep_attachments(body, inst, |attachment| {
        is_harmless_metadata(tables, attachment)
    });
}

fn drop_attrs(tables: &Tables, body: &mut Body, inst: Inst, dropped: AttrRole) {
    let details = body.inst(inst).details;
    let old = tables.attr_list(tables.details(details).attrs);
    let mut new = old.clone();
    for set in new
        .params
        .iter_mut()
        .chain([&mut new.result])
        .filter(|set| **set != AttrSet::EMPTY)
    {
        let role = roles(tables, body, inst, *set);
        *set = tables.filter_attrs(*set, |attr| role(attr) != Some(dropped));
    }
    if new != *old {
        body.inst_mut(inst).details = tables.edit_details(details, |details| {
            details.attrs = tables.intern_attr_list(new)
        });
    }
}

fn keep_attachments(body: &mut Body, inst: Inst, keep: impl Fn(&Attachment) -> bool) {
    let kept: Vec<_> = body
        .attachments(inst)
        .iter()
        .copied()
        .filter(keep)
        .collect();
    body.set_attachments(inst, &kept);
}
