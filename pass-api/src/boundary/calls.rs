//! Safe forms of the host's functions: slices go in, and owned copies come out.

use passmill_abi::{
    self as abi, AssemblyFlags, Assumptions, AttributeForm, BundleList, Bytes, ConstantKind,
    FieldKind, FieldList, Flags, Guarantees, Handle, HandleList, Kind, NumberList, Opcode, Pair,
    PairList, Place, Predicate, Property, Relation, RemarkKind, Slot, TypeFlags, TypeKind,
};

pub(crate) use super::connection::{input_file, is_running};
use super::{connection, panics};
use crate::Text;

/// Handles on their way to the host.
pub(crate) type Handles = smallvec::SmallVec<[Handle; 6]>;

/// A typed handle, of which lists can be made.
pub(crate) trait Listed {
    fn from_handle(handle: Handle) -> Self;
}

/// Calls the host, and ends the pass if it refuses. Views among the arguments must be made from
/// slices that outlive the call. With `table?`, the result is `None` if the host lacks the table.
macro_rules! call {
    ($table:ident.$function:ident $arguments:tt) => {{
        let run = connection::current();
        call!(run, run.tables.$table.$function, $arguments)
    }};
    ($table:ident?.$function:ident $arguments:tt) => {{
        let run = connection::current();
        (run.tables.$table).map(|table| call!(run, table.$function, $arguments))
    }};
    ($run:ident, $function:expr, ($($argument:expr),* $(,)?)) => {
        // SAFETY: the context is this thread's and is live. Handles and numbers are checked by
        // the host, and each caller in this file makes its views from borrowed slices.
        unsafe {
            let result = ($function)($run.context.as_ptr(), $($argument),*);
            if $run.context.as_ref().failed != 0 {
                panics::leave_pass();
            }
            result
        }
    };
}

/// Copies out of a view that the host has just returned, and lets the host free it.
macro_rules! copy {
    ($view:expr, $copy:expr) => {{
        let view = $view;
        // SAFETY: a returned view lasts until `release_views`, and `$copy` does not call the host.
        let copy = $copy(unsafe { view.as_slice() });
        if !view.pointer.is_null() {
            call!(read.release_views());
        }
        copy
    }};
}

pub(crate) mod interprocedural;

fn wrap_all<E: Listed>(handles: &[Handle]) -> Vec<E> {
    handles.iter().copied().map(E::from_handle).collect()
}

pub(crate) fn module() -> Handle {
    // SAFETY: the context is this thread's and is live.
    unsafe { connection::current().context.as_ref().module }
}

#[inline]
pub(crate) fn number(subject: Handle, property: Property) -> u64 {
    call!(read.number(subject, property))
}

pub(crate) fn text(subject: Handle, property: Property) -> Option<Text> {
    let text = call!(read.text(subject, property));
    (!text.pointer.is_null()).then(|| copy!(text, Text::from))
}

#[inline]
pub(crate) fn handle(subject: Handle, property: Property) -> Handle {
    call!(read.handle(subject, property))
}

pub(crate) fn list<E: Listed>(subject: Handle, property: Property) -> Vec<E> {
    copy!(call!(read.list(subject, property)), wrap_all)
}

#[inline]
pub(crate) fn item(subject: Handle, property: Property, index: usize) -> Handle {
    call!(read.item(subject, property, index as u64))
}

pub(crate) fn numbers(subject: Handle, property: Property) -> Vec<u64> {
    copy!(call!(read.numbers(subject, property)), Vec::from)
}

pub(crate) fn uses(value: Handle) -> Vec<abi::Use> {
    copy!(call!(read.uses(value)), Vec::from)
}

pub(crate) fn bundles<E: Listed>(call: Handle) -> Vec<(Text, Vec<E>)> {
    // SAFETY: the views inside a list last as long as the list.
    let own = |bundle: &abi::Bundle| unsafe {
        (
            bundle.tag.as_slice().into(),
            wrap_all(bundle.operands.as_slice()),
        )
    };
    copy!(call!(read.bundles(call)), |all: &[_]| all
        .iter()
        .map(own)
        .collect())
}

