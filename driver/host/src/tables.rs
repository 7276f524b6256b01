//! The functions that plugins call. All raw pointers end here, and no panic gets past.
#![allow(unsafe_code, reason = "this is the ABI boundary")]

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use abi_stable::type_layout::TypeLayout;
use passmill_abi::*;

use crate::base::misuse::{OrRefuse, Result};
use crate::base::pass::{Cause, Pass};
use crate::run::Run;
use crate::topics::build::{ConstantParts, OperationParts, TypeParts};
use crate::topics::edit::Setting;
use crate::topics::metadata::FieldParts;

/// A table and its layout.
pub struct Offer {
    /// The table, which lives for ever.
    pub table: *const c_void,
    /// The layout that a plugin must expect of it.
    pub layout: &'static TypeLayout,
}

impl Offer {
    /// Offers `table` if `name` asks for it.
    pub fn if_named<T: Table>(table: &'static T, name: &str) -> Option<Self> {
        (name == T::NAME).then(|| Self {
            table: std::ptr::from_ref(table).cast(),
            layout: T::LAYOUT,
        })
    }
}

/// The table of this name.
pub fn table(name: &str) -> Option<Offer> {
    Offer::if_named(&READ, name)
        .or_else(|| Offer::if_named(&EDIT, name))
        .or_else(|| Offer::if_named(&BUILD, name))
        .or_else(|| Offer::if_named(&ATTRIBUTES, name))
        .or_else(|| Offer::if_named(&METADATA, name))
        .or_else(|| Offer::if_named(&MEANING, name))
        .or_else(|| Offer::if_named(&TRANSFORM, name))
        .or_else(|| Offer::if_named(&REPORT, name))
        .or_else(|| Offer::if_named(&STABILITY, name))
        .or_else(|| Offer::if_named(&EFFECTS, name))
        .or_else(|| Offer::if_named(&INTERPROCEDURAL, name))
        .or_else(|| Offer::if_named(&INSTRUMENT, name))
        .or_else(|| Offer::if_named(&RETYPE, name))
        .or_else(|| Offer::if_named(&ALIAS, name))
        .or_else(|| Offer::if_named(&SIMPLIFY, name))
        .or_else(|| Offer::if_named(&REWRITES, name))
        .or_else(|| Offer::if_named(&POINTERS, name))
}

/// Hands `run` to the plugin.
pub(crate) fn enter(
    pass: &dyn Pass,
    run: &mut Run<'_>,
    subject: Handle,
    function: Option<&str>,
) -> Result<(), Cause> {
    // SAFETY: `guard` expects a pointer to a `Run`, and this one is ours alone until we return.
    let returned = unsafe { pass.call(std::ptr::from_mut(run).cast(), subject, function) };
    if let Err(misuse) = run.catch_up() {
        run.fail(subject, &misuse.to_string());
    }
    returned
}

/// Which call is being made, for the message if it is refused.
#[derive(Clone, Copy)]
struct Site {
    call: &'static str,
    subject: Handle,
    property: Option<Property>,
}

