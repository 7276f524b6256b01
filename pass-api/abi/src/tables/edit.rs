//! Changing what is in the IR.

use abi_stable::StableAbi;

use crate::{BundleList, Bytes, Context, Handle, HandleList, NumberList, Property, Side};

/// `passmill.edit/1`
///
/// The IR may be invalid between edits: the host verifies it when the pass has ended. Setting
/// what is already so is no change.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct EditTable {
    /// Sets a number or a truth.
    pub set_number:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property, number: u64),
    /// Sets a text, or removes it if the pointer is null.
    pub set_text:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property, text: Bytes),
    /// Sets a handle, or removes it if it is null.
    pub set_handle:
        unsafe extern "C" fn(cx: *mut Context, subject: Handle, property: Property, handle: Handle),
    /// Sets a list. An instruction's type stays as it is.
    pub set_list: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        property: Property,
        list: HandleList,
    ),
    /// Sets one item of a list.
    pub set_item: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        property: Property,
        index: u64,
        item: Handle,
    ),
    /// Adds to the end of a list, such as a phi's operands, in amortised constant time an item.
    pub append: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        property: Property,
        items: HandleList,
    ),
    /// Sets numbers.
    pub set_numbers: unsafe extern "C" fn(
        cx: *mut Context,
        subject: Handle,
        property: Property,
        numbers: NumberList,
    ),
    /// Sets the operand bundles of a call.
    pub set_bundles: unsafe extern "C" fn(cx: *mut Context, call: Handle, bundles: BundleList),
    /// Replaces a value by another of its type wherever it is used, also in debug markers and
    /// metadata, and for a block in phis. A constant or symbol can only be replaced by another,
    /// and by a function pass only in its own function. Constants that contain it are made anew.
    pub replace_uses: unsafe extern "C" fn(cx: *mut Context, old_value: Handle, new_value: Handle),
    /// Moves instructions or blocks within their function, or symbols, keeping the list's order.
    pub move_to: unsafe extern "C" fn(cx: *mut Context, subjects: HandleList, place: Place),
    /// Erases instructions, blocks and symbols with all that is in them, named metadata, comdats
    /// and named structs.
    ///
    /// It is an error if anything that stays uses one of them. Debug markers that mention one
    /// say from then on that the value is unavailable, and metadata has `null` instead.
    pub erase: unsafe extern "C" fn(cx: *mut Context, subjects: HandleList),
}

/// A position in a block, a function or the module.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug, Default)]
pub struct Place {
    /// What the position is given by.
    pub anchor: Handle,
    /// Where it is, seen from the anchor.
    pub side: Side,
}