pub(crate) fn find(kind: Kind, name: &[u8]) -> Handle {
    call!(read.find(kind, Bytes::new(name)))
}

pub(crate) fn set_number(subject: Handle, property: Property, number: u64) {
    call!(edit.set_number(subject, property, number));
}

pub(crate) fn set_text(subject: Handle, property: Property, text: Option<&[u8]>) {
    call!(edit.set_text(subject, property, text.map_or(Bytes::NULL, Bytes::new)));
}

pub(crate) fn set_handle(subject: Handle, property: Property, handle: Handle) {
    call!(edit.set_handle(subject, property, handle));
}

pub(crate) fn set_list(subject: Handle, property: Property, list: &[Handle]) {
    call!(edit.set_list(subject, property, HandleList::new(list)));
}

pub(crate) fn set_item(subject: Handle, property: Property, index: usize, item: Handle) {
    call!(edit.set_item(subject, property, index as u64, item));
}

pub(crate) fn append(subject: Handle, property: Property, items: &[Handle]) {
    call!(edit.append(subject, property, HandleList::new(items)));
}

pub(crate) fn set_numbers(subject: Handle, property: Property, numbers: &[u64]) {
    call!(edit.set_numbers(subject, property, NumberList::new(numbers)));
}

pub(crate) fn set_bundles(call: Handle, bundles: &[(&[u8], Vec<Handle>)]) {
    let view = |(tag, operands): &(&[u8], Vec<Handle>)| abi::Bundle {
        tag: Bytes::new(tag),
        operands: HandleList::new(operands),
    };
    let views: Vec<abi::Bundle> = bundles.iter().map(view).collect();
    call!(edit.set_bundles(call, BundleList::new(&views)));
}

pub(crate) fn replace_uses(old: Handle, new: Handle) {
    call!(edit.replace_uses(old, new));
}

pub(crate) fn move_to(subjects: &[Handle], place: Place) {
    call!(edit.move_to(HandleList::new(subjects), place));
}

pub(crate) fn erase(subjects: &[Handle]) {
    call!(edit.erase(HandleList::new(subjects)));
}

/// [`abi::TypeDescription`] with borrowed lists.
#[derive(Default)]
pub(crate) struct NewType<'a> {
    pub(crate) kind: TypeKind,
    pub(crate) flags: TypeFlags,
    pub(crate) number: u64,
    pub(crate) element: Handle,
    pub(crate) members: &'a [Handle],
    pub(crate) name: &'a [u8],
    pub(crate) parameters: &'a [u64],
}

pub(crate) fn make_type(new: NewType<'_>) -> Handle {
    call!(build.make_type(&abi::TypeDescription {
        kind: new.kind,
        flags: new.flags,
        number: new.number,
        element: new.element,
        members: HandleList::new(new.members),
        name: Bytes::new(new.name),
        parameters: NumberList::new(new.parameters),
    }))
}

/// [`abi::ConstantDescription`] with borrowed lists.
#[derive(Default)]
pub(crate) struct NewConstant<'a> {
    pub(crate) kind: ConstantKind,
    pub(crate) assembly_flags: AssemblyFlags,
    pub(crate) ty: Handle,
    pub(crate) words: &'a [u64],
    pub(crate) operands: &'a [Handle],
    pub(crate) bytes: &'a [u8],
    pub(crate) constraints: &'a [u8],
}

pub(crate) fn constant(new: NewConstant<'_>) -> Handle {
    call!(build.constant(&abi::ConstantDescription {
        kind: new.kind,
        assembly_flags: new.assembly_flags,
        value_type: new.ty,
        words: NumberList::new(new.words),
        operands: HandleList::new(new.operands),
        bytes: Bytes::new(new.bytes),
        constraints: Bytes::new(new.constraints),
    }))
}

