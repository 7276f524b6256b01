//! The attributes of functions, calls and variables.

use abi_stable::StableAbi;

use crate::{AttributeForm, Bytes, Context, Handle, HandleList, Slot};

/// `passmill.attributes/1`. A call's attributes do not include its callee's.
#[repr(C)]
#[derive(StableAbi, Clone, Copy, Debug)]
pub struct AttributesTable {
    /// The attribute with this `ATTRIBUTE_VALUE`, or, if `stored_type` is not null, with this
    /// type as its argument. Equal descriptions give the same attribute.
    pub make: unsafe extern "C" fn(
        cx: *mut Context,
        form: AttributeForm,
        name: Bytes,
        value: Bytes,
        stored_type: Handle,
    ) -> Handle,
    /// The attributes in a slot.
    pub list: unsafe extern "C" fn(cx: *mut Context, holder: Handle, slot: Slot) -> HandleList,
    /// The attribute of this form and name in a slot, or one that says or implies the same in
    /// another LLVM's spelling, or null. If it is a promise and `set` then only leaves that one out,
    /// all that implies it goes too.
    pub find: unsafe extern "C" fn(
        cx: *mut Context,
        holder: Handle,
        slot: Slot,
        form: AttributeForm,
        name: Bytes,
    ) -> Handle,
    /// Sets the attributes in a slot. Of several with one form and name, the last stays. A new
    /// one is respelt for the module's LLVM, or left out if it is a promise which that cannot state.
    pub set:
        unsafe extern "C" fn(cx: *mut Context, holder: Handle, slot: Slot, attributes: HandleList),
}