/// Runs a call. If it is refused or panics, the pass has failed and gets zeros.
///
/// # Safety
///
/// `cx` must be what [`enter`] has handed to the plugin on this thread.
#[inline(always)]
unsafe fn guard<T: Default>(
    cx: *mut Context,
    site: impl Fn() -> Site,
    call: impl FnOnce(&mut Run<'_>) -> Result<T>,
) -> T {
    // SAFETY: a `Run` starts with its `Context`, and no other call is using it.
    let run = unsafe { &mut *cx.cast::<Run<'_>>() };
    let attempt = || {
        if !run.postponed.is_empty() {
            let site = site();
            run.catch_up_for(site.call, site.subject, site.property)?;
        }
        call(run)
    };
    match catch_unwind(AssertUnwindSafe(attempt)) {
        Ok(Ok(result)) => return result,
        Ok(Err(misuse)) => refuse(run, site(), &misuse),
        Err(_) => refuse(run, site(), &"passmill has a bug, and panicked"),
    }
    T::default()
}

#[cold]
fn refuse(run: &mut Run<'_>, site: Site, cause: &dyn std::fmt::Display) {
    let property = site.property.map(|property| format!("({property:?})"));
    let message = format!(
        "invalid call `{}{}`: {cause}",
        site.call,
        property.unwrap_or_default()
    );
    tracing::debug!("{message}");
    run.shared.pass.note_refusal(&message);
    run.fail(site.subject, &message);
}

/// Defines a table. `about` names the handle, and the property, that an error should mention.
macro_rules! table {
    (
        $static:ident: $table:ident as $topic:literal with $run:ident;
        $(fn $name:ident($($arg:ident: $ty:ty),*) $(-> $result:ty)?
            $(, about $subject:expr $(, $property:ident)?)? => $body:expr;)+
    ) => {
        static $static: $table = $table {$($name: {
            unsafe extern "C" fn $name(cx: *mut Context, $($arg: $ty),*) $(-> $result)? {
                // SAFETY: the ABI trusts a plugin's pointers: `cx` is its context, and each view
                // is readable during the call, which no slice that is made from one outlives.
                unsafe {
                    let site = || Site {
                        call: concat!($topic, ".", stringify!($name)),
                        subject: None$(.or(Some($subject)))?.unwrap_or(Handle::NULL),
                        property: None$($(.or(Some($property)))?)?,
                    };
                    guard(cx, site, |$run| $body)
                }
            }
            $name
        }),+};
    };
}

table! {
    READ: ReadTable as "read" with run;
    fn number(subject: Handle, property: Property) -> u64, about subject, property
        => run.read_number(subject, property);
    fn text(subject: Handle, property: Property) -> Bytes, about subject, property
        => Ok(run.read_text(subject, property)?.map_or(Bytes::NULL, Bytes::new));
    fn handle(subject: Handle, property: Property) -> Handle, about subject, property
        => run.read_handle(subject, property);
    fn list(subject: Handle, property: Property) -> HandleList, about subject, property
        => run.read_list(subject, property).map(HandleList::new);
    fn item(subject: Handle, property: Property, index: u64) -> Handle, about subject, property
        => run.read_item(subject, property, index);
    fn numbers(subject: Handle, property: Property) -> NumberList, about subject, property
        => run.read_numbers(subject, property).map(NumberList::new);
    fn uses(value: Handle) -> UseList, about value
        => run.use_records(value).map(UseList::new);
    fn bundles(call: Handle) -> BundleList, about call
        => run.bundles(call).map(BundleList::new);
    fn find(kind: Kind, name: Bytes) -> Handle
        => run.find(kind, name.as_slice());
    fn release_views() => {
        run.views.reset();
        Ok(())
    };
}

table! {
    EDIT: EditTable as "edit" with run;
    fn set_number(subject: Handle, property: Property, number: u64), about subject, property
        => run.set(subject, property, Setting::Number(number));
    fn set_text(subject: Handle, property: Property, text: Bytes), about subject, property
        => run.set(subject, property, Setting::Text((!text.pointer.is_null()).then(|| text.as_slice())));
    fn set_handle(subject: Handle, property: Property, handle: Handle), about subject, property
        => run.set(subject, property, Setting::Handle(run.decode_optional(handle)?));
    fn set_list(subject: Handle, property: Property, list: HandleList), about subject, property
        => run.set(subject, property, Setting::List(&run.decode_all(list.as_slice())?));
    fn set_item(subject: Handle, property: Property, index: u64, item: Handle), about subject, property
        => run.set_item(subject, property, index, item);
    fn append(subject: Handle, property: Property, items: HandleList), about subject, property
        => run.append(subject, property, items.as_slice());
    fn set_numbers(subject: Handle, property: Property, numbers: NumberList), about subject, property
        => run.set(subject, property, Setting::Numbers(numbers.as_slice()));
    fn set_bundles(call: Handle, bundles: BundleList), about call => {
        let bundles = bundles.as_slice().iter();
        let bundles = bundles.map(|bundle| (bundle.tag.as_slice(), bundle.operands.as_slice()));
        run.set_bundles(call, &bundles.collect::<Vec<_>>())
    };
    fn replace_uses(old_value: Handle, new_value: Handle), about old_value
        => run.replace_uses(old_value, new_value);
    fn move_to(subjects: HandleList, place: Place), about place.anchor
        => run.move_to(subjects.as_slice(), place);
    fn erase(subjects: HandleList), about first(subjects)
        => run.erase(subjects.as_slice());
}

table! {
    BUILD: BuildTable as "build" with run;
    fn make_type(description: *const TypeDescription) -> Handle => {
        let description = description.as_ref().or_refuse(NO_DESCRIPTION)?;
        run.make_type(&TypeParts {
            description,
            members: description.members.as_slice(),
            name: description.name.as_slice(),
            parameters: description.parameters.as_slice(),
        })
    };
    fn constant(description: *const ConstantDescription) -> Handle => {
        let description = description.as_ref().or_refuse(NO_DESCRIPTION)?;
        run.make_constant(&ConstantParts {
            description,
            words: description.words.as_slice(),
            operands: description.operands.as_slice(),
            bytes: description.bytes.as_slice(),
            constraints: description.constraints.as_slice(),
        })
    };
    fn expression(operation: *const Operation) -> Handle
        => run.make_expression(&operation_parts(operation)?);
    fn instruction(operation: *const Operation, name: Bytes, place: Place) -> Handle, about place.anchor
        => run.make_instruction(&operation_parts(operation)?, name.as_slice(), place);
    fn block(name: Bytes, place: Place) -> Handle, about place.anchor
        => run.make_block(name.as_slice(), place);
    fn symbol(kind: Kind, name: Bytes, stored_type: Handle, address_space: u32) -> Handle
        => run.make_symbol(kind, name.as_slice(), stored_type, address_space);
    fn named(kind: Kind, name: Bytes) -> Handle
        => run.make_named(kind, name.as_slice());
    fn intrinsic_name(base: Bytes, types: HandleList) -> Bytes => {
        let name = run.intrinsic_name(base.as_slice(), types.as_slice())?;
        Ok(Bytes::new(run.views.alloc_slice_copy(&name)))
    };
}

table! {
    ATTRIBUTES: AttributesTable as "attributes" with run;
    fn make(form: AttributeForm, name: Bytes, value: Bytes, stored_type: Handle) -> Handle
        => run.make_attribute(form, name.as_slice(), value.as_slice(), stored_type);
    fn list(holder: Handle, slot: Slot) -> HandleList, about holder
        => run.attributes(holder, slot).map(HandleList::new);
    fn find(holder: Handle, slot: Slot, form: AttributeForm, name: Bytes) -> Handle, about holder
        => run.find_attribute(holder, slot, form, name.as_slice());
    fn set(holder: Handle, slot: Slot, attributes: HandleList), about holder
        => run.set_attributes(holder, slot, attributes.as_slice());
}

table! {
    METADATA: MetadataTable as "metadata" with run;
    fn node(name: Bytes, distinct: u32, fields: FieldList) -> Handle
        => run.make_node(name.as_slice(), distinct != 0, &field_parts(fields));
    fn value(list: u32, fields: FieldList) -> Handle
        => run.make_metadata_value(list != 0, &field_parts(fields));
    fn fields(subject: Handle) -> FieldList, about subject
        => run.fields(subject).map(FieldList::new);
    fn set_fields(node: Handle, fields: FieldList)
        => run.set_fields(node, &field_parts(fields));
    fn attachments(holder: Handle) -> FieldList, about holder
        => run.attachments(holder).map(FieldList::new);
    fn set_attachments(holder: Handle, attachments: FieldList), about holder
        => run.set_attachments(holder, &field_parts(attachments));
}

table! {
    MEANING: MeaningTable as "meaning" with run;
    fn guarantees(instruction: Handle) -> Guarantees, about instruction
        => run.guarantees(instruction);
    fn drop_assumptions(subject: Handle, which: Assumptions), about subject
        => run.drop_assumptions(subject, which);
    fn holds(relation: Relation, a: Handle, b: Handle) -> u32, about b
        => run.holds(relation, a, b).map(u32::from);
    fn dominates_use(value: Handle, user: Handle, index: u64) -> u32, about user
        => run.dominates_use(value, user, index).map(u32::from);
}

table! {
    TRANSFORM: TransformTable as "transform" with run;
    fn clone_code(originals: HandleList, map: PairList, place: Place) -> PairList, about place.anchor => {
        let pairs = run.clone_code(originals.as_slice(), map.as_slice(), place)?;
        Ok(PairList::new(run.views.alloc_slice_copy(&pairs)))
    };
    fn clone_function(function: Handle, name: Bytes, map: PairList) -> PairList, about function => {
        let pairs = run.clone_function(function, name.as_slice(), map.as_slice())?;
        Ok(PairList::new(run.views.alloc_slice_copy(&pairs)))
    };
    fn map_constants(map: PairList)
        => run.map_constants(map.as_slice());
    fn map_types(map: PairList)
        => run.map_types(map.as_slice(), &[]);
    fn import_text(text: Bytes) -> HandleList => {
        let symbols = run.import_text(text.as_slice())?;
        Ok(HandleList::new(run.views.alloc_slice_copy(&symbols)))
    };
}

table! {
    REPORT: ReportTable as "report" with run;
    fn remark(kind: RemarkKind, subject: Handle, message: Bytes), about subject
        => run.remark(kind, subject, message.as_slice());
    fn count(name: Bytes, amount: u64) => {
        run.report.count(&String::from_utf8_lossy(name.as_slice()), amount);
        Ok(())
    };
    fn print(text: Bytes) => {
        run.shared.pass.note_print(text.as_slice());
        run.report.printed.extend_from_slice(text.as_slice());
        Ok(())
    };
    fn fail(subject: Handle, message: Bytes) => {
        run.fail(subject, &String::from_utf8_lossy(message.as_slice()));
        Ok(())
    };
}

table! {
    INSTRUMENT: InstrumentTable as "instrument" with run;
    fn accesses(instruction: Handle) -> AccessList, about instruction
        => run.accesses(instruction).map(AccessList::new);
    fn may_instrument(subject: Handle) -> u32, about subject
        => run.may_instrument(subject).map(u32::from);
    fn rest_of_block(first: Handle) -> HandleList, about first
        => run.rest_of_block(first).map(HandleList::new);
    fn declare(kind: Kind, name: Bytes, stored_type: Handle, address_space: u32) -> Handle
        => run.declare(kind, name.as_slice(), stored_type, address_space);
    fn add_to_declaration(function: Handle, slot: Slot, attributes: HandleList), about function
        => run.add_to_declaration(function, slot, attributes.as_slice());
}

table! {
    RETYPE: RetypeTable as "retype" with run;
    fn literals(types: PairList) -> PairList
        => run.retyped_literals(types.as_slice()).map(PairList::new);
    fn map_types(types: PairList, literals: PairList)
        => run.map_types(types.as_slice(), literals.as_slice());
}

table! {
    INTERPROCEDURAL: InterproceduralTable as "interprocedural" with run;
    fn inline_obstacle(call: Handle) -> Bytes, about call
        => Ok(run.inline_obstacle(call)?.map_or(Bytes::NULL, |it| Bytes::new(it.0.as_bytes())));
    fn inline_call(call: Handle) -> HandleList, about call => {
        let calls = run.inline_call(call)?;
        Ok(HandleList::new(run.views.alloc_slice_copy(&calls)))
    };
    fn outline_obstacle(blocks: HandleList) -> Bytes, about first(blocks) => {
        let obstacle = run.outline_obstacle(blocks.as_slice())?;
        Ok(obstacle.map_or(Bytes::NULL, |it| Bytes::new(it.0.as_bytes())))
    };
    fn outline(blocks: HandleList, name: Bytes) -> Handle, about first(blocks)
        => run.outline(blocks.as_slice(), name.as_slice());
    fn set_signature(subject: Handle, function_type: Handle, origins: NumberList), about subject
        => run.set_signature(subject, function_type, origins.as_slice());
    fn link(names: BytesList, contents: BytesList, flags: LinkFlags) -> HandleList => {
        let [names, contents] = [names, contents]
            .map(|list| list.as_slice().iter().map(|it| it.as_slice()).collect::<Vec<_>>());
        let symbols = run.link(&names, &contents, flags)?;
        Ok(HandleList::new(run.views.alloc_slice_copy(&symbols)))
    };
}

table! {
    STABILITY: StabilityTable as "stability" with run;
    fn is_stable(subject: Handle, property: Property) -> u32, about subject, property
        => run.is_stable(subject, property).map(u32::from);
}

table! {
    ALIAS: AliasTable as "alias" with run;
    fn region(instruction: Handle) -> Region, about instruction
        => run.region(instruction);
    fn overlap(a: Region, b: Region) -> Overlap, about a.pointer
        => run.overlap(a, b);
    fn guarantees(instruction: Handle, region: Region) -> Guarantees, about instruction
        => run.region_guarantees(instruction, region);
    fn is_unchanged_since(reader: Handle, earlier: Handle) -> u32, about reader
        => run.is_unchanged_since(reader, earlier).map(u32::from);
    fn store_seen_by(load: Handle) -> Handle, about load
        => run.store_seen_by(load);
    fn is_private(pointer: Handle) -> u32, about pointer
        => run.is_private(pointer).map(u32::from);
    fn can_load_early(load: Handle) -> u32, about load
        => run.code_at(load).map(|(code, load)| code.can_load_early(load).into());
    fn base_and_offset(pointer: Handle) -> BaseAndOffset, about pointer
        => run.base_and_offset(pointer);
}

table! {
    SIMPLIFY: SimplifyTable as "simplify" with run;
    fn simplified(instruction: Handle) -> Handle, about instruction
        => run.simplified(instruction);
    fn known_integer(value: Handle) -> KnownInteger, about value
        => run.known_integer(value);
    fn library_function(call: Handle) -> Bytes, about call
        => Ok(run.library_function(call)?.map_or(Bytes::NULL, |name| Bytes::new(name.as_bytes())));
    fn is_repeat(repeat: Handle, first: Handle) -> u32, about repeat
        => run.merged(repeat, first).map(|merged| merged.is_some().into());
    fn merge_repeat(repeat: Handle, first: Handle), about repeat
        => run.merge_repeat(repeat, first);
    fn count_uses(value: Handle, most: u64) -> u64, about value
        => run.count_uses(value, most);
    fn remove_incoming(phi: Handle, index: u64), about phi
        => run.remove_incoming(phi, index);
}

table! {
    EFFECTS: EffectsTable as "effects" with run;
    fn guarantees(subject: Handle, slot: Slot) -> MemoryGuarantees, about subject
        => run.memory_guarantees(subject, slot);
    fn remove_attribute(holder: Handle, slot: Slot, form: AttributeForm, name: Bytes), about holder
        => run.remove_attribute(holder, slot, form, name.as_slice());
}

table! {
    POINTERS: PointersTable as "pointers" with run;
    fn make_opaque(target_types: u32) => run.make_opaque(target_types);
}

table! {
    REWRITES: RewritesTable as "rewrites" with run;
    fn may_rewrite(subject: Handle) -> u32, about subject
        => run.may_rewrite(subject).map(u32::from);
}

const NO_DESCRIPTION: &str = "the description is null";

/// # Safety
///
/// The list must be readable.
unsafe fn first(list: HandleList) -> Handle {
    // SAFETY: the caller vouches for the list.
    let handles = unsafe { list.as_slice() };
    handles.first().copied().unwrap_or_default()
}

/// # Safety
///
/// The pointer must be null, or it and its views must be readable for `'a`.
unsafe fn operation_parts<'a>(operation: *const Operation) -> Result<OperationParts<'a>> {
    // SAFETY: the caller vouches for the pointers.
    unsafe {
        let description = operation.as_ref().or_refuse(NO_DESCRIPTION)?;
        Ok(OperationParts {
            description,
            operands: description.operands.as_slice(),
            numbers: description.numbers.as_slice(),
        })
    }
}

/// # Safety
///
/// The list and its views must be readable for `'a`.
unsafe fn field_parts<'a>(fields: FieldList) -> Vec<FieldParts<'a>> {
    // SAFETY: the caller vouches for the pointers.
    unsafe {
        let parts = fields.as_slice().iter().map(|field| FieldParts {
            name: field.name.as_slice(),
            kind: field.kind,
            handle: field.handle,
            text: field.text.as_slice(),
        });
        parts.collect()
    }
}