/// [`abi::Operation`] with owned lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct NewOperation {
    pub(crate) opcode: Opcode,
    pub(crate) predicate: Predicate,
    pub(crate) flags: Flags,
    pub(crate) result_type: Handle,
    pub(crate) stored_type: Handle,
    pub(crate) operands: Handles,
    pub(crate) numbers: Vec<u64>,
}

impl NewOperation {
    fn view(&self) -> abi::Operation {
        abi::Operation {
            opcode: self.opcode,
            predicate: self.predicate,
            flags: self.flags,
            result_type: self.result_type,
            stored_type: self.stored_type,
            operands: HandleList::new(&self.operands),
            numbers: NumberList::new(&self.numbers),
        }
    }
}

pub(crate) fn expression(new: &NewOperation) -> Handle {
    call!(build.expression(&new.view()))
}

pub(crate) fn instruction(new: &NewOperation, place: Place) -> Handle {
    call!(build.instruction(&new.view(), Bytes::NULL, place))
}

pub(crate) fn block(name: &[u8], place: Place) -> Handle {
    call!(build.block(Bytes::new(name), place))
}

pub(crate) fn symbol(kind: Kind, name: &[u8], stored_type: Handle, address_space: u32) -> Handle {
    call!(build.symbol(kind, Bytes::new(name), stored_type, address_space))
}

pub(crate) fn named(kind: Kind, name: &[u8]) -> Handle {
    call!(build.named(kind, Bytes::new(name)))
}

pub(crate) fn intrinsic_name(base: &[u8], types: &[Handle]) -> Text {
    copy!(
        call!(build.intrinsic_name(Bytes::new(base), HandleList::new(types))),
        Text::from
    )
}

pub(crate) fn make_attribute(
    form: AttributeForm,
    name: &[u8],
    value: Option<&[u8]>,
    ty: Handle,
) -> Handle {
    call!(attributes.make(
        form,
        Bytes::new(name),
        value.map_or(Bytes::NULL, Bytes::new),
        ty
    ))
}

pub(crate) fn attributes<E: Listed>(holder: Handle, slot: Slot) -> Vec<E> {
    copy!(call!(attributes.list(holder, slot)), wrap_all)
}

pub(crate) fn find_attribute(
    holder: Handle,
    slot: Slot,
    form: AttributeForm,
    name: &[u8],
) -> Handle {
    call!(attributes.find(holder, slot, form, Bytes::new(name)))
}

pub(crate) fn set_attributes(holder: Handle, slot: Slot, attributes: &[Handle]) {
    call!(attributes.set(holder, slot, HandleList::new(attributes)));
}

/// [`abi::Field`] with owned texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct OwnedField {
    pub(crate) name: Text,
    pub(crate) kind: FieldKind,
    pub(crate) handle: Handle,
    pub(crate) text: Text,
}

fn field_views(fields: &[OwnedField]) -> Vec<abi::Field> {
    let view = |field: &OwnedField| abi::Field {
        name: Bytes::new(&field.name),
        kind: field.kind,
        handle: field.handle,
        text: Bytes::new(&field.text),
    };
    fields.iter().map(view).collect()
}

/// # Safety
///
/// `list` must be one that the host has just returned.
unsafe fn own_fields(list: FieldList) -> Vec<OwnedField> {
    // SAFETY: the views inside a list last as long as the list.
    let own = |field: &abi::Field| unsafe {
        OwnedField {
            name: field.name.as_slice().into(),
            kind: field.kind,
            handle: field.handle,
            text: field.text.as_slice().into(),
        }
    };
    copy!(list, |all: &[_]| all.iter().map(own).collect())
}

pub(crate) fn node(name: &[u8], distinct: bool, fields: &[OwnedField]) -> Handle {
    let views = field_views(fields);
    call!(metadata.node(Bytes::new(name), distinct.into(), FieldList::new(&views)))
}

pub(crate) fn metadata_value(list: bool, fields: &[OwnedField]) -> Handle {
    let views = field_views(fields);
    call!(metadata.value(list.into(), FieldList::new(&views)))
}

pub(crate) fn fields(subject: Handle) -> Vec<OwnedField> {
    let list = call!(metadata.fields(subject));
    // SAFETY: the host has just returned it.
    unsafe { own_fields(list) }
}

pub(crate) fn set_fields(node: Handle, fields: &[OwnedField]) {
    let views = field_views(fields);
    call!(metadata.set_fields(node, FieldList::new(&views)));
}

pub(crate) fn attachments(holder: Handle) -> Vec<OwnedField> {
    let list = call!(metadata.attachments(holder));
    // SAFETY: the host has just returned it.
    unsafe { own_fields(list) }
}

pub(crate) fn set_attachments(holder: Handle, attachments: &[OwnedField]) {
    let views = field_views(attachments);
    call!(metadata.set_attachments(holder, FieldList::new(&views)));
}

pub(crate) fn guarantees(instruction: Handle) -> Guarantees {
    call!(meaning.guarantees(instruction))
}

pub(crate) fn drop_assumptions(instruction: Handle, which: Assumptions) {
    call!(meaning.drop_assumptions(instruction, which));
}

pub(crate) fn holds(relation: Relation, a: Handle, b: Handle) -> bool {
    call!(meaning.holds(relation, a, b)) != 0
}

pub(crate) fn dominates_use(value: Handle, user: Handle, index: usize) -> bool {
    call!(meaning.dominates_use(value, user, index as u64)) != 0
}

/// A host that cannot say vouches for nothing.
pub(crate) fn is_stable(subject: Handle, property: Property) -> bool {
    call!(stability?.is_stable(subject, property)).is_some_and(|answer| answer != 0)
}

pub(crate) fn memory_guarantees(subject: Handle, slot: Slot) -> passmill_abi::MemoryGuarantees {
    call!(effects?.guarantees(subject, slot)).unwrap_or_default()
}

/// Defines calls that take and return only handles, numbers and records of those. The answer is
/// `None` if the host lacks the table.
macro_rules! optional_calls {
    ($($name:ident = $table:ident.$function:ident($($argument:ident: $ty:ty),+) -> $result:ty;)+) => {$(
        #[inline]
        pub(crate) fn $name($($argument: $ty),+) -> Option<$result> {
            call!($table?.$function($($argument),+))
        }
    )+};
}

optional_calls! {
    region = alias.region(instruction: Handle) -> abi::Region;
    overlap = alias.overlap(a: abi::Region, b: abi::Region) -> abi::Overlap;
    region_guarantees = alias.guarantees(instruction: Handle, region: abi::Region) -> Guarantees;
    is_unchanged_since = alias.is_unchanged_since(reader: Handle, earlier: Handle) -> u32;
    store_seen_by = alias.store_seen_by(load: Handle) -> Handle;
    is_private = alias.is_private(pointer: Handle) -> u32;
    can_load_early = alias.can_load_early(load: Handle) -> u32;
    base_and_offset = alias.base_and_offset(pointer: Handle) -> abi::BaseAndOffset;
    simplified = simplify.simplified(instruction: Handle) -> Handle;
    known_integer = simplify.known_integer(value: Handle) -> abi::KnownInteger;
    is_repeat = simplify.is_repeat(repeat: Handle, first: Handle) -> u32;
    merge_repeat = simplify.merge_repeat(repeat: Handle, first: Handle) -> ();
    count_uses = simplify.count_uses(value: Handle, most: u64) -> u64;
    remove_incoming = simplify.remove_incoming(phi: Handle, index: u64) -> ();
}

pub(crate) fn library_function(call: Handle) -> Option<Text> {
    let name = call!(simplify?.library_function(call))?;
    (!name.pointer.is_null()).then(|| copy!(name, Text::from))
}

/// `None` if the host cannot do it.
pub(crate) fn remove_attribute(
    holder: Handle,
    slot: Slot,
    form: AttributeForm,
    name: &[u8],
) -> Option<()> {
    call!(effects?.remove_attribute(holder, slot, form, Bytes::new(name)))
}

/// A host that cannot bisect allows everything.
pub(crate) fn may_rewrite(subject: Handle) -> bool {
    call!(rewrites?.may_rewrite(subject)).is_none_or(|answer| answer != 0)
}

/// The answer of a table for whose `purpose` nothing can stand in. Without it the pass fails.
fn required<T: Default>(answer: Option<T>, purpose: &str) -> T {
    answer.unwrap_or_else(|| {
        fail(Handle::NULL, &format!("{purpose} needs a newer passmill"));
        panics::leave_pass();
        T::default()
    })
}

pub(crate) fn make_opaque(target_types: bool) {
    let done = call!(pointers?.make_opaque(target_types.into()));
    required(done, "making pointers opaque");
}

pub(crate) fn accesses(instruction: Handle) -> Vec<abi::Access> {
    let list = call!(instrument?.accesses(instruction));
    copy!(required(list, "listing accesses"), Vec::from)
}

pub(crate) fn may_instrument(subject: Handle) -> bool {
    required(
        call!(instrument?.may_instrument(subject)),
        "`may_instrument`",
    ) != 0
}

/// `None` if the host cannot do it.
pub(crate) fn rest_of_block<E: Listed>(first: Handle) -> Option<Vec<E>> {
    Some(copy!(call!(instrument?.rest_of_block(first))?, wrap_all))
}

/// `None` if the host cannot do it.
pub(crate) fn declare(kind: Kind, name: &[u8], ty: Handle, address_space: u32) -> Option<Handle> {
    call!(instrument?.declare(kind, Bytes::new(name), ty, address_space))
}

pub(crate) fn add_to_declaration(function: Handle, slot: Slot, attributes: &[Handle]) {
    let done = call!(instrument?.add_to_declaration(function, slot, HandleList::new(attributes)));
    required(done, "a hook with attributes");
}

pub(crate) fn retyped_literals(types: &[Pair]) -> Vec<Pair> {
    let list = call!(retype?.literals(PairList::new(types)));
    copy!(required(list, "a rule for constants"), Vec::from)
}

pub(crate) fn map_types_with(types: &[Pair], literals: &[Pair]) {
    let done = call!(retype?.map_types(PairList::new(types), PairList::new(literals)));
    required(done, "a rule for constants");
}

pub(crate) fn clone_code(originals: &[Handle], map: &[Pair], place: Place) -> Vec<Pair> {
    let pairs = call!(transform.clone_code(HandleList::new(originals), PairList::new(map), place));
    copy!(pairs, Vec::from)
}

pub(crate) fn clone_function(function: Handle, name: &[u8], map: &[Pair]) -> Vec<Pair> {
    let pairs = call!(transform.clone_function(function, Bytes::new(name), PairList::new(map)));
    copy!(pairs, Vec::from)
}

pub(crate) fn map_constants(map: &[Pair]) {
    call!(transform.map_constants(PairList::new(map)));
}

pub(crate) fn map_types(map: &[Pair]) {
    call!(transform.map_types(PairList::new(map)));
}

pub(crate) fn import_text<E: Listed>(text: &[u8]) -> Vec<E> {
    copy!(call!(transform.import_text(Bytes::new(text))), wrap_all)
}

pub(crate) fn remark(kind: RemarkKind, subject: Handle, message: &str) {
    call!(report.remark(kind, subject, Bytes::new(message.as_bytes())));
}

pub(crate) fn count(name: &str, amount: u64) {
    call!(report.count(Bytes::new(name.as_bytes()), amount));
}

pub(crate) fn print(text: &str) {
    call!(report.print(Bytes::new(text.as_bytes())));
}

/// Unlike the other calls, this returns although the pass has failed.
pub(crate) fn fail(subject: Handle, message: &str) {
    let run = connection::current();
    let message = Bytes::new(message.as_bytes());
    // SAFETY: the context is this thread's and is live, and the message outlives the call.
    unsafe { (run.tables.report.fail)(run.context.as_ptr(), subject, message) }
}
